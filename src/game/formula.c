/* Models that are a formula in time. In wind, each holds in the frame of the muzzle's air. */
#include "game/formula.h"

/* r = u0 x along + g x fall, and the same for its first and second derivatives. */
typedef struct weights {
    double along[3], fall[3];
} weights;

/* (u0 t + g t^2 / 2) / (1 + d t) */
static weights rational(double d, double t)
{
    const double p = 1 + d * t > 0 ? 1 / (1 + d * t) : NAN;
    return (weights){{t * p, p * p, -2 * d * p * p * p},
                     {t * t * p / 2, t * p * (1 + p) / 2, p * p * p}};
}

/* Flat fire with quadratic drag: the speed along the bore falls as 1 / (1 + rate t). */
static weights logarithmic(double rate, double t)
{
    const double s = rate * t;
    const double p = 1 / (1 + s);
    /* (s - ln(1 + s)) / s^2, by its series where the difference would cancel. */
    const double lag =
        fabs(s) < 1e-3 ? 1.0 / 2 - s * (1.0 / 3 - s * (1.0 / 4 - s / 5)) : (s - log1p(s)) / (s * s);
    return (weights){{t * (1 - s * lag), p, -rate * p * p},
                     {t * t * (0.25 + lag / 2), t * (1 + p) / 2, (1 + p * p) / 2}};
}

double bref_muzzle_air_friction(const bref_model *model, double airspeed)
{
    const bref_state muzzle = {{0, 0, 0}, {0, 0, 0}};
    bref_forces forces;

    bref_forces_start(&forces, model, &muzzle);
    return bref_air_friction_at(&forces, muzzle.position, airspeed);
}

/* Without a damping, the closed form takes the d that slows it as the drag does at the muzzle in
 * still air. So d is one number for all directions, as in a game. */
void bref_formula_start(bref_ticker *ticker)
{
    const bool rational_form = ticker->game->rule.scheme == SCHEME_CLOSED_FORM;
    const bref_vec3 wind = bref_forces_wind(&ticker->forces, ticker->launch.position);
    const double over_ground = vec3_norm(ticker->launch.velocity);
    const double speed = over_ground == 0 ? ticker->game->usual_speed
                         : rational_form  ? over_ground
                                          : vec3_distance(ticker->launch.velocity, wind);
    const double drag_rate = bref_muzzle_air_friction(&ticker->model, speed) * speed;

    ticker->formula_rate = !rational_form         ? drag_rate + ticker->damping
                           : ticker->damping != 0 ? ticker->damping
                                                  : drag_rate / 2;
    bref_formula_place(ticker);
}

void bref_formula_place(bref_ticker *ticker)
{
    const bref_scheme scheme = ticker->game->rule.scheme;
    const double t = bref_ticker_round(ticker, ticker->time);
    const bref_vec3 wind = bref_forces_wind(&ticker->forces, ticker->launch.position);
    const bref_vec3 u = vec3_sub(ticker->launch.velocity, wind);
    const bref_vec3 g = ticker->model.earth.gravity;
    weights w = {{t, 1, 0}, {0, 0, 0}};

    if (scheme == SCHEME_CLOSED_FORM) {
        w = rational(ticker->formula_rate, t);
    } else if (scheme == SCHEME_CLOSED_FORM_LOG) {
        w = logarithmic(ticker->formula_rate, t);
    }
    const bref_vec3 flown =
        vec3_add_scaled(vec3_add_scaled(vec3_scale(wind, t), u, w.along[0]), g, w.fall[0]);
    ticker->state.position = bref_ticker_move(ticker, ticker->launch.position, flown, 1);
    ticker->state.velocity = bref_ticker_round3(
        ticker, vec3_add_scaled(vec3_add_scaled(wind, u, w.along[1]), g, w.fall[1]));
    ticker->acceleration = vec3_add_scaled(vec3_scale(u, w.along[2]), g, w.fall[2]);
    ticker->evaluations++;
}
