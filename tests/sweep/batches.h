/* Batches for tests, and the core's loop to compare them with. */
#ifndef TESTS_SWEEP_BATCHES_H
#define TESTS_SWEEP_BATCHES_H

#include "../support/shots.h"

typedef struct varied {
    const char *const *keys;
    size_t key_count;
    const double *values;
    size_t count;
} varied;

#define ONE_SHOT ((varied){NULL, 0, (const double[]){0}, 1})

/* A batch that cannot be made fails the test. */
bref_status run_batch(const bref_scenario *scenario, varied shots, bref_batch_options options,
                      bref_shot_result results[], bref_error *err);

/* The last row of one of the shots, on the core's loop at 5 nm. Its time is NaN if it fails. */
bref_row true_end(bref_solver *solver, const bref_scenario *scenario, varied shots, size_t index);

#endif
