/* The steps control the error at a given time. A last row is found on a surface, where that error
 * shows times a leverage: above 1 where the flight grazes the ground, and far below 1 at a range in
 * flat fire, whose errors lie along the path and only change the time of arrival. */
#ifndef BREF_FAST_CONDITION_H
#define BREF_FAST_CONDITION_H

#include "core/path.h"

#include <gsl/gsl_minmax.h>

#define BREF_LEAST_CONDITION 0.125
#define BREF_GREATEST_CONDITION 1e6

static inline double bref_condition_of_turn(double turn)
{
    return GSL_MAX(GSL_MIN(2 * turn, 1), BREF_LEAST_CONDITION);
}

/* Before the flight. In flat fire, drag makes the path turn about three times as far as a vacuum.
 */
static inline double bref_condition_guess(const bref_model *model, bref_vec3 velocity,
                                         const bref_goal *goal)
{
    const double speed = vec3_norm(velocity) + 1e-9;

    if (goal->range < INFINITY && !model->wind.zones && !model->wind.layers) {
        const double fall = fabs(model->earth.gravity.y) * goal->range;
        return bref_condition_of_turn(3 * (fall + vec3_norm1(model->wind.near) * speed) /
                                     (speed * speed));
    }
    if (goal->range < INFINITY || goal->floor == -INFINITY) {
        return 1;
    }
    const double fall =
        sqrt(velocity.y * velocity.y + fabs(2 * model->earth.gravity.y * goal->floor));
    return GSL_MAX(GSL_MIN(speed / (fall + 1e-9), 100), 1);
}

/* After it. */
static inline double bref_condition(const bref_model *model, bref_vec3 velocity,
                                   const bref_goal *goal, bref_ending ending, const bref_state *end)
{
    if (ending == BREF_END_TIME) {
        return 1;
    }
    const double speed = vec3_norm(end->velocity);
    const bref_vec3 normal =
        ending == BREF_END_RANGE ? goal->axis : bref_earth_place(&model->earth, end->position).up;
    double leverage = bref_crossing_condition(end->velocity, normal);

    if (ending == BREF_END_RANGE && !model->wind.zones && !model->wind.layers) {
        const bref_vec3 change =
            vec3_add_scaled(end->velocity, velocity, -speed / vec3_norm(velocity));
        leverage *=
            bref_condition_of_turn((vec3_norm1(change) + vec3_norm1(model->wind.near)) / speed);
    }
    return leverage < BREF_GREATEST_CONDITION ? leverage : BREF_GREATEST_CONDITION;
}

/* Whether a flight that was stepped for the leverage `guess` has to be flown again. */
static inline bool bref_condition_exceeds(double leverage, double guess)
{
    return leverage > 1.15 * guess;
}

#endif
