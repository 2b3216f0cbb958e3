#include "flight/integrator.h"

#include "base/constants.h"
#include "base/search.h"
#include "flight/edges.h"

#include <float.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_minmax.h>

/* `share` is the part of the tolerance that one step's error estimate may take. It was set from
 * random flights, to leave the whole flight's error several times below the tolerance. */
static const struct {
    const gsl_odeiv2_step_type *const *type;
    double order; /* the power of the step in the error estimate */
    unsigned evaluations;
    double share;
} STEPPERS[] = {
    [BREF_RKCK] = {&gsl_odeiv2_step_rkck, 5, 6, 0.1},
    [BREF_RKF45] = {&gsl_odeiv2_step_rkf45, 5, 6, 0.03},
    [BREF_RK8PD] = {&gsl_odeiv2_step_rk8pd, 8, 13, 0.1},
    [BREF_RK4] = {&gsl_odeiv2_step_rk4, 5, 11, 0.003},
    [BREF_RK2] = {&gsl_odeiv2_step_rk2, 3, 3, 0.1},
};

#define ROUGH_ALLOWANCE 0.02
enum { MAX_RETRIES = 200 };

typedef struct flight {
    gsl_odeiv2_step *step;
    gsl_odeiv2_system system;
    bref_stepper stepper;
    bref_regime regime;
    const bref_goal *goal;
    bref_path *path;
    bool rough;
    double first_cut;   /* the integrator's */
    bool entering;      /* the next step is the first in its regime */
    double allowance;   /* for one step's error, as it will be at the end of the flight (m) */
    double wanted;      /* the step that the error estimate asks for */
    double speed_drift; /* the sum of the steps' error estimates in velocity */
    bref_readings *now, *next;
    int zone; /* of the wind, when `now` was read */
} flight;

void bref_integrator_release(bref_integrator *integrator)
{
    if (integrator->step) {
        gsl_odeiv2_step_free(integrator->step);
    }
    integrator->step = NULL;
}

static int rough_derivative(double time, const double state[], double rate[], void *regime)
{
    bref_regime_follow(
        regime, &(bref_state){{state[0], state[1], state[2]}, {state[3], state[4], state[5]}});
    return bref_regime_derivative(time, state, rate, regime);
}

/* About how long an error in velocity has left to grow into one in position. */
static double horizon(const flight *run, const bref_node *node)
{
    const bref_goal *goal = run->goal;
    const double left = goal->time - node->time;
    const double to_go = goal->range - vec3_dot(goal->axis, node->state.position);
    const double closing = vec3_dot(goal->axis, node->state.velocity);
    const double gravity = -run->regime.model->earth.gravity.y;

    if (to_go < 10 * closing || goal->floor == -INFINITY || !(gravity > 0)) {
        return to_go < left * closing ? to_go / closing : left;
    }
    const double climb = fabs(run->now->rate[GAUGE_WIND_LAYER]);
    const double height = fabs(run->now->value[GAUGE_WIND_LAYER] - goal->floor);
    const double fall = 2 * (climb + sqrt(2 * gravity * height)) / gravity;
    return GSL_MIN(left, fall);
}

/* Drag has a kink where the airspeed is zero, as at the top of a vertical shot, and error
 * estimates fail within reach of it. Keep away, down to a step in which drag does not matter. */
static double clear_of_standstill(const flight *run, const bref_node *node, double step,
                                  double harmless)
{
    const double airspeed = run->now->value[GAUGE_BC_BAND];
    const double push2 = vec3_dot(node->leaving, node->leaving);

    if (9 * step * step * push2 <= airspeed * airspeed || run->regime.scale == 0) {
        return step;
    }
    const double factor =
        fabs(bref_regime_drag_factor(&run->regime, run->now->value[GAUGE_MACH], run->now->density));
    const double limit = fmax(airspeed / (3 * sqrt(push2)), cbrt(harmless / (factor * push2)));
    return fmin(step, limit);
}

static double plan_step(const flight *run, const bref_node *node, bref_attempt *attempt)
{
    const double step = clear_of_standstill(run, node, run->wanted, attempt->harmless);
    int side = 0;
    const double to_knot =
        run->rough ? INFINITY : bref_edges_time_to_knot(&run->regime, run->now, &side);

    if (run->first_cut > 0 && run->entering) {
        return run->first_cut * GSL_MIN(step, to_knot);
    }
    attempt->aim_gauge = GAUGE_MACH;
    attempt->aim_side = to_knot <= step ? side : 0;
    return to_knot <= step ? to_knot : to_knot < 2 * step ? to_knot / 2 : step;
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
    run->path->evaluations += STEPPERS[run->stepper].evaluations;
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
    if (share < 1e-3) {
        return 2;
    }
    const double order = STEPPERS[run->stepper].order;
    /* Fourth roots stand in for the fifth: they are much quicker, and the next step corrects. */
    const double factor = 0.9 / (order == 5 && share < 1 ? sqrt(sqrt(share)) * (1.25 - 0.25 * share)
                                                         : pow(share, 1 / order));
    return factor > 2 ? 2 : factor > 0.1 ? factor : 0.1;
}

static void note_limits(const flight *run)
{
    const bref_gauge *mach = &run->regime.gauges[GAUGE_MACH];
    const bref_gauge *layer = &run->regime.gauges[GAUGE_AIR_LAYER];

    if (isinf(mach->high - mach->low) && mach->count) {
        run->path->notes |= BREF_NOTE_LEFT_DRAG_TABLE;
    }
    if (isinf(layer->high - layer->low) && layer->count) {
        run->path->notes |= BREF_NOTE_LEFT_ATMOSPHERE;
    }
}

