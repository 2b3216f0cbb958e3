#include "core/integrator.h"

#include "base/constants.h"
#include "base/search.h"
#include "core/discontinuity.h"
#include "core/progress.h"
#include "fast/cpu.h"
#include "fast/step_control.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_minmax.h>

/* `share` is the part of the tolerance that one step's error estimate may take. It was set from
 * random flights, to leave the whole flight's error below the tolerance. `actual` is
 * the most that the step's true error is of its estimate. */
static const struct {
    const gsl_odeiv2_step_type *const *type;
    double order; /* the power of the step in the error estimate */
    unsigned evaluations;
    double share, actual;
} STEPPERS[] = {
    [BREF_RKCK] = {&gsl_odeiv2_step_rkck, 5, 6, STRIDE_SHARE, 1},
    [BREF_RKF45] = {&gsl_odeiv2_step_rkf45, 5, 6, 0.03, 1},
    [BREF_RK8PD] = {&gsl_odeiv2_step_rk8pd, 8, 13, 0.1, 1},
    [BREF_RK4] = {&gsl_odeiv2_step_rk4, 5, 11, 0.003, 1},
    [BREF_RK2] = {&gsl_odeiv2_step_rk2, 3, 3, 0.1, 0.1},
};

#define ROUGH_ALLOWANCE 0.02
enum { MAX_RETRIES = 200, MAX_JUMPS = 2000 };

typedef struct flight {
    bref_progress on;
    gsl_odeiv2_step *step;
    gsl_odeiv2_system system;
    bref_stepper stepper;
    bool rough;
    bool stale; /* `now` is of an earlier node */
    bref_readings *now, *next;
    int zone;  /* of the wind, when `now` was read */
    int jumps; /* from one wind zone or bc band to another */
    int axes;  /* of the quick loop; 0 if the flight is not plain */
    gsl_odeiv2_step *cruise_step;
} flight;

void bref_integrator_release(bref_integrator *integrator)
{
    for (size_t i = 0; i < BREF_COUNT(integrator->steps); i++) {
        if (integrator->steps[i]) {
            gsl_odeiv2_step_free(integrator->steps[i]);
        }
        integrator->steps[i] = NULL;
    }
}

/* The stepper for 5, 6 or 7 equations; NULL without memory. */
static gsl_odeiv2_step *step_for(bref_integrator *integrator, int equations)
{
    const gsl_odeiv2_step_type *type = *STEPPERS[integrator->stepper].type;
    gsl_odeiv2_step **step = &integrator->steps[equations - 5];

    if (*step && (*step)->type != type) {
        gsl_odeiv2_step_free(*step);
        *step = NULL;
    }
    return *step = *step ? *step : gsl_odeiv2_step_alloc(type, (size_t)equations);
}

static int rough_derivative(double time, const double state[], double rate[], void *regime)
{
    bref_regime_follow(
        regime, &(bref_state){{state[0], state[1], state[2]}, {state[3], state[4], state[5]}});
    return bref_regime_derivative(time, state, rate, regime);
}

/* Drag has a kink where the airspeed is zero, as at the top of a vertical shot, and error
 * estimates fail within reach of it. Keep away, down to a step in which drag does not matter. */
static double clear_of_standstill(const flight *run, const bref_node *node, double step,
                                  double harmless)
{
    const double airspeed = run->now->value[GAUGE_BC_BAND];
    const double push2 = vec3_dot(node->leaving, node->leaving);

    if (9 * step * step * push2 <= airspeed * airspeed || run->on.regime.scale == 0) {
        return step;
    }
    const double factor = fabs(
        bref_regime_drag_factor(&run->on.regime, run->now->value[GAUGE_MACH], run->now->density));
    const double limit = fmax(airspeed / (3 * sqrt(push2)), cbrt(harmless / (factor * push2)));
    return fmin(step, limit);
}

static double plan_step(const flight *run, const bref_node *node, bref_attempt *attempt)
{
    const double step = clear_of_standstill(run, node, run->on.wanted, attempt->harmless);
    int side = 0;
    const double to_knot =
        run->rough ? INFINITY : bref_edges_time_to_knot(&run->on.regime, run->now, &side);

    if (run->on.first_cut > 0 && run->on.entering) {
        return run->on.first_cut * GSL_MIN(step, to_knot);
    }
    attempt->aim_gauge = GAUGE_MACH;
    attempt->aim_side = to_knot <= STRIDE_STRETCH * step ? side : 0;
    return stride_toward(to_knot, step);
}

