#include "base/least_squares.h"

#include "base/gsl_memory.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Squares of numbers up to this, and down to its inverse, neither overflow nor vanish. */
#define LARGEST 1e100
/* A column of length 1 that is nearer than this to the span of the others adds only rounding. */
#define RANK_TOLERANCE 1e-11
/* GSL's first trust radius is 0.3. Residuals are scaled to this norm, so that the first
 * Gauss-Newton step is taken whole unless the problem is badly conditioned. */
#define START_NORM 0.03
/* A move below this share of the differencing step is beyond what the derivatives resolve. */
#define LEAST_MOVE 1e-4

/* Vectors that a fit holds beside its matrices, at most: as long as a column, or as a row. */
enum { MOST_VECTORS = 32 };

static bool are_tame(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(values[i]) < LARGEST)) {
            return false;
        }
    }
    return true;
}

static double sum_of_squares(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i] * values[i];
    }
    return sum;
}

static bool is_solvable(size_t rows, size_t unknowns)
{
    return rows > 0 && rows >= unknowns && rows < SIZE_MAX / 4 / (unknowns + MOST_VECTORS);
}

/* ---- Linear ---- */

/* A P = Q R, for A with its columns scaled to length 1. */
typedef struct factors {
    gsl_matrix qr;
    gsl_vector tau, work;
    gsl_permutation order;
    double *lengths;
    size_t rank;
} factors;

static void factorise(factors *f)
{
    const size_t unknowns = f->qr.size2;
    int sign = 0;

    for (size_t k = 0; k < unknowns; k++) {
        gsl_vector_view column = gsl_matrix_column(&f->qr, k);
        f->lengths[k] = fmax(gsl_blas_dnrm2(&column.vector), 1 / LARGEST);
        gsl_vector_scale(&column.vector, 1 / f->lengths[k]);
    }
    gsl_linalg_QRPT_decomp(&f->qr, &f->tau, &f->order, &sign, &f->work);
    while (f->rank < unknowns && fabs(gsl_matrix_get(&f->qr, f->rank, f->rank)) > RANK_TOLERANCE) {
        f->rank++;
    }
}

/* Divides the first `rank` numbers of `side` by R, or by its transpose. */
static void back_substitute(const factors *f, CBLAS_TRANSPOSE_t transpose, double *side)
{
    if (f->rank > 0) {
        gsl_matrix_const_view r = gsl_matrix_const_submatrix(&f->qr, 0, 0, f->rank, f->rank);
        gsl_vector_view vector = gsl_vector_view_array(side, f->rank);
        gsl_blas_dtrsv(CblasUpper, transpose, CblasNonUnit, &r.matrix, &vector.vector);
    }
}

static void solve(const factors *f, double *values, bref_linear_fit *fit)
{
    gsl_vector_view rotated = gsl_vector_view_array(values, f->qr.size1);

    gsl_linalg_QR_QTvec(&f->qr, &f->tau, &rotated.vector);
    fit->squares = sum_of_squares(values + f->rank, f->qr.size1 - f->rank);
    back_substitute(f, CblasNoTrans, values);
    for (size_t i = 0; fit->solution && i < f->qr.size2; i++) {
        const size_t k = f->order.data[i];
        fit->solution[k] = i < f->rank ? values[i] / f->lengths[k] : 0;
    }
}

static void invert_normal_matrix(const factors *f, double *covariance)
{
    const size_t unknowns = f->qr.size2;
    double *column = f->work.data;

    for (size_t j = 0; j < unknowns; j++) {
        const size_t l = f->order.data[j];
        memset(column, 0, unknowns * sizeof *column);
        column[j] = j < f->rank ? 1 : INFINITY;
        back_substitute(f, CblasTrans, column);
        back_substitute(f, CblasNoTrans, column);
        for (size_t i = 0; i < unknowns; i++) {
            const size_t k = f->order.data[i];
            covariance[k * unknowns + l] = column[i] / (f->lengths[k] * f->lengths[l]);
        }
    }
}

