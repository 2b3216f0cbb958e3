/* The size of a Cash-Karp step, and its end on a knot of the drag table. It steers both GSL's
 * stepper and the lanes.
 *
 * "By trial" marks a constant that was set on the seeded flights of tests/sweep/tolerance.c, for
 * the fewest steps that keep every one within its tolerance. That test prints the margin left. */
#ifndef BREF_FAST_STEP_CONTROL_H
#define BREF_FAST_STEP_CONTROL_H

#include "fast/equations.h"
#include "fast/spans.h"

/* Below this airspeed (m/s), the kink that drag has at zero needs the core's loop. */
#define LEAST_AIRSPEED 1.0

/* The part of the tolerance that one step's local error estimate may take, and the part of that
 * which ending early or late on a discontinuity may. By trial: the estimate is for a lower order
 * than the step's, whereas the second error is real. */
#define LOCAL_SHARE 0.6
#define CROSSING_SHARE 0.02

/* Steps are planned for this share of the allowed error, which is a safety factor of 0.76 on their
 * length. They stretch by its inverse to reach a knot. */
#define SAFETY 0.25
#define STRETCH 1.3

/* A step is at most twice the last and at least a tenth: here as fourth powers. */
#define MOST_GROWTH 16.0
#define LEAST_GROWTH 1e-4

/* A step may end this share of its length from a discontinuity, and this share of the next piece's
 * width from a knot: within those, an error that is linear in the distance is a fair estimate. */
#define MOST_LATENESS 0.02
#define MOST_OVERLAP 0.1

/* Added to the time left (s), so that an error in velocity counts in the last step too. */
#define LEAST_HORIZON 1e-3

/* A flight that needs a shorter step (s) to tell which side of a discontinuity it is on is left to
 * the core. */
#define LEAST_RETRY 1e-9

/* The series of the air is centred this share of its reach ahead of a flight. */
#define AIR_LEAD 0.9

/* A span is taken only if the flight goes on for this many times the time through it. */
#define SPAN_MARGIN 1.1

/* The knot that the Mach number is heading for. */
BREF_KERNEL real knot_ahead(const cd_piece *cd, const fast_point *point)
{
    return real_pick(point->mach_rate < 0, cd->start, cd->end);
}

/* Infinite unless the Mach number heads for a knot steadily. Simpson's rule on dM / (dM/dt), with
 * drag's part of the rate following the cubic and the rest held. Rates are times the slowness. */
BREF_KERNEL real time_to_knot(const cd_piece *cd, const fast_point *point)
{
    const real knot = knot_ahead(cd, point);
    const real middle = (point->mach + knot) * 0.5;
    const real other = point->other_rate * point->slowness;
    const real first = point->mach_rate * point->slowness;
    const real second =
        other - middle * middle * point->density * force_cubic(cd->cubic, middle - cd->start);
    const real third =
        other - knot * knot * point->density * force_cubic(cd->cubic, knot - cd->start);
    const real outer = first * third;
    const real time = (knot - point->mach) * point->slowness * (1.0 / 6) *
                      (second * (first + third) + 4 * outer) / (outer * second);

    return real_pick((time > 0) & (first * second > 0) & (outer > 0) & (knot > 0), time,
                     real_of(INFINITY));
}

/* The step that the error estimate asks for is kept as its fourth power, `step4`: most steps end on
 * a knot, and then need no root. The fourth power stands in for the method's fifth. */
BREF_KERNEL real fourth_power(real x)
{
    return (x * x) * (x * x);
}

BREF_KERNEL real fourth_root(real x)
{
    return real_sqrt(real_sqrt(x));
}

/* The local error allowed (m). Estimates for longer steps are less to be trusted, so the share
 * falls in two stages, by trial. */
BREF_KERNEL real local_tolerance(real tolerance)
{
    static const struct {
        double metres, share;
    } middle = {2e-6, 0.35}, coarse = {3e-4, 0.03};

    return real_min(real_min(LOCAL_SHARE * tolerance, middle.metres + middle.share * tolerance),
                    coarse.metres + coarse.share * tolerance);
}

