/* Cash-Karp steps for packets of flights. It is compiled once for each instruction set. Several
 * packets take each stage in turn, so that the processor has other work while one waits for its
 * square root. */
#include "fast/lane_flights.h"

#include "fast/cpu.h"

#include <gsl/gsl_minmax.h>

/* More packets gain nothing on Zen 3 or 5. The steps allow for a table of 5,000 knots, twice. */
enum { PACKETS = 4, MAX_STEPS = 12000 };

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
BREF_KERNEL real time_to_goal(bref_form form, const flights *f, real unbraked)
{
    const real x = -force_dot(bref_form_axes(form), f->normal, f->at->a) * unbraked / f->closing;
    return unbraked * real_pick(real_abs(x) < 0.5, 1 + x * (0.5 + x * (1.0 / 6)), real_of(1));
}

/* Keeps the step within the series of the air, which it moves on ahead if need be. */
BREF_KERNEL void lead_air(bref_form form, flights *f)
{
    const real height = point_height(form, f->at);
    const real climb = point_climb(form, f->at);
    const real reach = f->air_stretch * f->physics.air_reach;
    const real_mask strays =
        f->flying & (real_abs(height + climb * f->step - f->physics.forces.centre) > reach);

    if (__builtin_expect(mask_any(strays), 0)) {
        const real lead = AIR_LEAD * reach;
        packet_centre_air(form, &f->physics, strays, height + real_pick(climb < 0, -lead, lead));
        f->step = real_pick(strays, real_min(2 * lead / real_abs(climb), f->step), f->step);
    }
}

BREF_KERNEL void plan(bref_form form, flights *f)
{
    const real left = f->end_time - f->time;
    const real unbraked = real_pick(f->closing > 0, f->gap / f->closing, real_of(INFINITY));

    f->horizon = real_min(real_min(unbraked, left), f->longest_horizon) + LEAST_HORIZON;
    f->step =
        real_min(plan_step(form, &f->physics.forces.cd, f->at, f->step4), real_min(f->limit, left));
    if (mask_any(unbraked < 2 * f->step)) {
        f->step = real_pick(unbraked < 2 * f->step,
                            real_min(time_to_goal(form, f, unbraked), f->step), f->step);
    }
    f->step = real_pick(f->flying, f->step, real_of(0));
    if (f->physics.function_count) {
        f->clear_time = plan_crossing(form, &f->physics, f->at, &f->step, &f->aim);
    }
    lead_air(form, f);
    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        f->v[0][i] = f->at->v[i];
        f->a[0][i] = f->at->a[i];
    }
}

/* The place of a stage, or of the step's end. */
BREF_KERNEL fast_place place_after(bref_form form, const double weights[], int stages, flights *f,
                                   real r[3])
{
    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        r[i] = f->at->r[i] + f->step * weighed(weights, stages, f->v, i);
    }
    return place_at(form, &f->physics.forces, r);
}

/* In the general form the places are found first, in a loop of their own, so that the roots of
 * several packets overlap. */
BREF_KERNEL void take_stage(bref_form form, int stage, flights *f)
{
    const fast_forces *forces = &f->physics.forces;
    const fast_place place = form == FORM_GENERAL
                                 ? f->place
                                 : place_after(form, STAGE_WEIGHTS[stage], stage, f, (real[3]){0});
    real v[3] = {real_of(0)};
    real a[3];
    fast_flow flow;

    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        f->v[stage][i] = v[i] =
            f->v[0][i] + f->step * weighed(STAGE_WEIGHTS[stage], stage, f->a, i);
    }
    flow_in(form, forces, &place, v, &flow);
    force_total(bref_form_axes(form), flow.rest, flow_drag_rate(&forces->cd, &flow), flow.u, a);
    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        f->a[stage][i] = a[i];
    }
}

BREF_KERNEL void choose_next_cell(bref_form form, flights *f, bool uniform)
{
    const packet *p = &f->physics;
    const real_mask falling = f->at->mach_rate < 0;
    const real bending = form == FORM_GENERAL ? norm1(form, f->flow.rest) : p->forces.gravity;
    POINT_INTO(bref_piece_data, now, f->data, p->cell, uniform)

    f->flat = f->spanning & drag_dominates(f->at, bending);
    const real_mask spans =
        f->flat & takes_span(f->at, EACH(now, span_length), EACH(now, span_error),
                             real_min(f->clear_time, f->horizon) - f->step, f->allowed);
    const real_mask below = (real_mask){LIST(now, below)} + (spans & p->cells);
    f->next_cell = mask_pick(falling, below, p->cell - (p->cell < p->cells - 1));
    f->flying &= falling | (p->cell < p->cells);
    f->left_table |= (p->cell == 0) | (p->cell == p->cells - 1);
}