bref_status bref_fit_linear(const double *matrix, const double *values, size_t rows,
                            size_t unknowns, bref_linear_fit *fit)
{
    if (!is_solvable(rows, unknowns) || !are_tame(matrix, rows * unknowns) ||
        (values && !are_tame(values, rows))) {
        return BREF_ERR_CONVERGENCE;
    }
    fit->squares = values ? sum_of_squares(values, rows) : 0;
    fit->rank = 0;
    if (unknowns == 0) {
        return BREF_OK;
    }
    double *memory = calloc((rows + 3) * unknowns + rows, sizeof *memory);
    size_t *order = calloc(unknowns, sizeof *order);
    const bool allocated = memory && order;
    if (allocated) {
        double *vectors = memory + rows * unknowns;
        factors f = {.qr = gsl_matrix_view_array(memory, rows, unknowns).matrix,
                     .tau = gsl_vector_view_array(vectors, unknowns).vector,
                     .work = gsl_vector_view_array(vectors + unknowns, unknowns).vector,
                     .order = {unknowns, order},
                     .lengths = vectors + 2 * unknowns};
        memcpy(memory, matrix, rows * unknowns * sizeof *memory);
        factorise(&f);
        fit->rank = f.rank;
        if (values) {
            solve(&f, memcpy(vectors + 3 * unknowns, values, rows * sizeof *values), fit);
        }
        if (fit->covariance) {
            invert_normal_matrix(&f, fit->covariance);
        }
    }
    free(memory);
    free(order);
    return allocated ? BREF_OK : BREF_ERR_SYSTEM;
}

/* ---- Nonlinear ---- */

/* GSL sees each unknown in steps from its start, and the residuals times `scale`. */
typedef struct descent {
    const bref_nonlinear_problem *problem;
    double *start, *best, *trial;
    double *best_residuals, *trial_residuals;
    double squares; /* at `best` */
    double scale;
    int iterations;
    bool converged;
} descent;

/* The sum of squares at the trial point; infinite where the model has no value. */
static double evaluate_trial(descent *d)
{
    const bref_nonlinear_problem *problem = d->problem;
    return are_tame(d->trial, problem->unknowns) &&
                   problem->residuals(d->trial, problem->context, d->trial_residuals) &&
                   are_tame(d->trial_residuals, problem->rows)
               ? sum_of_squares(d->trial_residuals, problem->rows)
               : INFINITY;
}

static void accept_trial(descent *d, double squares)
{
    memcpy(d->best, d->trial, d->problem->unknowns * sizeof *d->best);
    memcpy(d->best_residuals, d->trial_residuals, d->problem->rows * sizeof *d->best_residuals);
    d->squares = squares;
}

/* At the best point. Differences go backward where the model has no value ahead. */
static void differentiate(descent *d, double *jacobian)
{
    const bref_nonlinear_problem *problem = d->problem;

    for (size_t k = 0; k < problem->unknowns; k++) {
        double step = 0;
        memcpy(d->trial, d->best, problem->unknowns * sizeof *d->trial);
        for (int side = 1; side >= -1 && step == 0; side -= 2) {
            d->trial[k] = d->best[k] + side * problem->steps[k];
            step = isfinite(evaluate_trial(d)) ? d->trial[k] - d->best[k] : 0;
        }
        for (size_t i = 0; i < problem->rows; i++) {
            jacobian[i * problem->unknowns + k] =
                step == 0 ? 0 : (d->trial_residuals[i] - d->best_residuals[i]) / step;
        }
    }
}

/* A trial that is no better than the best is given residuals that GSL will reject. A status other
 * than success ends GSL's iteration without a call of its handler. */
