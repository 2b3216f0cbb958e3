/* Plain flight on GSL's Cash-Karp stepper. It is compiled once for each instruction set.
 *
 * Each stage waits for the one before, and a square root would be half of that wait. So the
 * airspeed is one more unknown. */
#include "fast/progress.h"
#include "fast/cpu.h"
#include "fast/step_control.h"

#include <gsl/gsl_errno.h>

/* GSL's unknowns are the position, the velocity and the airspeed, in this order. */
BREF_KERNEL void read_state(int axes, const stride_forces *forces, const double state[],
                            double v[3], stride_flow *flow)
{
    const double *velocity = state + axes;
    v[0] = velocity[0];
    v[1] = velocity[1];
    v[2] = axes == 3 ? velocity[2] : 0;
    stride_read(axes, forces, state[1], v, flow);
    flow->airspeed = velocity[axes];
}

BREF_KERNEL void derive(int axes, const stride_forces *forces, const double state[], double rate[])
{
    double *acceleration = rate + axes;
    stride_flow flow;
    double v[3];
    double a[3];

    read_state(axes, forces, state, v, &flow);
    const double drag_rate = stride_drag_rate(&forces->piece, &flow);
    force_total(axes, flow.rest, drag_rate, flow.u, a);
    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        rate[i] = v[i];
        acceleration[i] = a[i];
    }
    acceleration[axes] = stride_push(axes, &flow) - drag_rate * flow.airspeed;
}

static int derive_calm(double time, const double state[], double rate[], void *forces)
{
    (void)time;
    derive(2, forces, state, rate);
    return GSL_SUCCESS;
}

static int derive_plain(double time, const double state[], double rate[], void *forces)
{
    (void)time;
    derive(3, forces, state, rate);
    return GSL_SUCCESS;
}

BREF_KERNEL stride_piece piece_of(const bref_drag_piece *piece)
{
    const double *c = piece->cubic;
    return (stride_piece){piece->start, piece->end, {c[0], c[1], c[2], c[3]}};
}

BREF_KERNEL stride_forces forces_of(const bref_progress *run, const bref_drag_piece *piece)
{
    const bref_model *model = run->model;
    const bref_vec3 omega = model->earth.twice_omega;
    stride_forces forces = {.piece = piece_of(piece),
                            .centre = run->air.centre,
                            .gravity = model->earth.gravity.y,
                            .damping = model->damping,
                            .twice_omega = {omega.x, omega.y, omega.z},
                            .wind = {model->wind.near.x, model->wind.near.y, model->wind.near.z}};

    for (int i = 0; i < BREF_AIR_TERMS; i++) {
        forces.density[i] = model->drag.scale * run->air.density[i];
        forces.slowness[i] = run->air.slowness[i];
    }
    return forces;
}

BREF_KERNEL bref_vec3 vector_of(int axes, const double a[3])
{
    return (bref_vec3){a[0], a[1], axes == 3 ? a[2] : 0};
}

/* A flight between two steps. */
typedef struct cruiser {
    bref_progress *run;
    gsl_odeiv2_step *stepper;
    const gsl_odeiv2_system *system;
    const bref_drag_piece *table, *piece;
    stride_forces *forces;
    double *state; /* GSL's */
    stride_point at;
    double room;
    double retry; /* 0, or the step that is to end on the knot that the last one passed */
} cruiser;

typedef enum outcome { STEP_TAKEN, STEP_REFUSED, STEP_UNFIT } outcome;

BREF_KERNEL double plan_step(int axes, const cruiser *shot)
{
    return shot->retry > 0 ? shot->retry : stride_plan(axes, &shot->forces->piece, &shot->at, shot->room);
}

BREF_KERNEL const bref_drag_piece *piece_ahead(const cruiser *shot, bool flat, double left,
                                               double allowed)
{
    const bref_drag_piece *piece = shot->piece;
    const int64_t cells = shot->run->forces.interval[BY_MACH].count + 1;

    if (shot->at.mach_rate >= 0) {
        return piece + (piece + 1 < shot->table + cells);
    }
    const bool spans =
        flat && stride_takes_span(&shot->at, piece->span_length, piece->span_flaw, left, allowed);
    return shot->table + piece->below + (spans ? cells : 0);
}

BREF_KERNEL void go_back(int axes, cruiser *shot, double retry)
{
    double *velocity = shot->state + axes;
    BREF_UNROLLED
    for (int i = 0; i < axes; i++) {
        shot->state[i] = shot->at.r[i];
        velocity[i] = shot->at.v[i];
    }
    velocity[axes] = shot->at.airspeed;
    shot->retry = retry;
}

