/* A round's constants from measurements.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CALIBRATE_H
#define BALLREF_CALIBRATE_H

#include "core.h"

BREF_BEGIN_DECLS

typedef enum bref_reading {
    BREF_READING_SPEED,
    BREF_READING_PATH, /* above the line of sight */
    BREF_READING_DROP, /* from the bore line; negative below it */
    BREF_READING_TIME
} bref_reading;

typedef struct bref_measurement {
    double range, measured, fitted;
    double sd; /* of this one */
} bref_measurement;

typedef struct bref_bc_fit {
    bref_reading reading;
    bool angular;       /* a path or drop as an angle, seen from the muzzle */
    bool grows;         /* the measurements' sd is in proportion to the range, and not constant */
    bool from_rounding; /* that sd is only that of the printed digits */
    bool patterned;     /* the residuals follow a curve: the law or the launch does not suit */
    double bc, bc_sd;   /* sd: the standard uncertainty */
    double low, high;   /* the 95 % interval of the bc */
    double speed, speed_sd; /* at the muzzle; the sd is NaN if the scenario gave the speed */
    double bc_per_speed;    /* how far 1 m/s more of that given speed moves the bc; or NaN */
    double scatter;         /* the geometric mean of the measurements' sd */
    size_t count;
    bref_measurement *points;
} bref_bc_fit;

/* Fits the bc of the scenario's drag family, by least squares, to a table of range and speed, path,
 * drop or time; without a `speed`, that too. `column` is a heading, or NULL for the first of those.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err);
void bref_bc_fit_free(bref_bc_fit *fit);

BREF_END_DECLS

#endif
