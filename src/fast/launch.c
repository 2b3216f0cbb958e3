/* The searches before a flight, for a chunk of shots side by side. */
#include "core/aim_methods.h"
#include "fast/condition.h"
#include "fast/shots.h"

#include <gsl/gsl_minmax.h>

enum { MAX_CHRONOGRAPH_FLIGHTS = 8 };

/* The part of the tolerance that an error in the muzzle speed may take. It moves a row by about its
 * share of the way flown, which without a range is taken as this far (m). */
#define SPEED_SHARE 0.05
#define LONGEST_WAY 1e5

/* The secant method on the muzzle speed. */
typedef struct speed_search {
    double last_speed, last_excess, last_change;
} speed_search;

static double speed_precision(const bref_shot_spec *spec)
{
    return SPEED_SHARE * spec->tolerance / (spec->range > 0 ? spec->range : LONGEST_WAY);
}

/* Takes in a flight to the chronograph. Returns whether another is needed: the next change is less
 * than this one by at least as much as this was less than the last. */
static bool improve_speed(speed_search *search, const bref_shot_spec *spec, bref_lane_task *task)
{
    const double speed = task->velocity.x;
    const double measured = vec3_norm(task->state.velocity);
    const double excess = measured - spec->speed;
    const bool first = search->last_speed == 0;
    const double slope =
        first ? measured / speed : (excess - search->last_excess) / (speed - search->last_speed);
    const double change = fabs(excess / slope);
    const double next_change = first ? change : change * change / search->last_change;

    task->velocity.x -= excess / slope;
    *search = (speed_search){speed, excess, change};
    return !(next_change <= speed_precision(spec) * speed);
}

static void find_speeds(bref_fast_chunk *chunk)
{
    speed_search searches[BREF_MAX_LANE_TASKS] = {0};

    for (size_t i = 0; i < chunk->count; i++) {
        bref_fast_shot *shot = &chunk->shots[i];
        chunk->tasks[i].model = NULL;
        if (shot->model && shot->spec.chronograph > 0) {
            chunk->aims[i].calm = bref_model_for_zeroing(shot->model);
            bref_lane_task_set(&chunk->tasks[i], &chunk->aims[i].calm, shot->game,
                               (bref_vec3){shot->spec.speed, 0, 0},
                               bref_spec_chronograph_goal(&shot->spec));
            chunk->tasks[i].tolerance = speed_precision(&shot->spec) * shot->spec.chronograph;
        }
    }
    for (int flight = 1; bref_fast_fly_tasks(chunk); flight++) {
        for (size_t i = 0; i < chunk->count; i++) {
            bref_fast_shot *shot = &chunk->shots[i];
            bref_lane_task *task = &chunk->tasks[i];
            if (!task->model) {
                continue;
            }
            const bool arrived = task->outcome == LANES_ARRIVED;
            const bool again = arrived && improve_speed(&searches[i], &shot->spec, task);
            chunk->aims[i].speed = task->velocity.x;
            if (!arrived || (again && flight == MAX_CHRONOGRAPH_FLIGHTS) ||
                !(task->velocity.x > shot->spec.speed / 2 &&
                  task->velocity.x < 2 * shot->spec.speed)) {
                shot->model = NULL;
            }
            task->model = again && shot->model ? task->model : NULL;
        }
    }
}

typedef struct aim_search {
    bref_flat_aim flat;
    double condition; /* of the last flight, or a guess */
} aim_search;

static double least_condition(const bref_fast_shot *shot)
{
    return shot->spec.aiming == BREF_BY_ZERO ? BREF_LEAST_ZERO_CONDITION : BREF_LEAST_CONDITION;
}

static double final_tolerance(const aim_search *search, const bref_aim_task *aim)
{
    return aim->tolerance / (2 * (aim->needs_time ? 1 : search->condition));
}

/* A flight need be no better than the miss that is to follow it. The first step takes the slope of
 * the miss as 1, which is off by the square of the hold. The second multiplies that by the miss. */
static double trial_tolerance(const aim_search *search, const bref_aim_task *aim)
{
    const bref_flat_aim *flat = &search->flat;
    const double hold = fabs(vec3_dot(flat->bore, flat->up));
    const double miss = flat->flights == 0   ? hold
                        : flat->flights == 1 ? flat->miss[0] * flat->miss[0]
                                             : 0;

    return GSL_MAX(final_tolerance(search, aim),
                   miss * hold * hold * flat->goal.range / search->condition);
}

/* Sets the task of the search's next flight, if it has one. A flight that falls below the target by
 * half of its distance is no flat fire. */
