/* One tick of a stepped rule: the textbook schemes, and the engines' variations on them. */
#include "game/quirks.h"

/* The means over a step by which a scheme changes the velocity and the position. */
typedef struct slopes {
    bref_vec3 acceleration, velocity;
} slopes;

static bref_vec3 accelerate(bref_ticker *ticker, const bref_state *state)
{
    ticker->evaluations++;
    return bref_ticker_round3(ticker, ticker->quirky ? bref_quirks_acceleration(ticker, state)
                                                     : bref_ticker_forces(ticker, state));
}

/* The slopes at the end of an Euler step from `start`. */
static slopes slopes_after(bref_ticker *ticker, const bref_state *start, slopes along, double h)
{
    const bref_state state = {bref_ticker_move(ticker, start->position, along.velocity, h),
                              bref_ticker_add(ticker, start->velocity, along.acceleration, h)};
    return (slopes){accelerate(ticker, &state), state.velocity};
}

static bref_vec3 mean(const bref_ticker *ticker, bref_vec3 a, bref_vec3 b)
{
    return vec3_scale(bref_ticker_add(ticker, a, b, 1), 0.5);
}

static slopes weighted_sum(const bref_ticker *ticker, const slopes stages[], const double weights[],
                           int count)
{
    slopes sum = {{0, 0, 0}, {0, 0, 0}};

    for (int i = 0; i < count; i++) {
        if (weights[i] != 0) {
            sum.acceleration =
                bref_ticker_add(ticker, sum.acceleration, stages[i].acceleration, weights[i]);
            sum.velocity = bref_ticker_add(ticker, sum.velocity, stages[i].velocity, weights[i]);
        }
    }
    return sum;
}

static slopes runge_kutta(bref_ticker *ticker, const bref_state *start, slopes first, double h)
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
static slopes kick_drift_kick(bref_ticker *ticker, const bref_state *start, bref_vec3 first,
                              double h)
{
    const bref_vec3 halfway = bref_ticker_add(ticker, start->velocity, first, h / 2);
    const bref_vec3 kick =
        vec3_scale(first, ticker->game->rule.scheme == SCHEME_LEAPFROG ? 0.5 : 1);
    const slopes last = slopes_after(ticker, start, (slopes){kick, halfway}, h);

    return (slopes){mean(ticker, first, last.acceleration), halfway};
}

static slopes mean_slopes(bref_ticker *ticker, const bref_state *start, bref_vec3 first, double h)
{
    const bref_scheme scheme = ticker->game->rule.scheme;

    if (ticker->tableau) {
        return runge_kutta(ticker, start, (slopes){first, start->velocity}, h);
    }
    return scheme == SCHEME_VERLET || scheme == SCHEME_LEAPFROG
               ? kick_drift_kick(ticker, start, first, h)
               : (slopes){first, ticker->state.velocity};
}

static double damping_factor(const bref_ticker *ticker, double h)
{
    const double d = ticker->damping;

    switch (ticker->game->rule.damping_law) {
    case BREF_DAMPING_LINEAR:
        return fmax(0, 1 - d * h);
    case BREF_DAMPING_INVERSE:
        return 1 / bref_ticker_round(ticker, 1 + d * h);
    case BREF_DAMPING_POWER:
        return pow(1 - d, h);
    case BREF_DAMPING_PER_STEP:
        return 1 - d;
    default:
        return exp(-d * h);
    }
}

static bref_vec3 damp(const bref_ticker *ticker, bref_damping_order now, bref_vec3 velocity,
                      double h)
{
    const bref_rule *rule = &ticker->game->rule;

    if (rule->damping_law == BREF_DAMPING_FORCE || rule->damping_order != now ||
        ticker->damping == 0) {
        return velocity;
    }
    bref_vec3 damped = bref_ticker_round3(
        ticker, vec3_scale(velocity, bref_ticker_round(ticker, damping_factor(ticker, h))));
    damped.y = rule->quirks.drag_form == BREF_FORM_HORIZONTAL ? velocity.y : damped.y;
    return damped;
}

/* The velocity after a step of length h, within a tick of length `tick`. */
static bref_vec3 kick(const bref_ticker *ticker, const bref_state *start, bref_vec3 acceleration,
                      double h, double tick)
{
    const bref_rule *rule = &ticker->game->rule;
    bref_vec3 velocity = damp(ticker, BREF_DAMP_BEFORE_FORCES, start->velocity, h);

    if (rule->cap_order == BREF_CAP_BEFORE_DRAG) {
        const bref_vec3 gravity = bref_ticker_round3(ticker, bref_quirks_gravity(ticker, start));
        velocity = bref_ticker_cap(ticker, bref_ticker_add(ticker, velocity, gravity, h), tick);
        acceleration = vec3_sub(acceleration, gravity);
    }
    velocity =
        damp(ticker, BREF_DAMP_AFTER_FORCES, bref_ticker_add(ticker, velocity, acceleration, h), h);
    if (ticker->ticks == 0 && rule->first_tick == BREF_FIRST_HALF_KICK) {
        velocity = mean(ticker, ticker->state.velocity, velocity);
    }
    if (ticker->quirky) {
        velocity = bref_ticker_round3(ticker, bref_quirks_clamp(ticker, velocity));
    }
    return bref_ticker_cap(ticker, velocity, tick);
}

static bref_vec3 moving_velocity(const bref_ticker *ticker, const slopes *along, bref_vec3 kicked)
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
static bref_state step_start(const bref_ticker *ticker, double h)
{
    bref_state start = ticker->state;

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
    const double h = ticker->step = bref_ticker_round(ticker, count > 1 ? tick / count : tick);
    bref_state *state = &ticker->state;
    bref_vec3 first = {0, 0, 0};

    for (int i = 0; i < count; i++) {
        const bref_state start = step_start(ticker, h);
        if (i == 0 || !rule->hold_force) {
            first = accelerate(ticker, &start);
        }
        const slopes along = mean_slopes(ticker, &start, first, h);
        const bref_vec3 kicked = kick(ticker, &start, along.acceleration, h, tick);
        if (rule->scheme == SCHEME_TUTORIAL) {
            bref_tutorial_shift(ticker, ticker->time + i * tick / count);
        }
        state->position =
            bref_ticker_move(ticker, state->position, moving_velocity(ticker, &along, kicked), h);
        state->velocity = kicked;
    }
    state->velocity = damp(ticker, BREF_DAMP_AFTER_TICK, state->velocity, tick);
}

void bref_scheme_tick(bref_ticker *ticker, double h)
{
    const bref_rule *rule = &ticker->game->rule;
    const bref_state before = ticker->state;
    const bref_first_tick kind = ticker->ticks == 0 ? rule->first_tick : BREF_FIRST_NORMAL;
    double left = bref_ticker_round(ticker, h);

    if (kind == BREF_FIRST_IDLE) {
        return;
    }
    if (kind == BREF_FIRST_MOVE_ONLY) {
        ticker->state.position = bref_ticker_move(ticker, before.position, before.velocity, left);
    } else {
        for (int part = 1; part < rule->most_steps && left > rule->longest_step; part++) {
            const double step = fmin(rule->longest_step, left / 2);
            take_substeps(ticker, step);
            left -= step;
        }
        take_substeps(ticker, left);
    }
    if (ticker->quirky) {
        bref_quirks_finish_tick(ticker, &before, h);
    }
}
