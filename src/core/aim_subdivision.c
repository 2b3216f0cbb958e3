/* A search through all directions, for a wind or a lift that gives a target many hits.
 *
 * Each direction has a point at which its shot passes the target's height. The sphere of directions
 * is cut into cells, and a cell is cut in four for as long as those points may surround the target.
 * Newton's method finishes from each of the smallest cells. */
#include "core/aim_methods.h"

/* Cells start 45 degrees wide. Newton's method is tried at 0.35 degrees and, where a kink defeats
 * it, at each eighth of that. */
#define FIRST_WIDTH (M_PI / 4)
enum {
    ROWS = 4,
    COLUMNS = 8,
    NEWTON_DEPTH = 7,
    NEWTON_EVERY = 3,
    DEPTH = 19,
    MAX_FLIGHTS = 20000,
    NEWTON_FLIGHTS = 20 /* about */
};

/* A cell is dropped if the target is outside its nine samples by this many times their departure
 * from a bilinear map, which stands for what may lie between them. */
#define SAFETY 2

/* The samples' error, as a share of the target's distance. */
#define SAMPLE_ERROR 1e-5

typedef struct sample {
    bref_vec3 miss; /* NaN where the flight fails */
    double time;
} sample;

typedef struct cell {
    double elevation, bearing, width; /* from its first corner */
    int depth;
    sample corners[2][2];
} cell;

typedef struct search {
    const bref_aim_task *task;
    bool rising; /* the target's height is passed on the way up */
    int flights;
    bref_aim *best;
} search;

/* The elevation goes right round, so that the poles are to the sides, and not overhead. */
static bref_vec3 direction_of(double elevation, double bearing)
{
    return (bref_vec3){cos(elevation) * cos(bearing), sin(elevation) * cos(bearing), sin(bearing)};
}

/* A shot that does not get as high as the target ends at its top, which keeps the map continuous.
 */
static sample fire(search *all, double elevation, double bearing)
{
    const bref_aim_task *task = all->task;
    const bref_path *path = task->flyer->scratch;
    const bref_place place = bref_earth_place(&task->model->earth, task->target);
    const bref_goal goal = {BREF_MAX_FLIGHT_TIME, place.up,
                            all->rising ? vec3_dot(task->target, place.up) : INFINITY,
                            place.height};

    all->flights++;
    if (bref_aim_fire(task, direction_of(elevation, bearing), &goal,
                      SAMPLE_ERROR * vec3_norm(task->target), NULL) != BREF_OK) {
        return (sample){{NAN, NAN, NAN}, NAN};
    }
    return (sample){vec3_sub(bref_path_seen(path, path->end_time), task->target), path->end_time};
}

/* The least that a quantity may be within a cell, from its values at the nine samples. */
static double lower_bound(double values[3][3])
{
    double least = INFINITY;
    double departure = 0;

    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            const int i0 = i / 2 * 2;
            const int i1 = (i + 1) / 2 * 2;
            const int j0 = j / 2 * 2;
            const int j1 = (j + 1) / 2 * 2;
            const double bilinear =
                (values[i0][j0] + values[i0][j1] + values[i1][j0] + values[i1][j1]) / 4;
            least = fmin(least, values[i][j]);
            departure = fmax(departure, fabs(values[i][j] - bilinear));
        }
    }
    return least - SAFETY * departure;
}

/* The least of axis . miss + per_second x time. */
static double least_along(sample grid[3][3], bref_vec3 axis, double per_second)
{
    double values[3][3];
    for (int k = 0; k < 9; k++) {
        const sample *at = &grid[k / 3][k % 3];
        values[k / 3][k % 3] = vec3_dot(axis, at->miss) + per_second * at->time;
    }
    return lower_bound(values);
}

/* A time, negated for the high arc, so that less is better. */
static double time_sign(const search *all)
{
    return all->task->arc == BREF_HIGH_ARC ? -1 : 1;
}