/* Reads the forces and gauges anew at a node, where the regime may have jumped. */
static void restart(flight *run, bref_node *node)
{
    if (run->zone != run->regime.gauges[GAUGE_WIND_ZONE].cell) {
        run->zone = run->regime.gauges[GAUGE_WIND_ZONE].cell;
        bref_regime_follow_airspeed(&run->regime, &node->state);
    }
    node->leaving = bref_regime_acceleration(&run->regime, &node->state);
    bref_regime_read(&run->regime, &node->state, node->leaving, run->now);
}

/* Adds one node to the path. */
static bool advance(flight *run)
{
    bref_node *from = &run->path->nodes[run->path->count - 1];
    bref_node *to = from + 1;
    const double left = run->goal->time - from->time;
    const double weight = horizon(run, from);
    const double allowed = run->allowance + 2 * DBL_EPSILON * vec3_norm1(from->state.position);
    bref_attempt attempt = {from, to, run->now, run->next,
                            .harmless = 0.1 * allowed / (weight + 1e-3)};
    double step = plan_step(run, from, &attempt);

    for (int retry = 0; retry < MAX_RETRIES; retry++) {
        attempt.aim_side = step < left ? attempt.aim_side : 0;
        to->time = step < left ? from->time + step : run->goal->time;
        to->time = to->time > from->time ? to->time : nextafter(from->time, INFINITY);
        step = to->time - from->time;
        note_limits(run);

        const bref_sample error = apply_step(run, from, to, step);
        const double share = (error.x + error.y * GSL_MAX(weight, step)) / allowed;
        if (!(share <= 1)) {
            step = run->wanted = step * step_factor(run, share);
            attempt.aim_side = 0;
            continue;
        }
        const double taken = step;
        bref_regime_read(&run->regime, &to->state, to->arriving, run->next);
        if (run->rough || bref_edges_settle(&run->regime, &attempt, &step)) {
            if (share > 0.1 || 2 * taken > run->wanted) {
                run->wanted = taken * step_factor(run, share);
            }
            to->drift = from->drift + error.x + (run->speed_drift + error.y) * taken;
            run->speed_drift += error.y + attempt.slip;
            run->entering = attempt.crossed;
            run->path->count++;
            return true;
        }
        restart(run, from);
    }
    return false;
}

static bref_status fly(flight *run, bref_error *err)
{
    bref_path *path = run->path;
    do {
        if (path->count == path->capacity || path->count > BREF_MAX_STEPS) {
            BREF_TRY(bref_path_grow(path, err));
        }
        if (!advance(run)) {
            return bref_fail(
                err, BREF_ERR_CONVERGENCE,
                "the solver finds no step that meets the tolerance, %g s into the flight",
                path->nodes[path->count - 1].time);
        }
        bref_node *node = &path->nodes[path->count - 1];
        if (!(vec3_norm1(node->state.position) < 1e15)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "damping: the flight runs away, past 1e15 m after %g s", node->time);
        }
        bref_readings *spare = run->now;
        run->now = run->next;
        run->next = spare;
        const double height = run->now->value[GAUGE_WIND_LAYER];
        if (fabs(height - run->regime.air.centre) > 0.7 * run->regime.air.reach) {
            bref_regime_lead_air(&run->regime, height, run->now->rate[GAUGE_WIND_LAYER]);
        }
        if (run->regime.gauges_used > GAUGE_BC_BAND) {
            restart(run, node);
        }
    } while (!bref_path_meets(path, &run->regime.model->earth, run->goal));
    return BREF_OK;
}

bref_status bref_integrate(bref_integrator *integrator, const bref_model *model,
                           const bref_state *start, const bref_goal *goal, double tolerance,
                           bref_path *path, bref_error *err)
{
    if (!integrator->step || integrator->allocated != integrator->stepper) {
        bref_integrator_release(integrator);
        integrator->allocated = integrator->stepper;
        integrator->step = gsl_odeiv2_step_alloc(*STEPPERS[integrator->stepper].type, 6);
    }
    if (!integrator->step) {
        return bref_fail_memory(err);
    }
    bref_path_reset(path, false, bref_model_spin_scale(model, vec3_norm(start->velocity)));
    BREF_TRY(bref_path_grow(path, err));

    bref_readings readings[2];
    flight run; /* not zeroed: the regime is large */
    run.step = integrator->step;
    run.stepper = integrator->stepper;
    run.goal = goal;
    run.path = path;
    run.rough = tolerance == BREF_ROUGH;
    run.system = (gsl_odeiv2_system){run.rough ? rough_derivative : bref_regime_derivative, NULL, 6,
                                     &run.regime};
    run.allowance = run.rough ? ROUGH_ALLOWANCE : tolerance * STEPPERS[run.stepper].share;
    run.first_cut = integrator->first_cut;
    run.entering = true;
    run.speed_drift = 0;
    run.now = readings;
    run.next = readings + 1;
    bref_regime_start(&run.regime, model, start);

    run.zone = run.regime.gauges[GAUGE_WIND_ZONE].cell;

    bref_node *first = &path->nodes[path->count++];
    *first = (bref_node){.state = *start};
    restart(&run, first);
    first->arriving = first->leaving;
    path->evaluations = 1;
    /* Long enough to change the velocity by a few percent. */
    run.wanted = (run.rough ? 0.2 : 0.03) * (vec3_norm1(start->velocity) + 1) /
                 (vec3_norm1(first->leaving) + 1);
    return fly(&run, err);
}
