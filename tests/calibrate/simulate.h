/* Tables of simulated measurements, and counts of how often an interval holds the truth. */
#ifndef TESTS_SIMULATE_H
#define TESTS_SIMULATE_H

#include "support/shots.h"

#include <stdio.h>

/* Text that is written with fprintf() and then fitted. */
typedef struct table {
    FILE *stream;
    char *text;
    size_t size;
} table;

void table_start(table *rows, const char *header);

/* Ends the table. A failure fails the test. The fit lives until the test ends. */
const bref_calibration *table_fit(table *rows, const bref_scenario *known,
                                  bref_calibration_target target);

/* A solver that has flown the scenario, for bref_solver_row_at_time() and the like. */
const bref_solver *true_flight(const bref_scenario *scenario);
bref_row row_at_time(const bref_solver *flight, double time);
bref_row row_at_range(const bref_solver *flight, double range);

enum { MOST_TRIALS = 4000 };

typedef struct score {
    int trials, held;
    double errors[MOST_TRIALS]; /* as shares of the truth */
} score;

void score_add(score *tally, bref_estimate estimate, double truth);

/* Of the errors, or of their sizes. */
double score_median(const score *tally, bool of_sizes);

/* Prints the score, and fails if it is more than three sds below `share`. */
void assert_held(const score *tally, const char *name, double share);

#endif