BREF_KERNEL void end_step(bref_form form, flights *f)
{
    const fast_place place =
        form == FORM_GENERAL ? f->place : place_after(form, END_WEIGHTS, STAGES, f, f->to->r);

    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        f->to->v[i] = f->v[0][i] + f->step * weighed(END_WEIGHTS, STAGES, f->a, i);
    }
    flow_in(form, &f->physics.forces, &place, f->to->v, &f->flow);
    if (is_uniform(f->physics.cell)) {
        choose_next_cell(form, f, true);
    } else {
        choose_next_cell(form, f, false);
    }
}

BREF_KERNEL void gather_next(flights *f, bool uniform)
{
    POINT_INTO(bref_piece_data, next, f->data, f->next_cell, uniform)

    gather_cd(&f->physics, f->next_cell, uniform, &f->next);
    f->next_error_constant = EACH(next, error_constant);
}

/* Sets the step's local error, as it will be at the end of the flight. */
BREF_KERNEL void estimate_error(bref_form form, flights *f)
{
    real position[3];
    real velocity[3];

    f->drag_rate = point_complete(form, &f->physics.forces, &f->flow, f->to);
    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        position[i] = weighed(ERROR_WEIGHTS, STAGES, f->v, i);
        velocity[i] = weighed(ERROR_WEIGHTS, STAGES, f->a, i);
    }
    const real speed_error =
        real_max(least_speed_error(&f->physics.forces.cd, f->at, f->to, f->step),
                 f->step * norm1(form, velocity));
    f->error = f->step * norm1(form, position) + speed_error * real_max(f->horizon, f->step);
    if (is_uniform(f->next_cell)) {
        gather_next(f, true);
    } else {
        gather_next(f, false);
    }
}

BREF_KERNEL void update_step_size(flights *f, real_mask crosses, real allowed)
{
    const real_mask foreseen = f->flat & crosses & (f->next_error_constant > 0);
    const real ahead = step4_in_piece(f->to, f->next_error_constant,
                                      real_max(f->horizon - f->step, real_of(0)), allowed);

    f->step4 = mask_any(f->flying & ~foreseen)
                   ? real_pick(foreseen, ahead, next_step4(f->step4, f->step, f->error / allowed))
                   : ahead;
}

BREF_KERNEL void arrive(bref_form form, flights *f)
{
    const real_mask timed = f->time >= f->end_time;
    const real rest = real_pick(timed, real_of(0), time_to_goal(form, f, f->gap / f->closing));
    const real_mask there =
        (f->closing > 0) & (real_abs(rest) <= f->near_enough) &
        (real_abs(rest) * norm1(form, f->at->a) <= MOST_ARRIVAL_SHARE * f->at->airspeed);
    const real_mask by_time = norm1(FORM_SPATIAL, f->normal) == 0;
    const real_mask in_span = f->physics.cell >= f->physics.cells;

    flights_unload(f, f->flying & mask_pick(timed, by_time, there) & ~in_span, LANES_ARRIVED, rest);
    f->flying &= ~timed & ~there & ((f->gap > 0) | (f->closing < 0));
}

/* Ends the flights that are on their goals or floors, and those that the lanes cannot go on with.
 */
BREF_KERNEL void end_flights(bref_form form, flights *f, const fast_point *from)
{
    const real height = point_height(form, f->at);
    const real_mask fallen = f->flying & (height < f->floor) & (point_climb(form, f->at) < 0);

    if (form != FORM_PLANAR) { /* the path may have dipped below the floor */
        const real climb = point_climb(form, from);
        f->flying &= (point_climb(form, f->at) * climb >= 0) |
                     (point_height(form, from) + climb * f->step >= f->floor);
    }
    if (__builtin_expect(mask_any(fallen), 0)) {
        flights_unload(f, fallen & (f->gap > 0), LANES_FELL_SHORT, real_of(0));
    }
    f->flying &= ~fallen & (f->at->airspeed > LEAST_AIRSPEED) & (f->closing > f->least_closing) &
                 (height > f->lowest) & (height < f->highest);
    if (mask_any(f->flying &
                 ((f->gap <= f->near_enough * f->closing) | (f->time >= f->end_time)))) {
        arrive(form, f);
    }
}