/* The errors of many steps add up, so the later ones of a long flight are allowed less. By trial.
 */
static inline double tolerance_factor(size_t steps)
{
    enum { FULL_STEPS = 40, MOST_CUT = 16, LAST_STEP = FULL_STEPS * MOST_CUT };

    return steps <= FULL_STEPS ? 1
           : steps < LAST_STEP ? FULL_STEPS / (double)steps
                               : 1.0 / MOST_CUT;
}

/* Where Cd bends sharply within a step, the step's own estimate of its error in velocity may vanish
 * by chance. This is a floor for it: the leading term of the true error there, which goes with the
 * product of the cubic's second and third Taylor terms over the step. */
BREF_KERNEL real least_speed_error(const cd_piece *cd, const fast_point *from, const fast_point *to,
                                   real step)
{
    const double factor = 1e-3; /* by trial */
    const real change = to->mach - from->mach;
    const real loss = step * from->density * from->airspeed * from->airspeed * change * change;
    const real bend = cd->cubic[2] + 3 * cd->cubic[3] * (from->mach + 0.5 * change - cd->start);

    return factor * loss * loss * from->slowness * real_abs(cd->cubic[3]) *
           (real_abs(bend) + real_abs(cd->cubic[3] * change));
}

/* For a start: the share by which a step changes the velocity goes with the root of its error. The
 * constants are by trial; a poor guess costs one step. */
BREF_KERNEL real first_step4(real speed, real acceleration, real allowed)
{
    const double share4_per_metre = 2;
    const double most_share4 = 2e-3;

    return fourth_power((speed + 1) / (acceleration + 1)) *
           real_min(share4_per_metre * allowed, real_of(most_share4));
}

/* After a step that took this share of its allowed error. A short step that a knot asked for says
 * little about longer ones. */
BREF_KERNEL real next_step4(real step4, real step, real share)
{
    const real growth =
        real_min(real_max(SAFETY / share, real_of(LEAST_GROWTH)), real_of(MOST_GROWTH));
    const real fresh = fourth_power(step) * growth;
    return real_pick(growth == MOST_GROWTH, real_max(step4, fresh), fresh);
}

/* The next step: to the knot, half way there, or as wanted. It changes the velocity by at most a
 * third of the airspeed, as error estimates fail near standstill. */
BREF_KERNEL real plan_step(bref_form form, const cd_piece *cd, const fast_point *point, real step4)
{
    const real to_knot = time_to_knot(cd, point);
    const real brake = 3 * norm1(form, point->a);
    const real_mask fits =
        (fourth_power(to_knot * (1 / STRETCH)) <= step4) & (brake * to_knot <= point->airspeed);

    if (__builtin_expect(!mask_any(mask_not(fits)), 1)) {
        return to_knot;
    }
    const real wanted = real_min(point->airspeed / brake, fourth_root(step4));
    return real_pick(fits | (to_knot <= STRETCH * wanted), to_knot,
                     real_min(to_knot * 0.5, wanted));
}

/* Whether the flight is enough like flat fire for a span to hold, and a piece's error constant: the
 * other forces hardly change the speed, and `bending` is at most half of the drag. */
BREF_KERNEL real_mask drag_dominates(const fast_point *point, real bending)
{
    return real_max(real_abs(point->other_rate) * (1 / BREF_SPAN_OTHER_FORCES),
                    2 * real_abs(bending) * point->slowness) <= -point->mach_rate;
}

/* Whether such a flight is to take a span of that length and error (see spans.h). It has to pass
 * through all of it within the time `left` after this step. */
BREF_KERNEL real_mask takes_span(const fast_point *point, real length, real error, real left,
                                 real allowed)
{
    return (left * point->density * point->airspeed > SPAN_MARGIN * length) &
           (error < allowed * point->density);
}

/* Its step4 in a piece that it enters. The table's rounding makes each piece's error differ, so the
 * last step says less than the trial step of spans.c. That found the error of a step h to be
 * C (h density airspeed)^4 (1 / density + airspeed left), for the piece's error constant C. */
