/* A bc by least squares. The unknowns are the logarithms of the bc and, if the scenario has none,
 * of the muzzle speed. */
#include "calibrate/bc_fit.h"

#include "core/rows.h"
#include "measure/solver.h"

#include <gsl/gsl_blas.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_multifit_nlinear.h>

#define LEAST_BC 0.001
#define MOST_BC 100.0
#define FALLS_SHORT 1e15 /* the value of a row that a trial does not reach */
#define NUDGE 1e-4       /* of a logarithm, for a derivative */

enum { BC, SPEED, UNKNOWNS };

typedef struct bc_search {
    bref_scenario trial;
    bref_solver *solver;
    bref_bc_fit *fit;
    size_t unknowns;
    double middle_range; /* the geometric mean, if the scatter grows */
    bref_status status;  /* of the last trial */
    bref_error *err;
} bc_search;

static double reading_of(const bref_bc_fit *fit, const bref_row *row)
{
    const double value = fit->reading == BREF_READING_SPEED  ? row->speed
                         : fit->reading == BREF_READING_PATH ? row->path
                         : fit->reading == BREF_READING_DROP ? row->drop
                                                             : row->time;
    return fit->angular ? atan2(value, row->range) : value;
}

static double weight_of(const bc_search *search, const bref_measurement *point)
{
    return search->fit->grows ? search->middle_range / point->range : 1;
}

static double residual_of(const bc_search *search, const bref_measurement *point)
{
    return (point->fitted - point->measured) * weight_of(search, point);
}

/* Fills in the fitted values, and returns the sum of the squared residuals. */
static double try_round(bc_search *search, double bc, double speed)
{
    const bref_solver *solver = search->solver;
    bref_bc_fit *fit = search->fit;
    size_t cursor = 0;
    double sum = 0;

    bref_scenario_put(&search->trial, KEY_BC, fmin(fmax(bc, LEAST_BC / 2), MOST_BC * 2), NULL);
    bref_scenario_put(&search->trial, KEY_SPEED, fmin(speed, BREF_KEYS[KEY_SPEED].most), NULL);
    search->status = bref_solver_fly(search->solver, &search->trial, search->err);
    for (bref_measurement *point = fit->points; point < fit->points + fit->count; point++) {
        bref_row row;
        cursor = point > fit->points && point->range < point[-1].range ? 0 : cursor;
        const bool reached =
            search->status == BREF_OK &&
            bref_row_fill_at_range(&solver->model, &solver->path, point->range, &cursor, &row);
        point->fitted = reached ? reading_of(fit, &row) : FALLS_SHORT;
        sum += pow(residual_of(search, point), 2);
    }
    return sum;
}

static double try_unknowns(bc_search *search, const gsl_vector *x)
{
    return try_round(search, exp(gsl_vector_get(x, BC)),
                     search->unknowns > SPEED ? exp(gsl_vector_get(x, SPEED)) : search->fit->speed);
}

static int residuals(const gsl_vector *x, void *context, gsl_vector *out)
{
    bc_search *search = context;
    try_unknowns(search, x);
    for (size_t i = 0; i < search->fit->count; i++) {
        gsl_vector_set(out, i, residual_of(search, &search->fit->points[i]));
    }
    return GSL_SUCCESS;
}

/* The residuals' derivative by the logarithm of one unknown. */
static void differentiate(bc_search *search, double bc, double speed, size_t by, gsl_vector *out)
{
    gsl_vector_set_zero(out);
    for (int side = -1; side <= 1; side += 2) {
        const double factor = exp(side * NUDGE);
        try_round(search, by == BC ? bc * factor : bc, by == SPEED ? speed * factor : speed);
        for (size_t i = 0; i < search->fit->count; i++) {
            *gsl_vector_ptr(out, i) +=
                side * residual_of(search, &search->fit->points[i]) / (2 * NUDGE);
        }
    }
}