BREF_KERNEL void take_crossing(bref_form form, flights *f, crossing_verdict *edge, real_mask stands)
{
    packet *p = &f->physics;

    edge->crosses &= f->flying & stands & (f->time - edge->late <= f->end_time);
    if (!mask_any(edge->crosses)) {
        return;
    }
    f->flying &= ~edge->crosses | (p->cell < p->cells); /* a span is right only as a whole */
    edge->crosses &= f->flying;
    cross(form, p, edge, f->at, f->to, f->step);
    f->time -= real_pick(edge->crosses, edge->late, real_of(0));
    f->error_sum += real_pick(edge->crosses, edge->error * f->horizon, real_of(0));
    for (int lane = 0; lane < BREF_LANES; lane++) {
        f->left_atmosphere[lane] |= bref_piece_left_atmosphere(&p->held[lane]);
    }
}

BREF_KERNEL void judge(bref_form form, flights *f, bool watching)
{
    packet *p = &f->physics;
    fast_point *from = f->at;
    const real allowed = f->allowed * tolerance_factor((size_t)f->steps);
    const real harmless = CROSSING_SHARE * allowed / f->horizon;
    const knot_verdict knot = judge_knot(form, &p->forces.cd, &f->next, from, f->to, &f->flow,
                                         f->drag_rate, f->step, harmless);
    crossing_verdict edge = {0};
    real gap;
    real closing;

    if (watching) {
        edge = judge_crossing(form, p, from, f->to, &f->aim, f->step, harmless);
    }
    measure_gap(form, f, f->to, &gap, &closing);
    const real_mask accurate = f->error <= allowed;
    const real_mask past_goal = (gap < -f->near_enough * closing) & (gap < 0) & (closing > 0);
    const real_mask turns = knot.turns | edge.turns;
    const real_mask stands = accurate & ~(knot.overshoots | edge.overshoots | past_goal | turns);
    const real_mask crosses = stands & knot.crosses;

    update_step_size(f, crosses, allowed);
    f->limit = real_of(INFINITY);
    if (mask_any(f->flying & ~stands)) {
        real late = real_pick(turns, 0.5 * f->step, real_of(0));
        late = real_max(late, real_pick(knot.overshoots, knot.late, late));
        late = real_max(late, real_pick(edge.overshoots, edge.late, late));
        late = real_max(late, real_pick(past_goal, -gap / closing, late));
        f->limit = real_pick(accurate & ~stands, retry_step(f->step, late), f->limit);
        f->flying &= (f->limit > LEAST_RETRY) & (f->error < INFINITY);
        COPY_WHERE(~stands, *f->to, *from)
        f->step = real_pick(stands, f->step, real_of(0));
        f->error = real_pick(stands, f->error, real_of(0));
        measure_gap(form, f, f->to, &gap, &closing);
    }
    f->time = real_pick(f->step >= f->end_time - f->time, f->end_time, f->time + f->step);
    COPY_WHERE(crosses, p->forces.cd, f->next)
    p->cell = mask_pick(crosses, f->next_cell, p->cell);
    if (watching) {
        f->error_sum += f->error + real_pick(crosses, knot.error * f->horizon, real_of(0));
        take_crossing(form, f, &edge, stands);
        measure_gap(form, f, f->to, &gap, &closing);
    }
    f->gap = gap;
    f->closing = closing;
    f->at = f->to;
    f->to = from;
    end_flights(form, f, from);
}

/* Tasks of one form, in order. */
typedef struct queue {
    bref_lane_task **next, **end;
    const bref_spans *spans;
    packet_watch watch;
} queue;

