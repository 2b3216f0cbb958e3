#include "diagnose/evidence.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <stdlib.h>

/* float64's share of the allowance for arithmetic: room for constants given to eight digits. */
static const double FINE_SHARE = 2e-3;
/* Least squares leaves some figures a little beyond their printed rounding. */
static const double PRINTING_SLACK = 1.5;
/* A faint pull to the nominal values keeps a fit defined where the data does not. */
static const double PULL = 0.01;
/* GSL's first trust region grows with the parameters' size, so they are counted from here. */
static const double ORIGIN = 30;
static const double FAILED = 1e30;

bref_status bref_evidence_allocate(bref_evidence_set *evidence, size_t count, bref_error *err)
{
    bref_evidence_release(evidence);
    evidence->count = count;
    evidence->figures = calloc(count, sizeof *evidence->figures);
    evidence->predicted = calloc(count, sizeof *evidence->predicted);
    return evidence->figures && evidence->predicted ? BREF_OK : bref_fail_memory(err);
}

void bref_evidence_release(bref_evidence_set *evidence)
{
    free(evidence->figures);
    free(evidence->predicted);
    evidence->figures = NULL;
    evidence->predicted = NULL;
}

static double weighted_gap(const bref_evidence_set *evidence, size_t index)
{
    const bref_figure *figure = &evidence->figures[index];
    const double gap =
        (evidence->predicted[index] - figure->value) /
        (figure->printing + (evidence->grain == GRAIN_FINE ? FINE_SHARE : 1) * figure->arithmetic);
    return fabs(gap) < FAILED ? gap : FAILED;
}

/* Substeps round more often, and a factor near 1 rounds the same way in every tick. */
static double roundings_a_tick(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    const int substeps = suspects->candidates[hypothesis->choice[CHOICE_RULE]].rule.substeps;
    const bool scaled = hypothesis->value[PARAM_DAMPING] != 0 || hypothesis->choice[CHOICE_CAP];
    return sqrt(fmax(substeps, 1)) * (scaled ? 2 : 1);
}

bref_trial bref_evidence_score(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis)
{
    const double roundings = roundings_a_tick(evidence->suspects, hypothesis);
    const bool sound = hypothesis->value[PARAM_SPEED] >= 0 && hypothesis->value[PARAM_CAP] >= 0;
    const double start = sound && evidence->predict(evidence, hypothesis) ? 0 : FAILED;
    bref_trial trial = {*hypothesis, bref_hypothesis_cost(evidence->suspects, hypothesis), start,
                        start, start};
    double squares = 0;

    for (size_t i = 0; i < evidence->count && start == 0; i++) {
        const bref_figure *figure = &evidence->figures[i];
        const double weighted = weighted_gap(evidence, i);
        const double gap = fmin(fabs(evidence->predicted[i] - figure->value), FAILED);
        const double printing = PRINTING_SLACK * figure->printing;
        squares += weighted * weighted;
        trial.coarse = fmax(trial.coarse, gap / (printing + roundings * figure->arithmetic));
        trial.fine = fmax(trial.fine, gap / (printing + FINE_SHARE * figure->arithmetic));
    }
    /* Substeps that fit only by the rounding that they add are less likely than one cause. */
    const bref_candidate *candidate =
        &evidence->suspects->candidates[hypothesis->choice[CHOICE_RULE]];
    if (candidate->rank == RANK_RARE && trial.coarse * sqrt(candidate->rule.substeps) > 1) {
        trial.cost += 0.7;
    }
    trial.misfit += sqrt(squares / (double)evidence->count);
    return trial;
}

typedef struct fitting {
    const bref_evidence_set *evidence;
    bref_hypothesis hypothesis;
    size_t count;
    bref_param params[PARAM_COUNT];
    double nominal[PARAM_COUNT], scale[PARAM_COUNT];
} fitting;

