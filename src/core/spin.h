/* What spin adds to a point mass: rules of thumb, not dynamics. */
#ifndef BREF_CORE_SPIN_H
#define BREF_CORE_SPIN_H

#include "ballref/core.h"

/* No spin: twist is 0. Negative is left-handed. */
typedef struct bref_bullet {
    double mass, diameter, length, twist;
} bref_bullet;

/* The frontal area over the mass (m2/kg). */
double bref_bullet_area_over_mass(const bref_bullet *bullet);

/* Miller's gyroscopic stability Sg, corrected for speed and air; 0 without a twist. */
double bref_spin_stability(const bref_bullet *bullet, double speed, const bref_air_state *air);

/* Litz's drift to the right is scale x t^1.83. The scale is 0 without a twist. */
double bref_spin_drift_scale(const bref_bullet *bullet, double stability);
double bref_spin_drift(double scale, double time);

/* Litz's aerodynamic jump (rad, upward) in a crosswind (m/s) from the right. The rule is from
 * Applied Ballistics for Long-Range Shooting, as the library lob quotes it. */
double bref_spin_jump(const bref_bullet *bullet, double stability, double crosswind);

#endif
