#include "core/aim.h"

#include "base/constants.h"
#include "base/search.h"
#include "core/broyden.h"
#include "core/condition.h"

enum { MAX_DIRECT_FLIGHTS = 10 };

/* The usual case, flat fire: turn the bore by the angle of the miss, and learn the slope. False
 * where that is not quick and sure. */
static bool aim_directly(const bref_aim_task *task, bref_aim *out)
{
    const bref_path *path = task->flyer->scratch;
    const double distance = vec3_norm(task->target);
    const bref_vec3 axis = vec3_scale(task->target, 1 / distance);
    const bref_goal goal = {fmin(20 * distance / task->speed, BREF_MAX_FLIGHT_TIME), axis, distance,
                            -INFINITY};
    const double enough = task->tolerance / (2 * distance);
    bref_steering steering = {{{1, 0}, {0, 1}}};
    double last_miss[2] = {0, 0};
    double turn[2] = {0, 0};
    bref_vec3 up;
    bref_vec3 right;

    vec3_basis(axis, &up, &right);
    /* Start from the hold for a vacuum. */
    const double hold =
        -vec3_dot(task->model->earth.gravity, up) * distance / (2 * task->speed * task->speed);
    bref_vec3 bore = vec3_add_scaled(axis, up, hold);

    for (int flight = 0; flight < MAX_DIRECT_FLIGHTS && vec3_norm(bore) < 1.1; flight++) {
        const double leverage =
            task->needs_time
                ? 1
                : bref_leverage_guess(task->model, vec3_scale(axis, task->speed), &goal);
        const double tolerance = flight == 0 ? BREF_ROUGH : task->tolerance / leverage;
        out->direction = vec3_unit(bore);
        if (bref_flyer_try(task->flyer, task->model, vec3_scale(out->direction, task->speed), &goal,
                           tolerance, NULL) != BREF_OK ||
            path->ending != BREF_END_RANGE) {
            return false;
        }
        out->time = path->end_time;
        const bref_vec3 seen = bref_path_seen(path, path->end_time);
        const double miss[2] = {vec3_dot(seen, up) / distance, vec3_dot(seen, right) / distance};
        const double size = hypot(miss[0], miss[1]);
        if (flight > 0 && size <= enough) {
            return true;
        }
        if (flight > 1) {
            bref_steering_learn(&steering, turn, last_miss, miss);
        }
        if (!(bref_steering_determinant(&steering) > 0.5 && steering.slope[0][0] > 0.5)) {
            return false;
        }
        /* In one plane this is the secant method: the next miss is about this one times the last.
         */
        const bool next_is_sure = flight > 1 && !task->needs_time && !path->straight &&
                                  miss[1] == 0 && vec3_norm(bore) < 1.01 &&
                                  size < 0.01 * fabs(last_miss[0]) &&
                                  4 * size * fabs(last_miss[0]) <= enough;
        bref_steering_turn(&steering, miss, turn);
        bore = vec3_add_scaled(vec3_add_scaled(bore, up, turn[0]), right, turn[1]);
        last_miss[0] = miss[0];
        last_miss[1] = miss[1];
        if (next_is_sure) {
            out->direction = vec3_unit(bore);
            return true;
        }
    }
    return false;
}

bref_status bref_aim_at(const bref_aim_task *task, bref_aim *out, bref_error *err)
{
    double outside = 0;
    if ((task->flyer->aim && task->flyer->aim(task, out)) ||
        (task->arc == BREF_LOW_ARC && aim_directly(task, out))) {
        return BREF_OK;
    }
    return bref_envelope_search(task, false, out, &outside, &(size_t){0}, err);
}

typedef struct reach_search {
    bref_aim_task task;
    bref_vec3 axis;
    bref_aim aim;
    size_t steps;
    bref_status status;
    bref_error *err;
} reach_search;

static double outside_at(double distance, void *context)
{
    reach_search *search = context;
    double outside = NAN;

    search->task.target = vec3_scale(search->axis, distance);
    search->status = bref_envelope_search(&search->task, true, &search->aim, &outside,
                                          &search->steps, search->err);
    return search->status == BREF_OK ? outside : NAN;
}

bref_status bref_aim_farthest(const bref_aim_task *task, double *distance, bref_aim *out,
                              bref_error *err)
{
    const double farthest = vec3_norm(task->target);
    reach_search search = {*task, vec3_unit(task->target), {{0, 0, 0}, 0}, 0, BREF_OK, err};
    bref_sample near = {farthest, outside_at(farthest, &search)};
    bref_sample far = near;

    /* The edge is at least as far back as the point is outside. */
    while (near.y > 0 && near.x > 1e-3) {
        far = near;
        near.x = fmax(near.x - 1.5 * near.y, near.x / 8);
        near.y = outside_at(near.x, &search);
    }
    bref_sample edge = near;
    if (near.y <= 0 && far.y > 0 &&
        bref_find_root(outside_at, &search, near, far, task->tolerance, task->tolerance / 2,
                       &edge)) {
        outside_at(edge.x, &search);
    }
    *distance = near.y > 0 ? 0 : edge.x;
    *out = search.aim;
    return search.status;
}
