/* One vector of flights, and how tasks get into its lanes and out again. For lanes.c alone. */
#ifndef BREF_FAST_PACKET_H
#define BREF_FAST_PACKET_H

#include "fast/lanes.h"
#include "fast/step_control.h"

enum { STAGES = 6 };

typedef struct flock {
    stride_forces forces;
    stride_point points[2], *at, *to; /* the two ends of a step change places */
    real time, room;
    real limit; /* the step that is to end on the edge that the last one passed; else infinite */
    real_mask cell, flying, left_table;

    /* The flight ends where normal . r reaches `level`, or at `end_time`. */
    real normal[3], level, end_time;
    real gap, closing;                   /* level - normal . r, and its rate of fall */
    real least_closing, lowest, highest; /* past these the lanes give up */
    real_mask spanning;
    real allowance, longest_horizon, near_enough, reach;

    /* The step under way. */
    real step, weight, drag_rate, error;
    stride_flow flow;
    real_mask next_cell, flat;
    real next_ease;
    stride_piece next;
    real v[STAGES][3], a[STAGES][3];

    int tries;
    const bref_drag_piece *pieces;
    int64_t cells; /* the pieces from here on are spans */
    bref_lane_task *tasks[BREF_LANES];
} flock;

/* Each lane's `field`, from an array of pointers. */
#define PAIR(from, at, field) (from)[at]->field, (from)[(at) + 1]->field
#if BREF_LANES == 2
#define LIST(from, field) PAIR(from, 0, field)
#elif BREF_LANES == 4
#define LIST(from, field) PAIR(from, 0, field), PAIR(from, 2, field)
#else
#define LIST(from, field)                                                                          \
    PAIR(from, 0, field), PAIR(from, 2, field), PAIR(from, 4, field), PAIR(from, 6, field)
#endif
#define EACH(from, field) ((real){LIST(from, field)})

typedef const bref_drag_piece *lane_pieces[BREF_LANES];

BREF_KERNEL void flock_find(const flock *f, real_mask cell, lane_pieces pieces)
{
    BREF_UNROLLED
    for (int lane = 0; lane < BREF_LANES; lane++) {
        pieces[lane] = f->pieces + cell[lane];
    }
}

/* Returns their ease. */
BREF_KERNEL real flock_gather(const flock *f, real_mask cell, stride_piece *out)
{
    lane_pieces pieces;

    flock_find(f, cell, pieces);
    out->start = EACH(pieces, start);
    out->end = EACH(pieces, end);
    BREF_UNROLLED
    for (int i = 0; i < 4; i++) {
        out->cubic[i] = EACH(pieces, cubic[i]);
    }
    return EACH(pieces, ease);
}

static void flock_set_air(flock *f, int lane, const bref_air_series *series)
{
    f->forces.centre[lane] = series->centre;
    f->reach[lane] = series->reach;
    for (int i = 0; i < BREF_AIR_TERMS; i++) {
        f->forces.density[i][lane] = f->tasks[lane]->model->drag.scale * series->density[i];
        f->forces.slowness[i][lane] = series->slowness[i];
    }
}

/* Moves a lane's series of the air on ahead of it, and shortens its step to stay within that. */
static void flock_lead_air(flock *f, int lane)
{
    const bref_air *air = &f->tasks[lane]->model->air;
    const double climb = f->at->v[1][lane];
    const double lead = 0.9 * f->reach[lane];
    const bref_air_series series =
        bref_air_series_at(air, &air->layer, f->at->r[1][lane] + copysign(lead, climb));

    flock_set_air(f, lane, &series);
    f->step[lane] = fmin(f->step[lane], 2 * lead / fabs(climb));
}

BREF_KERNEL void flock_load_forces(flock *f)
{
    const bref_model *models[BREF_LANES];

    f->lowest = real_of(-INFINITY);
    f->highest = real_of(INFINITY);
    for (int lane = 0; lane < BREF_LANES; lane++) {
        const bref_model *model = models[lane] = f->tasks[lane]->model;
        const bref_air_series series = bref_model_air_series(model);
        flock_set_air(f, lane, &series);
        if (bref_model_needs_layers(model)) { /* with room for an apex within a step */
            f->lowest[lane] =
                BREF_AIR_EDGES[model->air.muzzle_layer - 1] - model->air.altitude + series.reach;
            f->highest[lane] =
                BREF_AIR_EDGES[model->air.muzzle_layer] - model->air.altitude - series.reach;
        }
    }
    f->forces.gravity = EACH(models, earth.gravity.y);
    f->forces.damping = EACH(models, damping);
    f->forces.twice_omega[0] = EACH(models, earth.twice_omega.x);
    f->forces.twice_omega[1] = EACH(models, earth.twice_omega.y);
    f->forces.twice_omega[2] = EACH(models, earth.twice_omega.z);
    f->forces.wind[0] = EACH(models, wind.near.x);
    f->forces.wind[1] = EACH(models, wind.near.y);
    f->forces.wind[2] = EACH(models, wind.near.z);
    f->pieces = bref_drag_pieces(&models[0]->drag);
    f->cells = models[0]->drag.curve ? (int64_t)models[0]->drag.curve->count + 1 : 1;
}

