/* Iteratively reweighted least squares. GSL's own robust regression knows only one variance, and
 * calls the error handler when it does not settle. The constants are set on the simulated tracks
 * of tests/calibrate/radar.c. */
#include "calibrate/noise.h"

#include "base/error.h"
#include "base/least_squares.h"
#include "calibrate/scatter.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#define NEGLIGIBLE_SHARE 1e-6    /* of a measurement: a residual below it is never an outlier */
#define SMOOTH_CORRELATION 0.25  /* of second differences: above it they are misfit, not noise */
#define FIRST_TRUSTED_SHARE 0.4  /* of a radar's rows, from which the fit starts */
#define SUSPECT_SDS 4.0          /* a row this far out is first left out, and then tested */
#define FALSE_OUTLIER_RATE 0.002 /* of tables with normal noise */
#define SHARED_BIAS 0.3   /* the sd of a bias that noisy rows share, over their excess noise */
#define TAIL_VARIANCE 4.0 /* a tail starts where the variance is this many times the least */
#define TAIL_SDS 2.5      /* and is biased if its mean is this many of its own sds above zero */
#define ONSET_MARGIN 1.0  /* on the rows before a tail in which its bias may hide */
#define NOISY_WEIGHT 0.1

enum { LEAST_FREEDOM_FOR_OUTLIERS = 5, START_ROUNDS = 4, POOLING_ROUNDS = 6 };

typedef struct row {
    bref_measurement *point;
    size_t index;
    double shape; /* its sd over the common one, as far as that is known beforehand */
    double residual, fit_variance; /* after the step, over `shape` and its square */
    double variance, freedom;      /* of its run */
} row;

typedef struct weighing {
    const bref_linearised *model;
    bref_calibration *fit;
    bref_weighting *out;
    row *rows; /* those that may count, the best first */
    size_t count;
    double *scratch;
    double negligible;    /* a residual */
    double seen_variance; /* of the best rows, even if their rounding allows more */
    bool seeks_outliers, has_runs;
} weighing;

bref_status bref_weighted_step(const bref_linearised *model, const double *weights,
                               const double *residuals, double *step, double *covariance)
{
    const size_t unknowns = model->unknowns;
    double *values = calloc(model->rows, (unknowns + 1) * sizeof *values);

    if (!values) {
        return BREF_ERR_SYSTEM;
    }
    double *matrix = values + model->rows;
    for (size_t i = 0; i < model->rows; i++) {
        values[i] = -weights[i] * residuals[i];
        for (size_t k = i * unknowns; k < (i + 1) * unknowns; k++) {
            matrix[k] = weights[i] * model->jacobian[k];
        }
    }
    const bref_status status =
        bref_fit_linear(matrix, values, model->rows, unknowns,
                        &(bref_linear_fit){.solution = step, .covariance = covariance});
    free(values);
    return status;
}

static bool counts(const row *r)
{
    return r->point->use <= BREF_ROW_NOISY;
}

static void set_variance(weighing *w, const row *r, double variance)
{
    w->out->weights[r->index] = counts(r) ? 1 / (r->shape * sqrt(variance)) : 0;
}

static double leverage(const weighing *w, const row *r)
{
    return r->fit_variance * pow(w->out->weights[r->index] * r->shape, 2);
}

static bref_status refit(weighing *w)
{
    const size_t unknowns = w->model->unknowns;
    bref_weighting *out = w->out;

    BREF_TRY(bref_weighted_step(w->model, out->weights, w->model->residuals, out->step,
                                out->covariance));
    for (row *r = w->rows; r < w->rows + w->count; r++) {
        const double *slopes = w->model->jacobian + r->index * unknowns;
        double residual = w->model->residuals[r->index];
        double variance = 0;
        for (size_t k = 0; k < unknowns; k++) {
            const double *covariances = out->covariance + k * unknowns;
            double sum = isfinite(covariances[k]) ? covariances[k] * slopes[k] : 0;
            for (size_t l = 0; l < k; l++) {
                sum += 2 * covariances[l] * slopes[l];
            }
            variance += sum * slopes[k];
            residual += slopes[k] * out->step[k];
        }
        r->residual = residual / r->shape;
        r->fit_variance = variance / (r->shape * r->shape);
    }
    return BREF_OK;
}

