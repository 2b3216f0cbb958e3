/* A chunk of a batch's shots, through the lanes. What they cannot take goes to GSL, one by one. */
#include "base/constants.h"
#include "core/rows.h"
#include "fast/batch.h"
#include "fast/condition.h"
#include "fast/progress.h"
#include "fast/single.h"
#include "game/miss.h"

typedef struct chunk {
    bref_worker *worker;
    const bref_shots *given;
    bool done[BREF_CHUNK];
    const double *values;
    size_t count;
    bref_shot_result *outcomes;
    const bref_model *models[BREF_CHUNK]; /* NULL: not for the lanes */
    double zeros[BREF_CHUNK];             /* elevations; NaN where none was found */
    double tolerances[BREF_CHUNK], leverages[BREF_CHUNK];
} chunk;

static const double *values_of(const chunk *shots, size_t index)
{
    return shots->values + index * shots->worker->batch->key_count;
}

/* Builds the shot's model, or shares the first one's. */
static const bref_model *model_of(chunk *shots, size_t index)
{
    bref_worker *worker = shots->worker;
    const bool shared = !worker->batch->parts && index > 0 && shots->models[0];

    if (bref_worker_build(worker, values_of(shots, index), NULL) != BREF_OK ||
        !bref_plain_axes(&worker->solver.model, &(bref_state){0})) {
        return NULL;
    }
    if (!shared) {
        worker->models[index] = worker->solver.model;
    }
    return &worker->models[shared ? 0 : index];
}

static void find_zeros(chunk *shots)
{
    bref_worker *worker = shots->worker;
    const bref_scenario *scenario = &worker->scenario;

    for (size_t i = 0; i < shots->count; i++) {
        bref_shot_spec spec;
        const bool plain =
            bref_worker_build(worker, values_of(shots, i), NULL) == BREF_OK &&
            bref_spec_build(scenario, &worker->solver.model, &spec, NULL) == BREF_OK &&
            spec.arc == BREF_LOW_ARC && spec.chronograph == 0 && spec.zero.incline == 0 &&
            spec.zero.up == 0 && spec.zero.right == 0;
        worker->tasks[i].model = NULL;
        if (plain) {
            bref_aim_task zero;
            bref_spec_aim_task(&spec, &worker->solver.model, spec.speed, &worker->models[i], &zero,
                               NULL);
            worker->tasks[i] = (bref_lane_task){
                .model = &worker->models[i],
                .velocity = {zero.speed, 0, 0},
                .goal = {BREF_MAX_FLIGHT_TIME, {1, 0, 0}, scenario->zero, -INFINITY},
                .tolerance = zero.tolerance};
        }
    }
    bref_zero_in_lanes(worker, shots->count, shots->zeros);
}

/* Plans the shot in hand. A zero that is known stands in as its elevation. */
static bref_status plan_shot(bref_worker *worker, double zero, bref_shot *shot)
{
    bref_scenario *scenario = &worker->scenario;
    bref_solver *solver = &worker->solver;
    const bref_flyer flyer = bref_fast_flyer(&solver->integrator, &solver->path);
    const int line = scenario->line[KEY_ZERO];

    if (!isnan(zero)) {
        scenario->line[KEY_ZERO] = BREF_NOT_GIVEN;
        scenario->elevation = zero;
    }
    const bref_status status = bref_shot_plan(scenario, &solver->model, &flyer, shot, NULL);
    scenario->line[KEY_ZERO] = line;
    return status;
}

static void prepare(chunk *shots, size_t index, double zero)
{
    bref_worker *worker = shots->worker;
    bref_lane_task *task = &worker->tasks[index];
    bref_shot_result *out = &shots->outcomes[index];
    bref_shot shot;

    task->model = shots->models[index] = model_of(shots, index);
    if (!task->model || plan_shot(worker, zero, &shot) != BREF_OK) {
        task->model = NULL;
        return;
    }
    task->velocity = shot.launch.velocity;
    task->goal = shot.goal;
    shots->tolerances[index] = worker->scenario.tolerance;

    out->elevation = out->reference_elevation = shot.launch.elevation;
    out->bearing = out->reference_bearing = shot.launch.bearing;
    out->notes = bref_model_notes(&worker->scenario);
}