static int residuals_for_gsl(const gsl_vector *moves, void *context, gsl_vector *out)
{
    descent *d = context;
    const bref_nonlinear_problem *problem = d->problem;
    bool is_new = false;
    bool is_resolved = false;

    for (size_t k = 0; k < problem->unknowns; k++) {
        const double x = d->start[k] + gsl_vector_get(moves, k) * problem->steps[k];
        is_new |= x != d->trial[k];
        is_resolved |= fabs(x - d->best[k]) > LEAST_MOVE * problem->steps[k];
        d->trial[k] = x;
    }
    bool is_best = d->iterations == 0;
    if (!is_best && is_new) {
        const double squares = evaluate_trial(d);
        d->converged = !is_resolved || squares <= problem->low_enough ||
                       fabs(squares - d->squares) <= problem->least_gain * d->squares;
        is_best = squares < d->squares;
        if (is_best) {
            accept_trial(d, squares);
        }
    }
    for (size_t i = 0; i < problem->rows; i++) {
        gsl_vector_set(out, i, is_best ? d->best_residuals[i] * d->scale : 1);
    }
    return d->converged ? GSL_CONTINUE : GSL_SUCCESS;
}

/* GSL's solver calls the handler on a Jacobian of rank 0, which one that is not finite has too. */
static int jacobian_for_gsl(const gsl_vector *moves, void *context, gsl_matrix *out)
{
    descent *d = context;
    const size_t count = out->size1 * out->size2;

    (void)moves;
    if (d->iterations++ >= d->problem->max_iterations) {
        return GSL_EMAXITER;
    }
    differentiate(d, out->data);
    for (size_t i = 0; i < count; i++) {
        out->data[i] *= d->scale * d->problem->steps[i % out->size2];
    }
    return are_tame(out->data, count) && sum_of_squares(out->data, count) > 1 / LARGEST
               ? GSL_SUCCESS
               : GSL_ENOPROG;
}

static bref_status descend(descent *d, double *zeros)
{
    const size_t rows = d->problem->rows;
    const size_t unknowns = d->problem->unknowns;
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    gsl_multifit_nlinear_fdf function = {
        .f = residuals_for_gsl, .df = jacobian_for_gsl, .n = rows, .p = unknowns, .params = d};
    const gsl_vector_view no_move = gsl_vector_view_array(zeros, unknowns);

    settings.trs = gsl_multifit_nlinear_trs_dogleg;
    settings.factor_down = 4; /* GSL gives up after 15 rejections: by then the radius is 1e-9 */
    d->scale = START_NORM / sqrt(d->squares);
    gsl_multifit_nlinear_workspace *work =
        bref_gsl_can_allocate(rows * (2 * unknowns + MOST_VECTORS))
            ? gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, rows, unknowns)
            : NULL;
    if (!work) {
        return BREF_ERR_SYSTEM;
    }
    int status = gsl_multifit_nlinear_init(&no_move.vector, &function, work);
    while (status == GSL_SUCCESS) {
        status = gsl_multifit_nlinear_iterate(work);
    }
    gsl_multifit_nlinear_free(work);
    return BREF_OK;
}

bref_status bref_fit_nonlinear(const bref_nonlinear_problem *problem, double *x,
                               bref_nonlinear_fit *fit)
{
    const size_t rows = problem->rows;
    const size_t unknowns = problem->unknowns;

    if (!is_solvable(rows, unknowns)) {
        return BREF_ERR_CONVERGENCE;
    }
    double *memory = calloc(2 * rows + 3 * unknowns, sizeof *memory);
    if (!memory) {
        return BREF_ERR_SYSTEM;
    }
    double *vectors = memory + 2 * rows;
    descent d = {.problem = problem,
                 .start = memcpy(vectors, x, unknowns * sizeof *x),
                 .best = x,
                 .trial = memcpy(vectors + unknowns, x, unknowns * sizeof *x),
                 .best_residuals = memory,
                 .trial_residuals = memory + rows};
    accept_trial(&d, evaluate_trial(&d));
    bref_status status = isfinite(d.squares) ? BREF_OK : BREF_ERR_CONVERGENCE;
    if (status == BREF_OK && unknowns > 0 && d.squares > fmax(problem->low_enough, 0)) {
        status = descend(&d, vectors + 2 * unknowns);
    }
    if (status == BREF_OK && fit->residuals) {
        memcpy(fit->residuals, d.best_residuals, rows * sizeof *fit->residuals);
    }
    if (status == BREF_OK && fit->jacobian) {
        differentiate(&d, fit->jacobian);
    }
    fit->squares = d.squares;
    free(memory);
    return status;
}