/* Least squares with one variance, or with an sd in proportion to the range. */
static bref_status fit_plainly(weighing *w, bool grows, double *squares)
{
    double middle_range = 1;
    double variance = w->negligible * w->negligible;

    for (const row *r = w->rows; r < w->rows + w->count; r++) {
        middle_range *= grows ? pow(r->point->range, 1 / (double)w->count) : 1;
        variance += pow(w->model->residuals[r->index], 2) / (double)w->count;
    }
    for (row *r = w->rows; r < w->rows + w->count; r++) {
        r->shape = grows ? r->point->range / middle_range : 1;
        set_variance(w, r, variance);
    }
    BREF_TRY(refit(w));
    w->fit->grows = grows;
    *squares = 0;
    for (const row *r = w->rows; r < w->rows + w->count; r++) {
        *squares += r->residual * r->residual;
    }
    return BREF_OK;
}

/* Shots scatter in angle, and a printed table in length. To take the first for the second makes the
 * interval too narrow, so that needs a log likelihood that is greater by 2. */
static bref_status choose_shape(weighing *w)
{
    const bref_reading reading = w->fit->reading;
    const double count = (double)w->count;
    const double of_rounding =
        fmax(count - (double)w->model->unknowns, 1) * pow(w->model->rounding, 2) / 3;
    double even = 0;
    double growing = 0;

    BREF_TRY(fit_plainly(w, false, &even));
    if ((reading != BREF_READING_PATH && reading != BREF_READING_DROP) || w->fit->angular ||
        even < of_rounding) {
        return BREF_OK;
    }
    BREF_TRY(fit_plainly(w, true, &growing));
    return growing < of_rounding || count / 2 * log(growing / even) > 2
               ? fit_plainly(w, false, &even)
               : BREF_OK;
}

/* Rows are doubted only if their residuals are noise. Speeds are parted into runs if they have an
 * SNR, or if that noise changes along the track. */
static void choose_method(weighing *w)
{
    double largest = 0;

    for (size_t i = 0; i < w->count; i++) {
        w->scratch[i] = w->rows[i].residual;
        largest = fmax(largest, fabs(w->rows[i].residual));
    }
    w->seeks_outliers =
        w->count + w->model->rows >=
            w->fit->count + w->model->unknowns + LEAST_FREEDOM_FOR_OUTLIERS &&
        largest > w->negligible &&
        bref_replace_by_second_differences(w->scratch, w->count) < SMOOTH_CORRELATION;
    if (w->seeks_outliers && w->fit->reading == BREF_READING_SPEED &&
        w->count >= 2UL * BREF_SHORTEST_RUN) {
        const size_t count = w->count - 2;
        for (size_t i = 0; i < count; i++) {
            w->scratch[i] *= w->scratch[i];
        }
        w->has_runs = !isnan(w->rows->point->snr) ||
                      bref_run_of_equal_variance(w->scratch, count, pow(w->negligible, 2)) < count;
    }
}

static int by_falling_snr(const void *first, const void *second)
{
    const row *a = first;
    const row *b = second;
    return a->point->snr > b->point->snr   ? -1
           : a->point->snr < b->point->snr ? 1
                                           : (a->index > b->index) - (a->index < b->index);
}

