#include "calibrate/scatter.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* Twice the log likelihood that a change point must gain. About 1 in 50 series of 100 values of
 * white noise has one that does. */
#define CHANGE_POINT_GAIN 12.0
/* The median size of a normal variable of sd 1. */
#define MEDIAN_PER_SD 0.6745

static double deviance(double sum, size_t count)
{
    return (double)count * log(sum / (double)count);
}

/* The likeliest change of variance; `count` if it gains too little. */
static size_t change_point(const double *squares, size_t count, size_t shortest, double least)
{
    double total = 0;
    double before = 0;
    size_t best = count;

    for (size_t i = 0; i < count; i++) {
        total += fmax(squares[i], least);
    }
    double lowest = deviance(total, count) - CHANGE_POINT_GAIN;
    for (size_t split = 1; split + shortest <= count; split++) {
        before += fmax(squares[split - 1], least);
        const double both = deviance(before, split) + deviance(total - before, count - split);
        if (split >= shortest && both < lowest) {
            lowest = both;
            best = split;
        }
    }
    return best;
}

/* By binary segmentation. */
size_t bref_run_of_equal_variance(const double *squares, size_t count, size_t shortest,
                                  double least)
{
    size_t split = change_point(squares, count, shortest, least);
    while (split < count) {
        count = split;
        split = change_point(squares, count, shortest, least);
    }
    return count;
}

double bref_sd_from_median(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = fabs(values[i]);
    }
    gsl_sort(values, 1, count);
    return gsl_stats_median_from_sorted_data(values, 1, count) / MEDIAN_PER_SD;
}

void bref_replace_by_local_sd(double *values, size_t count)
{
    const size_t block = 3 * bref_shortest_run(count) / 2;

    while (count > 0) {
        const size_t size = count < 2 * block ? count : block;
        const double sd = bref_sd_from_median(values, size);
        for (size_t i = 0; i < size; i++) {
            *values++ = sd;
        }
        count -= size;
    }
}

double bref_replace_by_second_differences(double *values, size_t count)
{
    double products = 0;
    double squares = 0;

    for (size_t i = 0; i + 2 < count; i++) {
        values[i] += values[i + 2] - 2 * values[i + 1];
        squares += values[i] * values[i];
        products += i > 0 ? values[i] * values[i - 1] : 0;
    }
    return squares > 0 ? products / squares : 1;
}

double bref_durbin_watson(const double *values, size_t count)
{
    double steps = 0;
    double squares = 0;

    for (size_t i = 0; i < count; i++) {
        steps += i > 0 ? pow(values[i] - values[i - 1], 2) : 0;
        squares += values[i] * values[i];
    }
    return squares > 0 ? steps / squares : 2;
}
