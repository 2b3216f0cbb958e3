/* The mean, deviation and extremes of a sweep's numbers. Blocks are summed apart and merged in
 * order, so threads change no digit. */
#ifndef BREF_SWEEP_MOMENTS_H
#define BREF_SWEEP_MOMENTS_H

#include "ballref/sweep.h"

/* A result's numbers are the doubles from its row to its end. A shot's values follow them here. */
enum {
    BREF_RESULT_NUMBERS =
        (sizeof(bref_shot_result) - offsetof(bref_shot_result, row)) / sizeof(double),
    BREF_MOMENT_COLUMNS = (BREF_RESULT_NUMBERS + BREF_MAX_VARIED_KEYS + 1) / 2 * 2
};

/* Start with {0}. */
typedef struct bref_moments {
    double count;
    double mean[BREF_MOMENT_COLUMNS], squares[BREF_MOMENT_COLUMNS]; /* about the mean */
    double min[BREF_MOMENT_COLUMNS], max[BREF_MOMENT_COLUMNS];
} bref_moments;

/* Of the shots that did not fail. */
void bref_moments_of(const bref_sweep_block *block, bref_moments *out);
void bref_moments_merge(bref_moments *all, const bref_moments *more);

/* Sets the summary's mean, sd, min and max. */
void bref_moments_summarize(const bref_moments *all, bref_sweep_summary *out);

#endif