/* Cauchy's weights on the local median scale, from which outliers stand clear. */
static bref_status mark_suspects(weighing *w)
{
    if (w->has_runs) {
        qsort(w->rows, w->count, sizeof *w->rows, by_falling_snr);
        for (size_t i = (size_t)(FIRST_TRUSTED_SHARE * (double)w->count); i < w->count; i++) {
            w->out->weights[w->rows[i].index] *= NEGLIGIBLE_SHARE;
        }
    }
    for (int round = 1; round <= START_ROUNDS; round++) {
        BREF_TRY(refit(w));
        for (size_t i = 0; i < w->count; i++) {
            w->scratch[i] = w->rows[i].residual;
        }
        bref_replace_by_local_sd(w->scratch, w->count);
        for (row *r = w->rows; r < w->rows + w->count; r++) {
            const double sd = fmax(w->scratch[r - w->rows], w->negligible);
            if (round == START_ROUNDS && fabs(r->residual) > SUSPECT_SDS * sd) {
                r->point->use = BREF_ROW_OUTLIER;
            }
            set_variance(w, r, sd * sd + (round < START_ROUNDS ? pow(r->residual / 2, 2) : 0));
        }
    }
    return refit(w);
}

/* Pools the run that starts at `first` and has `length` rows that count, and returns its end. Noise
 * does not fall from one run to the next. */
static row *pool_run(weighing *w, row *first, size_t length)
{
    double sum = 0;
    double squares = 0;
    double freedom = (double)length;
    row *end = first;

    for (size_t left = length; end < w->rows + w->count && (left > 0 || !counts(end)); end++) {
        if (counts(end)) {
            sum += end->residual;
            squares += end->residual * end->residual;
            freedom -= leverage(w, end);
            left--;
        }
    }
    const double seen = freedom > NEGLIGIBLE_SHARE ? squares / freedom : 0;
    const bool is_best = first == w->rows;
    /* A rounding error is uniform. */
    const double variance =
        fmax(seen, is_best ? pow(w->model->rounding, 2) / 3 : first[-1].variance);
    const double excess = is_best ? 0 : variance - w->rows->variance;
    const double bias_squared =
        excess > 0 ? SHARED_BIAS * SHARED_BIAS * excess + pow(sum / (double)length, 2) : 0;

    w->seen_variance = is_best ? seen : w->seen_variance;
    freedom = fmax(freedom, 1);
    const double limit =
        w->seeks_outliers ? gsl_cdf_tdist_Qinv(FALSE_OUTLIER_RATE / 2 / (double)w->count, freedom)
                          : INFINITY;
    for (row *r = first; r < end; r++) {
        const double sd = sqrt(variance + (counts(r) ? 0 : r->fit_variance));
        const bool is_out = fabs(r->residual) > fmax(limit * sd, w->negligible);
        r->point->use = is_out ? BREF_ROW_OUTLIER : BREF_ROW_USED;
        r->variance = variance;
        r->freedom = freedom;
        set_variance(w, r, variance + (double)length * bias_squared);
    }
    return end;
}

static bref_status pool_runs(weighing *w)
{
    size_t left = 0;

    for (const row *r = w->rows; r < w->rows + w->count; r++) {
        w->scratch[left] = r->residual * r->residual;
        left += counts(r);
    }
    const double *squares = w->scratch;
    for (row *first = w->rows; left > 0;) {
        const size_t length =
            w->has_runs ? bref_run_of_equal_variance(squares, left, pow(w->negligible / 2, 2))
                        : left;
        first = pool_run(w, first, length);
        squares += length;
        left -= length;
    }
    return refit(w);
}

/* Residuals are clipped at two sds, so that the test is of the many and not of the wildest. */
static bref_status cut_fast_tail(weighing *w)
{
    size_t start = 0;
    double sum = 0;
    double squares = 0;
    double variances = 0;

    while (start < w->count && w->rows[start].variance <= TAIL_VARIANCE * w->rows->variance) {
        start++;
    }
    for (const row *r = w->rows + start; r < w->rows + w->count; r++) {
        const double clipped = fmax(-2, fmin(r->residual / sqrt(r->variance), 2));
        sum += clipped;
        squares += clipped * clipped;
        variances += r->residual * r->residual / w->rows->variance;
    }
    if (sum <= TAIL_SDS * sqrt(squares)) {
        return BREF_OK;
    }
    /* A bias that grows as the square of the distance into the tail is hidden in the noise for a
     * share of the tail that is the root of noise over bias. */
    const double length = (double)(w->count - start);
    const double hidden = ONSET_MARGIN * length * pow(length / variances, 0.25);
    const size_t kept =
        (size_t)fmax((double)start - fmin(hidden, (double)start / 2), BREF_SHORTEST_RUN);
    for (const row *r = w->rows + kept; r < w->rows + w->count; r++) {
        r->point->use = BREF_ROW_LATE;
        w->out->weights[r->index] = 0;
    }
    return refit(w);
}

