/* The size of the next step: h S (E/D)^(-1/q), as in GSL's standard control, but with the local
 * error weighed in metres. */
#ifndef BREF_CORE_STEP_SIZE_H
#define BREF_CORE_STEP_SIZE_H

#include "core/path.h"

/* A step's local error estimate, as sums over the three axes. */
typedef struct bref_local_error {
    double position, velocity;
} bref_local_error;

/* About how long (s) the flight has left from a node. An error in velocity grows to one in position
 * over that time. */
double bref_time_to_go(const bref_goal *goal, const bref_model *model, const bref_node *node);

/* The error (m) that the step from the path's last node may make, given that of an early step. */
double bref_step_allowance(double allowance, const bref_path *path);

/* A step to begin with, from the time in which the velocity changes by itself. */
double bref_step_first(const bref_node *start, double allowance);

/* The factor on a step whose error was `ratio` times its allowance, and goes with step^order. */
double bref_step_factor(double ratio, int order);

/* `step`, or a shorter one that keeps clear of zero airspeed, as at the top of a vertical shot.
 * Drag has a kink there, near which error estimates fail. `harmless` is an error in velocity (m/s).
 */
double bref_step_near_rest(const bref_forces *forces, const bref_node *node, double airspeed,
                           double harmless, double step);

#endif
