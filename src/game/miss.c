#include "game/miss.h"

#include "base/constants.h"

/* A velocity whose share along the range is less than this does not go down the range. */
#define LEAST_ADVANCE 1e-4

/* Two steep paths pass one height at the same stage of their flights only if neither passes it this
 * many times as fast as the other. Otherwise an apex that is too low would lie on the other's
 * rising leg, and seem no miss at all. */
#define GREATEST_RATE_RATIO 2.0

/* Newton's method ends when its step in time is this share of the time: what is then left is of the
 * order of that share squared. */
#define SETTLED 1e-8
enum { MOST_ITERATIONS = 50 };

static const bref_vec3 DOWNRANGE = {1, 0, 0};

static bref_vec3 in_sight_frame(const bref_sight *sight, bref_vec3 velocity)
{
    return (bref_vec3){vec3_dot(velocity, sight->along), vec3_dot(velocity, sight->up), velocity.z};
}

bref_view bref_state_view(const bref_sight *sight, double time, const bref_state *state)
{
    return (bref_view){time, bref_sight_view(sight, state->position),
                       in_sight_frame(sight, state->velocity)};
}

bref_view bref_row_view(const bref_sight *sight, const bref_row *row)
{
    return (bref_view){
        row->time, {row->range, row->path, row->windage}, in_sight_frame(sight, row->velocity)};
}

bool bref_miss_by_time(const bref_sight *sight, bref_vec3 launch, bref_vec3 end)
{
    return !(vec3_dot(launch, sight->along) > LEAST_ADVANCE * vec3_norm(launch)) ||
           vec3_dot(end, sight->along) < -LEAST_ADVANCE * vec3_norm(end);
}

bool bref_view_is_flat(const bref_view *view)
{
    return view->velocity.x >= fabs(view->velocity.y) && view->velocity.x >= fabs(view->velocity.z);
}

/* The axis of the sight's frame, with its sign, that lies nearest to the direction of flight. */
static bref_vec3 leading_axis(const bref_view *view)
{
    const bref_vec3 v = view->velocity;

    if (bref_view_is_flat(view)) {
        return DOWNRANGE;
    }
    return fabs(v.y) >= fabs(v.z) ? (bref_vec3){0, copysign(1, v.y), 0}
                                  : (bref_vec3){0, 0, copysign(1, v.z)};
}

/* The velocity is the path's own slope, which on a game's path is that of the chord. */
static bref_view view_at_time(const bref_path *path, const bref_sight *sight, double time)
{
    const bref_node *node = &path->nodes[bref_path_index(path, time)];
    const bref_segment segment = bref_segment_between(node, node + 1, path->straight);
    const bref_state state = bref_segment_state(&segment, time);
    bref_view view = bref_state_view(sight, time, &state);

    view.position.z += bref_spin_drift(path->spin_scale, time);
    return view;
}

/* Where the path passes the point's level along `axis`, going that way: by Newton's method in time,
 * from *view, which it replaces. */
static bool find_crossing(const bref_path *path, const bref_sight *sight, const bref_view *point,
                          bref_vec3 axis, bref_view *view)
{
    const double end = path->nodes[path->count - 1].time;

    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const double ahead = vec3_dot(vec3_sub(point->position, view->position), axis);
        const double rate = vec3_dot(view->velocity, axis);
        const double step = ahead == 0 ? 0 : ahead / rate;
        const double next = fmax(0, fmin(view->time + step, end));

        if (rate < 0 || !isfinite(step)) {
            return false;
        }
        if (fabs(step) <= SETTLED * view->time) {
            view->position = vec3_add_scaled(view->position, view->velocity, step);
            return true;
        }
        if (next == view->time) {
            return false;
        }
        *view = view_at_time(path, sight, next);
    }
    return false;
}

static bool pass_alike(const bref_view *a, const bref_view *b, bref_vec3 axis)
{
    const double ratio = vec3_dot(a->velocity, axis) / vec3_dot(b->velocity, axis);
    return ratio < GREATEST_RATE_RATIO && ratio > 1 / GREATEST_RATE_RATIO;
}

bool bref_views_match(const bref_view *point, const bref_view *crossing)
{
    return bref_view_is_flat(point) ? bref_view_is_flat(crossing)
                                    : pass_alike(point, crossing, leading_axis(point));
}