/* Returns whether the packet has flights, after giving it new ones if it had none. */
BREF_KERNEL bool keep_busy(bref_form form, flights *f, queue *waiting)
{
    if (mask_any(f->flying) && ++f->steps < MAX_STEPS) {
        return true;
    }
    const int count = (int)GSL_MIN(waiting->end - waiting->next, BREF_LANES);
    if (count > 0) {
        for (int lane = 0; lane < BREF_LANES; lane++) {
            f->tasks[lane] = waiting->next[lane < count ? lane : 0];
        }
        waiting->next += count;
        flights_load(form, f, count, waiting->spans, waiting->watch);
    }
    return count > 0;
}

BREF_KERNEL void take_steps(bref_form form, flights *const busy[], int count)
{
    BREF_UNROLLED
    for (int stage = 1; stage < STAGES; stage++) {
        for (int i = 0; i < count && form == FORM_GENERAL; i++) {
            busy[i]->place = place_after(form, STAGE_WEIGHTS[stage], stage, busy[i], (real[3]){0});
        }
        for (int i = 0; i < count; i++) {
            take_stage(form, stage, busy[i]);
        }
    }
    for (int i = 0; i < count && form == FORM_GENERAL; i++) {
        busy[i]->place = place_after(form, END_WEIGHTS, STAGES, busy[i], busy[i]->to->r);
    }
    for (int i = 0; i < count; i++) {
        end_step(form, busy[i]);
    }
    for (int i = 0; i < count; i++) {
        estimate_error(form, busy[i]);
    }
}

BREF_KERNEL void fly(bref_form form, queue waiting)
{
    flights packets[PACKETS];
    flights *busy[PACKETS];
    int count = PACKETS;

    for (int i = 0; i < PACKETS; i++) {
        packets[i].flying = (real_mask){0};
        packet_clear(&packets[i].physics);
        busy[i] = &packets[i];
    }
    while (count > 0) {
        for (int i = 0; i < count;) {
            if (keep_busy(form, busy[i], &waiting)) {
                plan(form, busy[i++]);
            } else {
                busy[i] = busy[--count];
            }
        }
        take_steps(form, busy, count);
        for (int i = 0; i < count && waiting.watch == WATCH_KNOTS; i++) {
            judge(form, busy[i], false);
        }
        for (int i = 0; i < count && waiting.watch != WATCH_KNOTS; i++) {
            judge(form, busy[i], true);
        }
    }
}

static bref_form form_of(const bref_lane_task *task)
{
    const bref_model *model = task->model;
    const int layer = model->air.muzzle_layer;
    const bool outside_air =
        bref_model_needs_layers(model) && (layer == 0 || layer == BREF_AIR_EDGE_COUNT);

    return task->goal.floor > 0 || outside_air ? FORM_UNSUPPORTED
                                               : bref_form_of(model, task->velocity);
}

/* Flies the tasks that have no outcome yet. */
static void fly_declined(bref_lane_task tasks[], size_t count, const bref_spans *spans,
                         bool careful)
{
    bref_lane_task *sorted[FORM_GENERAL + 1][BREF_MAX_LANE_TASKS];
    queue queues[FORM_GENERAL + 1];

    for (int form = 0; form <= FORM_GENERAL; form++) {
        queues[form] =
            (queue){sorted[form], sorted[form], spans, careful ? WATCH_ALL : WATCH_KNOTS};
    }
    for (bref_lane_task *task = tasks; task < tasks + count; task++) {
        if (task->model && task->outcome == LANES_DECLINED && (careful || !task->careful)) {
            queue *waiting = &queues[form_of(task)];
            *waiting->end++ = task;
            if (!careful && bref_model_has_bands_or_wind_lists(task->model)) {
                waiting->watch = WATCH_ALL_BUT_AIR;
            }
        }
    }
    fly(FORM_PLANAR, queues[FORM_PLANAR]);
    fly(FORM_SPATIAL, queues[FORM_SPATIAL]);
    fly(FORM_GENERAL, queues[FORM_GENERAL]);
}

/* Most flights keep to one layer of the air, and end where their spans foresaw. The rest are flown
 * again with more care. */
void BREF_FOR_CPU(bref_lanes)(bref_lane_task tasks[], size_t count, const bref_spans *spans)
{
    for (size_t i = 0; i < count; i++) {
        tasks[i].outcome = LANES_DECLINED;
    }
    fly_declined(tasks, count, spans, false);
    for (size_t i = 0; i < count; i++) {
        tasks[i].careful |= tasks[i].outcome == LANES_DECLINED;
    }
    fly_declined(tasks, count, spans, true);
}
