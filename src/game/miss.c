#include "game/miss.h"

#include "base/constants.h"
#include "base/search.h"

/* A velocity whose share along the range is less than this does not go down the range. */
#define LEAST_ADVANCE 1e-4

/* Two steep paths pass one height at the same stage of their flights only if neither passes it this
 * many times as fast as the other. Otherwise an apex that is too low would lie on the other's
 * rising leg, and seem no miss at all. */
#define GREATEST_RATE_RATIO 2.0

/* Newton's method ends with a step this short (s), along the tangent: gravity bends a path by under
 * a nanometre in it. */
#define SETTLED 1e-5

/* As a share: a time this near a path's end is that end. */
#define SAME_TIME 1e-9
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

/* A path at one time. The velocity is its own slope, which on a game's path is the chord's. */
typedef struct tangent {
    bref_view view;
    double from, until; /* between these times the path is that straight line */
} tangent;

/* Even ticks need no search. */
static const bref_node *tick_at(const bref_path *path, double time)
{
    const size_t last = path->count - 1;
    const size_t guess = time > 0 ? (size_t)(time / path->nodes[last].time * (double)last) : 0;
    const bref_node *node = &path->nodes[guess < last ? guess : last - 1];

    return node[0].time <= time && time <= node[1].time ? node
                                                        : &path->nodes[bref_path_index(path, time)];
}

static tangent tangent_at(const bref_path *path, const bref_sight *sight, double time)
{
    if (path->straight) {
        const bref_node *node = tick_at(path, time);
        const bref_vec3 slope = vec3_scale(vec3_sub(node[1].state.position, node[0].state.position),
                                           1 / (node[1].time - node[0].time));
        const bref_state state = {vec3_add_scaled(node->state.position, slope, time - node->time),
                                  slope};
        return (tangent){bref_state_view(sight, time, &state), node[0].time, node[1].time};
    }
    const bref_state state = bref_path_state(path, time);
    tangent curve = {bref_state_view(sight, time, &state), time, time};

    curve.view.position.z += bref_spin_drift(path->spin_scale, time);
    return curve;
}

/* Where the path passes the point's level along `axis`, going that way: by Newton's method in time.
 */
static bool find_crossing(const bref_path *path, const bref_sight *sight, const bref_view *point,
                          bref_vec3 axis, tangent at, bref_view *crossing)
{
    const double end = path->nodes[path->count - 1].time;

    for (int i = 0; i < MOST_ITERATIONS; i++) {
        const double ahead = vec3_dot(vec3_sub(point->position, at.view.position), axis);
        const double rate = vec3_dot(at.view.velocity, axis);
        const double step = ahead == 0 ? 0 : ahead / rate;
        const double time = at.view.time + step;
        const double next = time < 0 ? 0 : time > end ? end : time;

        if (rate < 0 || !isfinite(step)) {
            return false;
        }
        if ((time >= at.from && time <= at.until) || fabs(step) <= SETTLED) {
            *crossing = (bref_view){time, vec3_add_scaled(at.view.position, at.view.velocity, step),
                                    at.view.velocity};
            return true;
        }
        if (next == at.view.time) {
            return false;
        }
        at = tangent_at(path, sight, next);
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
    const tangent at_time = tangent_at(path, sight, point->time < end ? point->time : end);
    const bool flat = bref_view_is_flat(point);
    const bref_vec3 axis = leading_axis(point);
    bref_view at_height;
    bref_view at_range;

    *match = at_time.view.position;
    if (by_time) {
        return point->time <= end * (1 + SAME_TIME);
    }
    if (!flat && find_crossing(path, sight, point, axis, at_time, &at_height) &&
        bref_views_match(point, &at_height)) {
        *match = at_height.position;
        return true;
    }
    if (!find_crossing(path, sight, point, DOWNRANGE, at_time, &at_range)) {
        return !flat;
    }
    /* Where only one path is flat, as about the apex of a steep shot, equal range may overstate. */
    *match = flat && bref_view_is_flat(&at_range)
                 ? at_range.position
                 : nearer_to(point, at_range.position, at_time.view.position);
    return true;
}

BREF_FLATTEN bref_miss bref_miss_at_row(const bref_path *game, const bref_sight *sight,
                                        const bref_row *row, bool by_time)
{
    const bref_view reference = bref_row_view(sight, row);
    bref_vec3 match;

    return bref_miss_match(game, sight, &reference, by_time, &match)
               ? bref_miss_between(match, reference.position)
               : bref_miss_unknown();
}

typedef struct climb {
    const bref_path *path;
    const bref_sight *sight;
} climb;

static double climb_rate(double time, void *context)
{
    const climb *of = context;
    return tangent_at(of->path, of->sight, time).view.velocity.y;
}

double bref_miss_steep_apex(const bref_path *reference, const bref_sight *sight, double end)
{
    const bref_view launch = tangent_at(reference, sight, 0).view;
    climb of = {reference, sight};
    bref_sample apex;

    return launch.velocity.y > 0 && !bref_view_is_flat(&launch) &&
                   bref_find_root(climb_rate, &of, (bref_sample){0, launch.velocity.y},
                                  (bref_sample){end, climb_rate(end, &of)}, 0, 0, &apex)
               ? apex.x
               : NAN;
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
