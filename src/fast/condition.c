#include "fast/condition.h"

#include <gsl/gsl_minmax.h>

/* At the greatest, rounding sets the error. A guess stays low, as a high one costs steps. */
#define GREATEST_CONDITION 1e6
#define GREATEST_GUESS 100.0

/* In flat fire, drag makes the path turn about this many times as far as in a vacuum. */
#define TURN_WITH_DRAG 3.0

/* An error along the path shows across it by the angle through which the path has turned, which a
 * wind adds to. Twice that is taken. */
static double condition_of_turn(double turn)
{
    return GSL_MAX(GSL_MIN(2 * turn, 1), BREF_LEAST_CONDITION);
}

/* Lift may turn a path and turn it back. */
static bool errors_lie_along_path(const bref_model *model, const bref_goal *goal)
{
    return goal->range < INFINITY && !bref_model_has_lift(model);
}

double bref_condition_guess(const bref_model *model, bref_vec3 velocity, const bref_goal *goal)
{
    const double speed = vec3_norm(velocity);
    const double gravity = fabs(model->earth.gravity.y);

    if (errors_lie_along_path(model, goal) && speed > 0) {
        return condition_of_turn(
            TURN_WITH_DRAG * (gravity * goal->range + bref_wind_greatest(&model->wind) * speed) /
            (speed * speed));
    }
    if (goal->range < INFINITY || goal->floor == -INFINITY) {
        return 1;
    }
    const double fall = sqrt(velocity.y * velocity.y + 2 * gravity * fabs(goal->floor));
    return fall * GREATEST_GUESS > speed ? GSL_MAX(speed / fall, 1) : GREATEST_GUESS;
}

double bref_condition(const bref_model *model, bref_vec3 velocity, const bref_goal *goal,
                      bref_ending ending, const bref_state *end)
{
    if (ending == BREF_END_TIME) {
        return 1;
    }
    const double speed = vec3_norm(end->velocity);
    const bref_vec3 normal =
        ending == BREF_END_RANGE ? goal->axis : bref_earth_place(&model->earth, end->position).up;
    double condition = bref_crossing_condition(end->velocity, normal);

    if (ending == BREF_END_RANGE && errors_lie_along_path(model, goal)) {
        const bref_vec3 change =
            vec3_add_scaled(end->velocity, velocity, -speed / vec3_norm(velocity));
        condition *=
            condition_of_turn((vec3_norm1(change) + bref_wind_greatest(&model->wind)) / speed);
    }
    return condition < GREATEST_CONDITION ? condition : GREATEST_CONDITION;
}

static double greatest_of(const bref_wind_list *list)
{
    double greatest = 0;

    for (size_t i = 0; list && i < list->count; i++) {
        greatest = GSL_MAX(greatest, vec3_norm1(list->wind[i]));
    }
    return greatest;
}

double bref_wind_greatest(const bref_wind *wind)
{
    return vec3_norm1(wind->near) + greatest_of(wind->zones) + greatest_of(wind->layers);
}
