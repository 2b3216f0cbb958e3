/* The work of bref_weigh_rows(): noise.c fits, outliers.c sets the rows' variances, and interval.c
 * says what follows for the uncertainty. */
#ifndef BREF_CALIBRATE_WEIGHING_H
#define BREF_CALIBRATE_WEIGHING_H

#include "calibrate/noise.h"

#include <math.h>

#define BREF_NEGLIGIBLE_SHARE 1e-6 /* of a measurement: a residual below it is never an outlier */

typedef struct bref_weighed_row {
    bref_measurement *point;
    size_t index;
    double shape; /* its sd over the common one, as far as that is known beforehand */
    double residual, fit_variance; /* after the step, over `shape` and its square */
    double variance, freedom;      /* of its run */
} bref_weighed_row;

typedef struct bref_weighing {
    const bref_linearised *model;
    bref_calibration *fit;
    bref_weighting *out;
    bref_weighed_row *rows; /* those that may count, the best first */
    size_t count;
    double *scratch;
    double negligible;    /* a residual */
    double seen_variance; /* of the best rows, even if their rounding allows more */
    bool seeks_outliers, has_runs;
} bref_weighing;

static inline bool bref_row_counts(const bref_weighed_row *r)
{
    return r->point->use <= BREF_ROW_NOISY;
}

static inline void bref_row_set_variance(bref_weighing *w, const bref_weighed_row *r,
                                         double variance)
{
    w->out->weights[r->index] = bref_row_counts(r) ? 1 / (r->shape * sqrt(variance)) : 0;
}

static inline double bref_row_leverage(const bref_weighing *w, const bref_weighed_row *r)
{
    return r->fit_variance * pow(w->out->weights[r->index] * r->shape, 2);
}

/* Solves the linear model under the present weights, and updates the rows' residuals. */
bref_status bref_weighing_refit(bref_weighing *w);

/* From a plain fit to the rows' final variances and weights. */
bref_status bref_weighing_settle(bref_weighing *w);

void bref_weighing_conclude(const bref_weighing *w);

#endif
