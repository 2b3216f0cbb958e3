#include "enclose.h"

/* These set the width of the result and the time that it takes. The proof holds for any values. */
enum {
    FEWEST_HALVINGS = 3,
    /* A step this short is taken by the mean value theorem alone, which needs no smoothness. It
     * widens the balls by about its square times the acceleration: 1e-27. */
    SHORT_STEP_HALVINGS = 50,
    REMAINDER_BITS = 93, /* a longer step may widen them by 2^-93, or 1e-28 */
    HIGHEST_ORDER = 18,
    BOX_ATTEMPTS = 6,
    MOST_STEPS = 1000000
};

static series seconds(slong halvings)
{
    return divide(whole(1), whole((slong)1 << halvings));
}

static state state_of(const flight *shot)
{
    state now;
    for (int i = 0; i < COMPONENTS; i++) {
        now.of[i] = ball(&shot->at[i]);
    }
    return now;
}

/* start + duration x rate */
static state moved(const state *start, series duration, const state *rate)
{
    state end;
    for (int i = 0; i < COMPONENTS; i++) {
        end.of[i] = add(start->of[i], multiply(duration, rate->of[i]));
    }
    return end;
}

/* Where the flight stays for one step. */
typedef struct enclosure {
    state box;
    state rate; /* holds the true rate at every point of the box */
    int first_piece, last_piece;
} enclosure;

/* At any point the true rate is that of one of the pieces, so it lies in the hull of theirs. */
static bool enclose_rate(const model *physics, enclosure *step)
{
    if (!model_pieces(physics, &step->box, &step->first_piece, &step->last_piece)) {
        return false;
    }
    step->rate = model_rate(physics, step->first_piece, &step->box);
    for (int piece = step->first_piece + 1; piece <= step->last_piece; piece++) {
        const state other = model_rate(physics, piece, &step->box);
        for (int i = 0; i < COMPONENTS; i++) {
            step->rate.of[i] = hull(step->rate.of[i], other.of[i]);
        }
    }
    return true;
}

static bool contains(const state *outer, const state *inner)
{
    bool all = true;
    for (int i = 0; i < COMPONENTS; i++) {
        all = all && arb_is_finite(coefficient(outer->of[i], 0)) &&
              arb_is_finite(coefficient(inner->of[i], 0)) &&
              arb_contains(coefficient(outer->of[i], 0), coefficient(inner->of[i], 0));
    }
    return all;
}

static state widened(const state *box)
{
    series stretch = decimal("1.125");
    state wider;

    for (int i = 0; i < COMPONENTS; i++) {
        series centre = midpoint(box->of[i]);
        wider.of[i] = add(centre, multiply(stretch, subtract(box->of[i], centre)));
    }
    return wider;
}

/* Picard and Lindelof: if start + [0, h] f(box) lies in the box, then the flight exists, is unique,
 * and stays in the box for the time h. */
static bool enclose_step(const model *physics, const state *start, series length, enclosure *step)
{
    series any_time = hull(whole(0), length);

    step->box = *start;
    for (int attempt = 0; attempt < BOX_ATTEMPTS && enclose_rate(physics, step); attempt++) {
        const state reached = moved(start, any_time, &step->rate);
        if (contains(&step->box, &reached)) {
            return true;
        }
        step->box = widened(&reached);
    }
    return false;
}

/* The Taylor series of the flights through a state, up to t^order. Each round of Picard's iteration
 * makes one more term exact. */
static state taylor_series(const model *physics, int piece, const state *through, slong order)
{
    state flown = *through;

    for (slong known = 1; known <= order; known++) {
        series_set_terms(known);
        const state rate = model_rate(physics, piece, &flown);
        series_set_terms(known + 1);
        for (int i = 0; i < COMPONENTS; i++) {
            flown.of[i] = add(through->of[i], integral(rate.of[i]));
        }
    }
    series_set_terms(1);
    return flown;
}

/* Taylor's theorem with Lagrange's remainder: the last term is that of a flight through some point
 * of the box. It needs the forces to be smooth, so the box must lie in one piece. False if the
 * remainder is too wide to be of use. */
