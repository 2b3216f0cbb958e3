/* It is compiled once for each instruction set. Several vectors take each stage in turn, so that
 * the processor has other work while one waits for its square root. */
#if defined(BREF_BUILD_AVX512)
#define BREF_LANES 8
#elif defined(BREF_BUILD_AVX2)
#define BREF_LANES 4
#else
#define BREF_LANES 2
#endif

#include "fast/progress.h"
#include "fast/cpu.h"
#include "fast/packet.h"

enum { FLOCKS = 4, MAX_TRIES = 4000 };

/* Cash and Karp's pair of orders 5 and 4 (1990), which is GSL's rkck. */
static const double STAGE_WEIGHTS[STAGES][STAGES] = {
    {0},
    {1.0 / 5},
    {3.0 / 40, 9.0 / 40},
    {3.0 / 10, -9.0 / 10, 6.0 / 5},
    {-11.0 / 54, 5.0 / 2, -70.0 / 27, 35.0 / 27},
    {1631.0 / 55296, 175.0 / 512, 575.0 / 13824, 44275.0 / 110592, 253.0 / 4096}};
static const double END_WEIGHTS[STAGES] = {37.0 / 378,  0, 250.0 / 621,
                                           125.0 / 594, 0, 512.0 / 1771};
static const double ERROR_WEIGHTS[STAGES] = {37.0 / 378 - 2825.0 / 27648,
                                             0,
                                             250.0 / 621 - 18575.0 / 48384,
                                             125.0 / 594 - 13525.0 / 55296,
                                             -277.0 / 14336,
                                             512.0 / 1771 - 1.0 / 4};

BREF_KERNEL real weighed(const double weights[], int count, real slopes[][3], int axis)
{
    real sum = weights[0] * slopes[0][axis];
    BREF_UNROLLED
    for (int j = 1; j < count; j++) {
        sum = weights[j] == 0 ? sum : sum + weights[j] * slopes[j][axis];
    }
    return sum;
}

/* Steps end on the goal as they do on knots. For a drag that goes with the speed squared, the time
 * to it is (e^x - 1) / x times that at the present speed. */
BREF_KERNEL real time_to_goal(int axes, const flock *f, real unbraked)
{
    const real x = -force_dot(axes, f->normal, f->at->a) * unbraked / f->closing;
    return unbraked * real_pick(real_abs(x) < 0.5, 1 + x * (0.5 + x * (1.0 / 6)), real_of(1));
}

BREF_KERNEL void plan(int axes, flock *f)
{
    const stride_piece *piece = &f->forces.piece;

    const real left = f->end_time - f->time;
    const real unbraked = real_pick(f->closing > 0, f->gap / f->closing, real_of(INFINITY));

    f->weight = real_min(real_min(unbraked, left), f->longest_horizon) + 1e-3;
    f->step = real_min(stride_plan(axes, piece, f->at, f->room), real_min(f->limit, left));
    if (mask_any(unbraked < 2 * f->step)) {
        f->step = real_pick(unbraked < 2 * f->step,
                            real_min(time_to_goal(axes, f, unbraked), f->step), f->step);
    }
    f->step = real_pick(f->flying, f->step, real_of(0));

    const real_mask strays =
        f->flying & (real_abs(f->at->r[1] + f->at->v[1] * f->step - f->forces.centre) > f->reach);
    for (int lane = 0; mask_any(strays) && lane < BREF_LANES; lane++) {
        if (strays[lane]) {
            flock_lead_air(f, lane);
        }
    }
    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        f->v[0][i] = f->at->v[i];
        f->a[0][i] = f->at->a[i];
    }
}

BREF_KERNEL void choose_next_cell(flock *f)
{
    const real_mask falling = f->at->mach_rate < 0;
    lane_pieces now;

    flock_find(f, f->cell, now);
    f->flat = f->spanning & stride_drag_rules(f->at, f->forces.gravity);
    const real_mask spans =
        f->flat & stride_takes_span(f->at, EACH(now, span_length), EACH(now, span_flaw),
                                    f->weight - f->step, f->allowance);
    const real_mask below = (real_mask){LIST(now, below)} + (spans & f->cells);
    f->next_cell = mask_pick(falling, below, f->cell - (f->cell < f->cells - 1));
    f->flying &= falling | (f->cell < f->cells);
    f->left_table |= (f->cell == 0) | (f->cell == f->cells - 1);
}

