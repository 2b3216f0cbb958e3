/* The textbook schemes, and the engines' variations on them. */
#include "game/ticker.h"

/* The means over a step by which a scheme changes the velocity and the position. */
typedef struct slopes {
    bref_vec3 acceleration, velocity;
} slopes;

static bref_vec3 accelerate(bref_ticker *ticker, const bref_state *state)
{
    bref_vec3 acceleration = bref_regime_follow_acceleration(&ticker->regime, state);
    if (ticker->ticks == 0 && ticker->game->rule.first_tick == BREF_FIRST_NO_GRAVITY) {
        acceleration = vec3_sub(acceleration, ticker->model.earth.gravity);
    }
    ticker->evaluations++;
    return bref_ticker_round3(ticker, acceleration);
}

static slopes slopes_after(bref_ticker *ticker, const slopes *along, double h)
{
    const bref_state state = {
        bref_ticker_move(ticker, ticker->state.position, along->velocity, h),
        bref_ticker_add(ticker, ticker->state.velocity, along->acceleration, h)};
    return (slopes){accelerate(ticker, &state), state.velocity};
}

static bref_vec3 mean(const bref_ticker *ticker, bref_vec3 a, bref_vec3 b)
{
    return vec3_scale(bref_ticker_add(ticker, a, b, 1), 0.5);
}

static bref_vec3 simpson(const bref_ticker *ticker, bref_vec3 a, bref_vec3 b, bref_vec3 c,
                         bref_vec3 d)
{
    const bref_vec3 sum = bref_ticker_add(ticker, bref_ticker_add(ticker, a, d, 1),
                                          bref_ticker_add(ticker, b, c, 1), 2);
    return bref_ticker_round3(ticker, vec3_scale(sum, 1.0 / 6));
}

static slopes mean_slopes(bref_ticker *ticker, slopes first, double h)
{
    switch (ticker->game->rule.scheme) {
    case SCHEME_VERLET: {
        first.velocity = bref_ticker_add(ticker, first.velocity, first.acceleration, h / 2);
        const slopes last = slopes_after(ticker, &first, h);
        return (slopes){mean(ticker, first.acceleration, last.acceleration), first.velocity};
    }
    case SCHEME_MIDPOINT:
        return slopes_after(ticker, &first, h / 2);
    case SCHEME_HEUN: {
        const slopes last = slopes_after(ticker, &first, h);
        return (slopes){mean(ticker, first.acceleration, last.acceleration),
                        mean(ticker, first.velocity, last.velocity)};
    }
    case SCHEME_RK4: {
        const slopes second = slopes_after(ticker, &first, h / 2);
        const slopes third = slopes_after(ticker, &second, h / 2);
        const slopes last = slopes_after(ticker, &third, h);
        return (slopes){
            simpson(ticker, first.acceleration, second.acceleration, third.acceleration,
                    last.acceleration),
            simpson(ticker, first.velocity, second.velocity, third.velocity, last.velocity)};
    }
    default:
        return first;
    }
}

static bref_vec3 damp(const bref_ticker *ticker, bref_damping_order now, bref_vec3 velocity,
                      double h)
{
    const bref_rule *rule = &ticker->game->rule;
    const double d = ticker->damping;

    if (rule->damping_law == BREF_DAMPING_FORCE || rule->damping_order != now || d == 0) {
        return velocity;
    }
    const double factor = rule->damping_law == BREF_DAMPING_LINEAR ? fmax(0, 1 - d * h)
                          : rule->damping_law == BREF_DAMPING_INVERSE
                              ? 1 / bref_ticker_round(ticker, 1 + d * h)
                          : rule->damping_law == BREF_DAMPING_POWER ? pow(1 - d, h)
                                                                    : 1 - d;
    return bref_ticker_round3(ticker, vec3_scale(velocity, bref_ticker_round(ticker, factor)));
}

/* A step of length h within a tick of length `tick`. */
static void take_step(bref_ticker *ticker, bref_vec3 acceleration, double h, double tick)
{
    const bref_scheme scheme = ticker->game->rule.scheme;
    const bref_vec3 old = ticker->state.velocity;
    const slopes along = mean_slopes(ticker, (slopes){acceleration, old}, h);
    bref_vec3 velocity = damp(ticker, BREF_DAMP_BEFORE_FORCES, old, h);

    velocity = bref_ticker_add(ticker, velocity, along.acceleration, h);
    velocity = bref_ticker_cap(ticker, damp(ticker, BREF_DAMP_AFTER_FORCES, velocity, h), tick);
    const bref_vec3 moving = scheme == SCHEME_SEMI_IMPLICIT ? velocity
                             : scheme == SCHEME_TRAPEZOID   ? mean(ticker, old, velocity)
                                                            : along.velocity;
    ticker->state =
        (bref_state){bref_ticker_move(ticker, ticker->state.position, moving, h), velocity};
}

BREF_FLATTEN static void take_substeps(bref_ticker *ticker, double tick)
{
    const bref_rule *rule = &ticker->game->rule;
    const int count = rule->substeps > 1 ? rule->substeps : 1;
    const double h = bref_ticker_round(ticker, count > 1 ? tick / count : tick);
    bref_vec3 acceleration = {0, 0, 0};

    for (int i = 0; i < count; i++) {
        if (i == 0 || !rule->hold_force) {
            acceleration = accelerate(ticker, &ticker->state);
        }
        take_step(ticker, acceleration, h, tick);
    }
    ticker->state.velocity = damp(ticker, BREF_DAMP_AFTER_TICK, ticker->state.velocity, tick);
}

void bref_scheme_tick(bref_ticker *ticker, double h)
{
    const bref_rule *rule = &ticker->game->rule;
    double left = bref_ticker_round(ticker, h);

    if (ticker->ticks == 0 && rule->first_tick == BREF_FIRST_MOVE_ONLY) {
        ticker->state.position =
            bref_ticker_move(ticker, ticker->state.position, ticker->state.velocity, left);
        return;
    }
    for (int part = 1; part < rule->most_steps && left > rule->longest_step; part++) {
        const double step = fmin(rule->longest_step, left / 2);
        take_substeps(ticker, step);
        left -= step;
    }
    take_substeps(ticker, left);
}
