/* When each row of a log was, and how the game ticked between them. */
#ifndef BREF_DIAGNOSE_LOG_CLOCK_H
#define BREF_DIAGNOSE_LOG_CLOCK_H

#include "input/columns.h"
#include "input/scenario.h"

#define BREF_FLOAT32_ROUNDING 0x1p-24 /* as a share of the value, at most */

typedef struct bref_clock {
    double *times;   /* from the first row; with a fixed tick, whole ticks without their rounding */
    double start;    /* what the log's clock read at the first row */
    double tick;     /* 0 for uneven frames, which are a row each */
    double doubt;    /* how far the tick may be off, as a share of it */
    double rounding; /* of uneven times */
} bref_clock;

/* Times without a unit are in `bare_unit`. The caller frees out->times in any case. */
bref_status bref_clock_take(const bref_columns *columns, const bref_scenario *scenario,
                            double bare_unit, bref_clock *out, bref_remarks *assumptions,
                            bref_error *err);

#endif
