/* GSL's one-dimensional root finder and minimiser, guarded so that they never reach its error
 * handler. A function ends a search by returning NaN. */
#ifndef BREF_BASE_SEARCH_H
#define BREF_BASE_SEARCH_H

#include <stdbool.h>

typedef double bref_function(double x, void *context);

typedef struct bref_sample {
    double x, y;
} bref_sample;

/* Finds where `function` is zero between two samples of opposite sign, until x is known to
 * `x_tolerance` (or to rounding) or |y| <= `y_tolerance`. *root is the sample nearest to zero.
 * False without a bracket, or on NaN. A jump passes as a root: judge root->y. */
bool bref_find_root(bref_function *function, void *context, bref_sample low, bref_sample high,
                    double x_tolerance, double y_tolerance, bref_sample *root);

/* Improves *best, which lies between two higher samples, until x is known to `x_tolerance` or
 * y <= `low_enough`. False without such a bracket, or on NaN. */
bool bref_find_minimum(bref_function *function, void *context, bref_sample low, bref_sample high,
                       double x_tolerance, double low_enough, bref_sample *best);

#endif
