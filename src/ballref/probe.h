/* Each piece of a scenario's physics alone, to test a calculator's against.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_PROBE_H
#define BALLREF_PROBE_H

#include "core.h"

BREF_BEGIN_DECLS

/* The air at a height above the muzzle. It needs none of the projectile's keys. */
bref_status bref_scenario_air(const bref_scenario *scenario, double height, bref_air_state *out,
                              bref_error *err);

typedef struct bref_drag_state {
    double mach, airspeed;
    /* Of the standard projectile or the drag file, or the given `cd`. For power-law bands it is the
     * standard projectile's that they imply. NaN for quadratic drag, or none. */
    double cd;
    double bc;           /* lb/in2; NaN if the drag takes none */
    double deceleration; /* m/s2 */
} bref_drag_state;

/* The drag at a Mach number, in the muzzle's air. */
bref_status bref_scenario_drag(const bref_scenario *scenario, double mach, bref_drag_state *out,
                               bref_error *err);

/* The Mach numbers of the drag's table, which last as long as its key; NULL and 0 without one. */
const double *bref_scenario_drag_knots(const bref_scenario *scenario, size_t *count);

typedef struct bref_force_state {
    bref_air_state air;
    bref_vec3 wind;
    bref_drag_state drag;
    bref_vec3 acceleration;                                          /* the sum of the five below */
    bref_vec3 by_gravity, by_drag, by_lift, by_coriolis, by_damping; /* m/s2 */
} bref_force_state;

/* All that acts on the point mass at a position and a velocity over the ground. */
bref_status bref_scenario_forces(const bref_scenario *scenario, bref_vec3 position,
                                 bref_vec3 velocity, bref_force_state *out, bref_error *err);

BREF_END_DECLS

#endif