BREF_KERNEL real step4_in_piece(const fast_point *point, real error_constant, real left,
                                real allowed)
{
    const real rate = point->density * point->airspeed;
    return SAFETY * STRETCH * allowed * point->density /
           (error_constant * fourth_power(rate) * (1 + rate * left));
}

/* In place of a step that ended `late` past something: as much shorter, or else half. */
BREF_KERNEL real retry_step(real step, real late)
{
    return real_pick(late < step, step - late, 0.5 * step);
}

typedef struct knot_verdict {
    real_mask crosses;    /* the step ends so near the knot that the next piece may take over */
    real_mask overshoots; /* it ran past the knot, by about the time `late` */
    real_mask turns;      /* the Mach number turned round near a knot, and may have passed it */
    real_mask mended;     /* it crosses, with a change to its velocity */
    real late;
    real error; /* in velocity, of crossing there */
} knot_verdict;

/* A step that ends off its knot has flown the time `late` on the wrong piece. Where that matters,
 * this adds to the velocity what the two pieces differ by half way, which leaves a smaller error.
 */
BREF_KERNEL void mend_crossing(bref_form form, const cd_piece *cd, const cd_piece *next,
                               fast_point *to, const fast_flow *flow, real_mask wanted, real jump,
                               real harmless, knot_verdict *verdict)
{
    const real middle = to->mach - 0.5 * verdict->late * to->mach_rate;
    const real mean_jump = (force_cubic(next->cubic, middle - next->start) -
                            force_cubic(cd->cubic, middle - cd->start)) *
                           to->density * to->airspeed;
    const real left = real_abs((jump - mean_jump) * to->airspeed * verdict->late) +
                      MOST_LATENESS * verdict->error;

    verdict->mended = wanted & (left <= harmless);
    verdict->error = real_pick(verdict->mended, left, verdict->error);
    const real share = real_pick(verdict->mended, mean_jump * verdict->late, real_of(0));
    BREF_UNROLLED
    for (int i = 0; i < bref_form_axes(form); i++) {
        to->v[i] -= share * flow->u[i];
    }
    to->airspeed -= share * to->airspeed;
}

/* Judges the end of a step, whose drag rate by the present piece is `drag_rate`. If it crosses to
 * `next`, then `to` gets that piece's forces. An error up to `harmless` (m/s) does not matter. */
BREF_KERNEL knot_verdict judge_knot(bref_form form, const cd_piece *cd, const cd_piece *next,
                                    const fast_point *from, fast_point *to, const fast_flow *flow,
                                    real drag_rate, real step, real harmless)
{
    const double instant = 1e-13; /* s: what rounding leaves of the lateness */
    const real knot = knot_ahead(cd, from);
    const real next_rate = flow_drag_rate(next, flow);
    const real gap = to->mach - knot;
    const real_mask steady = from->mach_rate * to->mach_rate > 0;
    knot_verdict verdict = {.late = gap / to->mach_rate, .turns = mask_not(steady)};
    const real_mask near = steady & (knot > 0) &
                           (real_abs(verdict.late) <= MOST_LATENESS * step + instant) &
                           (real_abs(gap) <= MOST_OVERLAP * (next->end - next->start));

    verdict.error = real_abs((next_rate - drag_rate) * to->airspeed * verdict.late);
    if (__builtin_expect(mask_any(near & (verdict.error > harmless)), 0)) {
        mend_crossing(form, cd, next, to, flow, near & (verdict.error > harmless),
                      next_rate - drag_rate, harmless, &verdict);
    }
    verdict.crosses = near & (verdict.error <= harmless);
    verdict.overshoots = steady & (verdict.late > 0) & mask_not(verdict.crosses);
    if (mask_any(verdict.turns)) {
        const real reach = from->mach + from->mach_rate * step; /* twice a parabola's or more */
        const real lowest = real_min(reach, to->mach);
        const real highest = real_max(reach, to->mach);
        verdict.turns &= ((lowest < cd->start) & (cd->start > 0)) | (highest > cd->end);
    }
    point_apply_drag(form, flow, real_pick(verdict.crosses, next_rate, drag_rate), to);
    return verdict;
}

#endif
