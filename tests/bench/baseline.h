/* The measure of speed: GSL used as its manual suggests, for a level shot in the standard air. */
#ifndef BENCH_BASELINE_H
#define BENCH_BASELINE_H

#include "core/drag_curve.h"

#include <gsl/gsl_odeiv2.h>
#include <gsl/gsl_spline.h>

typedef struct round_of_fire {
    const char *name;
    bref_family family;
    double bc, speed, range;
} round_of_fire;

typedef struct baseline {
    round_of_fire shot;
    gsl_spline *cd;
    gsl_interp_accel *last_cell;
    gsl_odeiv2_system system;
    gsl_odeiv2_driver *driver;
    double height; /* at the range, after a flight */
    double odeint_tolerance;
} baseline;

/* It points into itself: do not move it. */
void baseline_start(baseline *plain, const round_of_fire *shot);
void baseline_release(baseline *plain);

/* Stops at each of ten rows. */
void baseline_fly(void *plain);

/* Its equations, and the same on Boost.odeint. */
enum { BASELINE_HEIGHT = 1, BASELINE_FORWARD_SPEED = 3, BASELINE_UNKNOWNS = 6 };
int baseline_slopes(double range, const double state[], double slope[], void *context);
void odeint_fly(void *plain);

#endif
