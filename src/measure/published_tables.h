#ifndef BREF_MEASURE_PUBLISHED_TABLES_H
#define BREF_MEASURE_PUBLISHED_TABLES_H

#include "core/drag_curve.h"

typedef struct bref_published_row {
    double range, path; /* in the table's units */
    double speed;       /* ft/s */
} bref_published_row;

/* Level fire in calm, uniform air. */
typedef struct bref_published_table {
    const char *name;
    bref_family family;
    const bref_published_row *rows;
    size_t count;
    double range_unit, path_unit; /* m */
    double bc, density, sound_speed;
    double speed_rounding; /* ft/s */
} bref_published_table;

/* The better tables come first. NULL past the last. */
const bref_published_table *bref_published_table_at(size_t index);

#endif
