/* Statistics of a series of residuals. */
#ifndef BREF_CALIBRATE_SCATTER_H
#define BREF_CALIBRATE_SCATTER_H

#include <stdbool.h>
#include <stddef.h>

/* The fewest rows, of a series of `count`, whose variance is estimated apart from the others'. */
static inline size_t bref_shortest_run(size_t count)
{
    return count < 32 ? 5 : 8;
}

/* How many of the first squares share one variance: `count`, or up to the first change point.
 * Squares are taken to be at least `least`. */
size_t bref_run_of_equal_variance(const double *squares, size_t count, size_t shortest,
                                  double least);

/* An sd that outliers do not move. The values are left as their sizes, in order. */
double bref_sd_from_median(double *values, size_t count);

/* Replaces each value by an sd from the median size of those around it. */
void bref_replace_by_local_sd(double *values, size_t count);

/* Replaces the first count - 2 values by second differences, which a smooth misfit hardly moves.
 * Returns their correlation with their neighbours: -2/3 for white noise, and near 1 for a curve. */
double bref_replace_by_second_differences(double *values, size_t count);

/* Durbin and Watson's statistic: 2 +- 2 / sqrt(count) for white noise, and near 0 for a curve. */
double bref_durbin_watson(const double *values, size_t count);

#endif
