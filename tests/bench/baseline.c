#include "baseline.h"

#include "base/constants.h"

#include <gsl/gsl_errno.h>

enum {
    TIME,
    HEIGHT = BASELINE_HEIGHT,
    SIDE,
    FORWARD_SPEED = BASELINE_FORWARD_SPEED,
    CLIMB,
    SIDE_SPEED
};
enum { ROWS = 10, MOST_KNOTS = 128 };

/* The range is the independent variable, so that the driver stops on the rows. */
int baseline_slopes(double range, const double state[], double slope[], void *context)
{
    const baseline *plain = context;
    const double *v = state + FORWARD_SPEED;
    const double airspeed = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    const double temperature_ratio = 1 - state[HEIGHT] * (0.0065 / 288.15);
    const double density = 1.225 * pow(temperature_ratio, 4.255876);
    const double cd = gsl_spline_eval(plain->cd, airspeed / (340.294 * sqrt(temperature_ratio)),
                                      plain->last_cell);
    const double braking = density * cd * airspeed * (M_PI / 8 / BREF_BC_UNIT / plain->shot.bc);
    const double pace = 1 / v[0];

    (void)range;
    slope[TIME] = pace;
    slope[HEIGHT] = pace * v[1];
    slope[SIDE] = pace * v[2];
    slope[FORWARD_SPEED] = -braking;
    slope[CLIMB] = -pace * (braking * v[1] + BREF_STANDARD_GRAVITY);
    slope[SIDE_SPEED] = -pace * braking * v[2];
    return GSL_SUCCESS;
}

void baseline_start(baseline *plain, const round_of_fire *shot)
{
    const bref_drag_table *table = bref_drag_table_of(shot->family);
    double columns[2][MOST_KNOTS] = {{0}};

    for (size_t i = 0; i < table->count; i++) {
        columns[0][i] = table->points[i].mach;
        columns[1][i] = table->points[i].cd;
    }
    *plain = (baseline){*shot,
                        gsl_spline_alloc(gsl_interp_steffen, table->count),
                        gsl_interp_accel_alloc(),
                        {baseline_slopes, NULL, BASELINE_UNKNOWNS, plain},
                        NULL,
                        NAN,
                        NAN};
    gsl_spline_init(plain->cd, columns[0], columns[1], table->count);
    plain->driver =
        gsl_odeiv2_driver_alloc_y_new(&plain->system, gsl_odeiv2_step_rkck, 10, 1e-8, 1e-8);
}

void baseline_release(baseline *plain)
{
    gsl_odeiv2_driver_free(plain->driver);
    gsl_interp_accel_free(plain->last_cell);
    gsl_spline_free(plain->cd);
}

void baseline_fly(void *plain)
{
    baseline *flight = plain;
    double state[BASELINE_UNKNOWNS] = {[FORWARD_SPEED] = flight->shot.speed};
    double range = 0;

    gsl_odeiv2_driver_reset_hstart(flight->driver, 10);
    for (int row = 1; row <= ROWS; row++) {
        gsl_odeiv2_driver_apply(flight->driver, &range, row * flight->shot.range / ROWS, state);
    }
    flight->height = state[HEIGHT];
}
