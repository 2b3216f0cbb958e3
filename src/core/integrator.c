#include "core/integrator.h"

#include "base/gsl_memory.h"
#include "core/discontinuity.h"
#include "core/step_size.h"

#include <float.h>
#include <gsl/gsl_minmax.h>

/* `share` is the part of the tolerance that one step's error estimate may take. The estimate is of
 * the pair's lower order, so the step taken is better by a margin that differs from pair to pair.
 * tests/core/random_shots.c prints what each share leaves of the tolerance, and fails without it.
 */
typedef struct method {
    const gsl_odeiv2_step_type *const *type;
    int order; /* the power of the step in the error estimate */
    unsigned evaluations;
    double share;
    double error_over_estimate; /* at most */
} method;

static const method METHODS[] = {
    [BREF_RKCK] = {&gsl_odeiv2_step_rkck, 5, 6, 0.25, 1},
    [BREF_RKF45] = {&gsl_odeiv2_step_rkf45, 5, 6, 0.02, 1},
    [BREF_RK8PD] = {&gsl_odeiv2_step_rk8pd, 8, 13, 0.05, 1},
    [BREF_RK4] = {&gsl_odeiv2_step_rk4, 5, 11, 0.003, 1},
    [BREF_RK2] = {&gsl_odeiv2_step_rk2, 3, 3, 0.1, 0.1},
};

/* Errors (m) that a step is allowed: at most, since the estimates of longer steps are not to be
 * trusted; and in a rough flight. */
#define GREATEST_ALLOWANCE 3e-4
#define ROUGH_ALLOWANCE 0.02

/* The part of a step's allowance that the kink at zero airspeed may take. */
#define KINK_SHARE 0.02

/* A step is planned to end just past the next discontinuity. If that lies in its last twentieth,
 * the step is cut there by the dense output, whose error falls to zero at the step's end. */
#define OVERSHOOT 1.01
#define LATEST_CUT 0.95

/* To reach it, a step may use up the error control's safety factor. */
#define STRETCH 1.2

/* As a share of the step that the error allows. A shorter one might move nothing but for rounding.
 */
#define LEAST_PLANNED 1e-6

/* Shares of a value that are only its rounding. */
#define SAME_TIME 1e-13
#define SAME_FORCE 1e-9

/* A flight this far out (m) has run away: rounding there is above a millimetre. */
#define RUNAWAY 1e15

enum { MAX_ATTEMPTS = 200, MAX_JUMPS = 2000 };

static const bref_discontinuity NONE = {.time = INFINITY};

