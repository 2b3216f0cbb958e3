/* A projectile's drag and launch from measurements.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CALIBRATE_H
#define BALLREF_CALIBRATE_H

#include "input.h"

BREF_BEGIN_DECLS

typedef enum bref_calibration_target {
    BREF_CALIBRATE_BC,
    BREF_CALIBRATE_CD,
    BREF_CALIBRATE_AIR_FRICTION,
    BREF_CALIBRATE_DRAG_CURVE,
    BREF_CALIBRATE_SPEED
} bref_calibration_target;

/* "bc", "cd", "air-friction", "drag-curve" or "speed"; NULL past the last. */
const char *bref_calibration_target_name(bref_calibration_target target);

typedef struct bref_calibration_options {
    bref_calibration_target target;
    bool with_speed;    /* fit the speed even if the scenario gives one */
    const char *column; /* the heading of what was measured; NULL for the first that suits */
} bref_calibration_options;

typedef enum bref_reading {
    BREF_READING_SPEED,
    BREF_READING_PATH, /* above the line of sight */
    BREF_READING_DROP, /* from the bore line; negative below it */
    BREF_READING_TIME,
    BREF_READING_HEIGHT,  /* of a track, above any level */
    BREF_READING_DISTANCE /* of a track with times, along the ground */
} bref_reading;

typedef enum bref_row_use {
    BREF_ROW_USED,
    BREF_ROW_NOISY,   /* it has under a tenth of the weight of the best rows */
    BREF_ROW_OUTLIER, /* this and the following are left out */
    BREF_ROW_LATE,    /* in or just before a tail of speeds that read too fast */
    BREF_ROW_NO_SNR   /* a radar's own extrapolation, and not a return */
} bref_row_use;

typedef struct bref_measurement {
    double range; /* NaN where the rows go by time */
    double measured, fitted;
    double sd;       /* of this one */
    double time;     /* NaN where they go by range */
    double residual; /* measured minus fitted; in a track without times, across the path */
    double snr;      /* dB, or NaN */
    double weight;   /* from 0 to 1, which the best rows have */
    bref_reading reading;
    bref_row_use use;
    int line;
} bref_measurement;

/* Of a quantity that was given and not fitted, all but the value are NaN. */
typedef struct bref_estimate {
    double value;
    double sd;        /* the standard uncertainty */
    double low, high; /* the 95 % interval */
} bref_estimate;

typedef struct bref_cd_estimate {
    double mach;
    bref_estimate cd;
} bref_cd_estimate;

typedef struct bref_calibration {
    bref_calibration_target target;
    bref_estimate value; /* of the target; all NaN for a curve */
    size_t curve_count;
    bref_cd_estimate *curve; /* by rising Mach, over the measured span */

    /* The target is one of the first two. The others are fitted where the scenario is silent. */
    bref_calibration_target drag_kind; /* what `drag` is */
    bref_estimate drag, speed, elevation;
    bref_estimate release, height; /* when, and how high, a track's flight starts */
    double drag_per_speed;         /* how far 1 m/s more of a given speed moves the drag; or NaN */
    double origin;                 /* where a track's first row is taken as the launch; or NaN */

    bref_reading reading;
    bool by_time;       /* the rows go by time, and not by range */
    bool angular;       /* a path or drop as an angle, seen from the muzzle */
    bool grows;         /* the measurements' sd is in proportion to the range */
    bool from_rounding; /* that sd is only that of the printed digits */
    bool patterned;     /* the residuals follow a curve: the law or the launch does not suit */
    double scatter;     /* the geometric mean of the sd of the rows that count in full */
    size_t count;
    bref_measurement *points; /* in the table's order */
} bref_calibration;

/* Fits the target, by robust least squares with the reference, to a table of speed, path, drop or
 * time against range, or to a track of heights. The caller frees *out, which is NULL on failure. */
bref_status bref_calibrate(const bref_scenario *scenario, const bref_source *table,
                           bref_calibration_options options, bref_calibration **out,
                           bref_error *err);
void bref_calibration_free(bref_calibration *fit);

/* ---- The same for a bc from a file, with fewer results ---- */

typedef struct bref_bc_fit {
    bref_reading reading;
    bool angular, grows, from_rounding, patterned;
    double bc, bc_sd, low, high;
    double speed, speed_sd;
    double bc_per_speed, scatter;
    size_t count;
    bref_measurement *points;
} bref_bc_fit;

bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err);
void bref_bc_fit_free(bref_bc_fit *fit);

BREF_END_DECLS

#endif
