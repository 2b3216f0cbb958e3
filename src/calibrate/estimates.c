/* Values and intervals from the search's last linearisation. */
#include "calibrate/solve.h"

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

static double covariance_of(const bref_calibration_search *s, bref_parameter first,
                            bref_parameter second)
{
    size_t row = 0;
    size_t column = 0;

    for (size_t k = 0; k < s->model.unknowns; k++) {
        row = s->unknowns[k] == first ? k : row;
        column = s->unknowns[k] == second ? k : column;
    }
    return s->predictor.now.is_free[first]
               ? s->weighting.covariance[row * s->model.unknowns + column]
               : NAN;
}

static bref_estimate estimate_of(const bref_calibration_search *s, double value, double variance)
{
    const double reach = s->weighting.quantile * sqrt(variance);
    return (bref_estimate){value, sqrt(variance), value - reach, value + reach};
}

static bref_estimate estimate_of_parameter(const bref_calibration_search *s, bref_parameter which)
{
    return estimate_of(s, s->predictor.now.values[which], covariance_of(s, which, which));
}

static bref_estimate exponential_of(bref_estimate e)
{
    return (bref_estimate){exp(e.value), exp(e.value) * e.sd, exp(e.low), exp(e.high)};
}

static double angle_of(double sine)
{
    return isnan(sine) ? NAN : asin(fmax(-1, fmin(sine, 1)));
}

/* A flight is nearly linear in Cd and air friction, so their intervals are even. */
static bref_estimate estimate_of_drag(const bref_calibration_search *s)
{
    bref_estimate drag = exponential_of(estimate_of_parameter(s, PARAMETER_LOG_DRAG));

    if (s->predictor.fit->drag_kind != BREF_CALIBRATE_BC) {
        drag = estimate_of(s, drag.value, drag.sd * drag.sd);
        drag.low = drag.low < 0 ? 0 : drag.low;
    }
    drag.value = s->predictor.now.is_free[PARAMETER_LOG_DRAG] ? drag.value : NAN;
    return drag;
}

static bref_status estimate_curve(const bref_calibration_search *s)
{
    const bref_predictor *p = &s->predictor;
    bref_calibration *fit = p->fit;

    /* The prior's variance is not estimated from the rows, so it takes the normal quantile. */
    const double known = pow(gsl_cdf_ugaussian_Pinv(0.975) / s->weighting.quantile, 2);

    fit->curve = calloc(p->curve.point_count, sizeof *fit->curve);
    fit->curve_count = fit->curve ? p->curve.point_count : 0;
    for (size_t i = 0; i < fit->curve_count; i++) {
        double up = 0;
        const bref_parameter below =
            (bref_parameter)(PARAMETER_KNOTS + bref_drag_knots_locate(&p->curve, i, &up));
        const double variance = (1 - up) * (1 - up) * covariance_of(s, below, below) +
                                2 * up * (1 - up) * covariance_of(s, below, below + 1) +
                                up * up * covariance_of(s, below + 1, below + 1) +
                                known * bref_drag_knots_variance_between(&p->curve, i);
        const double log_cd =
            p->now.values[PARAMETER_LOG_DRAG] +
            log(bref_drag_knots_cd(&p->curve, p->now.values + PARAMETER_KNOTS, i));
        fit->curve[i] =
            (bref_cd_estimate){p->curve.mach[i], exponential_of(estimate_of(s, log_cd, variance))};
    }
    return fit->curve ? BREF_OK : BREF_ERR_SYSTEM;
}

/* By the step that cancels what a little more speed does to the residuals. */
static bref_status estimate_drag_per_speed(bref_calibration_search *s)
{
    bref_predictor *p = &s->predictor;
    const double log_speed = p->now.values[PARAMETER_LOG_SPEED];
    double *change = s->model.residuals;
    double step[PARAMETER_COUNT];

    p->now.values[PARAMETER_LOG_SPEED] += BREF_DIFFERENCE_STEP;
    const bool is_flown = bref_predict(p);
    for (size_t i = 0; i < p->fit->count; i++) {
        change[i] = p->fit->points[i].residual;
    }
    p->now.values[PARAMETER_LOG_SPEED] = log_speed;
    if (is_flown && bref_predict(p)) {
        for (size_t i = 0; i < p->fit->count; i++) {
            change[i] = (change[i] - p->fit->points[i].residual) / BREF_DIFFERENCE_STEP;
        }
        BREF_TRY(bref_weighted_step(&s->model, s->weighting.weights, change, step, NULL));
        p->fit->drag_per_speed = p->fit->drag.value * step[0] / exp(log_speed);
    }
    return BREF_OK;
}

bref_status bref_calibration_estimate(bref_calibration_search *s)
{
    bref_predictor *p = &s->predictor;
    bref_calibration *fit = p->fit;
    const bref_estimate climb = estimate_of_parameter(s, PARAMETER_CLIMB);
    const double elevation = p->sets_elevation ? angle_of(climb.value) : NAN;
    const double reach = (angle_of(climb.high) - angle_of(climb.low)) / 2;

    fit->drag = estimate_of_drag(s);
    fit->speed = exponential_of(estimate_of_parameter(s, PARAMETER_LOG_SPEED));
    fit->elevation = (bref_estimate){elevation, reach / s->weighting.quantile, angle_of(climb.low),
                                     angle_of(climb.high)};
    fit->release = estimate_of_parameter(s, PARAMETER_RELEASE);
    fit->height = estimate_of_parameter(s, PARAMETER_Y);
    fit->value = fit->target == BREF_CALIBRATE_SPEED ? fit->speed : fit->drag;
    fit->drag_per_speed = NAN;
    if (p->now.is_free[PARAMETER_LOG_DRAG] && isnan(fit->speed.sd) && fit->speed.value > 0) {
        BREF_TRY(estimate_drag_per_speed(s));
    }
    if (!bref_predict(p)) {
        return p->status == BREF_ERR_SYSTEM ? BREF_ERR_SYSTEM : BREF_ERR_CONVERGENCE;
    }
    return p->now.is_free[PARAMETER_KNOTS] ? estimate_curve(s) : BREF_OK;
}
