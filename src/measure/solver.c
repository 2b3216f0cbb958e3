#include "measure/solver.h"

#include "core/bound.h"
#include "core/condition.h"
#include "core/events.h"
#include "core/rows.h"

#include <stdlib.h>

bref_solver *bref_solver_new(void)
{
    return calloc(1, sizeof(bref_solver));
}

void bref_solver_release(bref_solver *solver)
{
    bref_integrator_release(&solver->integrator);
    bref_path_release(&solver->path);
    bref_path_release(&solver->spare[0]);
    bref_path_release(&solver->spare[1]);
}

void bref_solver_free(bref_solver *solver)
{
    if (solver) {
        bref_solver_release(solver);
        free(solver);
    }
}

bref_status bref_solver_refly(bref_solver *solver, double tolerance, bref_error *err)
{
    const bref_state start = {{0, 0, 0}, solver->shot.launch.velocity};
    const bref_status status = bref_integrate(&solver->integrator, &solver->model, &start,
                                              &solver->shot.goal, tolerance, &solver->path, err);
    solver->has_run = status == BREF_OK;
    return status;
}

static bref_status plan(bref_solver *solver, const bref_scenario *scenario, bref_error *err)
{
    const bref_flyer flyer = bref_reference_flyer(&solver->integrator, &solver->path);

    solver->has_run = false;
    BREF_TRY(bref_model_build(scenario, &solver->model, err));
    solver->integrator.stepper = BREF_RKCK;
    return bref_shot_plan(scenario, &solver->model, &flyer, &solver->shot, err);
}

bref_status bref_solver_fly(bref_solver *solver, const bref_scenario *scenario, bref_error *err)
{
    BREF_TRY(plan(solver, scenario, err));
    solver->integrator.stepper = scenario->stepper;
    const bref_status status = bref_solver_refly(solver, scenario->tolerance, err);
    solver->integrator.stepper = BREF_RKCK;
    return status;
}

static double leverage_of(const bref_solver *solver, bref_ending surface, const bref_row *row)
{
    return bref_leverage(&solver->model, solver->shot.launch.velocity, &solver->shot.goal, surface,
                         &(bref_state){row->position, row->velocity});
}

BREF_FLATTEN bref_status bref_solver_fly_to_end(bref_solver *solver, const bref_scenario *scenario,
                                                bref_row *end, bref_error *err)
{
    const double guess =
        bref_leverage_guess(&solver->model, solver->shot.launch.velocity, &solver->shot.goal);

    BREF_TRY(bref_solver_refly(solver, scenario->tolerance / guess, err));
    bref_row_fill_at_end(&solver->model, &solver->path, scenario->range, end);
    const double leverage = leverage_of(solver, solver->path.ending, end);
    if (bref_leverage_exceeds(leverage, guess)) {
        BREF_TRY(bref_solver_refly(solver, scenario->tolerance / leverage, err));
        bref_row_fill_at_end(&solver->model, &solver->path, scenario->range, end);
    }
    return BREF_OK;
}

/* Without the bound: one flight, or a second if its rows turn out to be touchy. */
static bref_status fill_rows(bref_solver *solver, const bref_scenario *scenario, bool strict,
                             bref_trajectory *out, bref_error *err)
{
    const double guess =
        bref_leverage_guess(&solver->model, solver->shot.launch.velocity, &solver->shot.goal);
    const double used = strict || bref_given(scenario, KEY_INTERVAL) ? fmax(guess, 1) : guess;

    BREF_TRY(bref_solver_refly(solver, scenario->tolerance / used, err));
    BREF_TRY(bref_rows_fill(scenario, &solver->model, &solver->path, out, err));
    const bool by_range = bref_rows_by_range(scenario, &solver->model, &solver->path);
    const bref_row *last = &out->rows[out->row_count - 1];
    const double worst =
        fmax(leverage_of(solver, solver->path.ending, last),
             by_range && out->row_count > 1 ? leverage_of(solver, BREF_END_RANGE, last - 1) : 0);
    if (!bref_leverage_exceeds(worst, used)) {
        return BREF_OK;
    }
    BREF_TRY(bref_solver_refly(solver, scenario->tolerance / worst, err));
    return bref_rows_fill(scenario, &solver->model, &solver->path, out, err);
}

static bref_status measure(bref_solver *solver, const bref_scenario *scenario, unsigned options,
                           bref_trajectory *out, bref_error *err)
{
    BREF_TRY(bref_rows_check_count(scenario, err));
    BREF_TRY(plan(solver, scenario, err));
    solver->integrator.stepper = scenario->stepper;
    const bref_status status =
        options & BREF_RUN_BOUND ? bref_bound_rows(solver, scenario, out, err)
                                 : fill_rows(solver, scenario, options & BREF_RUN_EVENTS, out, err);
    solver->integrator.stepper = BREF_RKCK;
    solver->integrator.first_cut = 0;
    BREF_TRY(status);
    if (options & BREF_RUN_EVENTS) {
        BREF_TRY(bref_events_fill(&solver->model, &solver->path, bref_given(scenario, KEY_GROUND),
                                  out, err));
    }
    bref_trajectory_describe(out, scenario, &solver->model, &solver->shot.launch, &solver->path);
    return BREF_OK;
}

bref_status bref_solver_run(bref_solver *solver, const bref_scenario *scenario, unsigned options,
                            bref_trajectory **out, bref_error *err)
{
    *out = calloc(1, sizeof **out);
    const bref_status status =
        *out ? measure(solver, scenario, options, *out, err) : bref_fail_memory(err);
    if (status != BREF_OK) {
        solver->has_run = false;
        bref_trajectory_free(*out);
        *out = NULL;
    }
    return status;
}

bool bref_solver_row_at_time(const bref_solver *solver, double time, bref_row *row)
{
    const bool covered = solver->has_run && time >= 0 && time <= solver->path.end_time;
    if (covered) {
        const bref_state state = bref_path_state(&solver->path, time);
        bref_row_fill(&solver->model, &solver->path, time, &state, row);
    }
    return covered;
}

bool bref_solver_row_at_range(const bref_solver *solver, double range, bref_row *row)
{
    size_t cursor = 0;
    return solver->has_run &&
           bref_row_fill_at_range(&solver->model, &solver->path, range, &cursor, row);
}
