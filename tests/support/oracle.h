/* An independent solver for the flat Earth in dry air. It shares only the drag tables' figures
 * with the library: its forces are the textbook formulas, and it steps by the Gragg-Bulirsch-Stoer
 * method in long double, halving any step within which the forces change form. */
#ifndef TESTS_ORACLE_H
#define TESTS_ORACLE_H

#include "shots.h"

#include <gsl/gsl_spline.h>

typedef struct oracle_shot {
    int family; /* a bref_family; -1 for quadratic drag */
    bool linear, uniform, rotating;
    double bc, slow_bc, band_speed; /* slow_bc holds below band_speed, if that is not 0 */
    bool bc_is_linear;              /* it goes from slow_bc at band_speed / 2 to bc at band_speed */
    bool power_bands;               /* of the family, in place of its table */
    double air_friction, damping;
    double cl, magnus, spin_axis[3]; /* cl is of a ball of 50 g and 2 cm */
    double shooter_velocity[3];
    double speed, elevation;
    double altitude, temperature, pressure;
    double wind_speed, wind_from;
    double zone_start, zone_speed; /* from there on, a wind from 9:00; no zone if the start is 0 */
    double shear_top, shear_speed; /* a headwind that grows from the muzzle to that height */
    double latitude, azimuth;
} oracle_shot;

/* Any family, round, air and wind. Flat fire, or with `lofted` any elevation. */
oracle_shot random_shot(gsl_rng *source, bool lofted);

/* Adds one of lift, a Magnus force, power-law bands, a linear bc and a moving shooter. */
void add_game_force(gsl_rng *source, oracle_shot *shot);
bref_scenario *scenario_of_shot(const oracle_shot *shot);

typedef struct oracle {
    oracle_shot shot;
    gsl_spline *cd;
    long double time, state[6];
} oracle;

oracle oracle_start(const oracle_shot *shot);
void oracle_advance(oracle *flight, double time);

/* How far a row is from the oracle at the row's time or, with `by_range`, at its x. */
double oracle_distance(oracle *flight, const bref_row *row, bool by_range);

#endif
