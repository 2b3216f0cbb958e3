#include "core/discontinuity.h"

#include "base/search.h"

/* As a share of the step. A jump of 100 m/s2 in a step of 0.1 s is then right to 1e-12 m/s. */
#define TIME_TOLERANCE 1e-13

/* For an event function g, the time to a level is the integral of dg / (dg/dt). Take it by the
 * midpoint rule, for the function that a straight line gets there first. */
double bref_discontinuity_predict(const bref_forces *forces, const bref_node *node,
                                  const bref_readings *now, double horizon)
{
    double soonest = horizon;
    int first = -1;

    for (int function = 0; function < BREF_EVENT_FUNCTIONS; function++) {
        const bref_interval *interval = &forces->interval[function];
        const double rate = now->rate[function];
        const double level = rate < 0 ? interval->low : interval->high;
        const double time = interval->count ? (level - now->value[function]) / rate : INFINITY;
        if (time > 0 && time < soonest) {
            soonest = time;
            first = function;
        }
    }
    if (first < 0) {
        return INFINITY;
    }
    const bref_state middle = {
        vec3_add_scaled(node->state.position, node->state.velocity, soonest / 2),
        vec3_add_scaled(node->state.velocity, node->leaving, soonest / 2)};
    const bref_readings there =
        bref_forces_read(forces, &middle, bref_forces_acceleration(forces, &middle));
    const double time = soonest * now->rate[first] / there.rate[first];
    return time > 0 ? time : INFINITY;
}

/* One event function along a step. */
typedef struct search {
    const bref_forces *forces;
    const bref_node *node;
    bref_segment segment;
    bref_event_function function;
    double level;
} search;

static double above_level(double time, void *context)
{
    const search *along = context;
    const bref_state state = bref_step_state(along->node, &along->segment, false, time);
    const bref_readings there = bref_forces_read(along->forces, &state, (bref_vec3){0, 0, 0});
    return there.value[along->function] - along->level;
}

static double rate_at(double time, void *context)
{
    const search *along = context;
    const bref_state state = bref_step_state(along->node, &along->segment, false, time);
    const bref_vec3 acceleration = bref_forces_acceleration(along->forces, &state);
    return bref_forces_read(along->forces, &state, acceleration).rate[along->function];
}

/* Where the function leaves its interval, between two samples of it. It is monotonic there. */
static bref_discontinuity exit_between(search along, bref_sample start, bref_sample end)
{
    const bref_interval *interval = &along.forces->interval[along.function];
    const int side = end.y > start.y ? 1 : -1;

    along.level = side > 0 ? interval->high : interval->low;
    if (end.y == start.y || !(side * (end.y - along.level) > 0)) {
        return (bref_discontinuity){INFINITY, along.function, 0};
    }
    start.y -= along.level;
    end.y -= along.level;
    bref_sample root = start; /* rounding may have left the start outside */
    if (side * start.y < 0) {
        bref_find_root(above_level, &along, start, end, TIME_TOLERANCE * along.segment.span,
                       TIME_TOLERANCE * fabs(end.y - start.y), &root);
    }
    return (bref_discontinuity){root.x, along.function, side};
}

/* A function that turns within the step may leave and come back: take each side of the turn. */
static bref_discontinuity first_exit(search *along, const bref_readings *before,
                                     const bref_readings *after)
{
    const bref_event_function function = along->function;
    const bref_sample start = {along->node[0].time, before->value[function]};
    const bref_sample end = {along->node[1].time, after->value[function]};
    bref_sample turn;

    if (!(before->rate[function] * after->rate[function] < 0)) {
        return exit_between(*along, start, end);
    }
    bref_find_root(rate_at, along, (bref_sample){start.x, before->rate[function]},
                   (bref_sample){end.x, after->rate[function]},
                   TIME_TOLERANCE * along->segment.span, 0, &turn);
    turn.y = above_level(turn.x, along);
    const bref_discontinuity early = exit_between(*along, start, turn);
    return early.side ? early : exit_between(*along, turn, end);
}

bref_discontinuity bref_discontinuity_locate(const bref_forces *forces, const bref_node node[2],
                                             const bref_readings *before)
{
    const bref_readings after = bref_forces_read(forces, &node[1].state, node[1].arriving);
    bref_discontinuity first = {INFINITY, 0, 0};

    for (bref_event_function function = 0; function < BREF_EVENT_FUNCTIONS; function++) {
        const bref_interval *interval = &forces->interval[function];
        const double end = after.value[function];
        const bool turns = before->rate[function] * after.rate[function] < 0;
        if (end < interval->low || end > interval->high || (turns && interval->count)) {
            search along = {forces, node, bref_segment_between(node, node + 1, false), function, 0};
            const bref_discontinuity found = first_exit(&along, before, &after);
            first = found.time < first.time ? found : first;
        }
    }
    return first;
}