BREF_KERNEL void flock_load_goals(flock *f)
{
    const real range = EACH(f->tasks, goal.range);
    const real floor = EACH(f->tasks, goal.floor);
    const real zero = real_of(0);
    const real_mask by_range = range < INFINITY;
    const real_mask by_floor = ~by_range & (floor > -INFINITY);
    const real climb = f->at->v[1];
    const real pull = -f->forces.gravity;

    f->normal[0] = real_pick(by_range, EACH(f->tasks, goal.axis.x), zero);
    f->normal[1] =
        real_pick(by_range, EACH(f->tasks, goal.axis.y), real_pick(by_floor, real_of(-1), zero));
    f->normal[2] = real_pick(by_range, EACH(f->tasks, goal.axis.z), zero);
    f->gap = f->level = real_pick(by_range, range, real_pick(by_floor, -floor, real_of(1)));
    f->closing = force_dot(3, f->normal, f->at->v);
    f->least_closing = real_pick(by_range, zero, real_of(-INFINITY));
    f->lowest = real_pick(by_range, real_max(f->lowest, floor), f->lowest);
    f->allowance = stride_allowance(EACH(f->tasks, tolerance));
    f->spanning = ~by_floor;
    f->end_time = EACH(f->tasks, goal.time);
    f->longest_horizon =
        real_pick(by_floor & (pull > 0), /* the time of flight in a vacuum */
                  (climb + real_sqrt(climb * climb - 2 * pull * floor)) / pull, f->end_time);
}

/* The piece that holds `mach`, searched from a nearby one. */
BREF_KERNEL int64_t cell_near(const bref_drag_piece *pieces, int64_t cell, double mach)
{
    while (mach >= pieces[cell].end) {
        cell++;
    }
    while (mach < pieces[cell].start) {
        cell--;
    }
    return cell;
}

/* Starts the flights of f->tasks, of which `count` are wanted. *cell is any lane's first piece. */
BREF_KERNEL void flock_load(int axes, flock *f, int count, int64_t *cell)
{
    const real tolerance = EACH(f->tasks, tolerance);
    stride_flow flow;

    f->at = &f->points[0];
    f->to = &f->points[1];
    f->to->r[2] = f->to->v[2] = real_of(0);
    f->time = f->at->r[0] = f->at->r[1] = f->at->r[2] = real_of(0);
    f->at->v[0] = EACH(f->tasks, velocity.x);
    f->at->v[1] = EACH(f->tasks, velocity.y);
    f->at->v[2] = EACH(f->tasks, velocity.z);
    flock_load_forces(f);
    flock_load_goals(f);
    stride_read(axes, &f->forces, f->at->r[1], f->at->v, &flow);
    for (int lane = 0; lane < BREF_LANES; lane++) {
        f->cell[lane] = *cell =
            cell_near(f->pieces, *cell, flow.airspeed[lane] * flow.slowness[lane]);
        f->flying[lane] = lane < count ? -1 : 0;
    }
    flock_gather(f, f->cell, &f->forces.piece);
    stride_complete(axes, &f->forces, &flow, f->at);
    f->room = stride_first_room(flow.airspeed, stride_size(axes, f->at->a), f->allowance);
    f->limit = real_of(INFINITY);

    f->near_enough = real_min(0.1 * real_sqrt(tolerance), real_of(2e-4));
    f->left_table = (real_mask){0};
    f->tries = 0;
}

/* Hands in the lanes that have `arrived`, carried on by the short time `rest`. */
BREF_KERNEL void flock_unload(flock *f, real_mask arrived, real rest)
{
    real r[3];
    real v[3];

    BREF_UNROLLED
    for (int i = 0; i < 3; i++) {
        v[i] = f->at->v[i] + rest * f->at->a[i];
        r[i] = f->at->r[i] + rest * 0.5 * (f->at->v[i] + v[i]);
    }
    for (int lane = 0; lane < BREF_LANES; lane++) {
        if (arrived[lane]) {
            bref_lane_task *task = f->tasks[lane];
            task->done = true;
            task->left_table = f->left_table[lane] && f->cells > 1;
            task->time = f->time[lane] + rest[lane];
            task->state = (bref_state){{r[0][lane], r[1][lane], r[2][lane]},
                                       {v[0][lane], v[1][lane], v[2][lane]}};
        }
    }
}

#endif
