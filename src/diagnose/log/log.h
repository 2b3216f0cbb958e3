/* A per-tick log, and the stages that make a clean track of each of its shots. */
#ifndef BREF_DIAGNOSE_LOG_LOG_H
#define BREF_DIAGNOSE_LOG_LOG_H

#include "diagnose/log/track.h"
#include "input/axes.h"

/* A run of the table's rows. */
typedef struct bref_logged_shot {
    size_t first, count;
    char name[BREF_SHOT_NAME_SIZE];
} bref_logged_shot;

typedef struct bref_log {
    bref_columns columns;
    bref_axes axes;
    bref_track whole; /* every row, in the log's own units */
    size_t shot_count, shot_capacity;
    bref_logged_shot *shots;
    bref_remarks assumptions; /* those that hold for every shot */
} bref_log;

/* Fills in the rest from log->columns. `axes` may be NULL. */
bref_status bref_log_take(bref_log *log, const char *axes, bref_error *err);
void bref_log_release(bref_log *log);

/* Finds the shots: by id, and where time or position starts again. It reorders the rows. */
bref_status bref_log_split(bref_log *log, bref_error *err);

/* What the stages know besides the rows. */
typedef struct bref_log_context {
    const bref_log *log;
    const bref_scenario *scenario;
    const bref_check_options *options;
    bref_remarks *assumptions;
} bref_log_context;

/* One shot's free flight, at its true times and in SI, with the first row as its origin. It has
 * fewer than two rows only if the next is not finite. Each shot can be taken once. */
bref_status bref_track_take(const bref_log_context *context, const bref_logged_shot *shot,
                            bref_track *out, bref_error *err);

#endif
