/* Models that are a formula in time. In wind, each holds in the frame of the muzzle's air. */
#include "game/ticker.h"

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
        s < 1e-3 ? 1.0 / 2 - s * (1.0 / 3 - s * (1.0 / 4 - s / 5)) : (s - log1p(s)) / (s * s);
    return (weights){{t * (1 - s * lag), p, -rate * p * p},
                     {t * t * (0.25 + lag / 2), t * (1 + p) / 2, (1 + p * p) / 2}};
}

/* The share of its airspeed that the model's drag takes each second, at the muzzle. */
static double muzzle_drag_rate(const bref_ticker *ticker)
{
    bref_readings muzzle;
    bref_regime_read(&ticker->regime, &ticker->launch, ticker->launch.velocity, &muzzle);
    return bref_regime_drag_factor(&ticker->regime, muzzle.value[GAUGE_MACH], muzzle.density) *
           muzzle.value[GAUGE_BC_BAND];
}

void bref_formula_place(bref_ticker *ticker)
{
    const bref_scheme scheme = ticker->game->rule.scheme;
    const double t = bref_ticker_round(ticker, ticker->time);
    const bref_vec3 wind = bref_regime_wind(&ticker->regime, ticker->launch.position);
    const bref_vec3 u = vec3_sub(ticker->launch.velocity, wind);
    const bref_vec3 g = ticker->model.earth.gravity;
    weights w = {{t, 1, 0}, {0, 0, 0}};

    if (scheme == SCHEME_CLOSED_FORM) {
        w = rational(ticker->damping != 0 ? ticker->damping : muzzle_drag_rate(ticker) / 2, t);
    } else if (scheme == SCHEME_CLOSED_FORM_LOG) {
        w = logarithmic(muzzle_drag_rate(ticker), t);
    }
    const bref_vec3 flown =
        vec3_add_scaled(vec3_add_scaled(vec3_scale(wind, t), u, w.along[0]), g, w.fall[0]);
    ticker->state.position = bref_ticker_move(ticker, ticker->launch.position, flown, 1);
    ticker->state.velocity = bref_ticker_round3(
        ticker, vec3_add_scaled(vec3_add_scaled(wind, u, w.along[1]), g, w.fall[1]));
    ticker->acceleration = vec3_add_scaled(vec3_scale(u, w.along[2]), g, w.fall[2]);
    ticker->evaluations++;
}
