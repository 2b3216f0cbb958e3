/* The reference's first contact, on the dense output of the flight.
 *
 * Over a short time the path stays within a known distance of its chord. Where the chord misses the
 * shape grown by that distance, so does the path; where it enters, the search moves up and looks at
 * a shorter time. The distance falls with the square of the time, so no graze slips between
 * samples. */
#include "scene/round.h"

#include <float.h>

/* A leg is flown for this long (s), then four times as long, and so on. After a hit, the next is
 * often near. */
#define FIRST_STRETCH 0.25
#define LATER_STRETCH (FIRST_STRETCH / 16)

#define NEGLIGIBLE_ERROR 1e-12 /* m: a chord error that counts as none */
#define DIFFERENCE_STEP 1e-6   /* relative, for a central difference: about DBL_EPSILON^(1/3) */
#define TRACE_STEP 0.005       /* s: smooth in a plot */
enum { MAX_WINDOWS = 20000, MAX_PIECES = 256, MAX_TRACE_POINTS = 64 };

/* Times are from the start of the leg. */
typedef struct search {
    bref_world *world;
    const bref_round *round;
    bref_filter filter;
    bref_segment segment;
    double start, end; /* of the piece that is searched */
    bref_contact first;
} search;

/* Spin drift is an offset to the right that grows with the shot's age. */
static double drift(const bref_round *round, double time)
{
    const double age = round->time - round->fired_at;
    return round->spin_scale == 0 ? 0
                                  : bref_spin_drift(round->spin_scale, age + time) -
                                        bref_spin_drift(round->spin_scale, age);
}

static double drift_rate(const bref_round *round, double time)
{
    const double age = round->time - round->fired_at + time;
    const double h = DIFFERENCE_STEP * age;
    return round->spin_scale == 0 || age <= 0
               ? 0
               : (drift(round, time + h) - drift(round, time - h)) / (2 * h);
}

static bref_state with_drift(const bref_round *round, bref_state state, double time)
{
    state.position.z += drift(round, time);
    state.velocity.z += drift_rate(round, time);
    return state;
}

static bref_vec3 position_at(const search *look, double time)
{
    bref_vec3 position = bref_segment_state(&look->segment, time).position;
    position.z += drift(look->round, time);
    return position;
}

/* Over a time h, the segment is within curvature x h^2 of its chord, along each of the shape's
 * axes. */
static bref_vec3 curvature_bound(const bref_segment *segment, const bref_shape *frame)
{
    bref_vec3 sum = {0, 0, 0};
    for (int k = 2; k <= 5; k++) {
        sum = vec3_add_scaled(sum, vec3_sizes(bref_shape_turn(frame, segment->c[k])), k * (k - 1));
    }
    return vec3_scale(sum, 1 / (8 * segment->span * segment->span));
}

static bref_vec3 chord_error_of(const search *look, const bref_shape *frame, bref_vec3 curvature,
                                double from, double to)
{
    const bref_vec3 error = vec3_scale(curvature, (to - from) * (to - from));
    if (look->round->spin_scale == 0) {
        return error;
    }
    /* A convex curve is nowhere farther from its chord than twice as far as in the middle. */
    const double sag =
        drift(look->round, from) + drift(look->round, to) - 2 * drift(look->round, (from + to) / 2);
    return vec3_add(error, vec3_sizes(bref_shape_turn(frame, (bref_vec3){0, 0, sag})));
}

static bool first_contact(const search *look, double end, bref_contact *contact)
{
    const bref_shape *shape = &look->world->scene->objects[contact->object].shape;
    const bref_vec3 own = bref_world_motion(look->world, contact->object)->velocity;
    const bref_vec3 curvature = curvature_bound(&look->segment, shape);
    const double radius = look->world->radius;
    double from = look->start;
    double window = end - from;

    for (int i = 0; i < MAX_WINDOWS && (from < end || i == 0); i++) {
        const double to = fmin(from + window, end);
        const bref_vec3 moved =
            bref_world_moved(look->world, contact->object, look->round->time + from);
        const bref_vec3 error = chord_error_of(look, shape, curvature, from, to);
        bref_span span = {INFINITY, 0};

        if (vec3_norm1(error) < NEGLIGIBLE_ERROR || window < 16 * DBL_EPSILON * to) {
            const bref_state state =
                with_drift(look->round, bref_segment_state(&look->segment, from), from);
            const bref_line tangent = {state.position, vec3_sub(state.velocity, own)};
            if (bref_shape_contact(shape, bref_shape_view(shape, moved, tangent), radius, to - from,
                                   contact)) {
                contact->at += from;
                return true;
            }
        } else {
            const bref_vec3 start = position_at(look, from);
            const bref_line chord = {
                start, vec3_add_scaled(vec3_sub(position_at(look, to), start), own, from - to)};
            span =
                bref_shape_span_within(shape, bref_shape_view(shape, moved, chord), radius, error);
        }
        const bool may_touch = span.enter < span.leave && span.enter <= 1 && span.leave >= 0;
        window = may_touch ? (to - from) / 16 : 4 * window;
        from = may_touch ? from + fmax(span.enter, 0) * (to - from) : to;
    }
    return false;
}