/* Whether the target may lie within the cell, and be hit at a better time than the best so far. */
static bool is_promising(const search *all, sample grid[3][3])
{
    const bref_vec3 up = {0, 1, 0};
    const bref_vec3 axes[] = {
        {1, 0, 0},
        up,
        {0, 0, 1},
        vec3_unit(vec3_cross(up, vec3_sub(grid[2][1].miss, grid[0][1].miss))),
        vec3_unit(vec3_cross(up, vec3_sub(grid[1][2].miss, grid[1][0].miss)))};
    const double slack = SAMPLE_ERROR * vec3_norm(all->task->target);
    const double sign = time_sign(all);

    for (size_t i = 0; i < BREF_COUNT(axes); i++) {
        if (vec3_is_finite(axes[i]) && (least_along(grid, axes[i], 0) > slack ||
                                        least_along(grid, vec3_scale(axes[i], -1), 0) > slack)) {
            return false;
        }
    }
    return !(least_along(grid, (bref_vec3){0, 0, 0}, sign) >= sign * all->best->time);
}

/* Whether Newton's method finds a hit from there. */
static bool finish(search *all, bref_aim aim)
{
    const double sign = time_sign(all);
    const bool hits = bref_aim_refine(all->task, &aim);

    all->flights += NEWTON_FLIGHTS;
    if (hits && !(sign * aim.time >= sign * all->best->time)) {
        *all->best = aim;
    }
    return hits;
}

/* Depth first. Each cell that is taken off the stack puts at most four on it. */
static void search_cell(search *all, cell first)
{
    cell stack[3 * DEPTH + 1] = {first};

    for (size_t count = 1; count > 0 && all->flights < MAX_FLIGHTS;) {
        const cell at = stack[--count];
        const double half = at.width / 2;
        sample grid[3][3];

        for (int k = 0; k < 9; k++) {
            const int i = k / 3;
            const int j = k % 3;
            grid[i][j] = i != 1 && j != 1
                             ? at.corners[i / 2][j / 2]
                             : fire(all, at.elevation + i * half, at.bearing + j * half);
        }
        if (!is_promising(all, grid)) {
            continue;
        }
        const bool small =
            at.depth >= NEWTON_DEPTH && (at.depth - NEWTON_DEPTH) % NEWTON_EVERY == 0;
        const bref_aim centre = {direction_of(at.elevation + half, at.bearing + half),
                                 grid[1][1].time};
        if ((small && finish(all, centre)) || at.depth == DEPTH) {
            continue;
        }
        for (int k = 0; k < 4; k++) {
            const int i = k / 2;
            const int j = k % 2;
            stack[count++] =
                (cell){at.elevation + i * half,
                       at.bearing + j * half,
                       half,
                       at.depth + 1,
                       {{grid[i][j], grid[i][j + 1]}, {grid[i + 1][j], grid[i + 1][j + 1]}}};
        }
    }
}

/* From the cells nearest the vertical, whose hits are the latest, outward. */
static void search_sphere(search *all)
{
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        const int rank = k / ROWS;
        const int column = rank % 2 ? -(rank + 1) / 2 : rank / 2;
        cell at = {.elevation = M_PI / 2 + column * FIRST_WIDTH,
                   .bearing = -M_PI / 2 + k % ROWS * FIRST_WIDTH,
                   .width = FIRST_WIDTH};
        for (int i = 0; i < 2; i++) {
            for (int j = 0; j < 2; j++) {
                at.corners[i][j] =
                    fire(all, at.elevation + i * at.width, at.bearing + j * at.width);
            }
        }
        search_cell(all, at);
    }
}

void bref_aim_by_subdivision(const bref_aim_task *task, bref_aim *best)
{
    search_sphere(&(search){task, false, 0, best});
    if (task->target.y > 0 && (isnan(best->time) || task->arc == BREF_LOW_ARC)) {
        search_sphere(&(search){task, true, 0, best});
    }
}