/* Returns the degrees of freedom: the runs' harmonic mean, by what each adds to the fit. */
static double describe_rows(const weighing *w)
{
    double leverages = 0;
    double per_freedom = 0;
    double log_sds = 0;
    double used = 0;

    for (const row *r = w->rows; r < w->rows + w->count; r++) {
        bref_measurement *point = r->point;
        point->sd = r->shape * sqrt(r->variance);
        point->weight = pow(w->out->weights[r->index] * r->shape, 2) * w->rows->variance;
        point->use = counts(r) && point->weight < NOISY_WEIGHT ? BREF_ROW_NOISY : point->use;
        leverages += leverage(w, r);
        per_freedom += leverage(w, r) / r->freedom;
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
static double independent_share(const weighing *w)
{
    bref_calibration *fit = w->fit;
    size_t count = 0;

    for (const row *r = w->rows; r < w->rows + w->count; r++) {
        w->scratch[r->index] = r->residual / sqrt(r->variance);
    }
    for (size_t i = 0; i < fit->count; i++) {
        w->scratch[count] = w->scratch[i];
        count += fit->points[i].use <= BREF_ROW_NOISY;
    }
    const double n = (double)count;
    const double statistic = bref_durbin_watson(w->scratch, count);
    fit->patterned = count >= 6 && fit->scatter > w->model->rounding &&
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

static void set_interval(const weighing *w)
{
    const double normal = gsl_cdf_ugaussian_Pinv(0.975);
    const double freedom = describe_rows(w);
    const double share = independent_share(w);
    const double fitted = (double)w->count - freedom;
    const double left = share < 1 ? fmax(share * (double)w->count - fitted, 2) : freedom;

    /* The scatter is that of the rows, and the rows' own digits set a floor under it. */
    w->out->quantile = fmax(normal, gsl_cdf_tdist_Pinv(0.975, fmin(left, freedom)) *
                                        sqrt(w->seen_variance / w->rows->variance));
    for (size_t i = 0; i < w->model->unknowns * w->model->unknowns; i++) {
        w->out->covariance[i] /= share;
    }
}

static bref_status weigh(weighing *w)
{
    const bool has_prior = w->model->rows > w->fit->count;

    BREF_TRY(choose_shape(w));
    choose_method(w);
    if (w->seeks_outliers) {
        BREF_TRY(mark_suspects(w));
    }
    for (int round = w->seeks_outliers || has_prior ? POOLING_ROUNDS : 1; round > 0; round--) {
        BREF_TRY(pool_runs(w));
    }
    BREF_TRY(cut_fast_tail(w));
    set_interval(w);
    return BREF_OK;
}

bref_status bref_weigh_rows(const bref_linearised *model, bref_calibration *fit,
                            bref_weighting *out)
{
    weighing w = {.model = model,
                  .fit = fit,
                  .out = out,
                  .rows = calloc(fit->count, sizeof *w.rows),
                  .scratch = calloc(fit->count, sizeof *w.scratch),
                  .negligible = 2 * model->rounding};

    for (size_t i = 0; i < model->rows; i++) {
        out->weights[i] = i >= fit->count;
    }
    for (size_t i = 0; w.rows && i < fit->count; i++) {
        bref_measurement *point = &fit->points[i];
        if (point->use != BREF_ROW_NO_SNR) {
            point->use = BREF_ROW_USED;
            w.rows[w.count++] = (row){.point = point, .index = i};
            w.negligible = fmax(w.negligible, NEGLIGIBLE_SHARE * fabs(point->measured));
        }
    }
    const bref_status status = w.rows && w.scratch ? weigh(&w) : BREF_ERR_SYSTEM;
    free(w.rows);
    free(w.scratch);
    return status;
}
