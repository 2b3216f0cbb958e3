/* One tick of a stepped rule: the textbook schemes, and the engines' variations on them. It is
 * written once, for the ticker (scheme.c) and for the lanes (fast/ticks.c). Each first defines its
 * own bref_ticker and real_state, and later these four functions. */
#ifndef BREF_GAME_SCHEME_KERNEL_H
#define BREF_GAME_SCHEME_KERNEL_H

#include "game/tick_arithmetic.h"

static real3 ticker_acceleration(bref_ticker *ticker, const real_state *state);
static real3 ticker_gravity(const bref_ticker *ticker, const real_state *state);
static real3 ticker_clamp(const bref_ticker *ticker, real3 velocity);
static void ticker_shift(bref_ticker *ticker, double time); /* by the tutorial's offsets */

/* The means over a step by which a scheme changes the velocity and the position. */
typedef struct slopes {
    real3 acceleration, velocity;
} slopes;

static real3 accelerate(bref_ticker *ticker, const real_state *state)
{
    return bref_ticker_round3(ticker, ticker_acceleration(ticker, state));
}

/* The slopes at the end of an Euler step from `start`. */
static slopes slopes_after(bref_ticker *ticker, const real_state *start, slopes along, double h)
{
    const real_state state = {bref_ticker_move(ticker, start->position, along.velocity, h),
                              bref_ticker_add(ticker, start->velocity, along.acceleration, h)};
    return (slopes){accelerate(ticker, &state), state.velocity};
}

static real3 mean(const bref_ticker *ticker, real3 a, real3 b)
{
    return real3_scale(bref_ticker_add(ticker, a, b, 1), real_of(0.5));
}

static slopes weighted_sum(const bref_ticker *ticker, const slopes stages[], const double weights[],
                           int count)
{
    slopes sum = {0};

    for (int i = 0; i < count; i++) {
        if (weights[i] != 0) {
            sum.acceleration =
                bref_ticker_add(ticker, sum.acceleration, stages[i].acceleration, weights[i]);
            sum.velocity = bref_ticker_add(ticker, sum.velocity, stages[i].velocity, weights[i]);
        }
    }
    return sum;
}

static slopes runge_kutta(bref_ticker *ticker, const real_state *start, slopes first, double h)
{
    const bref_tableau *tableau = ticker->tableau;
    slopes stages[BREF_MAX_STAGES];

    stages[0] = first;
    for (int i = 1; i < tableau->stages; i++) {
        stages[i] = slopes_after(ticker, start, weighted_sum(ticker, stages, tableau->a[i], i), h);
    }
    return weighted_sum(ticker, stages, tableau->b, tableau->stages);
}

/* Both move with the velocity at half the step. They differ in the velocity at which the second
 * force is taken: Verlet's has had the whole first force, and leapfrog's half of it. */
static slopes kick_drift_kick(bref_ticker *ticker, const real_state *start, real3 first, double h)
{
    const real3 halfway = bref_ticker_add(ticker, start->velocity, first, h / 2);
    const real3 kick =
        real3_scale(first, real_of(ticker->game->rule.scheme == SCHEME_LEAPFROG ? 0.5 : 1));
    const slopes last = slopes_after(ticker, start, (slopes){kick, halfway}, h);

    return (slopes){mean(ticker, first, last.acceleration), halfway};
}

static slopes mean_slopes(bref_ticker *ticker, const real_state *start, real3 first, double h)
{
    const bref_scheme scheme = ticker->game->rule.scheme;

    if (ticker->tableau) {
        return runge_kutta(ticker, start, (slopes){first, start->velocity}, h);
    }
    return scheme == SCHEME_VERLET || scheme == SCHEME_LEAPFROG
               ? kick_drift_kick(ticker, start, first, h)
               : (slopes){first, ticker->state.velocity};
}

static real damping_factor(const bref_ticker *ticker, double h)
{
    const real d = ticker->damping;

    switch (ticker->game->rule.damping_law) {
    case BREF_DAMPING_LINEAR:
        return real_max(1 - d * h, real_of(0));
    case BREF_DAMPING_INVERSE:
        return 1 / bref_ticker_round(ticker, 1 + d * h);
    case BREF_DAMPING_POWER:
        return real_pow(1 - d, real_of(h));
    case BREF_DAMPING_PER_STEP:
        return 1 - d;
    default:
        return real_exp(-d * h);
    }
}