BREF_KERNEL void take_stage(int axes, int stage, flock *f)
{
    const real height = f->at->r[1] + f->step * weighed(STAGE_WEIGHTS[stage], stage, f->v, 1);
    real v[3] = {real_of(0)};
    real a[3];
    stride_flow flow;

    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        f->v[stage][i] = v[i] =
            f->v[0][i] + f->step * weighed(STAGE_WEIGHTS[stage], stage, f->a, i);
    }
    stride_read(axes, &f->forces, height, v, &flow);
    force_total(axes, flow.rest, stride_drag_rate(&f->forces.piece, &flow), flow.u, a);
    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        f->a[stage][i] = a[i];
    }
}

/* The step's error, as it will be at the end of the flight. */
BREF_KERNEL real step_error(int axes, flock *f)
{
    real position[3];
    real velocity[3];

    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        position[i] = weighed(ERROR_WEIGHTS, STAGES, f->v, i);
        velocity[i] = weighed(ERROR_WEIGHTS, STAGES, f->a, i);
    }
    return f->step * (stride_size(axes, position) +
                      stride_size(axes, velocity) * real_max(f->weight, f->step));
}

/* Copies the members, all of them reals, of one struct to another, in the lanes of `mask`. */
#define COPY_WHERE(mask, to, from)                                                                 \
    _Pragma("GCC unroll 16") for (size_t i = 0; i < sizeof(to) / sizeof(real); i++)                \
    {                                                                                              \
        ((real *)&(to))[i] = real_pick(mask, ((const real *)&(from))[i], ((real *)&(to))[i]);      \
    }

BREF_KERNEL void arrive(int axes, flock *f)
{
    const real_mask timed = f->time >= f->end_time;
    const real unbraked = f->gap / f->closing;
    const real rest = real_pick(timed, real_of(0), time_to_goal(axes, f, unbraked));
    const real_mask there =
        (f->closing > 0) & (real_abs(rest) <= f->near_enough) &
        (real_abs(rest) * stride_size(axes, f->at->a) <= 1e-4 * f->at->airspeed);
    const real_mask by_time = stride_size(3, f->normal) == 0;

    flock_unload(f, f->flying & mask_pick(timed, by_time, there) & (f->cell < f->cells), rest);
    f->flying &= ~timed & ~there & (f->gap > 0);
}

BREF_KERNEL void end_step(int axes, flock *f)
{
    stride_point *to = f->to;

    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        to->v[i] = f->v[0][i] + f->step * weighed(END_WEIGHTS, STAGES, f->a, i);
        to->r[i] = f->at->r[i] + f->step * weighed(END_WEIGHTS, STAGES, f->v, i);
    }
    stride_read(axes, &f->forces, to->r[1], to->v, &f->flow);
    choose_next_cell(f);
}

BREF_KERNEL void weigh_step(int axes, flock *f)
{
    f->drag_rate = stride_complete(axes, &f->forces, &f->flow, f->to);
    f->error = step_error(axes, f) * (1 / stride_thrift((size_t)f->tries));
    f->next_ease = flock_gather(f, f->next_cell, &f->next);
}

BREF_KERNEL void judge(int axes, flock *f)
{
    stride_point *to = f->to;

    const stride_verdict verdict =
        stride_judge(axes, &f->forces.piece, &f->next, f->at, to, &f->flow, f->drag_rate, f->step,
                     STRIDE_SLIP_SHARE * f->allowance / f->weight);
    const real_mask accurate = f->error <= f->allowance;
    real gap = f->level - force_dot(axes, f->normal, to->r);
    real closing = force_dot(axes, f->normal, to->v);
    real time = real_pick(f->step >= f->end_time - f->time, f->end_time, f->time + f->step);
    const real_mask past_goal = (gap < -f->near_enough * closing) & (gap < 0);
    const real_mask stands = accurate & ~verdict.overshoots & ~past_goal;
    const real_mask crosses = stands & verdict.crosses;

    const real_mask foreseen = f->flat & crosses & (f->next_ease > 0);
    const real ahead = stride_room_ahead(to, f->next_ease,
                                         real_max(f->weight - f->step, real_of(0)), f->allowance);
    f->room = mask_any(f->flying & ~foreseen)
                  ? real_pick(foreseen, ahead,
                              stride_room_after(f->room, f->step, f->error / f->allowance))
                  : ahead;
    f->limit = real_of(INFINITY);
    f->flying &= ~accurate |
                 (~verdict.lost & (to->airspeed > STRIDE_SLOWEST) & (closing > f->least_closing) &
                  (to->r[1] > f->lowest) & (to->r[1] < f->highest));
    if (mask_any(f->flying & ~stands)) {
        const real early = real_max(real_pick(verdict.overshoots, verdict.late, real_of(0)),
                                    real_pick(past_goal, -gap / closing, real_of(0)));
        f->limit = real_pick(accurate & ~stands, f->step - early, f->limit);
        f->flying &= (f->limit > 0) & (stands | ~accurate | (early > 0));
        COPY_WHERE(~stands, *to, *f->at)
        time = real_pick(stands, time, f->time);
        gap = real_pick(stands, gap, f->gap);
        closing = real_pick(stands, closing, f->closing);
    }
    f->to = f->at;
    f->at = to;
    f->time = time;
    f->gap = gap;
    f->closing = closing;
    COPY_WHERE(crosses, f->forces.piece, f->next)
    f->cell = mask_pick(crosses, f->next_cell, f->cell);
    if (mask_any(f->flying & ((gap <= f->near_enough * closing) | (time >= f->end_time)))) {
        arrive(axes, f);
    }
}

