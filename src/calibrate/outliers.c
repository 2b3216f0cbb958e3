/* Iteratively reweighted least squares. GSL's own robust regression knows only one variance, and
 * calls the error handler when it does not settle. The constants are set on the simulated tracks
 * of tests/calibrate/radar.c. */
#include "calibrate/weighing.h"

#include "base/error.h"
#include "calibrate/scatter.h"

#include <gsl/gsl_cdf.h>
#include <stdlib.h>

#define SMOOTH_CORRELATION 0.25  /* of second differences: above it they are misfit, not noise */
#define DENSE_SPEED_STEP 0.02    /* the share of the speed that a radar's track loses in a row */
#define FIRST_TRUSTED_SHARE 0.4  /* of a radar's rows, from which the fit starts */
#define SUSPECT_SDS 4.0          /* a row this far out is first left out, and then tested */
#define FALSE_OUTLIER_RATE 0.002 /* of tables with normal noise */
#define NEIGHBOUR_SDS 1.5        /* a neighbour leads up to a row if it is this far out */
#define NEIGHBOUR_SHARE 0.125    /* and this share of the way to it */
#define SETTLED_LOG_WEIGHT 0.01  /* a change of weights below 1 % ends the rounds */
#define SHARED_BIAS 0.3        /* the sd of a bias that noisy rows share, over their excess noise */
#define TAIL_VARIANCE 4.0      /* over the least, where a tail starts */
#define TAIL_OUTLIER_SHARE 0.3 /* or the share of its rows that are outliers */
#define TAIL_SDS 2.5     /* a tail is biased if its mean is this many of its own sds above zero */
#define ONSET_MARGIN 1.6 /* on the rows before a tail in which its bias may hide */

enum {
    LEAST_FREEDOM_FOR_OUTLIERS = 5,
    FEWEST_ROWS_FOR_RUNS = 12,
    FEWEST_TAIL_OUTLIERS = 3,
    START_ROUNDS = 4,
    POOLING_ROUNDS = 6
};

/* Between sparse rows, a misfit at the drag rise would look like noise. */
static bool is_radar_track(const bref_weighing *w)
{
    const double fall = log(w->rows->point->fitted / w->rows[w->count - 1].point->fitted);
    return w->fit->reading == BREF_READING_SPEED && w->count >= FEWEST_ROWS_FOR_RUNS &&
           fabs(fall) < DENSE_SPEED_STEP * (double)w->count;
}

/* Rows are doubted only if their residuals are noise. Speeds are parted into runs if they have an
 * SNR, or if that noise changes along the track. */
static void choose_method(bref_weighing *w)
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
    if (w->seeks_outliers && is_radar_track(w)) {
        const size_t count = w->count - 2;
        for (size_t i = 0; i < count; i++) {
            w->scratch[i] *= w->scratch[i];
        }
        w->has_runs = !isnan(w->rows->point->snr) ||
                      bref_run_of_equal_variance(w->scratch, count, bref_shortest_run(count),
                                                 pow(w->negligible, 2)) < count;
    }
}

static int by_falling_snr(const void *first, const void *second)
{
    const bref_weighed_row *a = first;
    const bref_weighed_row *b = second;
    return a->point->snr > b->point->snr   ? -1
           : a->point->snr < b->point->snr ? 1
                                           : (a->index > b->index) - (a->index < b->index);
}

/* Cauchy's weights on the local median scale, from which outliers stand clear. */
static bref_status mark_suspects(bref_weighing *w)
{
    if (w->has_runs) {
        qsort(w->rows, w->count, sizeof *w->rows, by_falling_snr);
        for (size_t i = (size_t)(FIRST_TRUSTED_SHARE * (double)w->count); i < w->count; i++) {
            w->out->weights[w->rows[i].index] *= BREF_NEGLIGIBLE_SHARE;
        }
    }
    for (int round = 1; round <= START_ROUNDS; round++) {
        BREF_TRY(bref_weighing_refit(w));
        for (size_t i = 0; i < w->count; i++) {
            w->scratch[i] = w->rows[i].residual;
        }
        bref_replace_by_local_sd(w->scratch, w->count);
        for (bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
            const double sd = fmax(w->scratch[r - w->rows], w->negligible);
            if (round == START_ROUNDS && fabs(r->residual) > SUSPECT_SDS * sd) {
                r->point->use = BREF_ROW_OUTLIER;
            }
            bref_row_set_variance(w, r,
                                  sd * sd + (round < START_ROUNDS ? pow(r->residual / 2, 2) : 0));
        }
    }
    return bref_weighing_refit(w);
}

/* Where the model misfits, a neighbour errs the same way, though by less. */
static bool is_led_up_to(const bref_weighing *w, const bref_weighed_row *r, double sd)
{
    const double least = fmax(NEIGHBOUR_SDS * sd, NEIGHBOUR_SHARE * fabs(r->residual));
    const double sign = copysign(1, r->residual);

    return (r > w->rows && bref_row_counts(r - 1) && sign * r[-1].residual > least) ||
           (r + 1 < w->rows + w->count && bref_row_counts(r + 1) && sign * r[1].residual > least);
}

/* Pools the run that starts at `first` and has `length` rows that count, and returns its end. Noise
 * does not fall from one run to the next. */