typedef struct flight {
    const bref_integrator *integrator;
    const method *method;
    gsl_odeiv2_step *stepper;
    const bref_goal *goal;
    bref_path *path;
    bref_forces forces;
    bool piecewise;        /* steps end on the discontinuities */
    bool new_piece;        /* the next step is the first in its smooth piece */
    double allowance;      /* m, for one step */
    double next_step;      /* s, as the error control asks */
    double velocity_error; /* m/s: the sum of the local estimates */
    int jumps;             /* of the forces */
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

gsl_odeiv2_step *bref_integrator_step(bref_integrator *integrator, size_t equations)
{
    const gsl_odeiv2_step_type *type = *METHODS[integrator->stepper].type;
    gsl_odeiv2_step **step = &integrator->steps[equations];

    if (*step && (*step)->type != type) {
        gsl_odeiv2_step_free(*step);
        *step = NULL;
    }
    if (!*step && bref_gsl_can_allocate(0)) {
        *step = gsl_odeiv2_step_alloc(type, equations);
    }
    return *step;
}

static bref_state state_of(const double y[BREF_EQUATIONS])
{
    return (bref_state){{y[0], y[1], y[2]}, {y[3], y[4], y[5]}};
}

static void unpack(bref_vec3 first, bref_vec3 second, double y[BREF_EQUATIONS])
{
    y[0] = first.x;
    y[1] = first.y;
    y[2] = first.z;
    y[3] = second.x;
    y[4] = second.y;
    y[5] = second.z;
}

/* The system for steps that run over the discontinuities. */
static int follow_derivative(double time, const double y[], double dydt[], void *forces)
{
    const bref_state state = state_of(y);
    bref_forces_follow(forces, &state);
    return bref_forces_derivative(time, y, dydt, forces);
}

/* A local error in metres, less what no shorter step would mend. rk4's estimate is a difference of
 * two velocities, and has their rounding too. */
static double beyond_rounding(const flight *run, const bref_state *state, bref_local_error error,
                              double time_to_go)
{
    const double speed = run->integrator->stepper == BREF_RK4 ? vec3_norm1(state->velocity) : 0;
    const double rounding = 2 * DBL_EPSILON * (vec3_norm1(state->position) + speed * time_to_go);
    const double excess = error.position + error.velocity * time_to_go - rounding;
    return excess < 0 ? 0 : excess;
}

/* Takes one step from node[0] to node[1].time, and sizes the next. Returns whether its error is
 * within what is `allowed` (m), where an error in velocity counts over `time_to_go`. */
static bool take_step(flight *run, bref_node node[2], double allowed, double time_to_go,
                      bref_local_error *error)
{
    const gsl_odeiv2_system system = {run->piecewise ? bref_forces_derivative : follow_derivative,
                                      NULL, BREF_EQUATIONS, &run->forces};
    const double step = node[1].time - node[0].time;
    double y[BREF_EQUATIONS];
    double y_error[BREF_EQUATIONS];
    double dydt_in[BREF_EQUATIONS];
    double dydt_out[BREF_EQUATIONS];

    unpack(node->state.position, node->state.velocity, y);
    unpack(node->state.velocity, node->leaving, dydt_in);
    gsl_odeiv2_step_apply(run->stepper, node->time, step, y, y_error, dydt_in, dydt_out, &system);
    run->path->evaluations += run->method->evaluations;
    node[1].state = state_of(y);
    node[1].arriving = node[1].leaving = state_of(dydt_out).velocity;

    const bref_state estimate = state_of(y_error);
    *error = (bref_local_error){vec3_norm1(estimate.position), vec3_norm1(estimate.velocity)};
    if (run->integrator->stepper == BREF_RK8PD) { /* its steps can outrun the dense output */
        const bref_segment segment = bref_segment_between(node, node + 1, false);
        error->position += bref_segment_error(&segment);
    }

    double next = step;
    bool good = false;
    if (run->integrator->control) {
        good = gsl_odeiv2_control_hadjust(run->integrator->control, run->stepper, y, y_error,
                                          dydt_out, &next) != GSL_ODEIV_HADJ_DEC;
    } else {
        const double ratio =
            beyond_rounding(run, &node->state, *error, GSL_MAX(time_to_go, step)) / allowed;
        next *= bref_step_factor(ratio, run->method->order);
        good = ratio <= 1;
    }
    /* A step that a discontinuity kept short, and that could grow, says little of longer ones. */
    run->next_step = next > 2 * step ? GSL_MAX(next, run->next_step) : next;
    return good;
}

/* The step that the error asks for, or one to the next discontinuity, or half way there. */
static double plan_step(const flight *run, const bref_node *node, const bref_readings *now,
                        double harmless)
{
    double step =
        bref_step_near_rest(&run->forces, node, now->value[BY_AIRSPEED], harmless, run->next_step);

    if (run->piecewise) {
        const double due =
            OVERSHOOT * bref_discontinuity_predict(&run->forces, node, now, 2 * step);
        step = due <= STRETCH * step ? GSL_MAX(due, LEAST_PLANNED * step) : GSL_MIN(due / 2, step);
    }
    return run->new_piece && run->integrator->first_cut > 0 ? step * run->integrator->first_cut
                                                            : step;
}

/* Goes on to the next smooth piece at a node. */
static void cross(flight *run, bref_node *node, bref_discontinuity at)
{
    const bref_vec3 before = node->leaving;

    bref_forces_cross(&run->forces, at.function, at.side, &node->state);
    node->leaving = bref_forces_acceleration(&run->forces, &node->state);
    run->path->evaluations++;
    run->jumps += vec3_norm1(vec3_sub(node->leaving, before)) > SAME_FORCE * vec3_norm1(before);
    run->new_piece = true;
}

/* Moves the end of a step back to `time`. */
static void cut_step(flight *run, bref_node node[2], double time)
{
    const bref_segment segment = bref_segment_between(node, node + 1, false);

    node[1].state = bref_step_state(node, &segment, false, time);
    node[1].time = time;
    node[1].arriving = node[1].leaving = bref_forces_acceleration(&run->forces, &node[1].state);
    run->path->evaluations++;
}

static void accept_step(flight *run, bref_node node[2], bref_local_error error)
{
    const bref_interval *mach = &run->forces.interval[BY_MACH];
    const bref_interval *layer = &run->forces.interval[BY_ALTITUDE];
    const double margin = run->method->error_over_estimate;

    run->velocity_error += margin * error.velocity;
    node[1].error = node[0].error + margin * error.position +
                    run->velocity_error * (node[1].time - node[0].time);
    run->path->count++;
    run->new_piece = false;
    if (mach->count && isinf(mach->high - mach->low)) {
        run->path->notes |= BREF_NOTE_LEFT_DRAG_TABLE;
    }
    if (layer->count && isinf(layer->high - layer->low)) {
        run->path->notes |= BREF_NOTE_LEFT_ATMOSPHERE;
    }
}

/* Adds one node to the path. False if no step will do. */
static bool advance(flight *run)
{
    bref_node *node = &run->path->nodes[run->path->count - 1];
    const double time_to_go = bref_time_to_go(run->goal, run->forces.model, node);
    const double allowed = bref_step_allowance(run->allowance, run->path);
    bref_readings now = bref_forces_read(&run->forces, &node->state, node->leaving);
    double step = plan_step(run, node, &now, KINK_SHARE * allowed / time_to_go);
    bref_discontinuity found = NONE;

    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        bref_local_error error;
        node[1].time = GSL_MIN(node->time + step, run->goal->time);
        if (!(node[1].time > node->time)) {
            node[1].time = nextafter(node->time, INFINITY);
        }
        step = node[1].time - node->time;
        if (!take_step(run, node, allowed, time_to_go, &error)) {
            step = run->next_step;
            continue;
        }
        if (run->piecewise) {
            /* If a step that is taken again does not find it again, only rounding hides it. */
            const bref_discontinuity again = bref_discontinuity_locate(&run->forces, node, &now);
            found = again.side || found.time > node[1].time ? again : found;
        }
        const double smooth_for = found.time - node->time;
        if (smooth_for <= SAME_TIME * node->time) {
            /* It leaves its piece at once. Halving ends the to and fro of one that rides there. */
            cross(run, node, found);
            now = bref_forces_read(&run->forces, &node->state, node->leaving);
            step /= 2;
            found = NONE;
        } else if (smooth_for < LATEST_CUT * step) {
            step = OVERSHOOT * smooth_for;
        } else if (found.side) {
            cut_step(run, node, found.time);
            accept_step(run, node, error);
            cross(run, node + 1, found);
            return true;
        } else {
            accept_step(run, node, error);
            return true;
        }
    }
    return false;
}