/* One call of GSL's stepper. x and y of the result are its error in position and in velocity. */
static bref_sample apply_step(flight *run, const bref_node *from, bref_node *to, double step)
{
    const bref_vec3 r = from->state.position;
    const bref_vec3 v = from->state.velocity;
    const double rate[6] = {v.x, v.y, v.z, from->leaving.x, from->leaving.y, from->leaving.z};
    double y[6] = {r.x, r.y, r.z, v.x, v.y, v.z};
    double error[6];
    double end_rate[6];

    gsl_odeiv2_step_apply(run->step, from->time, step, y, error, rate, end_rate, &run->system);
    run->on.path->evaluations += STEPPERS[run->stepper].evaluations;
    to->state = (bref_state){{y[0], y[1], y[2]}, {y[3], y[4], y[5]}};
    to->arriving = to->leaving = (bref_vec3){end_rate[3], end_rate[4], end_rate[5]};
    bref_sample size = {fabs(error[0]) + fabs(error[1]) + fabs(error[2]),
                        fabs(error[3]) + fabs(error[4]) + fabs(error[5])};
    if (run->stepper == BREF_RK8PD) { /* its steps can outrun the dense output */
        const bref_segment segment = bref_segment_between(from, to, false);
        size.x += bref_segment_error(&segment);
    }
    return size;
}

/* The factor by which a step with this share of its allowed error should change. */
static double step_factor(const flight *run, double share)
{
    const double order = STEPPERS[run->stepper].order;
    if (order == 5) {
        return stride_wanted(stride_room_after(0, 1, share));
    }
    return fmin(fmax(0.7 * pow(share, -1 / order), 0.1), 2);
}

static void note_limits(const flight *run)
{
    const bref_gauge *mach = &run->on.regime.gauges[GAUGE_MACH];
    const bref_gauge *layer = &run->on.regime.gauges[GAUGE_AIR_LAYER];

    if (isinf(mach->high - mach->low) && mach->count) {
        run->on.path->notes |= BREF_NOTE_LEFT_DRAG_TABLE;
    }
    if (isinf(layer->high - layer->low) && layer->count) {
        run->on.path->notes |= BREF_NOTE_LEFT_ATMOSPHERE;
    }
}

/* Reads the forces and gauges anew at a node, where the regime may have jumped. */
static void restart(flight *run, bref_node *node)
{
    if (run->zone != run->on.regime.gauges[GAUGE_WIND_ZONE].cell) {
        run->zone = run->on.regime.gauges[GAUGE_WIND_ZONE].cell;
        bref_regime_follow_airspeed(&run->on.regime, &node->state);
    }
    node->leaving = bref_regime_acceleration(&run->on.regime, &node->state);
    bref_regime_read(&run->on.regime, &node->state, node->leaving, run->now);
}

/* Adds one node to the path. */
static bool advance(flight *run)
{
    bref_node *from = &run->on.path->nodes[run->on.path->count - 1];
    bref_node *to = from + 1;
    const double left = run->on.goal->time - from->time;
    const double weight = bref_horizon(&run->on, from, run->now->value[GAUGE_WIND_LAYER],
                                       run->now->rate[GAUGE_WIND_LAYER]);
    /* rk4's estimate is a difference of two velocities, and has their rounding. */
    const double noise =
        run->stepper == BREF_RK4 ? 2 * DBL_EPSILON * vec3_norm1(from->state.velocity) * weight : 0;
    const double allowed = bref_allowed_from(&run->on, from) + noise;
    bref_attempt attempt = {from, to, run->now, run->next,
                            .harmless = STRIDE_SLIP_SHARE * allowed / (weight + 1e-3)};
    double step = plan_step(run, from, &attempt);

    for (int retry = 0; retry < MAX_RETRIES; retry++) {
        attempt.aim_side = step < left ? attempt.aim_side : 0;
        to->time = step < left ? from->time + step : run->on.goal->time;
        to->time = to->time > from->time ? to->time : nextafter(from->time, INFINITY);
        step = to->time - from->time;
        note_limits(run);

        const bref_sample error = apply_step(run, from, to, step);
        const double share = (error.x + error.y * GSL_MAX(weight, step)) / allowed;
        if (!(share <= 1)) {
            step = run->on.wanted = step * step_factor(run, share);
            attempt.aim_side = 0;
            continue;
        }
        const double taken = step;
        bref_regime_read(&run->on.regime, &to->state, to->arriving, run->next);
        if (run->rough || bref_edges_settle(&run->on.regime, &attempt, &step)) {
            if (share > 0.02 || 2 * taken > run->on.wanted) {
                run->on.wanted = taken * step_factor(run, share);
            }
            const double actual = STEPPERS[run->stepper].actual;
            bref_accept_node(&run->on, to, actual * error.x, actual * error.y, attempt.slip);
            run->on.entering = attempt.crossed;
            return true;
        }
        restart(run, from);
    }
    return false;
}

/* Whether the quick loop added any nodes. It keeps clear of the air's edges. */
static bool cruise(flight *run)
{
    const bref_gauge *layer = &run->on.regime.gauges[GAUGE_AIR_LAYER];
    const bref_air_series *air = &run->on.regime.air;
    const double altitude = run->on.regime.model->air.altitude + air->centre;
    const size_t count = run->on.path->count;
    bref_cruise *loop = bref_cruise_portable;

    if (!run->axes || (layer->count && !(altitude - 2 * air->reach > layer->low &&
                                         altitude + 2 * air->reach < layer->high &&
                                         isfinite(layer->high - layer->low)))) {
        return false;
    }
#ifdef __x86_64__
    loop = bref_cpu_best() == BREF_CPU_PORTABLE ? loop : bref_cruise_avx2;
#endif
    loop(&run->on, run->axes, run->cruise_step);
    run->stale = run->stale || run->on.path->count > count;
    return run->on.path->count > count;
}

