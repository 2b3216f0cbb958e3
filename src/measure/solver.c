#include "measure/solver.h"

#include "measure/bound.h"
#include "measure/events.h"
#include "measure/rows.h"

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

bref_status bref_solver_fly(bref_solver *solver, const bref_scenario *scenario, bref_error *err)
{
    const bref_flyer flyer = bref_reference_flyer(&solver->integrator, &solver->path);

    solver->has_run = false;
    BREF_TRY(bref_model_build(scenario, &solver->model, err));
    solver->integrator.stepper = BREF_RKCK;
    BREF_TRY(bref_shot_plan(scenario, &solver->model, &flyer, &solver->shot, err));
    solver->integrator.stepper = scenario->stepper;
    const bref_status status = bref_solver_refly(solver, scenario->tolerance, err);
    solver->integrator.stepper = BREF_RKCK;
    return status;
}

static bref_status measure(bref_solver *solver, const bref_scenario *scenario, unsigned options,
                           bref_trajectory *out, bref_error *err)
{
    BREF_TRY(bref_rows_check_count(scenario, err));
    BREF_TRY(bref_solver_fly(solver, scenario, err));
    BREF_TRY(bref_rows_fill(scenario, &solver->model, &solver->path, out, err));
    solver->integrator.stepper = scenario->stepper;
    const bref_status status = options & BREF_RUN_BOUND
                                   ? bref_bound_rows(solver, scenario, out, err)
                                   : bref_refine_touchy_rows(solver, scenario, out, err);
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
