/* Aiming by the reach R(e): how far along the line to the target a shot at the elevation e above
 * that line comes down through it. R rises from 0 to the greatest reach, and falls again toward the
 * vertical. The low arc is its root on one side of that maximum, and the high arc on the other. */
#include "base/search.h"
#include "core/aim_methods.h"

/* R is taken to have that shape in one wind that is slow beside the shot, on a line that is not
 * near the vertical: the sine of its slope is below this. */
#define FASTEST_WIND 0.25
#define STEEPEST_LINE 0.95

/* Drag brings the best elevation down from a vacuum's, which is half way to the vertical. */
#define USUAL_BEST 0.4

/* The first search is good to a share of the distance, and leaves a target within a wider share of
 * the greatest reach to the general method. */
#define FIRST_ERROR 1e-3
#define NEAR_GREATEST 0.02

/* The first search comes this near (rad) to the best elevation. Two parabolas then come within
 * about the square of the second's spacing, and the reach falls off as twice the square of that.
 * Their flights are good to a share of the reach. */
#define FIRST_WIDTH 0.02
static const double PARABOLA_SPACINGS[] = {1e-2, 5e-4};
#define PARABOLA_ERROR 1e-7

enum { MAX_BEARINGS = 12 };

typedef struct reach_search {
    const bref_aim_task *task;
    bref_vec3 along, up, right; /* of the line */
    double vertical;            /* the elevation that points straight up */
    double distance;            /* that is taken off each reach */
    double flight_tolerance, side_tolerance;
    double bearing, side_slope; /* kept from one elevation to the next */
    bref_aim aim;               /* of the last flight */
} reach_search;

bool bref_reach_has_one_maximum(const bref_aim_task *task)
{
    const bref_model *model = task->model;
    const bref_vec3 along = vec3_unit(task->target);
    const double wind = vec3_norm(model->wind.near);

    /* On a falling line, a shot that the wind carries may come back up through it. */
    return !model->wind.zones && !model->wind.layers && !bref_model_has_lift(model) &&
           vec3_norm1(model->shooter_velocity) == 0 && model->earth.gravity.y < 0 &&
           model->wind.near.y == 0 && wind < FASTEST_WIND * task->speed &&
           fabs(along.y) < STEEPEST_LINE && (wind == 0 || along.y >= 0);
}

static bool start_search(const bref_aim_task *task, reach_search *search)
{
    const bref_model *model = task->model;
    const double distance = vec3_norm(task->target);
    const bref_vec3 along = vec3_unit(task->target);
    const bref_vec3 right = vec3_unit(vec3_cross(along, (bref_vec3){0, 1, 0}));
    /* The size of the shot is the lesser of the distance and the reach in a vacuum. */
    const double size = fmin(distance, task->speed * task->speed / -model->earth.gravity.y);

    *search = (reach_search){.task = task,
                             .along = along,
                             .up = vec3_cross(right, along),
                             .right = right,
                             .vertical = acos(along.y),
                             .distance = distance,
                             .flight_tolerance = FIRST_ERROR * size,
                             .side_tolerance = FIRST_ERROR * size};
    return bref_reach_has_one_maximum(task);
}

/* The distance less R, with the bearing found by the secant method. NaN on failure. */
static double shortfall(double elevation, void *context)
{
    reach_search *search = context;
    const bref_aim_task *task = search->task;
    const bref_path *path = task->flyer->scratch;
    const bref_goal goal = {BREF_MAX_FLIGHT_TIME, vec3_scale(search->up, -1), 0, -INFINITY};
    const bref_vec3 in_plane =
        vec3_add_scaled(vec3_scale(search->along, cos(elevation)), search->up, sin(elevation));
    bref_sample last = {NAN, NAN};

    for (int i = 0; i < MAX_BEARINGS; i++) {
        const bref_vec3 direction =
            vec3_unit(vec3_add_scaled(in_plane, search->right, search->bearing));
        if (!vec3_is_finite(direction) ||
            bref_aim_fire(task, direction, &goal, search->flight_tolerance, NULL) != BREF_OK ||
            path->ending != BREF_END_RANGE) {
            break;
        }
        const bref_vec3 hit = bref_path_seen(path, path->end_time);
        const bref_sample side = {search->bearing, vec3_dot(hit, search->right)};
        search->aim = (bref_aim){direction, path->end_time};
        if (fabs(side.y) <= search->side_tolerance) {
            return search->distance - vec3_dot(hit, search->along);
        }
        if (i > 0) {
            search->side_slope = (side.y - last.y) / (side.x - last.x);
        } else if (search->side_slope == 0) {
            search->side_slope = task->speed * path->end_time / 2;
        }
        search->bearing -= side.y / search->side_slope;
        last = side;
    }
    return NAN;
}

/* The elevation of the greatest reach, or the first that falls short by no more than `enough`. */
static bool find_best(reach_search *search, double enough, bref_sample *best)
{
    const bref_sample level = {0, search->distance};
    const bref_sample vertical = {search->vertical, search->distance};

    best->x = USUAL_BEST * search->vertical;
    best->y = shortfall(best->x, search);
    return bref_find_minimum(shortfall, search, level, vertical, FIRST_WIDTH, enough, best) &&
           best->x < search->vertical - 2 * FIRST_WIDTH;
}

bref_status bref_aim_by_elevation(const bref_aim_task *task, bref_aim *out)
{
    reach_search search;
    bref_sample best;
    bref_sample root;

    if (!start_search(task, &search)) {
        return BREF_ERR_CONVERGENCE;
    }
    const double margin = NEAR_GREATEST * search.distance;
    if (!find_best(&search, -margin, &best) || fabs(best.y) < margin) {
        return BREF_ERR_CONVERGENCE;
    }
    if (best.y > 0) {
        return BREF_ERR_OUT_OF_REACH;
    }
    const bool high = task->arc == BREF_HIGH_ARC;
    const bref_sample end = {high ? search.vertical : 0, search.distance};
    if (!bref_find_root(shortfall, &search, high ? best : end, high ? end : best, 0,
                        search.side_tolerance, &root) ||
        fabs(root.y) > search.side_tolerance) {
        return BREF_ERR_CONVERGENCE;
    }
    *out = search.aim;
    if (!bref_aim_refine(task, out)) {
        return BREF_ERR_CONVERGENCE;
    }
    const double elevation =
        atan2(vec3_dot(out->direction, search.up), vec3_dot(out->direction, search.along));
    return high == (elevation > best.x) ? BREF_OK : BREF_ERR_CONVERGENCE;
}

bool bref_reach_by_elevation(const bref_aim_task *task, double *distance, bref_aim *out)
{
    reach_search search;
    bref_sample best;

    if (!start_search(task, &search)) {
        return false;
    }
    search.distance = 0;
    if (!find_best(&search, -INFINITY, &best)) {
        return false;
    }
    search.flight_tolerance = search.side_tolerance = PARABOLA_ERROR * -best.y;
    for (size_t i = 0; i < BREF_COUNT(PARABOLA_SPACINGS); i++) {
        const double spacing = PARABOLA_SPACINGS[i];
        const double below = shortfall(best.x - spacing, &search);
        const double middle = shortfall(best.x, &search);
        const double above = shortfall(best.x + spacing, &search);
        const double shift = spacing / 2 * (below - above) / (below - 2 * middle + above);
        if (!(below + above > 2 * middle && fabs(shift) < 2 * spacing)) {
            return false;
        }
        best.x += shift;
    }
    search.flight_tolerance = search.side_tolerance = task->tolerance / 2;
    *distance = -shortfall(best.x, &search);
    *out = search.aim;
    return *distance > 0;
}
