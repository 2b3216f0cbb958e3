#include "measure/events.h"

#include "base/array.h"
#include "base/search.h"
#include "core/rows.h"

#include <stdlib.h>

/* A zero at the last row's range may be found a rounding error past it, by this share of the time.
 */
#define END_SLACK 1e-6

typedef enum quantity { CLIMB, MACH, PATH, PATH_RATE, QUANTITIES } quantity;

/* One quantity along a path, less a level. */
typedef struct probe {
    const bref_model *model;
    const bref_path *path;
    quantity what;
    double level;
} probe;

static double value_of(const probe *watch, const bref_state *state)
{
    const bref_model *model = watch->model;

    switch (watch->what) {
    case CLIMB:
        return vec3_dot(state->velocity, bref_earth_place(&model->earth, state->position).up);
    case MACH:
        return bref_model_mach(model, state) - watch->level;
    case PATH:
        return bref_sight_view(&model->sight, state->position).y;
    default:
        return vec3_dot(state->velocity, model->sight.up);
    }
}

static double value_at(double time, void *context)
{
    const probe *watch = context;
    const bref_state state = bref_path_state(watch->path, time);
    return value_of(watch, &state);
}

static bref_sample sample_of(const probe *watch, const bref_node *node)
{
    return (bref_sample){node->time, value_of(watch, &node->state)};
}

/* Finds a change of sign between two samples; with `falling`, only one from plus to minus. */
static bool passes(probe *watch, bref_sample first, bref_sample last, bool falling, double *time)
{
    bref_sample root;

    if (!((first.y > 0 && last.y <= 0) || (!falling && first.y < 0 && last.y >= 0))) {
        return false;
    }
    bref_find_root(value_at, watch, first, last, 0, 0, &root);
    *time = root.x;
    return true;
}

bool bref_path_slows_to(const bref_model *model, const bref_path *path, double mach, double after,
                        double *time)
{
    probe watch = {model, path, MACH, mach};
    bref_sample first = {after, value_at(after, &watch)};

    for (size_t i = bref_path_index(path, after) + 1; i < path->count; i++) {
        const bref_sample last = sample_of(&watch, &path->nodes[i]);
        if (passes(&watch, first, last, true, time)) {
            return *time <= path->end_time;
        }
        first = last;
    }
    return false;
}

typedef struct event_list {
    probe probes[QUANTITIES];
    bref_trajectory *out;
    size_t capacity;
    bool whole;
} event_list;

static void add_event(event_list *list, bref_event_kind kind, double time)
{
    const probe *watch = list->probes;
    bref_trajectory *out = list->out;

    if (time > watch->path->end_time * (1 + END_SLACK)) {
        return;
    }
    bref_event *events =
        bref_array_reserve(out->events, &list->capacity, out->event_count + 1, sizeof *events);
    list->whole = list->whole && events;
    if (events) {
        out->events = events;
        events[out->event_count].kind = kind;
        bref_row_fill_at_time(watch->model, watch->path, time, &events[out->event_count++].row);
    }
}

static void search_step(event_list *list, const bref_sample start[], const bref_sample end[])
{
    probe *probes = list->probes;
    bref_sample top = end[PATH];
    double time = 0;

    if (passes(&probes[CLIMB], start[CLIMB], end[CLIMB], true, &time)) {
        add_event(list, BREF_EVENT_APEX, time);
    }
    if (passes(&probes[MACH], start[MACH], end[MACH], false, &time)) {
        add_event(list, BREF_EVENT_MACH_1, time);
    }
    /* The path may cross the line of sight twice in one step, on each side of its top. */
    if (passes(&probes[PATH_RATE], start[PATH_RATE], end[PATH_RATE], false, &top.x)) {
        top.y = value_at(top.x, &probes[PATH]);
    }
    if (passes(&probes[PATH], start[PATH], top, false, &time)) {
        add_event(list, BREF_EVENT_SIGHT_LINE, time);
    }
    if (passes(&probes[PATH], top, end[PATH], false, &time)) {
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
    event_list list = {{{model, path, CLIMB, 0},
                        {model, path, MACH, 1},
                        {model, path, PATH, 0},
                        {model, path, PATH_RATE, 0}},
                       out,
                       0,
                       true};
    bref_sample samples[2][QUANTITIES]; /* of the even nodes, and of the odd */

    for (size_t i = 0; i < path->count; i++) {
        for (int what = 0; what < QUANTITIES; what++) {
            samples[i % 2][what] = sample_of(&list.probes[what], &path->nodes[i]);
        }
        if (i > 0) {
            search_step(&list, samples[(i - 1) % 2], samples[i % 2]);
        }
    }
    if (has_ground && path->ending == BREF_END_FLOOR) {
        add_event(&list, BREF_EVENT_GROUND, path->end_time);
    }
    if (out->event_count > 1) {
        qsort(out->events, out->event_count, sizeof *out->events, by_time);
    }
    return list.whole ? BREF_OK : bref_fail_memory(err);
}
