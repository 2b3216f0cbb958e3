#include "fast/single.h"

#include "core/rows.h"
#include "fast/condition.h"
#include "fast/cpu.h"
#include "fast/scalar_loop.h"

static bref_scalar_loop *best_loop(void)
{
#ifdef __x86_64__
    if (bref_cpu_best() != BREF_CPU_PORTABLE) {
        return bref_scalar_loop_avx2;
    }
#endif
    return bref_scalar_loop_portable;
}

/* A trial flight of an aim. */
static bref_status fly(void *integrator, const bref_model *model, const bref_state *start,
                       const bref_goal *goal, double tolerance, bref_path *path, bref_error *err)
{
    tolerance *= tolerance == BREF_ROUGH ? 1 : bref_curve_smoothness(model->drag.curve);
    return tolerance != BREF_ROUGH &&
                   best_loop()(integrator, model, start, goal, tolerance, NULL, path)
               ? BREF_OK
               : bref_integrate(integrator, model, start, goal, tolerance, path, err);
}

bref_flyer bref_fast_flyer(bref_integrator *integrator, bref_path *scratch)
{
    return (bref_flyer){fly, integrator, scratch, NULL};
}

/* A span may end anywhere in a flight that ends on a floor, so that takes none. */
static bref_status refly(bref_solver *solver, const bref_shot_spec *spec,
                         bref_single_options options, double condition, bref_error *err)
{
    const bref_state start = {{0, 0, 0}, solver->shot.launch.velocity};
    const bref_goal *goal = &solver->shot.goal;
    const bool spanning = goal->range < INFINITY || goal->floor == -INFINITY;
    const double tolerance = bref_flight_tolerance(spec) / condition *
                             (options.spans ? options.spans->smoothness
                                            : bref_curve_smoothness(solver->model.drag.curve));

    solver->integrator.stepper = spec->stepper;
    solver->has_run = !options.reference &&
                      best_loop()(&solver->integrator, &solver->model, &start, goal, tolerance,
                                  spanning ? options.spans : NULL, &solver->path);
    const bref_status status =
        solver->has_run ? BREF_OK : bref_solver_refly(solver, tolerance, err);
    solver->integrator.stepper = BREF_RKCK;
    return status;
}

static double condition_at(const bref_solver *solver, bref_ending surface, const bref_row *row)
{
    return bref_condition(&solver->model, solver->shot.launch.velocity, &solver->shot.goal, surface,
                          &(bref_state){row->position, row->velocity}, BREF_LEAST_CONDITION);
}

/* Fills in the rows, or without `out` the last one alone, and finds their worst condition. */
static bref_status fill_rows(const bref_solver *solver, const bref_shot_spec *spec,
                             bref_trajectory *out, bref_row *end, double *worst, bref_error *err)
{
    const bref_path *path = &solver->path;

    if (!out) {
        bref_row_fill_at_end(&solver->model, path, spec->range, end);
        *worst = condition_at(solver, path->ending, end);
        return BREF_OK;
    }
    BREF_TRY(bref_rows_fill(spec, &solver->model, path, out, err));
    const bref_row *last = &out->rows[out->row_count - 1];
    *worst = condition_at(solver, path->ending, last);
    if (out->row_count > 1 && bref_rows_by_range(spec, &solver->model, path)) {
        *worst = fmax(*worst, condition_at(solver, BREF_END_RANGE, last - 1));
    }
    return BREF_OK;
}

/* One flight, or a second if its rows are worse conditioned than was guessed. */
BREF_FLATTEN static bref_status solve(bref_solver *solver, const bref_shot_spec *spec,
                                      bref_single_options options, bref_trajectory *out,
                                      bref_row *end, bref_error *err)
{
    const bref_flyer flyer = (options.reference ? bref_reference_flyer : bref_fast_flyer)(
        &solver->integrator, &solver->path);
    double worst = 0;

    BREF_TRY(bref_spec_plan(spec, &solver->model, &flyer, &solver->shot, err));
    const double guess = fmax(bref_condition_guess(&solver->model, solver->shot.launch.velocity,
                                                   &solver->shot.goal, BREF_LEAST_CONDITION),
                              options.at_any_time ? 1 : 0);
    BREF_TRY(refly(solver, spec, options, guess, err));
    BREF_TRY(fill_rows(solver, spec, out, end, &worst, err));
    if (!bref_condition_exceeds(worst, guess)) {
        return BREF_OK;
    }
    BREF_TRY(refly(solver, spec, options, worst, err));
    return fill_rows(solver, spec, out, end, &worst, err);
}

bref_status bref_single_solve(bref_solver *solver, const bref_shot_spec *spec,
                              bref_single_options options, bref_trajectory *out, bref_error *err)
{
    bref_row unused;
    return solve(solver, spec, options, out, &unused, err);
}

bref_status bref_single_fly(bref_solver *solver, const bref_shot_spec *spec,
                            bref_single_options options, bref_row *end, bref_error *err)
{
    return solve(solver, spec, options, NULL, end, err);
}