static bool fire(aim_search *search, const bref_fast_shot *shot, bref_solved_aim *aim,
                 bref_lane_task *task)
{
    const bref_model *model = aim->task.model;

    if (!bref_flat_aim_goes_on(&search->flat)) {
        return false;
    }
    aim->aim.direction = vec3_unit(search->flat.bore);
    const bref_vec3 velocity =
        vec3_add_scaled(model->shooter_velocity, aim->aim.direction, aim->task.speed);
    if (search->flat.flights == 0) {
        search->condition =
            bref_condition_guess(model, velocity, &search->flat.goal, least_condition(shot));
    }
    bref_lane_task_set(task, model, shot->game, velocity, search->flat.goal);
    task->goal.floor = GSL_MIN(aim->task.target.y, 0) - task->goal.range / 2;
    task->tolerance = trial_tolerance(search, &aim->task);
    return true;
}

/* Takes in a flight. Returns whether it hit, which only one at the final tolerance can. */
static bool hits(aim_search *search, const bref_fast_shot *shot, bref_solved_aim *aim,
                 const bref_lane_task *task)
{
    const double enough = search->flat.enough;
    bref_vec3 seen = task->state.position;

    if (!shot->game) {
        seen.z += bref_spin_drift(bref_model_spin_scale(task->model, task->velocity), task->time);
    }
    const double condition = bref_condition(task->model, task->velocity, &task->goal,
                                            BREF_END_RANGE, &task->state, least_condition(shot));
    search->condition =
        bref_condition_exceeds(condition, search->condition) ? condition : search->condition;
    aim->aim.time = task->time;
    search->flat.enough = task->tolerance <= final_tolerance(search, &aim->task) ? enough : 0;
    const bool hit = bref_flat_aim_hits(&search->flat, seen, false);
    search->flat.enough = enough;
    return hit;
}

static void find_aims(bref_fast_chunk *chunk)
{
    aim_search searches[BREF_MAX_LANE_TASKS];
    bool in_doubt[BREF_MAX_LANE_TASKS] = {0};

    for (size_t i = 0; i < chunk->count; i++) {
        bref_fast_shot *shot = &chunk->shots[i];
        bref_solved_aim *aim = &chunk->aims[i];
        chunk->tasks[i].model = NULL;
        in_doubt[i] = shot->model && shot->spec.aiming != BREF_BY_ANGLES;
        if (in_doubt[i] && bref_spec_aim_task(&shot->spec, shot->model, aim->speed, &aim->calm,
                                              &aim->task, NULL) != BREF_OK) {
            shot->model = NULL;
            in_doubt[i] = false;
        }
        if (in_doubt[i] && aim->task.arc == BREF_LOW_ARC) {
            aim->task.needs_time = aim->task.needs_time && chunk->with_bound;
            searches[i].flat = bref_flat_aim_start(&aim->task);
            fire(&searches[i], shot, aim, &chunk->tasks[i]);
        }
    }
    while (bref_fast_fly_tasks(chunk)) {
        for (size_t i = 0; i < chunk->count; i++) {
            bref_lane_task *task = &chunk->tasks[i];
            const bool arrived = task->model && task->outcome == LANES_ARRIVED;
            if (arrived && hits(&searches[i], &chunk->shots[i], &chunk->aims[i], task)) {
                in_doubt[i] = false;
            }
            if (!(arrived && in_doubt[i] &&
                  fire(&searches[i], &chunk->shots[i], &chunk->aims[i], task))) {
                task->model = NULL;
            }
        }
    }
    bref_fast_rule_out(chunk, in_doubt);
    for (size_t i = 0; i < chunk->count; i++) {
        chunk->shots[i].model = in_doubt[i] ? NULL : chunk->shots[i].model;
    }
}

void bref_fast_plan(bref_fast_chunk *chunk)
{
    bool measured = false;
    bool aimed = false;

    for (size_t i = 0; i < chunk->count; i++) {
        bref_fast_shot *shot = &chunk->shots[i];
        shot->out_of_reach = false;
        if (shot->model) {
            chunk->aims[i].speed = shot->spec.speed;
            measured = measured || shot->spec.chronograph > 0;
            aimed = aimed || shot->spec.aiming != BREF_BY_ANGLES;
        }
    }
    if (measured) {
        find_speeds(chunk);
    }
    if (aimed) {
        find_aims(chunk);
    }
    for (size_t i = 0; i < chunk->count; i++) {
        bref_fast_shot *shot = &chunk->shots[i];
        if (shot->model && bref_spec_plan_solved(&shot->spec, shot->model, &chunk->aims[i],
                                                 &shot->plan, NULL) != BREF_OK) {
            shot->model = NULL;
        }
        if (shot->model && shot->spec.chronograph > 0) {
            shot->plan.launch.aim_error += speed_precision(&shot->spec);
        }
    }
}
