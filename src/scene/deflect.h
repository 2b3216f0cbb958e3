/* How a surface turns a path. Velocities are relative to it; `normal` is its outward unit vector.
 */
#ifndef BREF_SCENE_DEFLECT_H
#define BREF_SCENE_DEFLECT_H

#include "ballref.h"
#include "base/vec3.h"

#include <gsl/gsl_rng.h>

/* From the surface: 0 to pi/2, on either side. */
double bref_grazing_angle(bref_vec3 velocity, bref_vec3 normal);

/* Evenly over a cone around the velocity. */
bref_vec3 bref_scatter(bref_vec3 velocity, double half_angle, gsl_rng *random);

/* The velocity after a ricochet: never into the surface. The tutorial's rule leaves at `speed`, or
 * with NaN at that of the elastic bounce, which is no faster than it came. */
bref_vec3 bref_rebound(const bref_material *material, const bref_projectile *projectile,
                       bref_vec3 velocity, bref_vec3 normal, double speed, gsl_rng *random);

/* Snell's law, into a medium of this relative index. Unchanged where the law has no solution. */
bref_vec3 bref_refract(bref_vec3 velocity, bref_vec3 normal, double index);

/* The velocity out of the far side, refracted and spread. */
bref_vec3 bref_emerge(const bref_material *material, bref_vec3 velocity, bref_vec3 normal,
                      gsl_rng *random);

#endif
