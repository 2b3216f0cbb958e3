#include "calibrate/weighing.h"

#include "calibrate/scatter.h"

#include <gsl/gsl_cdf.h>

#define NOISY_WEIGHT 0.1

/* Returns the degrees of freedom: the runs' harmonic mean, by what each adds to the fit. */
static double describe_rows(const bref_weighing *w)
{
    double leverages = 0;
    double per_freedom = 0;
    double log_sds = 0;
    double used = 0;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        bref_measurement *point = r->point;
        point->sd = r->shape * sqrt(r->variance);
        point->weight = pow(w->out->weights[r->index] * r->shape, 2) * w->rows->variance;
        point->use =
            bref_row_counts(r) && point->weight < NOISY_WEIGHT ? BREF_ROW_NOISY : point->use;
        leverages += bref_row_leverage(w, r);
        per_freedom += bref_row_leverage(w, r) / r->freedom;
        log_sds += point->use == BREF_ROW_USED ? log(r->variance) / 2 : 0;
        used += point->use == BREF_ROW_USED;
    }
    w->fit->scatter = exp(log_sds / used);
    w->fit->from_rounding = w->seen_variance < w->rows->variance;
    return fmax(leverages / per_freedom, 1);
}

/* Errors that neighbours share make the rows worth fewer. They are taken as a first-order
 * autoregression wherever the residuals show a pattern, and in any track, since a camera's errors
 * are smooth. Returns the share of the rows that are independent. */
static double independent_share(const bref_weighing *w)
{
    bref_calibration *fit = w->fit;
    size_t count = 0;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        w->scratch[r->index] = r->residual / sqrt(r->variance);
    }
    for (size_t i = 0; i < fit->count; i++) {
        w->scratch[count] = w->scratch[i];
        count += fit->points[i].use <= BREF_ROW_NOISY;
    }
    const double n = (double)count;
    const double statistic = bref_durbin_watson(w->scratch, count);
    fit->patterned = count >= 6 && fit->scatter > w->negligible / 2 &&
                     statistic < fmax(0.6, 2 - 6 / sqrt(n)); /* three of its sds */
    if (!fit->patterned && (fit->reading != BREF_READING_HEIGHT || fit->from_rounding)) {
        return 1;
    }
    /* Each unknown takes some of the correlation out of the residuals. */
    const double seen = 1 - statistic / 2;
    const double unknowns = (double)(w->model->unknowns + fit->count - w->model->rows);
    const double correlation = fmax(0, seen + (unknowns * (1 + seen) + 2 * seen) / n);
    return fmax((1 - correlation) / (1 + correlation), fmin((unknowns + 2) / n, 1));
}

/* Noise may grow within a run, toward the rows that fix the fit most. So their scatter counts if it
 * is the greater, as in the jackknife covariance HC3. */
static double leveraged_variance_ratio(const bref_weighing *w)
{
    double seen = 0;
    double expected = 0;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        const double leverage = bref_row_leverage(w, r);
        seen += leverage * pow(r->residual / (1 - leverage), 2) / r->variance;
        expected += leverage;
    }
    return w->has_runs ? fmax(seen / expected, 1) : 1;
}

void bref_weighing_conclude(const bref_weighing *w)
{
    const double normal = gsl_cdf_ugaussian_Pinv(0.975);
    const double freedom = describe_rows(w);
    const double share = independent_share(w);
    const double widening = leveraged_variance_ratio(w) / share;
    const double fitted = (double)w->count - freedom;
    const double left = share < 1 ? fmax(share * (double)w->count - fitted, 2) : freedom;

    /* The scatter is that of the rows, and the rows' own digits set a floor under it. */
    w->out->quantile = fmax(normal, gsl_cdf_tdist_Pinv(0.975, fmin(left, freedom)) *
                                        sqrt(w->seen_variance / w->rows->variance));
    for (size_t i = 0; i < w->model->unknowns * w->model->unknowns; i++) {
        w->out->covariance[i] *= widening;
    }
}
