/* A user's table as measured points. */
#ifndef BREF_CALIBRATE_MEASUREMENTS_H
#define BREF_CALIBRATE_MEASUREMENTS_H

#include "ballref/calibrate.h"
#include "input/columns.h"

/* One way to take the measured column. */
typedef struct bref_meaning {
    bref_reading reading;
    double sign;
} bref_meaning;

enum { BREF_MOST_MEANINGS = 4 };

typedef struct bref_unit_column {
    const bref_column *column; /* NULL if there is none */
    double scale;              /* to SI */
} bref_unit_column;

typedef struct bref_measured_table {
    const bref_table *table;
    bref_unit_column axis, values, distances, snr;
    bool by_time, angular;
    size_t meaning_count;
    bref_meaning meanings[BREF_MOST_MEANINGS];
} bref_measured_table;

/* `heading` names the measured column, or is NULL. */
bref_status bref_measured_table_find(const bref_columns *columns, const char *heading,
                                     bref_measured_table *out, bref_error *err);

/* Starts *fit with its points, in order of reading and then of range or time. *rounding is half a
 * unit in their coarsest last digit. The caller frees fit->points in any case. */
bref_status bref_measured_table_points(const bref_measured_table *from, bref_meaning as,
                                       bref_calibration *fit, double *rounding, bref_error *err);

#endif