static bool add_nodes(flight *run)
{
    bref_node *from = &run->on.path->nodes[run->on.path->count - 1];

    if (cruise(run)) {
        return true;
    }
    if (run->on.span) {
        return false;
    }
    if (run->stale) {
        run->stale = false;
        restart(run, from);
    }
    const int zone = run->zone;
    const int band = run->on.regime.gauges[GAUGE_BC_BAND].cell;
    if (!advance(run)) {
        return false;
    }
    bref_readings *spare = run->now;
    run->now = run->next;
    run->next = spare;
    if (run->on.regime.gauges_used > GAUGE_BC_BAND) {
        restart(run, from + 1);
    }
    run->jumps += zone != run->zone || band != run->on.regime.gauges[GAUGE_BC_BAND].cell;
    return true;
}

static bref_status take_off(flight *run, const bref_model *model, const bref_state *start,
                            bref_error *err)
{
    bref_progress *on = &run->on;

    on->span = NULL;
    bref_path_reset(on->path, false, bref_model_spin_scale(model, vec3_norm(start->velocity)));
    BREF_TRY(bref_path_grow(on->path, err));
    bref_regime_start(&on->regime, model, start);
    const bref_vec3 acceleration = bref_regime_acceleration(&on->regime, start);
    on->path->nodes[on->path->count++] = (bref_node){0, *start, acceleration, acceleration, 0};
    on->path->evaluations = 1;
    on->wanted = stride_wanted(
        stride_first_room(vec3_norm1(start->velocity), vec3_norm1(acceleration), on->allowance));
    on->entering = true;
    on->speed_drift = 0;
    run->zone = on->regime.gauges[GAUGE_WIND_ZONE].cell;
    run->stale = true;
    run->jumps = 0;
    return BREF_OK;
}

static bref_status fly(flight *run, const bref_model *model, const bref_state *start,
                       bref_error *err)
{
    bref_path *path = run->on.path;
    bref_regime *regime = &run->on.regime;

    BREF_TRY(take_off(run, model, start, err));
    do {
        if (path->count + BREF_CRUISE_NODES > path->capacity || path->count > BREF_MAX_STEPS) {
            BREF_TRY(bref_path_grow(path, err));
        }
        if (!add_nodes(run)) {
            return bref_fail(
                err, BREF_ERR_CONVERGENCE,
                "the solver finds no step that meets the tolerance, %g s into the flight",
                path->nodes[path->count - 1].time);
        }
        const bref_node *node = &path->nodes[path->count - 1];
        if (!(vec3_norm1(node->state.position) < 1e15)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "damping: the flight runs away, past 1e15 m after %g s", node->time);
        }
        if (run->jumps > MAX_JUMPS) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%s: %g s into the flight, the projectile is trapped on an edge where "
                             "the two sides push it back and forth; end the flight sooner",
                             model->wind.zones ? "wind-zones" : "bc", node->time);
        }
        const double height =
            run->stale ? node->state.position.y : run->now->value[GAUGE_WIND_LAYER];
        if (fabs(height - regime->air.centre) > 0.7 * regime->air.reach) {
            bref_regime_lead_air(regime, height,
                                 run->stale ? node->state.velocity.y
                                            : run->now->rate[GAUGE_WIND_LAYER]);
        }
    } while (!bref_path_meets(path, &regime->model->earth, run->on.goal));
    return BREF_OK;
}

bref_status bref_integrate(bref_integrator *integrator, const bref_model *model,
                           const bref_state *start, const bref_goal *goal, double tolerance,
                           bref_path *path, bref_error *err)
{
    bref_readings readings[2];
    flight run; /* not zeroed: the regime is large */

    run.stepper = integrator->stepper;
    run.rough = tolerance == BREF_ROUGH;
    run.axes = run.rough || run.stepper != BREF_RKCK || model->drag.scale == 0
                   ? 0
                   : bref_plain_axes(model, start);
    run.step = step_for(integrator, 6);
    run.cruise_step = run.axes ? step_for(integrator, 2 * run.axes + 1) : run.step;
    if (!run.step || !run.cruise_step) {
        return bref_fail_memory(err);
    }
    run.system = (gsl_odeiv2_system){run.rough ? rough_derivative : bref_regime_derivative, NULL, 6,
                                     &run.on.regime};
    run.now = readings;
    run.next = readings + 1;
    run.on.goal = goal;
    run.on.path = path;
    run.on.allowance =
        run.rough ? ROUGH_ALLOWANCE
                  : fmin(tolerance * STEPPERS[run.stepper].share, stride_allowance(tolerance));
    run.on.first_cut = integrator->first_cut;
    run.on.spanning = integrator->end_only && (goal->range < INFINITY || goal->floor == -INFINITY);
    const bref_status status = fly(&run, model, start, err);
    if (!run.on.span) {
        return status;
    }
    run.on.spanning = false; /* a span is right only as a whole */
    return fly(&run, model, start, err);
}
