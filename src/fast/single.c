#include "fast/single.h"

#include "core/rows.h"
#include "fast/condition.h"
#include "fast/cpu.h"
#include "fast/progress.h"

/* Centres the air's series ahead of a node. False if it would come near the layer's edge. */
static bool lead_air(bref_progress *run, const bref_state *state)
{
    const bref_air *air = &run->model->air;
    const bref_interval *layer = &run->forces.interval[BY_ALTITUDE];
    const double height = state->position.y;

    if (fabs(height - run->air.centre) > 0.7 * run->air.reach) {
        run->air = bref_air_series_at(air, &air->layer,
                                      height + copysign(0.9 * run->air.reach, state->velocity.y));
    }
    const double altitude = air->altitude + run->air.centre;
    return !layer->count ||
           (altitude - 2 * run->air.reach > layer->low &&
            altitude + 2 * run->air.reach < layer->high && isfinite(layer->high - layer->low));
}

/* False where the scalar loop cannot take the whole flight. */
static bool fly_scalar(bref_integrator *integrator, const bref_model *model,
                       const bref_state *start, const bref_goal *goal, double tolerance,
                       bool end_only, bref_path *path)
{
    const int axes = bref_plain_axes(model, start);
    bref_cruise *loop = bref_cruise_portable;
    bref_progress run;

    if (!axes || tolerance == BREF_ROUGH || integrator->stepper != BREF_RKCK ||
        model->drag.scale == 0) {
        return false;
    }
#ifdef __x86_64__
    loop = bref_cpu_best() == BREF_CPU_PORTABLE ? loop : bref_cruise_avx2;
#endif
    gsl_odeiv2_step *step = bref_integrator_step(integrator, 2 * (size_t)axes + 1);
    bref_path_reset(path, false, bref_model_spin_scale(model, start->velocity));
    if (!step || bref_path_grow(path, NULL) != BREF_OK) {
        return false;
    }
    bref_forces_start(&run.forces, model, start);
    const bref_vec3 acceleration = bref_forces_acceleration(&run.forces, start);
    path->nodes[path->count++] = (bref_node){0, *start, acceleration, acceleration, 0};
    run.model = model;
    run.air = bref_model_air_series(model);
    run.goal = goal;
    run.path = path;
    run.allowance = stride_allowance(tolerance);
    run.wanted = stride_wanted(
        stride_first_room(vec3_norm1(start->velocity), vec3_norm1(acceleration), run.allowance));
    run.speed_drift = 0;
    run.spanning = end_only && (goal->range < INFINITY || goal->floor == -INFINITY);
    run.piece = bref_drag_pieces(&model->drag) + run.forces.interval[BY_MACH].index;
    do {
        const size_t count = path->count;
        if (bref_path_grow(path, NULL) != BREF_OK || !lead_air(&run, &path->nodes[count - 1].state)) {
            return false;
        }
        loop(&run, axes, step);
        if (path->count == count || !(vec3_norm1(path->nodes[path->count - 1].state.position) < 1e15)) {
            return false;
        }
    } while (!bref_path_meets(path, &model->earth, goal));
    /* A span is right only as a whole. */
    return run.piece <= bref_drag_pieces(&model->drag) + run.forces.interval[BY_MACH].count;
}

static bref_status fly(void *integrator, const bref_model *model, const bref_state *start,
                       const bref_goal *goal, double tolerance, bref_path *path, bref_error *err)
{
    return fly_scalar(integrator, model, start, goal, tolerance, false, path)
               ? BREF_OK
               : bref_integrate(integrator, model, start, goal, tolerance, path, err);
}

bref_flyer bref_fast_flyer(bref_integrator *integrator, bref_path *scratch)
{
    return (bref_flyer){fly, integrator, scratch, NULL};
}

static bref_status refly(bref_solver *solver, const bref_shot_spec *spec,
                         bref_single_options options, double condition, bref_error *err)
{
    const bref_state start = {{0, 0, 0}, solver->shot.launch.velocity};
    const double tolerance = spec->tolerance / condition;

    solver->integrator.stepper = spec->stepper;
    solver->has_run =
        !options.reference && fly_scalar(&solver->integrator, &solver->model, &start,
                                         &solver->shot.goal, tolerance, options.end_only, &solver->path);
    const bref_status status = solver->has_run ? BREF_OK : bref_solver_refly(solver, tolerance, err);
    solver->integrator.stepper = BREF_RKCK;
    return status;
}

static double condition_at(const bref_solver *solver, bref_ending surface, const bref_state *state)
{
    return bref_condition(&solver->model, solver->shot.launch.velocity, &solver->shot.goal, surface,
                          state);
}

/* One flight, or a second if its end or its rows (`out` may be NULL) are worse conditioned than
 * was guessed. */
BREF_FLATTEN bref_status bref_single_solve(bref_solver *solver, const bref_shot_spec *spec,
                              bref_single_options options, bref_trajectory *out, bref_error *err)
{
    const bref_model *model = &solver->model;
    const bref_path *path = &solver->path;
    const bref_flyer flyer = (options.reference ? bref_reference_flyer : bref_fast_flyer)(
        &solver->integrator, &solver->path);

    BREF_TRY(bref_spec_plan(spec, model, &flyer, &solver->shot, err));
    const double guess = fmax(bref_condition_guess(model, solver->shot.launch.velocity, &solver->shot.goal),
                              options.at_any_time ? 1 : 0);
    BREF_TRY(refly(solver, spec, options, guess, err));
    const bref_state end = bref_path_state(path, path->end_time);
    double worst = condition_at(solver, path->ending, &end);
    if (out) {
        BREF_TRY(bref_rows_fill(spec, model, path, out, err));
        const bref_row *last = &out->rows[out->row_count - 1];
        worst = condition_at(solver, path->ending, &(bref_state){last->position, last->velocity});
        if (out->row_count > 1 && bref_rows_by_range(spec, model, path)) {
            worst = fmax(worst, condition_at(solver, BREF_END_RANGE,
                                             &(bref_state){last[-1].position, last[-1].velocity}));
        }
    }
    if (!bref_condition_exceeds(worst, guess)) {
        return BREF_OK;
    }
    BREF_TRY(refly(solver, spec, options, worst, err));
    return out ? bref_rows_fill(spec, model, path, out, err) : BREF_OK;
}

bref_status bref_single_fly(bref_solver *solver, const bref_shot_spec *spec,
                            bref_single_options options, bref_error *err)
{
    return bref_single_solve(solver, spec, options, NULL, err);
}
