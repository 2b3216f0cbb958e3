/* One shot of a batch. */
#include "core/rows.h"
#include "fast/batch.h"
#include "fast/single.h"
#include "game/game.h"
#include "game/miss.h"

bref_status bref_worker_take(bref_worker *worker, const double values[], bref_error *err)
{
    for (size_t i = 0; i < worker->batch->key_count; i++) {
        const bref_key_id key = worker->batch->keys[i];
        /* A random gust may blow the other way, and a random direction pass a whole turn. */
        const double value = key == KEY_WIND_SPEED ? fabs(values[i])
                             : bref_key_is_circular(key) && fabs(values[i]) > 2 * M_PI
                                 ? fmod(values[i], 2 * M_PI)
                                 : values[i];
        BREF_TRY(bref_scenario_put(&worker->scenario, key, value, err));
        if (key == KEY_WIND_SPEED) {
            worker->scenario.wind_speed = values[i];
        }
    }
    return BREF_OK;
}

static bref_status build_parts(const bref_scenario *scenario, unsigned parts, bref_model *model,
                               bref_error *err)
{
    if (parts & PART_ALL) {
        return bref_model_build(scenario, model, err);
    }
    if (parts & PART_DRAG) {
        BREF_TRY(bref_model_build_drag(scenario, model, err));
    }
    return parts & PART_WIND ? bref_model_build_wind(scenario, model, err) : BREF_OK;
}

bref_status bref_worker_build(bref_worker *worker, const double values[], bref_error *err)
{
    const unsigned parts = worker->built ? worker->batch->parts : PART_ALL;

    BREF_TRY(bref_worker_take(worker, values, err));
    worker->built = false;
    BREF_TRY(build_parts(&worker->scenario, parts, &worker->solver.model, err));
    worker->built = true;
    return BREF_OK;
}

bref_status bref_worker_play(bref_worker *worker, const bref_model *model, bref_vec3 velocity,
                             const bref_shots *shots, size_t index, bref_error *err)
{
    bref_scenario *scenario = &worker->scenario;
    bref_shot_result *out = &shots->outcomes[index];
    const bref_view end = bref_row_view(&model->sight, &out->row);
    const bool by_time = bref_miss_by_time(&model->sight, velocity, out->row.velocity);
    const bref_goal goal = bref_miss_goal(&model->sight, &end, by_time);
    bref_path *path = &worker->solver.spare[0];
    bref_launch launch = {.velocity = velocity};
    bref_game game;

    out->in_lanes = false;
    BREF_TRY(bref_game_build(scenario, model, &game, err));
    if (bref_game_aims_itself(scenario, false)) {
        const bref_flyer flyer = bref_game_flyer(&game, path);
        if (shots->game_bores) {
            scenario->elevation = shots->game_bores[index].elevation;
            scenario->bearing = shots->game_bores[index].bearing;
        }
        BREF_TRY(bref_launch_solve(scenario, &game.model, &flyer, &launch, err));
        out->elevation = launch.elevation;
        out->bearing = launch.bearing;
    }
    BREF_TRY(bref_game_fly(&game, &game.model, &(bref_state){{0, 0, 0}, launch.velocity}, &goal,
                           path, err));
    out->miss = bref_miss_at_row(path, &model->sight, &out->row, by_time);
    return isnan(out->miss.size) ? bref_fail(err, BREF_ERR_OUT_OF_REACH, "%s falls short of %g m",
                                             game.rule.about.name, out->row.range)
                                 : BREF_OK;
}

static bref_status fly_with_bound(bref_worker *worker, bref_shot_result *out, bref_error *err)
{
    bref_trajectory *flown = NULL;

    worker->built = false;
    BREF_TRY(bref_solver_run(&worker->solver, &worker->scenario, BREF_RUN_BOUND, &flown, err));
    out->row = flown->rows[flown->row_count - 1];
    out->notes = flown->notes;
    bref_trajectory_free(flown);
    return BREF_OK;
}

static bref_status fly_plainly(bref_worker *worker, const bref_shot_spec *spec,
                               bref_shot_result *out, bref_error *err)
{
    bref_solver *solver = &worker->solver;

    BREF_TRY(bref_single_fly(solver, spec, (bref_single_options){.end_only = true}, err));
    bref_row_fill_at_end(&solver->model, &solver->path, spec->range, &out->row);
    out->notes = solver->path.notes | bref_model_notes(&worker->scenario);
    return BREF_OK;
}

bref_status bref_worker_fly(bref_worker *worker, const bref_shots *shots, size_t index,
                            bref_error *err)
{
    const bref_scenario *scenario = &worker->scenario;
    const bref_solver *solver = &worker->solver;
    bref_shot_result *out = &shots->outcomes[index];

    out->in_lanes = false;
    out->miss = bref_miss_unknown();
    BREF_TRY(bref_worker_build(worker, shots->values + index * worker->batch->key_count, err));
    bref_shot_spec spec;
    BREF_TRY(bref_spec_build(scenario, &solver->model, &spec, err));
    BREF_TRY(worker->batch->options.bound
                 ? fly_with_bound(worker, out, err)
                 : bref_scenario_locate(scenario, fly_plainly(worker, &spec, out, err), err));
    if (bref_spec_falls_short(&spec, &solver->path)) {
        return bref_fail(err, BREF_ERR_OUT_OF_REACH, "%s", bref_note_text(BREF_NOTE_OUT_OF_REACH));
    }
    out->elevation = out->reference_elevation = solver->shot.launch.elevation;
    out->bearing = out->reference_bearing = solver->shot.launch.bearing;
    return bref_given(scenario, KEY_MODEL)
               ? bref_worker_play(worker, &solver->model, solver->shot.launch.velocity, shots,
                                  index, err)
               : BREF_OK;
}