static void take_values(fitting *fit, const gsl_vector *x)
{
    for (size_t k = 0; k < fit->count; k++) {
        fit->hypothesis.value[fit->params[k]] =
            fit->nominal[k] + (gsl_vector_get(x, k) - ORIGIN) * fit->scale[k];
    }
}

static int residuals(const gsl_vector *x, void *context, gsl_vector *out)
{
    fitting *fit = context;
    const bref_evidence_set *evidence = fit->evidence;

    take_values(fit, x);
    const bool flown = evidence->predict(evidence, &fit->hypothesis);
    for (size_t i = 0; i < evidence->count; i++) {
        out->data[i * out->stride] = flown ? weighted_gap(evidence, i) : FAILED;
    }
    for (size_t k = 0; k < fit->count; k++) {
        gsl_vector_set(out, evidence->count + k, PULL * asinh(gsl_vector_get(x, k) - ORIGIN));
    }
    return GSL_SUCCESS;
}

static void take_tangent(const fitting *fit, gsl_multifit_nlinear_workspace *work,
                         bref_tangent *tangent)
{
    double factors[PARAM_COUNT];
    gsl_vector_view tau = gsl_vector_view_array(factors, fit->count);
    gsl_matrix *jacobian = gsl_multifit_nlinear_jac(work);
    gsl_vector *residual = gsl_multifit_nlinear_residual(work);

    gsl_linalg_QR_decomp(jacobian, &tau.vector);
    gsl_linalg_QR_QTvec(jacobian, &tau.vector, residual);
    tangent->count = fit->count;
    for (size_t i = 0; i < fit->count; i++) {
        tangent->params[i] = fit->params[i];
        tangent->residual[i] = gsl_vector_get(residual, i);
        for (size_t k = i; k < fit->count; k++) {
            tangent->slope[i][k] = gsl_matrix_get(jacobian, i, k);
        }
    }
    gsl_vector_view rest = gsl_vector_subvector(residual, fit->count, fit->evidence->count);
    gsl_blas_ddot(&rest.vector, &rest.vector, &tangent->floor);
}

/* Stops once a step gains little: only the order of magnitude of a wrong hypothesis matters. */
static void descend(gsl_multifit_nlinear_workspace *work)
{
    double norm = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work));
    for (int step = 0; step < 16 && norm < FAILED; step++) {
        const double before = norm;
        if (gsl_multifit_nlinear_iterate(work) != GSL_SUCCESS) {
            return;
        }
        norm = gsl_blas_dnrm2(gsl_multifit_nlinear_residual(work));
        if (norm > (step < 2 ? 0.95 : 0.8) * before || norm < 0.1) {
            return;
        }
    }
}

static bref_trial fit_once(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis,
                           bref_tangent *tangent)
{
    const bref_suspects *suspects = evidence->suspects;
    const unsigned fitted = hypothesis->causes | bref_hypothesis_implied(suspects, hypothesis);
    fitting fit = {.evidence = evidence, .hypothesis = *hypothesis};
    double start[PARAM_COUNT];

    bref_hypothesis_reset(suspects, &fit.hypothesis, fitted);
    for (bref_param param = 0; param < PARAM_COUNT; param++) {
        if (fitted & BIT(param)) {
            const size_t k = fit.count++;
            fit.params[k] = param;
            fit.nominal[k] = bref_param_nominal(suspects, hypothesis, param);
            fit.scale[k] = bref_param_scale(suspects, param);
            start[k] = ORIGIN + (hypothesis->value[param] - fit.nominal[k]) / fit.scale[k];
            start[k] = fabs(start[k]) < 1e12 ? start[k] : ORIGIN;
        }
    }
    if (tangent) {
        *tangent = (bref_tangent){0};
    }
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    settings.trs = gsl_multifit_nlinear_trs_dogleg;
    settings.h_df = 1e-6;
    gsl_multifit_nlinear_fdf function = {
        .f = residuals, .n = evidence->count + fit.count, .p = fit.count, .params = &fit};
    gsl_multifit_nlinear_workspace *work =
        fit.count ? gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &settings, function.n,
                                               function.p)
                  : NULL;
    if (work) {
        const gsl_vector_view x = gsl_vector_view_array(start, fit.count);
        gsl_multifit_nlinear_init(&x.vector, &function, work);
        descend(work);
        take_values(&fit, gsl_multifit_nlinear_position(work));
        if (tangent) {
            take_tangent(&fit, work, tangent);
        }
        gsl_multifit_nlinear_free(work);
    }
    return bref_evidence_score(evidence, &fit.hypothesis);
}