/* The best of a ladder of bcs, from the top down to where they get worse. */
static double first_bc(bc_search *search)
{
    double bc = 4;
    double least = try_round(search, bc, search->fit->speed);

    while (bc > 2 * LEAST_BC) {
        const double sum = try_round(search, bc / 2, search->fit->speed);
        if (!(sum < least)) {
            break;
        }
        least = sum;
        bc /= 2;
    }
    return bc;
}

static bref_status descend(bc_search *search)
{
    bref_bc_fit *fit = search->fit;
    double start[UNKNOWNS] = {log(first_bc(search)), log(fit->speed)};
    const gsl_vector_view x = gsl_vector_view_array(start, search->unknowns);
    gsl_multifit_nlinear_fdf problem = {
        .f = residuals, .n = fit->count, .p = search->unknowns, .params = search};
    gsl_multifit_nlinear_parameters settings = gsl_multifit_nlinear_default_parameters();
    int reason = 0;

    settings.h_df = 1e-6;
    gsl_multifit_nlinear_workspace *work = gsl_multifit_nlinear_alloc(
        gsl_multifit_nlinear_trust, &settings, fit->count, search->unknowns);
    if (!work) {
        return bref_fail_memory(search->err);
    }
    /* GSL's step for a derivative is a share of the unknown, so that must not be near zero. */
    start[BC] = fabs(start[BC]) < 0.1 ? -0.1 : start[BC];
    gsl_multifit_nlinear_init(&x.vector, &problem, work);
    gsl_multifit_nlinear_driver(100, 1e-9, 0, 0, NULL, NULL, &reason, work);
    fit->bc = exp(gsl_vector_get(work->x, BC));
    fit->speed = search->unknowns > SPEED ? exp(gsl_vector_get(work->x, SPEED)) : fit->speed;
    gsl_multifit_nlinear_free(work);
    return BREF_OK;
}

/* The normal matrix, J' J, for both unknowns whether or not the speed is one. */
typedef struct normal_matrix {
    double bc, both, speed;
} normal_matrix;

static bref_status linearise(bc_search *search, normal_matrix *out)
{
    const bref_bc_fit *fit = search->fit;
    gsl_matrix *slopes = gsl_matrix_alloc(UNKNOWNS, fit->count);

    if (!slopes) {
        return bref_fail_memory(search->err);
    }
    gsl_vector_view by_bc = gsl_matrix_row(slopes, BC);
    gsl_vector_view by_speed = gsl_matrix_row(slopes, SPEED);
    differentiate(search, fit->bc, fit->speed, BC, &by_bc.vector);
    differentiate(search, fit->bc, fit->speed, SPEED, &by_speed.vector);
    gsl_blas_ddot(&by_bc.vector, &by_bc.vector, &out->bc);
    gsl_blas_ddot(&by_bc.vector, &by_speed.vector, &out->both);
    gsl_blas_ddot(&by_speed.vector, &by_speed.vector, &out->speed);
    gsl_matrix_free(slopes);
    return BREF_OK;
}

/* By Durbin and Watson's statistic, which for noise is about 2 +- 2 / sqrt(rows). */
static bool has_pattern(const bc_search *search, double sum)
{
    const bref_bc_fit *fit = search->fit;
    double steps = 0;

    for (const bref_measurement *point = fit->points + 1; point < fit->points + fit->count;
         point++) {
        steps += pow(residual_of(search, point) - residual_of(search, point - 1), 2);
    }
    return fit->count >= 6 && steps < sum * fmax(0.6, 2 - 6 / sqrt((double)fit->count));
}

