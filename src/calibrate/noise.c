#include "calibrate/weighing.h"

#include "base/error.h"
#include "base/least_squares.h"

#include <stdlib.h>

/* Of a speed: what a curve's knots may miss of the drag rise, and is no noise. */
#define KNOTS_SHARE 3e-4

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

bref_status bref_weighing_refit(bref_weighing *w)
{
    const size_t unknowns = w->model->unknowns;
    bref_weighting *out = w->out;

    BREF_TRY(bref_weighted_step(w->model, out->weights, w->model->residuals, out->step,
                                out->covariance));
    for (bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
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
static bref_status fit_plainly(bref_weighing *w, bool grows, double *squares)
{
    double middle_range = 1;
    double variance = w->negligible * w->negligible;

    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        middle_range *= grows ? pow(r->point->range, 1 / (double)w->count) : 1;
        variance += pow(w->model->residuals[r->index], 2) / (double)w->count;
    }
    for (bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        r->shape = grows ? r->point->range / middle_range : 1;
        bref_row_set_variance(w, r, variance);
    }
    BREF_TRY(bref_weighing_refit(w));
    w->fit->grows = grows;
    *squares = 0;
    for (const bref_weighed_row *r = w->rows; r < w->rows + w->count; r++) {
        *squares += r->residual * r->residual;
    }
    return BREF_OK;
}

/* Shots scatter in angle, and a printed table in length. To take the first for the second makes the
 * interval too narrow, so that needs a log likelihood that is greater by 2. */
static bref_status choose_shape(bref_weighing *w)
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

static bref_status weigh(bref_weighing *w)
{
    BREF_TRY(choose_shape(w));
    BREF_TRY(bref_weighing_settle(w));
    bref_weighing_conclude(w);
    return BREF_OK;
}

bref_status bref_weigh_rows(const bref_linearised *model, bref_calibration *fit,
                            bref_weighting *out)
{
    const double share =
        fit->target == BREF_CALIBRATE_DRAG_CURVE ? KNOTS_SHARE : BREF_NEGLIGIBLE_SHARE;
    bref_weighing w = {.model = model,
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
            w.rows[w.count++] = (bref_weighed_row){.point = point, .index = i};
            w.negligible = fmax(w.negligible, share * fabs(point->measured));
        }
    }
    const bref_status status = w.rows && w.scratch ? weigh(&w) : BREF_ERR_SYSTEM;
    free(w.rows);
    free(w.scratch);
    return status;
}
