/* Step control for plain flight: a flat Earth, one wind, one bc and one layer of air, so that the
 * only edges are the drag table's knots. It steers both GSL's stepper and the lanes.
 *
 * `axes` is 3, or 2 for a calm flight: one in the x-y plane, without wind, rotation or damping. */
#ifndef BREF_FAST_STEP_CONTROL_H
#define BREF_FAST_STEP_CONTROL_H

#include "fast/air_series.h"
#include "core/force_kernel.h"
#include "fast/spans.h"

/* Below this airspeed (m/s), the kink that drag has at zero needs the general integrator. */
#define STRIDE_SLOWEST 1.0

/* The part of the tolerance that one Cash-Karp step's error estimate may take, and the part of that
 * which ending early or late on an edge may. Set from random flights, to keep whole flights within
 * the tolerance: the estimate is for a lower order than the step's, whereas the slip is real. */
#define STRIDE_SHARE 0.6
#define STRIDE_SLIP_SHARE 0.02

/* Steps are planned for a quarter of the allowed error, and stretched to all of it to reach a knot.
 */
#define STRIDE_CAUTION 0.25
#define STRIDE_STRETCH 1.3

typedef struct stride_piece {
    real start, end, cubic[4];
} stride_piece;

typedef struct stride_forces {
    stride_piece piece;
    real centre, density[BREF_AIR_TERMS], slowness[BREF_AIR_TERMS]; /* density x the drag's scale */
    real gravity, damping, twice_omega[3], wind[3];
} stride_forces;

/* What the forces need of a state, whichever piece of the table holds. */
typedef struct stride_flow {
    real u[3], rest[3]; /* the velocity through the air; the acceleration but for drag */
    real airspeed, density, slowness;
} stride_flow;

typedef struct stride_point {
    real r[3], v[3], a[3];
    real airspeed, density, slowness, mach;
    real mach_rate, other_rate; /* dM/dt, and the part of it that is not drag's */
} stride_point;

BREF_KERNEL real force_quartic(const real c[5], real x)
{
    const real square = x * x;
    return (c[0] + c[1] * x) + square * ((c[2] + c[3] * x) + square * c[4]);
}

BREF_KERNEL real stride_size(int axes, const real a[3])
{
    const real in_plane = real_abs(a[0]) + real_abs(a[1]);
    return axes == 2 ? in_plane : in_plane + real_abs(a[2]);
}

BREF_KERNEL void stride_read(int axes, const stride_forces *forces, real height, const real v[3],
                             stride_flow *flow)
{
    const real gravity[3] = {real_of(0), forces->gravity, real_of(0)};
    const real rise = height - forces->centre;

    BREF_UNROLLED
    for (int i = 0; i < 3; i++) {
        flow->u[i] = axes == 2 ? v[i] : v[i] - forces->wind[i];
        flow->rest[i] = gravity[i];
    }
    if (axes == 3) {
        force_frame(gravity, forces->twice_omega, forces->damping, v, flow->rest);
    }
    flow->airspeed = real_sqrt(force_dot(axes, flow->u, flow->u));
    flow->density = force_quartic(forces->density, rise);
    flow->slowness = force_quartic(forces->slowness, rise);
}

BREF_KERNEL real stride_drag_rate(const stride_piece *piece, const stride_flow *flow)
{
    return force_drag_rate(piece->cubic, piece->start, flow->density, flow->slowness,
                           flow->airspeed);
}

/* How fast the airspeed grows, but for drag. */
BREF_KERNEL real stride_push(int axes, const stride_flow *flow)
{
    return (axes == 2 ? flow->u[1] * flow->rest[1] : force_dot(3, flow->u, flow->rest)) /
           flow->airspeed;
}

BREF_KERNEL void stride_apply_drag(int axes, const stride_flow *flow, real drag_rate,
                                   stride_point *point)
{
    force_total(axes, flow->rest, drag_rate, flow->u, point->a);
    point->mach_rate = point->other_rate - drag_rate * point->mach;
}