BREF_KERNEL outcome try_step(int axes, cruiser *shot, bref_node *node)
{
    bref_progress *run = shot->run;
    stride_forces *forces = shot->forces;
    const stride_point *from = &shot->at;
    const double weight = bref_horizon(run, node, from->r[1], from->v[1]) + 1e-3;
    const double allowed = bref_allowed_from(run, node);
    const double per_allowed = 1 / allowed;
    const double harmless = STRIDE_SLIP_SHARE * allowed / weight;
    double step = plan_step(axes, shot);
    double time = node->time + step;
    double error[7];
    stride_point to;
    stride_flow flow;

    if (__builtin_expect(time >= run->goal->time, 0)) {
        time = run->goal->time;
        step = time - node->time;
    }
    if (!(from->airspeed > STRIDE_SLOWEST &&
          (from->mach_rate < 0 ||
           shot->piece <= shot->table + run->forces.interval[BY_MACH].count) &&
          step > 1e-9 * time &&
          fabs(from->r[1] + from->v[1] * step - forces->centre) <= run->air.reach)) {
        return STEP_UNFIT;
    }
    /* GSL takes the first stage anew: that overlaps the planning, and copying it in would not. */
    gsl_odeiv2_step_apply(shot->stepper, 0, step, shot->state, error, NULL, NULL, shot->system);
    read_state(axes, forces, shot->state, to.v, &flow);
    const double drag_rate = stride_complete(axes, forces, &flow, &to);
    const bref_vec3 arriving = vector_of(axes, to.a);
    const bool flat = run->spanning && stride_drag_rules(from, forces->gravity);
    const bref_drag_piece *next = piece_ahead(shot, flat, weight - step, allowed);
    const stride_piece ahead = piece_of(next);

    const double position_error = stride_size(axes, error);
    const double speed_error = stride_size(axes, error + axes);
    const double share = (position_error + speed_error * real_max(weight, step)) * per_allowed;
    const stride_verdict verdict =
        stride_judge(axes, &forces->piece, &ahead, from, &to, &flow, drag_rate, step, harmless);

    run->path->evaluations += 7;
    const bool foreseen = flat && verdict.crosses && share <= 1 && next->ease > 0;
    shot->room = foreseen ? stride_room_ahead(&to, next->ease, real_max(weight - step, 0), allowed)
                          : stride_room_after(shot->room, step, share);
    if (!(share <= 1) || verdict.overshoots || verdict.lost) {
        go_back(axes, shot, share <= 1 ? step - verdict.late : 0);
        return share > 1 || verdict.overshoots ? STEP_REFUSED : STEP_UNFIT;
    }

    BREF_UNROLLED
    for (int i = 0; i < 3; i++) {
        to.r[i] = i < axes ? shot->state[i] : 0;
    }
    node[1] = (bref_node){
        time, {vector_of(axes, to.r), vector_of(axes, to.v)}, arriving, vector_of(axes, to.a), 0};
    bref_accept_node(run, node + 1, position_error, speed_error,
                     verdict.crosses ? verdict.slip : 0);
    if (verdict.crosses) {
        shot->piece = next;
        forces->piece = ahead;
    }
    shot->at = to;
    shot->retry = 0;
    return STEP_TAKEN;
}

BREF_KERNEL bool may_meet(const bref_goal *goal, const bref_node *to)
{
    const bref_state *state = &to->state;
    return to->time >= goal->time || vec3_dot(goal->axis, state->position) >= goal->range ||
           state->position.y <= goal->floor || vec3_dot(goal->axis, state->velocity) <= 0 ||
           (state->velocity.y > 0 && to[-1].state.velocity.y < 0);
}

BREF_KERNEL void cruise(int axes, bref_progress *run, gsl_odeiv2_step *stepper)
{
    bref_path *path = run->path;
    const bref_drag_piece *pieces = bref_drag_pieces(&run->model->drag);
    const bref_interval *table = &run->forces.interval[BY_MACH];
    const bref_drag_piece *first = run->piece;
    bref_node *node = &path->nodes[path->count - 1];
    const bref_vec3 r = node->state.position;
    const bref_vec3 v = node->state.velocity;
    stride_forces forces = forces_of(run, first);
    double state[7];

    const gsl_odeiv2_system system = {axes == 2 ? derive_calm : derive_plain, NULL,
                                      2 * (size_t)axes + 1, &forces};
    cruiser shot = {run,
                    stepper,
                    &system,
                    pieces,
                    first,
                    &forces,
                    state,
                    {.r = {r.x, r.y, r.z}, .v = {v.x, v.y, v.z}},
                    stride_room_of(run->wanted),
                    0};
    stride_flow flow;

    stride_read(axes, &forces, r.y, shot.at.v, &flow);
    stride_complete(axes, &forces, &flow, &shot.at);
    go_back(axes, &shot, 0);
    const size_t full = path->count + BREF_CRUISE_NODES;
    for (int refusals = 0; refusals < 4 && path->count < full;) {
        if (table->count && (shot.piece == pieces || shot.piece == pieces + table->count)) {
            path->notes |= BREF_NOTE_LEFT_DRAG_TABLE;
        }
        const outcome result = try_step(axes, &shot, node);
        if (result == STEP_UNFIT || (result == STEP_TAKEN && may_meet(run->goal, ++node))) {
            break;
        }
        refusals = result == STEP_TAKEN ? 0 : refusals + 1;
    }
    run->wanted = stride_wanted(shot.room);
    run->piece = shot.piece;
}

void BREF_FOR_CPU(bref_cruise)(bref_progress *run, int axes, gsl_odeiv2_step *step)
{
    if (axes == 2) {
        cruise(2, run, step);
    } else {
        cruise(3, run, step);
    }
}