static double try_object(size_t object, void *context)
{
    search *look = context;
    bref_contact contact = {.object = object};

    if (bref_world_blocks(look->world, &look->filter, object, INFINITY) &&
        first_contact(look, look->first.at, &contact) &&
        (contact.at < look->first.at || object < look->first.object)) {
        look->first = contact;
    }
    return (look->first.at - look->start) / (look->end - look->start);
}

/* In pieces that are straight enough for the tree to tell much. */
static bool search_segment(search *look, double from, double to)
{
    static const bref_shape scene_axes = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const bref_vec3 curvature = curvature_bound(&look->segment, &scene_axes);
    const double radius = look->world->radius;
    const int pieces = (int)fmin(1 + (to - from) * sqrt(vec3_norm1(curvature)), MAX_PIECES);

    for (int i = 1; i <= pieces; i++) {
        look->start = i == 1 ? from : look->end;
        look->end = i == pieces ? to : from + (to - from) * i / pieces;
        look->first = (bref_contact){.object = BREF_NONE, .at = look->end};

        const bref_vec3 start = position_at(look, look->start);
        const bref_vec3 error =
            chord_error_of(look, &scene_axes, curvature, look->start, look->end);
        const bref_probe probe = {{start, vec3_sub(position_at(look, look->end), start)},
                                  vec3_add(error, (bref_vec3){radius, radius, radius}),
                                  look->round->time + look->start,
                                  look->round->time + look->end};
        bref_tree_search(&look->world->tree, &probe, try_object, look);
        if (look->first.object != BREF_NONE) {
            return true;
        }
    }
    return false;
}

static void trace(const search *look, double from, double to)
{
    const int count = look->round->index < look->world->traced
                          ? (int)fmin(1 + (to - from) / TRACE_STEP, MAX_TRACE_POINTS)
                          : 0;
    for (int i = 0; i < count; i++) {
        const double time = from + (to - from) * i / count;
        const bref_state state =
            with_drift(look->round, bref_segment_state(&look->segment, time), time);
        bref_world_trace(look->world, look->round->index, look->round->time + time, &state);
    }
}

/* Always from the start of the leg, so that the tolerance holds at its end. */
static bool fly_on(bref_world *world, bref_round *round, bref_goal goal, double past)
{
    bref_flight *flight = &round->flight;
    bref_state start = round->state;
    double stretch = round->hits > 0 ? LATER_STRETCH : FIRST_STRETCH;

    while (stretch <= past) {
        stretch *= 4;
    }
    goal.time = fmin(goal.time, stretch);
    start.velocity.z -= drift_rate(round, 0);
    flight->started = true;
    flight->cursor = 0;
    return bref_world_check(world, bref_integrate(&world->integrator, &world->scene->model, &start,
                                                  &goal, world->scene->scenario->tolerance / 4,
                                                  &flight->path, world->err));
}

static bool set_next_event(bref_round *round, double time, bref_contact contact,
                           bref_shot_ending ending)
{
    const bref_state state = with_drift(round, bref_path_state(&round->flight.path, time), time);
    round->next = (bref_next_event){.time = round->time + time,
                                    .state = state,
                                    .seen = state.position,
                                    .contact = contact,
                                    .ending = ending};
    round->searched = round->next.time;
    return true;
}

bool bref_fly_exact(bref_world *world, bref_round *round, double until)
{
    const bref_goal goal = bref_round_goal(world, round);
    const bref_contact nothing = {.object = BREF_NONE};
    const bref_path *path = &round->flight.path;
    const double last = until - round->time;
    double time = fmax(0, round->searched - round->time);
    search look = {.world = world, .round = round, .filter = bref_round_filter(round)};

    if (!round->flight.started && !fly_on(world, round, goal, time)) {
        return false;
    }
    for (;;) {
        if (time >= path->end_time) {
            const bref_state end = bref_path_state(path, path->end_time);
            const bref_shot_ending ending = bref_round_ending(world, &goal, path);
            if (path->ending != BREF_END_TIME || ending == BREF_SHOT_DURATION ||
                (time >= FIRST_STRETCH && bref_round_is_clear(world, &end))) {
                return set_next_event(round, path->end_time, nothing, ending);
            }
            if (!fly_on(world, round, goal, time)) {
                return false;
            }
            continue;
        }
        if (time >= last) {
            round->searched = round->time + time;
            return false;
        }
        while (path->nodes[round->flight.cursor + 1].time <= time) {
            round->flight.cursor++;
        }
        const bref_node *node = &path->nodes[round->flight.cursor];
        const double to = fmin(fmin(node[1].time, path->end_time), last);
        look.segment = bref_segment_between(node, node + 1, false);
        const bool found = search_segment(&look, time, to);
        trace(&look, time, found ? look.first.at : to);
        if (found) {
            return set_next_event(round, look.first.at, look.first, BREF_SHOT_STOPPED);
        }
        time = to;
    }
}
