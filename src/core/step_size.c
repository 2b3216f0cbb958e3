#include "core/step_size.h"

#include <gsl/gsl_minmax.h>

/* The safety factor S, and the limits on a change. GSL's control has 0.9, 0.2 and 5; ours grows
 * more warily, since the next smooth piece may be rougher than the last. */
#define SAFETY 0.8
#define LEAST_FACTOR 0.1
#define GREATEST_FACTOR 3.0

/* Local errors add up, so past a usual flight's steps each is allowed less, down to a floor. */
#define USUAL_STEPS 64.0
#define LEAST_SHARE 0.1

/* A range that is further off than this (s) may never be reached before the floor. */
#define FAR_OFF 10.0

/* A step near rest changes the velocity by at most this share of the airspeed. */
#define SHARE_OF_AIRSPEED (1.0 / 3)

double bref_time_to_go(const bref_goal *goal, const bref_model *model, const bref_node *node)
{
    const double left = goal->time - node->time;
    const double distance = goal->range - vec3_dot(goal->axis, node->state.position);
    const double closing = vec3_dot(goal->axis, node->state.velocity);
    const double gravity = -model->earth.gravity.y;

    if (distance < FAR_OFF * closing || goal->floor == -INFINITY || !(gravity > 0)) {
        return distance < left * closing ? distance / closing : left;
    }
    /* No less than a vacuum takes to go up and come down. */
    const bref_place place = bref_earth_place(&model->earth, node->state.position);
    const double climb = fabs(vec3_dot(node->state.velocity, place.up));
    const double fall = sqrt(2 * gravity * fabs(place.height - goal->floor));
    return GSL_MIN(left, 2 * (climb + fall) / gravity);
}

double bref_step_allowance(double allowance, const bref_path *path)
{
    return allowance * GSL_MAX(GSL_MIN(USUAL_STEPS / (double)path->count, 1), LEAST_SHARE);
}

/* The ones keep a shot at rest, or without forces, from a step of 0 or of infinity. */
double bref_step_first(const bref_node *start, double allowance)
{
    const double time = (vec3_norm1(start->state.velocity) + 1) / (vec3_norm1(start->leaving) + 1);
    return time * GSL_MIN(sqrt(sqrt(allowance)), LEAST_FACTOR);
}

double bref_step_factor(double ratio, int order)
{
    const double factor = SAFETY * pow(ratio, -1.0 / order);
    return factor > LEAST_FACTOR ? GSL_MIN(factor, GREATEST_FACTOR) : LEAST_FACTOR;
}

/* Within a step h of rest, a force k u^2 changes the velocity by less than k a^2 h^3. */
double bref_step_near_rest(const bref_forces *forces, const bref_node *node, double airspeed,
                           double harmless, double step)
{
    const bref_model *model = forces->model;
    const double a = vec3_norm(node->leaving);

    if (step * a <= SHARE_OF_AIRSPEED * airspeed) {
        return step;
    }
    const double k = fabs(bref_forces_drag_factor(forces, &node->state)) +
                     fabs(model->lift.scale) * model->air.muzzle.density;
    return fmin(step, fmax(SHARE_OF_AIRSPEED * airspeed / a, cbrt(harmless / (k * a * a))));
}