/* Completes a point from its velocity and flow. Returns the drag rate there. */
BREF_KERNEL real stride_complete(int axes, const stride_forces *forces, const stride_flow *flow,
                                 stride_point *point)
{
    point->airspeed = flow->airspeed;
    point->density = flow->density;
    point->slowness = flow->slowness;
    point->mach = flow->airspeed * flow->slowness;
    point->other_rate = stride_push(axes, flow) * flow->slowness +
                        flow->airspeed * (forces->slowness[1] * point->v[1]);
    const real drag_rate = stride_drag_rate(&forces->piece, flow);
    stride_apply_drag(axes, flow, drag_rate, point);
    return drag_rate;
}

/* The knot that the Mach number is heading for. */
BREF_KERNEL real stride_knot(const stride_piece *piece, const stride_point *point)
{
    return real_pick(point->mach_rate < 0, piece->start, piece->end);
}

/* Infinite unless the Mach number heads for a knot steadily. Simpson's rule on dM / (dM/dt), with
 * drag's part of the rate following the cubic and the rest held. Rates are times the slowness. */
BREF_KERNEL real stride_time_to_knot(const stride_piece *piece, const stride_point *point)
{
    const real knot = stride_knot(piece, point);
    const real middle = (point->mach + knot) * 0.5;
    const real other = point->other_rate * point->slowness;
    const real first = point->mach_rate * point->slowness;
    const real second =
        other - middle * middle * point->density * force_cubic(piece->cubic, middle - piece->start);
    const real third =
        other - knot * knot * point->density * force_cubic(piece->cubic, knot - piece->start);
    const real outer = first * third;
    const real time = (knot - point->mach) * point->slowness * (1.0 / 6) *
                      (second * (first + third) + 4 * outer) / (outer * second);

    return real_pick((time > 0) & (first * second > 0) & (outer > 0) & (knot > 0), time,
                     real_of(INFINITY));
}

/* The step that the error estimate asks for is kept as its fourth power, its `room`: most steps end
 * on a knot, and then need no root. The fourth power stands in for the fifth. */
BREF_KERNEL real stride_room_of(real step)
{
    return (step * step) * (step * step);
}

BREF_KERNEL real stride_wanted(real room)
{
    return real_sqrt(real_sqrt(room));
}

/* The error allowed in a step. Estimates for longer steps are less to be trusted. */
BREF_KERNEL real stride_allowance(real tolerance)
{
    return real_min(real_min(STRIDE_SHARE * tolerance, 2e-6 + 0.35 * tolerance),
                    3e-4 + 0.03 * tolerance);
}

/* The errors of many steps add up, so the later ones of a long flight are allowed less. */
static inline double stride_thrift(size_t steps)
{
    return steps <= 64 ? 1 : steps < 640 ? 64 / (double)steps : 0.1;
}

/* For a start: the share by which a step changes the velocity goes with the root of its error. */
BREF_KERNEL real stride_first_room(real speed, real acceleration, real allowance)
{
    return stride_room_of((speed + 1) / (acceleration + 1)) *
           real_min(2 * allowance, real_of(2e-3));
}

/* The room after a step that took this share of its allowed error. A short step that a knot asked
 * for says little about longer ones. */
BREF_KERNEL real stride_room_after(real room, real step, real share)
{
    const real growth = real_min(real_max(STRIDE_CAUTION / share, real_of(1e-4)), real_of(16));
    const real fresh = stride_room_of(step) * growth;
    return real_pick(growth == 16, real_max(room, fresh), fresh);
}

/* The next step: to the knot, half way there, or as wanted. */
BREF_KERNEL real stride_toward(real to_knot, real wanted)
{
    return real_pick(to_knot <= STRIDE_STRETCH * wanted, to_knot, real_min(to_knot * 0.5, wanted));
}