static bref_weighed_row *pool_run(bref_weighing *w, bref_weighed_row *first, size_t length)
{
    double sum = 0;
    double squares = 0;
    double freedom = (double)length;
    bref_weighed_row *end = first;

    for (size_t left = length; end < w->rows + w->count && (left > 0 || !bref_row_counts(end));
         end++) {
        if (bref_row_counts(end)) {
            sum += end->residual;
            squares += end->residual * end->residual;
            freedom -= bref_row_leverage(w, end);
            left--;
        }
    }
    const double seen = freedom > BREF_NEGLIGIBLE_SHARE ? squares / freedom : 0;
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
    for (bref_weighed_row *r = first; r < end; r++) {
        const double sd = sqrt(variance + (bref_row_counts(r) ? 0 : r->fit_variance));
        const bool is_out = fabs(r->residual) > fmax(limit * sd, w->negligible / r->shape) &&
                            (w->has_runs || !is_led_up_to(w, r, sd));
        r->point->use = is_out ? BREF_ROW_OUTLIER : BREF_ROW_USED;
        r->variance = variance;
        r->freedom = freedom;
        bref_row_set_variance(w, r, variance + (double)length * bias_squared);
    }
    return end;
}

static bref_status pool_runs(bref_weighing *w)
{
    size_t left = 0;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        w->scratch[left] = r->residual * r->residual;
        left += bref_row_counts(r);
    }
    const double *squares = w->scratch;
    for (bref_weighed_row *first = w->rows; left > 0;) {
        const size_t length =
            w->has_runs ? bref_run_of_equal_variance(squares, left, bref_shortest_run(w->count),
                                                     pow(w->negligible / 2, 2))
                        : left;
        first = pool_run(w, first, length);
        squares += length;
        left -= length;
    }
    return bref_weighing_refit(w);
}

/* The first row that is much noisier than the best, or from which on outliers are common. */
static size_t tail_start(const bref_weighing *w)
{
    size_t start = w->count;
    size_t outliers = 0;

    for (size_t i = w->count; w->has_runs && i-- > w->count / 3;) {
        outliers += !bref_row_counts(&w->rows[i]);
        if (!bref_row_counts(&w->rows[i]) && outliers >= FEWEST_TAIL_OUTLIERS &&
            (double)outliers >= TAIL_OUTLIER_SHARE * (double)(w->count - i)) {
            start = i;
        }
    }
    while (start > 0 && w->rows[start - 1].variance > TAIL_VARIANCE * w->rows->variance) {
        start--;
    }
    return start;
}

/* A bias may grow for a while before it shows. If it grows as a square, it stays within the noise
 * for as many rows as it takes to reach any size, times the root of noise over that size. */
static size_t rows_before_onset(const bref_weighing *w, size_t start)
{
    const size_t length = (w->count - start + 2) / 3;
    double squares = 0;

    for (const bref_weighed_row *r = w->rows + start; r < w->rows + start + length; r++) {
        squares += r->residual * r->residual / (double)length;
    }
    const double hidden = ONSET_MARGIN * (double)length * pow(w->rows->variance / squares, 0.25);
    return (size_t)fmax((double)start - fmin(hidden, (double)start / 2),
                        (double)bref_shortest_run(w->count));
}

/* Residuals are clipped at two sds, so that the test is of the many and not of the wildest. */
static bref_status cut_fast_tail(bref_weighing *w)
{
    const size_t start = tail_start(w);
    double sum = 0;
    double squares = 0;
    double fast_outliers = 0; /* less the slow ones */

    for (const bref_weighed_row *r = w->rows + start; r < w->rows + w->count; r++) {
        const double clipped = fmax(-2, fmin(r->residual / sqrt(r->variance), 2));
        sum += clipped;
        squares += clipped * clipped;
        fast_outliers += bref_row_counts(r) ? 0 : copysign(1, r->residual);
    }
    if (sum <= TAIL_SDS * sqrt(squares) && fast_outliers < FEWEST_TAIL_OUTLIERS) {
        return BREF_OK;
    }
    const size_t kept = rows_before_onset(w, start);
    for (const bref_weighed_row *r = w->rows + kept; r < w->rows + w->count; r++) {
        r->point->use = BREF_ROW_LATE;
        w->out->weights[r->index] = 0;
    }
    return bref_weighing_refit(w);
}

/* Their mean, with a row that is left out as a change of its own. */
static double log_weights(const bref_weighing *w)
{
    double sum = 0;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        sum += bref_row_counts(r) ? log(w->out->weights[r->index]) / (double)w->count : 1;
    }
    return sum;
}

bref_status bref_weighing_settle(bref_weighing *w)
{
    const bool has_prior = w->model->rows > w->fit->count;

    choose_method(w);
    if (w->seeks_outliers) {
        BREF_TRY(mark_suspects(w));
    }
    for (int round = w->seeks_outliers || has_prior ? POOLING_ROUNDS : 1; round > 0; round--) {
        const double before = log_weights(w);
        BREF_TRY(pool_runs(w));
        if (fabs(log_weights(w) - before) < SETTLED_LOG_WEIGHT) {
            break;
        }
    }
    return cut_fast_tail(w);
}