static real3 damp(const bref_ticker *ticker, bref_damping_order now, real3 velocity, double h)
{
    const bref_rule *rule = &ticker->game->rule;

    if (rule->damping_law == BREF_DAMPING_FORCE || rule->damping_order != now ||
        !mask_any(ticker->damping != 0)) {
        return velocity;
    }
    real3 damped = bref_ticker_round3(
        ticker, real3_scale(velocity, bref_ticker_round(ticker, damping_factor(ticker, h))));
    damped.y = rule->quirks.drag_form == BREF_FORM_HORIZONTAL ? velocity.y : damped.y;
    return damped;
}

/* The velocity after a step of length h, within a tick of length `tick`. */
static real3 kick(const bref_ticker *ticker, const real_state *start, real3 acceleration, double h,
                  double tick)
{
    const bref_rule *rule = &ticker->game->rule;
    real3 velocity = damp(ticker, BREF_DAMP_BEFORE_FORCES, start->velocity, h);

    if (rule->cap_order == BREF_CAP_BEFORE_DRAG) {
        const real3 gravity = bref_ticker_round3(ticker, ticker_gravity(ticker, start));
        velocity = bref_ticker_cap(ticker, bref_ticker_add(ticker, velocity, gravity, h), tick);
        acceleration = real3_sub(acceleration, gravity);
    }
    velocity =
        damp(ticker, BREF_DAMP_AFTER_FORCES, bref_ticker_add(ticker, velocity, acceleration, h), h);
    if (ticker->ticks == 0 && rule->first_tick == BREF_FIRST_HALF_KICK) {
        velocity = mean(ticker, ticker->state.velocity, velocity);
    }
    return bref_ticker_cap(ticker, ticker_clamp(ticker, velocity), tick);
}

static real3 moving_velocity(const bref_ticker *ticker, const slopes *along, real3 kicked)
{
    switch (ticker->game->rule.scheme) {
    case SCHEME_SEMI_IMPLICIT:
    case SCHEME_TUTORIAL:
        return kicked;
    case SCHEME_TRAPEZOID:
    case SCHEME_POSITION_VERLET:
        return mean(ticker, ticker->state.velocity, kicked);
    default:
        return along->velocity;
    }
}

/* The state at which a step takes its first force. */
static real_state step_start(const bref_ticker *ticker, double h)
{
    real_state start = ticker->state;

    if (ticker->game->rule.scheme == SCHEME_POSITION_VERLET) {
        start.position = bref_ticker_move(ticker, start.position, start.velocity, h / 2);
    }
    start.velocity = damp(ticker, BREF_DAMP_FIRST, start.velocity, h);
    return start;
}

BREF_FLATTEN static void take_substeps(bref_ticker *ticker, double tick)
{
    const bref_rule *rule = &ticker->game->rule;
    const int count = bref_rule_substeps(rule);
    const double h = ticker->step = bref_ticker_round_time(ticker, count > 1 ? tick / count : tick);
    real_state *state = &ticker->state;
    real3 first = {0};

    for (int i = 0; i < count; i++) {
        const real_state start = step_start(ticker, h);
        if (i == 0 || !rule->hold_force) {
            first = accelerate(ticker, &start);
        }
        const slopes along = mean_slopes(ticker, &start, first, h);
        const real3 kicked = kick(ticker, &start, along.acceleration, h, tick);
        if (rule->scheme == SCHEME_TUTORIAL) {
            ticker_shift(ticker, ticker->time + i * tick / count);
        }
        state->position =
            bref_ticker_move(ticker, state->position, moving_velocity(ticker, &along, kicked), h);
        state->velocity = kicked;
    }
    state->velocity = damp(ticker, BREF_DAMP_AFTER_TICK, state->velocity, tick);
}

/* False if the tick is an idle one. */
static bool take_tick(bref_ticker *ticker, double h)
{
    const bref_rule *rule = &ticker->game->rule;
    real_state *state = &ticker->state;
    const bref_first_tick kind = ticker->ticks == 0 ? rule->first_tick : BREF_FIRST_NORMAL;
    double left = bref_ticker_round_time(ticker, h);

    if (kind == BREF_FIRST_IDLE) {
        return false;
    }
    if (kind == BREF_FIRST_MOVE_ONLY) {
        state->position = bref_ticker_move(ticker, state->position, state->velocity, left);
    } else {
        for (int part = 1; part < rule->most_steps && left > rule->longest_step; part++) {
            const double step = fmin(rule->longest_step, left / 2);
            take_substeps(ticker, step);
            left -= step;
        }
        take_substeps(ticker, left);
    }
    return true;
}

#endif
