/* The side view: objects, the reference's paths coloured by speed, and the game's beside them. */
#include "cli/scene/scene.h"

#include <math.h>

enum { MAX_LABELS = 12, MAX_MARKS = 5000 }; /* more would be clutter */
#define ON_EDGE 1e-6 /* m: a corner this near the frame was made by clipping */

typedef struct frame {
    bref_vec3 low, high;
} frame;

static void include(frame *view, bref_vec3 point)
{
    view->low = (bref_vec3){fmin(view->low.x, point.x), fmin(view->low.y, point.y), 0};
    view->high = (bref_vec3){fmax(view->high.x, point.x), fmax(view->high.y, point.y), 0};
}

static frame widened(frame view, double share)
{
    const double across = fmax(share * (view.high.x - view.low.x), 0.05);
    const double up = fmax(share * (view.high.y - view.low.y), 0.05);
    return (frame){{view.low.x - across, view.low.y - up, 0},
                   {view.high.x + across, view.high.y + up, 0}};
}

/* Around the events and the paths, but for where these only fly off. Without any event, around
 * all of the paths. */
static frame frame_of(const bref_outcome *outcome)
{
    frame view = {{0, 0, 0}, {0, 0, 0}};
    double last[SCENE_TRACED_SHOTS] = {0};

    for (size_t i = 0; i < outcome->event_count; i++) {
        const bref_impact *event = &outcome->events[i];
        include(&view, event->position);
        if (event->shot < SCENE_TRACED_SHOTS) {
            last[event->shot] = event->time;
        }
    }
    const frame events = widened(view, 0.1);
    for (const bref_waypoint *point = outcome->trace; point < outcome->trace + outcome->trace_count;
         point++) {
        const bool alongside = point->position.x > events.low.x &&
                               point->position.x < events.high.x &&
                               point->time < 1.2 * last[point->shot];
        if (outcome->shots[point->shot].ending != BREF_SHOT_CLEAR || outcome->event_count == 0 ||
            alongside) {
            include(&view, point->position);
        }
    }
    return view;
}

/* Objects that are hit are shown whole, unless they would dwarf the paths. */
static frame with_objects(const bref_scene_comparison *result, frame view)
{
    const double size = fmax(view.high.x - view.low.x, view.high.y - view.low.y) / 8 + 1;
    const frame limit = {{view.low.x - size, view.low.y - size, 0},
                         {view.high.x + size, view.high.y + size, 0}};
    bref_vec3 corners[BREF_OUTLINE_SIZE];

    for (size_t i = 0; i < result->reference->object_count; i++) {
        const size_t count = bref_scene_outline(
            result->scene, i, result->reference->objects[i].moved, limit.low, limit.high, corners);
        for (size_t k = 0; k < count; k++) {
            if (fabs(corners[k].x - limit.low.x) > ON_EDGE &&
                fabs(corners[k].x - limit.high.x) > ON_EDGE &&
                fabs(corners[k].y - limit.low.y) > ON_EDGE &&
                fabs(corners[k].y - limit.high.y) > ON_EDGE) {
                include(&view, corners[k]);
            }
        }
    }
    return widened(view, 0.07);
}

static sheet *point_sheet(void)
{
    static const sheet_column columns[] = {
        {"x", "x", KIND_POSITION}, {"y", "y", KIND_POSITION}, {"speed", "Speed", KIND_SPEED}};
    return SHEET_OF(columns);
}

static void add_point(sheet *rows, bref_vec3 place, bref_vec3 v)
{
    sheet_add_all(rows, (const double[]){place.x, place.y, hypot(hypot(v.x, v.y), v.z)}, 3);
}

static void add_gap(sheet *rows)
{
    sheet_add_all(rows, (const double[]){NAN, NAN, NAN}, 3);
}

static sheet *paths_of(const bref_outcome *outcome)
{
    sheet *rows = point_sheet();
    for (size_t i = 0; i < outcome->trace_count; i++) {
        if (i > 0 && outcome->trace[i].shot != outcome->trace[i - 1].shot) {
            add_gap(rows);
        }
        add_point(rows, outcome->trace[i].position, outcome->trace[i].velocity);
    }
    return rows;
}

static sheet *marks_of(const bref_outcome *outcome)
{
    sheet *rows = point_sheet();
    for (size_t i = 0; i < outcome->event_count && sheet_row_count(rows) < MAX_MARKS; i++) {
        if (outcome->events[i].kind == BREF_IMPACT_HIT) {
            add_point(rows, outcome->events[i].position, outcome->events[i].velocity);
        }
    }
    return rows;
}

static void add_objects(const bref_scene_comparison *result, frame view, sheet *outlines,
                        sheet *labels)
{
    const bref_outcome *outcome = result->reference;
    bref_vec3 corners[BREF_OUTLINE_SIZE];

    for (size_t i = 0; i < outcome->object_count; i++) {
        const size_t count = bref_scene_outline(result->scene, i, outcome->objects[i].moved,
                                                view.low, view.high, corners);
        if (count == 0) {
            continue;
        }
        frame own = {corners[0], corners[0]};
        for (size_t k = 0; k <= count; k++) {
            add_point(outlines, corners[k % count], (bref_vec3){0, 0, 0});
            include(&own, corners[k % count]);
        }
        add_gap(outlines);
        if (outcome->object_count <= MAX_LABELS) {
            const bool is_floor = own.high.x - own.low.x > 0.99 * (view.high.x - view.low.x);
            sheet_add(labels, own.low.x + (own.high.x - own.low.x) * (is_floor ? 0.06 : 0.5));
            sheet_add(labels, is_floor ? own.low.y : own.high.y);
            sheet_add_text(labels, outcome->objects[i].name);
        }
    }
}

plot scene_view(const bref_scene_comparison *result, bool imperial)
{
    static const sheet_column label_columns[] = {
        {"x", "x", KIND_POSITION}, {"y", "y", KIND_POSITION}, {"name", "Name", KIND_TEXT}};
    const frame view = with_objects(result, frame_of(result->reference));
    sheet *outlines = point_sheet();
    sheet *labels = SHEET_OF(label_columns);
    const bref_scene_info *about = bref_scene_about(result->scene);

    add_objects(result, view, outlines, labels);
    return (plot){.script = "scene",
                  .imperial = imperial,
                  .width = 900,
                  .variables = {{"PATHS", .rows = paths_of(result->reference)},
                                {"GAME", .rows = paths_of(result->game)},
                                {"HITS", .rows = marks_of(result->reference)},
                                {"OUTLINES", .rows = outlines},
                                {"LABELS", .rows = labels},
                                {"MODEL", .text = about->model},
                                {"TEST", .text = HIT_TEST_NAMES[about->hit_test]},
                                {"RATE", .number = about->tick_rate},
                                {"TOP_SPEED", .number = about->launch.speed},
                                {"LEFT", .number = view.low.x},
                                {"RIGHT", .number = view.high.x},
                                {"BOTTOM", .number = view.low.y},
                                {"TOP", .number = view.high.y}}};
}