bref_trial bref_evidence_fit(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis,
                             bref_tangent *tangent)
{
    const bref_trial trial = fit_once(evidence, hypothesis, tangent);
    /* What fits as float32 may fit as float64 too. Digits that are not float32's may be its values
     * in another unit, and a near miss is then due to the weights. */
    const bool finer = evidence->grain == GRAIN_UNKNOWN && trial.coarse <= 1 && trial.fine > 1;
    const bool coarser = evidence->grain == GRAIN_FINE && trial.coarse > 1 && trial.coarse < 5;
    if (tangent || !(finer || coarser)) {
        return trial;
    }
    bref_evidence_set other = *evidence;
    other.grain = finer ? GRAIN_FINE : GRAIN_COARSE;
    const bref_trial again = fit_once(&other, &trial.hypothesis, NULL);
    return (finer ? again.fine : again.coarse) <= 1
               ? bref_evidence_score(evidence, &again.hypothesis)
               : trial;
}

double bref_tangent_restrict(const bref_evidence_set *evidence, const bref_tangent *tangent,
                             unsigned causes, bref_hypothesis *hypothesis)
{
    const bref_suspects *suspects = evidence->suspects;
    const unsigned dropped = hypothesis->causes & ~causes;
    const size_t rows = tangent->count;
    double columns[PARAM_COUNT][PARAM_COUNT];
    double wanted[PARAM_COUNT];
    double factors[PARAM_COUNT];
    bref_param kept[PARAM_COUNT];
    size_t count = 0;

    for (size_t i = 0; i < rows; i++) {
        wanted[i] = -tangent->residual[i];
    }
    for (size_t k = 0; k < rows; k++) {
        const bref_param param = tangent->params[k];
        const bool stays = !(dropped & BIT(param));
        const double change =
            (bref_param_nominal(suspects, hypothesis, param) - hypothesis->value[param]) /
            bref_param_scale(suspects, param);
        for (size_t i = 0; i < rows; i++) {
            columns[i][count] = tangent->slope[i][k];
            wanted[i] -= stays ? 0 : tangent->slope[i][k] * change;
        }
        kept[count] = param;
        count += stays;
    }
    if (count > 0) {
        gsl_matrix_view matrix =
            gsl_matrix_view_array_with_tda(&columns[0][0], rows, count, PARAM_COUNT);
        gsl_matrix_view square = gsl_matrix_submatrix(&matrix.matrix, 0, 0, count, count);
        gsl_vector_view tau = gsl_vector_view_array(factors, count);
        gsl_vector_view all = gsl_vector_view_array(wanted, rows);
        gsl_vector_view changes = gsl_vector_view_array(wanted, count);
        gsl_linalg_QR_decomp(&matrix.matrix, &tau.vector);
        gsl_linalg_QR_QTvec(&matrix.matrix, &tau.vector, &all.vector);
        gsl_linalg_R_svx(&square.matrix, &changes.vector);
    }
    double squares = tangent->floor;
    for (size_t i = 0; i < rows; i++) {
        if (i < count) {
            hypothesis->value[kept[i]] += wanted[i] * bref_param_scale(suspects, kept[i]);
        } else {
            squares += wanted[i] * wanted[i];
        }
    }
    hypothesis->causes = causes;
    return fmin(sqrt(squares / (double)evidence->count), FAILED);
}