static bref_ending ending_of(const bref_goal *goal)
{
    return goal->range < INFINITY    ? BREF_END_RANGE
           : goal->floor > -INFINITY ? BREF_END_FLOOR
                                     : BREF_END_TIME;
}

static void finish(chunk *shots, size_t index)
{
    bref_worker *worker = shots->worker;
    const bref_lane_task *task = &worker->tasks[index];
    const bref_model *model = task->model;
    bref_shot_result *out = &shots->outcomes[index];

    bref_row_fill_shot(model, task->velocity, bref_model_spin_scale(model, task->velocity),
                       task->time, &task->state, &out->row);
    if (task->goal.range < INFINITY) {
        bref_row_snap(model, task->goal.range, &out->row);
    }
    out->notes |= task->left_table ? BREF_NOTE_LEFT_DRAG_TABLE : 0;
    out->in_lanes = shots->done[index] = true;
    out->miss = bref_miss_unknown();
    out->status = BREF_OK;
    if (bref_given(&worker->scenario, KEY_MODEL)) {
        bref_worker_take(worker, values_of(shots, index), NULL);
        out->status = bref_worker_play(worker, model, task->velocity, shots->given, index, NULL);
    }
}

/* Flies the tasks, and finishes those that are good. Returns whether any is to fly again. The short
 * loops let the processor overlap the shots' roots and divisions. */
static bool fly_tasks(chunk *shots, bool first)
{
    bref_lane_task *tasks = shots->worker->tasks;
    double guesses[BREF_CHUNK];
    bool again = false;

    for (size_t i = 0; i < shots->count; i++) {
        bref_lane_task *task = &tasks[i];
        guesses[i] = !task->model ? 1
                     : first      ? bref_condition_guess(task->model, task->velocity, &task->goal)
                                  : shots->leverages[i];
        task->tolerance = task->model ? shots->tolerances[i] / guesses[i] : 0;
    }
    shots->worker->batch->lanes(tasks, shots->count);
    for (size_t i = 0; i < shots->count; i++) {
        const bref_lane_task *task = &tasks[i];
        shots->leverages[i] = task->done ? bref_condition(task->model, task->velocity, &task->goal,
                                                          ending_of(&task->goal), &task->state)
                                         : 0;
    }
    for (size_t i = 0; i < shots->count; i++) {
        if (bref_condition_exceeds(shots->leverages[i], guesses[i])) {
            again = true;
            continue;
        }
        if (tasks[i].done) {
            finish(shots, i);
        }
        tasks[i].model = NULL;
    }
    return again;
}

void bref_worker_fly_chunk(bref_worker *worker, const bref_shots *given)
{
    const size_t count = given->count;
    bref_shot_result *outcomes = given->outcomes;
    const bool zeroed = bref_given(&worker->scenario, KEY_ZERO);
    chunk shots;

    shots.worker = worker;
    shots.given = given;
    shots.values = given->values;
    shots.count = count;
    shots.outcomes = outcomes;
    for (size_t i = 0; i < count; i++) {
        shots.done[i] = false;
    }
    if (worker->batch->lanes) {
        if (zeroed) {
            find_zeros(&shots);
        }
        for (size_t i = 0; i < count; i++) {
            prepare(&shots, i, zeroed ? shots.zeros[i] : NAN);
        }
        if (fly_tasks(&shots, true)) {
            fly_tasks(&shots, false);
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (!shots.done[i]) {
            outcomes[i].status = bref_worker_fly(worker, given, i, NULL);
        }
    }
}