static bref_status weigh(bc_search *search, double rounding)
{
    bref_bc_fit *fit = search->fit;
    const bool fits_speed = search->unknowns > SPEED;
    const double freedom = (double)(fit->count - search->unknowns);
    normal_matrix normal;

    BREF_TRY(linearise(search, &normal));
    const double sum = try_round(search, fit->bc, fit->speed);
    BREF_TRY(search->status);
    if (!(fit->bc > LEAST_BC && fit->bc < MOST_BC) || sum > FALLS_SHORT) {
        return bref_fail(search->err, BREF_ERR_INPUT,
                         "no bc from %g to %g fits: check the units, the speed and the zero",
                         LEAST_BC, MOST_BC);
    }
    /* A rounding error is uniform. */
    const double seen = freedom > 0 ? sqrt(sum / freedom) : 0;
    fit->from_rounding = seen < rounding / sqrt(3);
    fit->scatter = fmax(seen, rounding / sqrt(3));
    fit->patterned = seen > rounding && has_pattern(search, sum);
    for (bref_measurement *point = fit->points; point < fit->points + fit->count; point++) {
        point->sd = fit->scatter / weight_of(search, point);
    }

    const double grip = normal.bc - (fits_speed ? pow(normal.both, 2) / normal.speed : 0);
    const double share = fit->scatter / sqrt(grip);
    if (!(grip > 1e-9 * normal.bc && grip > 1e-10 && share < 1)) {
        return bref_fail(search->err, BREF_ERR_INPUT,
                         "these rows do not fix a bc: check the units and the launch, or measure "
                         "farther out");
    }
    const double quantile =
        freedom > 0 ? gsl_cdf_tdist_Pinv(0.975, freedom) : gsl_cdf_ugaussian_Pinv(0.975);
    const double reach =
        fmax(quantile * seen, gsl_cdf_ugaussian_Pinv(0.975) * fit->scatter) / sqrt(grip);
    fit->bc_sd = fit->bc * share;
    fit->low = fit->bc * exp(-reach);
    fit->high = fit->bc * exp(reach);
    fit->speed_sd = fits_speed ? fit->speed * share * sqrt(normal.bc / normal.speed) : NAN;
    fit->bc_per_speed = fits_speed ? NAN : -fit->bc / fit->speed * normal.both / normal.bc;
    return BREF_OK;
}

/* Makes the scenario fly to the farthest row, and starts the speed at the nearest. */
static bref_status prepare(bc_search *search)
{
    bref_scenario *trial = &search->trial;
    bref_bc_fit *fit = search->fit;
    const bref_measurement *near = fit->points;
    const bref_measurement *far = fit->points;

    for (const bref_measurement *point = near; point < fit->points + fit->count; point++) {
        near = point->range < near->range ? point : near;
        far = point->range > far->range ? point : far;
        search->middle_range *= fit->grows ? pow(point->range, 1 / (double)fit->count) : 1;
    }
    if (far->range == 0 || (search->unknowns > SPEED && far->range == near->range)) {
        return bref_fail(search->err, BREF_ERR_INPUT,
                         "a bc needs a row beyond the muzzle, and without a speed two ranges");
    }
    fit->speed = search->unknowns > SPEED ? near->measured : trial->speed;
    if (!(fit->speed > 0)) {
        return bref_refuse(trial, KEY_SPEED, search->err, "a bc needs a speed above zero");
    }
    bref_scenario_clear(trial, KEY_DURATION);
    bref_scenario_clear(trial, KEY_STEPPER);
    if (search->unknowns > SPEED) {
        bref_scenario_clear(trial, KEY_CHRONOGRAPH);
    }
    BREF_TRY(bref_scenario_put(trial, KEY_TOLERANCE, 1e-8, search->err));
    BREF_TRY(bref_scenario_put(trial, KEY_RANGE, far->range, search->err));
    try_round(search, MOST_BC, fit->speed);
    return search->status;
}

bref_status bref_bc_fit_solve(const bref_scenario *scenario, double rounding, bref_bc_fit *fit,
                              bref_error *err)
{
    bc_search search = {*scenario, bref_solver_new(), fit, bref_given(scenario, KEY_SPEED) ? 1 : 2,
                        1,         BREF_OK,           err};
    bref_status status = search.solver ? prepare(&search) : bref_fail_memory(err);

    status = status == BREF_OK ? descend(&search) : status;
    status = status == BREF_OK ? weigh(&search, rounding) : status;
    bref_solver_free(search.solver);
    return status;
}