/* The tasks of one kind, in order. */
typedef struct queue {
    bref_lane_task **next, **end;
    int64_t cell;
} queue;

/* Returns whether the flock has flights, after giving it new ones if it had none. */
BREF_KERNEL bool keep_busy(int axes, flock *f, queue *waiting)
{
    if (mask_any(f->flying) && ++f->tries < MAX_TRIES) {
        return true;
    }
    const int count = (int)GSL_MIN(waiting->end - waiting->next, BREF_LANES);
    if (count > 0) {
        for (int lane = 0; lane < BREF_LANES; lane++) {
            f->tasks[lane] = waiting->next[lane < count ? lane : 0];
        }
        waiting->next += count;
        flock_load(axes, f, count, &waiting->cell);
    }
    return count > 0;
}

BREF_KERNEL void fly(int axes, queue waiting)
{
    flock flocks[FLOCKS];
    flock *busy[FLOCKS];
    int count = FLOCKS;

    for (int i = 0; i < FLOCKS; i++) {
        flocks[i].flying = (real_mask){0};
        busy[i] = &flocks[i];
    }
    while (count > 0) {
        for (int i = 0; i < count;) {
            if (keep_busy(axes, busy[i], &waiting)) {
                plan(axes, busy[i++]);
            } else {
                busy[i] = busy[--count];
            }
        }
        BREF_UNROLLED
        for (int stage = 1; stage < STAGES; stage++) {
            for (int i = 0; i < count; i++) {
                take_stage(axes, stage, busy[i]);
            }
        }
        for (int i = 0; i < count; i++) {
            end_step(axes, busy[i]);
        }
        for (int i = 0; i < count; i++) {
            weigh_step(axes, busy[i]);
        }
        for (int i = 0; i < count; i++) {
            judge(axes, busy[i]);
        }
    }
}

/* The `axes` of a flight, or 0 if it is not for the lanes. */
static int axes_of(const bref_lane_task *task)
{
    const bref_model *model = task->model;
    const bref_goal *goal = &task->goal;
    const int layer = model->air.muzzle_layer;
    const bool clear = goal->floor < 0 || (goal->floor == 0 && goal->range == INFINITY);
    const bool moves = vec3_norm1(vec3_sub(task->velocity, model->wind.near)) > 2 * STRIDE_SLOWEST;

    if (!clear || !moves || task->tolerance < 1e-8 ||
        (bref_model_needs_layers(model) && (layer == 0 || layer == BREF_AIR_EDGE_COUNT))) {
        return 0;
    }
    return bref_plain_axes(model, &(bref_state){{0, 0, 0}, task->velocity});
}

void BREF_FOR_CPU(bref_lanes)(bref_lane_task tasks[], size_t count)
{
    bref_lane_task *sorted[2][BREF_MAX_LANE_TASKS];
    queue calm = {sorted[0], sorted[0], 0};
    queue others = {sorted[1], sorted[1], 0};

    for (bref_lane_task *task = tasks; task < tasks + count; task++) {
        const int axes = task->model ? axes_of(task) : 0;
        task->done = false;
        if (axes) {
            *(axes == 2 ? &calm : &others)->end++ = task;
        }
    }
    fly(2, calm);
    fly(3, others);
}
