/* The steps control the error at a given time. A last row is found on a surface, where that error
 * shows times a condition number: above 1 where the flight grazes the ground, and far below 1 at a
 * range in flat fire, whose errors lie along the path and only change the time of arrival. */
#ifndef BREF_FAST_CONDITION_H
#define BREF_FAST_CONDITION_H

#include "core/path.h"

/* It sets how much looser than the position the time at a range may be, as the manual says. */
#define BREF_LEAST_CONDITION 0.125

/* Before the flight. */
double bref_condition_guess(const bref_model *model, bref_vec3 velocity, const bref_goal *goal);

/* After it. */
double bref_condition(const bref_model *model, bref_vec3 velocity, const bref_goal *goal,
                      bref_ending ending, const bref_state *end);

/* No less than the speed of the wind anywhere. */
double bref_wind_greatest(const bref_wind *wind);

/* Whether a flight that was stepped for the `guess` has to be flown again. The tolerance has this
 * much to spare in tests/sweep/tolerance.c. */
static inline bool bref_condition_exceeds(double condition, double guess)
{
    const double slack = 1.15;
    return condition > slack * guess;
}

#endif