/* The same from a point, and clear of standstill, where error estimates fail. */
BREF_KERNEL real stride_plan(int axes, const stride_piece *piece, const stride_point *point,
                             real room)
{
    const real to_knot = stride_time_to_knot(piece, point);
    const real brake = 3 * stride_size(axes, point->a);
    const real_mask fits = (stride_room_of(to_knot * (1 / STRIDE_STRETCH)) <= room) &
                           (brake * to_knot <= point->airspeed);

    if (__builtin_expect(!mask_any(mask_not(fits)), 1)) {
        return to_knot;
    }
    return real_pick(
        fits, to_knot,
        stride_toward(to_knot, real_min(point->airspeed / brake, stride_wanted(room))));
}

/* Whether the flight is enough like flat fire for a span to hold, and a piece's ease. Gravity must
 * not bend the path much, either. */
BREF_KERNEL real_mask stride_drag_rules(const stride_point *point, real gravity)
{
    return real_max(real_abs(point->other_rate) * (1 / BREF_SPAN_OTHER_FORCES),
                    2 * real_abs(gravity) * point->slowness) <= -point->mach_rate;
}

/* Whether such a flight is to take the span below its piece, given that piece's span_length and
 * span_flaw. It has to pass through all of it within the time `left` after this step. */
BREF_KERNEL real_mask stride_takes_span(const stride_point *point, real length, real flaw,
                                        real left, real allowed)
{
    return (left * point->density * point->airspeed > 1.1 * length) &
           (flaw < allowed * point->density);
}

/* Its room in a piece that it enters. The table's rounding makes each piece's error differ, so the
 * last step says less than a rehearsal (spans.c): that found a step of length h to err by
 * (h density airspeed)^4 (1 / density + airspeed left) / ease. */
BREF_KERNEL real stride_room_ahead(const stride_point *point, real ease, real left, real allowed)
{
    const real pace = point->density * point->airspeed;
    return STRIDE_CAUTION * 1.3 * ease * allowed * point->density /
           (stride_room_of(pace) * (1 + pace * left));
}

typedef struct stride_verdict {
    real_mask crosses;    /* the step ends so near the knot that the next piece may take over */
    real_mask overshoots; /* it ran past the knot, by about the time `late` */
    real_mask lost;       /* the Mach number turned round near a knot */
    real late;

    real slip; /* the error in velocity that crossing there costs */
} stride_verdict;

/* Judges the end of a step, whose drag rate by the present piece is `drag_rate`. If it crosses to
 * `next`, then `to` gets that piece's forces. A slip up to `harmless` (m/s) does not matter. */
BREF_KERNEL stride_verdict stride_judge(int axes, const stride_piece *piece,
                                        const stride_piece *next, const stride_point *from,
                                        stride_point *to, const stride_flow *flow, real drag_rate,
                                        real step, real harmless)
{
    const real knot = stride_knot(piece, from);
    const real next_rate = stride_drag_rate(next, flow);
    const real gap = to->mach - knot;
    const real_mask steady = from->mach_rate * to->mach_rate > 0;
    stride_verdict verdict = {.late = gap / to->mach_rate, .lost = mask_not(steady)};

    verdict.slip = real_abs((next_rate - drag_rate) * to->airspeed * verdict.late);
    verdict.crosses = steady & (verdict.slip <= harmless) & (knot > 0) &
                      (real_abs(verdict.late) <= 0.02 * step + 1e-13) &
                      (real_abs(gap) <= 0.1 * (next->end - next->start));
    verdict.overshoots = steady & (verdict.late > 0) & mask_not(verdict.crosses);
    if (mask_any(verdict.lost)) {
        const real reach = from->mach + from->mach_rate * step; /* twice a parabola's or more */
        const real lowest = real_min(reach, to->mach);
        const real highest = real_max(reach, to->mach);
        verdict.lost &= ((lowest < piece->start) & (piece->start > 0)) | (highest > piece->end);
    }
    stride_apply_drag(axes, flow, real_pick(verdict.crosses, next_rate, drag_rate), to);
    return verdict;
}

#endif
