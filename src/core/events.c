#include "core/events.h"

#include "base/array.h"
#include "base/search.h"
#include "core/rows.h"

#include <stdlib.h>

typedef enum quantity { CLIMB, MACH, PATH, PATH_RATE } quantity;

typedef struct probe {
    const bref_model *model;
    const bref_path *path;
    quantity what;
    double level;
} probe;

static double above_level(double time, void *context)
{
    const probe *watch = context;
    const bref_model *model = watch->model;
    const bref_state state = bref_path_state(watch->path, time);

    switch (watch->what) {
    case CLIMB:
        return vec3_dot(state.velocity, bref_earth_place(&model->earth, state.position).up);
    case MACH:
        return bref_model_mach(model, &state) - watch->level;
    case PATH:
        return bref_sight_view(&model->sight, state.position).y;
    default:
        return vec3_dot(state.velocity, model->sight.up);
    }
}

/* A change of sign from `start` to `end`; `falling` takes only one from plus to minus. */
static bool passes(probe watch, double start, double end, bool falling, double *time)
{
    const bref_sample first = {start, above_level(start, &watch)};
    const bref_sample last = {end, above_level(end, &watch)};
    bref_sample root;

    if (!((first.y > 0 && last.y <= 0) || (!falling && first.y < 0 && last.y >= 0))) {
        return false;
    }
    bref_find_root(above_level, &watch, first, last, 0, 0, &root);
    *time = root.x;
    return true;
}

bool bref_path_slows_to(const bref_model *model, const bref_path *path, double mach, double after,
                        double *time)
{
    for (size_t i = bref_path_index(path, after); i + 1 < path->count; i++) {
        if (passes((probe){model, path, MACH, mach}, fmax(after, path->nodes[i].time),
                   path->nodes[i + 1].time, true, time)) {
            return *time <= path->end_time;
        }
    }
    return false;
}

typedef struct event_list {
    const bref_model *model;
    const bref_path *path;
    bref_trajectory *out;
    size_t capacity;
    bool whole;
} event_list;

static void add_event(event_list *list, bref_event_kind kind, double time)
{
    bref_trajectory *out = list->out;
    /* A zero at the last row's range may lie a rounding error past it. */
    if (time > list->path->end_time * (1 + 1e-6)) {
        return;
    }
    bref_event *events =
        bref_array_reserve(out->events, &list->capacity, out->event_count + 1, sizeof *events);
    list->whole = list->whole && events;
    if (events) {
        const bref_state state = bref_path_state(list->path, time);
        out->events = events;
        events[out->event_count].kind = kind;
        bref_row_fill(list->model, list->path, time, &state, &events[out->event_count++].row);
    }
}

static void search_segment(event_list *list, double start, double end)
{
    const bref_model *model = list->model;
    const probe sight = {model, list->path, PATH, 0};
    double time = 0;
    double turn = end;

    if (passes((probe){model, list->path, CLIMB, 0}, start, end, true, &time)) {
        add_event(list, BREF_EVENT_APEX, time);
    }
    if (passes((probe){model, list->path, MACH, 1}, start, end, false, &time)) {
        add_event(list, BREF_EVENT_MACH_1, time);
    }
    /* The path may cross the line of sight twice in one step, on each side of its top. */
    passes((probe){model, list->path, PATH_RATE, 0}, start, end, false, &turn);
    if (passes(sight, start, turn, false, &time)) {
        add_event(list, BREF_EVENT_SIGHT_LINE, time);
    }
    if (turn < end && passes(sight, turn, end, false, &time)) {
        add_event(list, BREF_EVENT_SIGHT_LINE, time);
    }
}

static int by_time(const void *a, const void *b)
{
    const bref_event *first = a;
    const bref_event *second = b;
    return (first->row.time > second->row.time) - (first->row.time < second->row.time);
}

bref_status bref_events_fill(const bref_model *model, const bref_path *path, bool has_ground,
                             bref_trajectory *out, bref_error *err)
{
    event_list list = {model, path, out, 0, true};

    for (size_t i = 0; i + 1 < path->count; i++) {
        search_segment(&list, path->nodes[i].time, path->nodes[i + 1].time);
    }
    if (has_ground && path->ending == BREF_END_FLOOR) {
        add_event(&list, BREF_EVENT_GROUND, path->end_time);
    }
    if (out->event_count > 1) {
        qsort(out->events, out->event_count, sizeof *out->events, by_time);
    }
    return list.whole ? BREF_OK : bref_fail_memory(err);
}