static bool taylor_step(const model *physics, const state *start, const enclosure *step,
                        slong halvings, state *end)
{
    const slong order = FLINT_MIN(HIGHEST_ORDER, 2 + (REMAINDER_BITS + 8) / halvings);
    const state anywhere = taylor_series(physics, step->first_piece, &step->box, order);

    for (int i = 0; i < COMPONENTS; i++) {
        arb_srcptr last_term = coefficient(anywhere.of[i], order);
        if (!arb_is_finite(last_term) ||
            mag_cmp_2exp_si(arb_radref(last_term), halvings * order - REMAINDER_BITS) > 0) {
            return false;
        }
    }
    const state here = taylor_series(physics, step->first_piece, start, order - 1);
    series length = seconds(halvings);
    for (int i = 0; i < COMPONENTS; i++) {
        end->of[i] = ball(coefficient(anywhere.of[i], order));
        for (slong k = order - 1; k >= 0; k--) {
            end->of[i] = add(ball(coefficient(here.of[i], k)), multiply(length, end->of[i]));
        }
    }
    return true;
}

/* Takes one step of 2^-halvings seconds, if it can be proved and ends short of `range`. */
static bool try_step(flight *shot, series range)
{
    const state start = state_of(shot);
    series length = seconds(shot->halvings);
    enclosure step;
    state end;

    if (!enclose_step(shot->physics, &start, length, &step) || !is_below(step.box.of[X], range)) {
        return false;
    }
    if (shot->halvings == SHORT_STEP_HALVINGS) {
        end = moved(&start, length, &step.rate);
    } else if (step.first_piece != step.last_piece ||
               !taylor_step(shot->physics, &start, &step, shot->halvings, &end)) {
        return false;
    }
    for (int i = 0; i < COMPONENTS; i++) {
        arb_set(&shot->at[i], coefficient(end.of[i], 0));
    }
    arb_add(shot->time, shot->time, coefficient(length, 0), PRECISION);
    return true;
}

/* The flight is short of the range, and about one short step from it. If x rises all through a
 * somewhat longer step, the mean value theorem gives the time that it needs, and the state then. */
static state finish(const flight *shot, series range, series *time)
{
    const state start = state_of(shot);
    series length = seconds(SHORT_STEP_HALVINGS - 2);
    enclosure step;

    if (enclose_step(shot->physics, &start, length, &step) && is_below(start.of[X], range) &&
        is_below(whole(0), step.rate.of[X])) {
        series needed = divide(subtract(range, start.of[X]), step.rate.of[X]);
        if (is_below(needed, length)) {
            *time = add(ball(shot->time), needed);
            return moved(&start, needed, &step.rate);
        }
    }
    cannot("no step can be proved after %s s: the shot leaves the drag table or the troposphere, "
           "or the balls have grown too wide",
           arb_get_str(shot->time, 6, ARB_STR_NO_RADIUS));
}

/* A step that fails is halved, so the steps close in on each knot of the drag table and on the
 * range. A short step crosses the knot. */
state flight_reach(flight *shot, series range, series *time)
{
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        const size_t mark = series_mark();
        const bool taken = try_step(shot, range);
        series_release(mark);
        if (!taken && shot->halvings == SHORT_STEP_HALVINGS) {
            return finish(shot, range, time);
        }
        shot->halvings = FLINT_MAX(shot->halvings + (taken ? -1 : 1), FEWEST_HALVINGS);
    }
    cannot("the range is not reached in %d steps", MOST_STEPS);
}

void flight_start(flight *shot, const model *physics, series speed, series elevation)
{
    shot->physics = physics;
    shot->halvings = FEWEST_HALVINGS;
    arb_init(shot->time);
    for (int i = 0; i < COMPONENTS; i++) {
        arb_init(&shot->at[i]);
    }
    arb_set(&shot->at[VX], coefficient(multiply(speed, cosine(elevation)), 0));
    arb_set(&shot->at[VY], coefficient(multiply(speed, sine(elevation)), 0));
}

void flight_clear(flight *shot)
{
    arb_clear(shot->time);
    for (int i = 0; i < COMPONENTS; i++) {
        arb_clear(&shot->at[i]);
    }
}