static bref_vec3 nearer_to(const bref_view *point, bref_vec3 a, bref_vec3 b)
{
    return vec3_distance(a, point->position) <= vec3_distance(b, point->position) ? a : b;
}

BREF_FLATTEN bool bref_miss_match(const bref_path *path, const bref_sight *sight,
                                  const bref_view *point, bool by_time, bref_vec3 *match)
{
    const double end = path->nodes[path->count - 1].time;
    const bref_view at_time = view_at_time(path, sight, fmin(point->time, end));
    const bool flat = bref_view_is_flat(point);
    const bref_vec3 axis = leading_axis(point);
    bref_view at_height = at_time;
    bref_view at_range = at_time;

    *match = at_time.position;
    if (by_time) {
        return point->time <= end * (1 + SETTLED);
    }
    if (!flat && find_crossing(path, sight, point, axis, &at_height) &&
        bref_views_match(point, &at_height)) {
        *match = at_height.position;
        return true;
    }
    if (!find_crossing(path, sight, point, DOWNRANGE, &at_range)) {
        return !flat;
    }
    /* Where only one path is flat, as about the apex of a steep shot, equal range may overstate. */
    *match = flat && bref_view_is_flat(&at_range)
                 ? at_range.position
                 : nearer_to(point, at_range.position, at_time.position);
    return true;
}

bref_miss bref_miss_at_row(const bref_path *game, const bref_sight *sight, const bref_row *row,
                           bool by_time)
{
    const bref_view reference = bref_row_view(sight, row);
    bref_vec3 match;

    return bref_miss_match(game, sight, &reference, by_time, &match)
               ? bref_miss_between(match, reference.position)
               : bref_miss_unknown();
}

/* Box2D's cap of 2 m a tick makes a rifle bullet at 30 Hz 15 times as slow: allow twice that. Over
 * a long flight the reference is slow too, so a minute more than twice its time is enough. */
double bref_miss_time_limit(double time)
{
    return fmin(fmin(30 * time, 2 * time + 60), BREF_MAX_FLIGHT_TIME);
}

bref_goal bref_miss_goal(const bref_sight *sight, const bref_view *last, bool by_time)
{
    if (by_time) {
        return bref_goal_at_time(last->time);
    }
    const bref_vec3 lead = leading_axis(last);
    const bref_vec3 axis =
        vec3_add(vec3_add_scaled(vec3_scale(sight->along, lead.x), sight->up, lead.y),
                 (bref_vec3){0, 0, lead.z});
    const double eye = lead.x == 0 ? vec3_dot(sight->eye, axis) : 0;

    return (bref_goal){bref_miss_time_limit(last->time), axis, vec3_dot(last->position, lead) + eye,
                       -INFINITY};
}

/* ---- The old calls ---- */

bool bref_view_at_range(bref_follower *follower, const bref_sight *sight, double range,
                        bref_vec3 *view)
{
    double time = 0;
    bref_state state;

    if (!bref_path_reaches(follower->path, sight->along, range, &follower->cursor, &time, &state)) {
        return false;
    }
    *view = bref_sight_view(sight, state.position);
    view->x = range;
    view->z += bref_spin_drift(follower->path->spin_scale, time);
    return true;
}

bool bref_view_at_row(bref_follower *follower, const bref_sight *sight, const bref_row *row,
                      bool by_time, bref_vec3 *view)
{
    if (!by_time) {
        return bref_view_at_range(follower, sight, row->range, view);
    }
    *view = bref_sight_view(sight, bref_path_seen(follower->path, row->time));
    return row->time <= follower->path->end_time * (1 + 1e-9);
}

bool bref_miss_is_by_time(const bref_scenario *scenario, const bref_path *reference,
                          const bref_sight *sight)
{
    const bool rows_by_range =
        bref_given(scenario, KEY_RANGE) && !bref_given(scenario, KEY_INTERVAL);
    return !rows_by_range && !bref_path_advances(reference, sight->along);
}

bref_goal bref_goal_to_match(const bref_sight *sight, const bref_row *last, bool by_time)
{
    /* A speed cap can make a game many times slower than the reference. */
    const double patience = fmin(30 * last->time, 2 * last->time + 60);
    return by_time ? bref_goal_at_time(last->time)
                   : (bref_goal){fmin(patience, BREF_MAX_FLIGHT_TIME), sight->along, last->range,
                                 -INFINITY};
}