static bref_status fly(flight *run, bref_error *err)
{
    const bref_model *model = run->forces.model;
    bref_path *path = run->path;

    do {
        BREF_TRY(bref_path_grow(path, err));
        const bool advanced = advance(run);
        const bref_node *node = &path->nodes[path->count - 1];
        if (run->jumps > MAX_JUMPS || (!advanced && run->jumps >= MAX_ATTEMPTS)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%s: %g s into the flight, the projectile is trapped on an edge where "
                             "the two sides push it back and forth; end the flight sooner",
                             model->wind.zones   ? "wind-zones"
                             : model->drag.bands ? "bc"
                                                 : "drag",
                             node->time);
        }
        if (!advanced) {
            return bref_fail(
                err, BREF_ERR_CONVERGENCE,
                "the solver finds no step that meets the tolerance, %g s into the flight",
                node->time);
        }
        if (!(vec3_norm1(node->state.position) < RUNAWAY)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "damping: the flight runs away, past 1e15 m after %g s", node->time);
        }
    } while (!bref_path_meets(path, &model->earth, run->goal));
    return BREF_OK;
}

bref_status bref_integrate(bref_integrator *integrator, const bref_model *model,
                           const bref_state *start, const bref_goal *goal, double tolerance,
                           bref_path *path, bref_error *err)
{
    const method *pair = &METHODS[integrator->stepper];
    const bool rough = tolerance == BREF_ROUGH;
    flight run = {.integrator = integrator,
                  .method = pair,
                  .stepper = bref_integrator_step(integrator, BREF_EQUATIONS),
                  .goal = goal,
                  .path = path,
                  .piecewise = !rough && !integrator->ignores_discontinuities,
                  .new_piece = true,
                  .allowance =
                      rough ? ROUGH_ALLOWANCE : fmin(pair->share * tolerance, GREATEST_ALLOWANCE)};

    if (!run.stepper) {
        return bref_fail_memory(err);
    }
    bref_path_reset(path, false, bref_model_spin_scale(model, start->velocity));
    BREF_TRY(bref_path_grow(path, err));
    bref_forces_start(&run.forces, model, start);
    const bref_vec3 acceleration = bref_forces_acceleration(&run.forces, start);
    path->nodes[path->count++] = (bref_node){0, *start, acceleration, acceleration, 0};
    path->evaluations = 1;
    run.next_step = bref_step_first(path->nodes, run.allowance);
    return fly(&run, err);
}
