/* A flight under way, as the scalar loop and its driver share it. */
#ifndef BREF_FAST_PROGRESS_H
#define BREF_FAST_PROGRESS_H

#include "core/path.h"
#include "fast/step_control.h"

#include <float.h>
#include <gsl/gsl_minmax.h>
#include <gsl/gsl_odeiv2.h>

typedef struct bref_progress {
    const bref_model *model;
    bref_forces forces; /* at the launch */
    bref_air_series air;
    const bref_goal *goal;
    bref_path *path;
    double allowance;   /* for one step's error, as it will be at the end of the flight (m) */
    double wanted;      /* the step that the error estimate asks for */
    double speed_drift; /* the sum of the steps' error estimates in velocity */
    bool spanning;      /* the quick loop may take the curve's spans */
    const bref_drag_piece *piece; /* of the table, or a span */
} bref_progress;

/* About how long an error in velocity has left to grow into one in position. */
static inline double bref_horizon(const bref_progress *run, const bref_node *node, double height,
                                  double climb)
{
    const bref_goal *goal = run->goal;
    const double left = goal->time - node->time;
    const double to_go = goal->range - vec3_dot(goal->axis, node->state.position);
    const double closing = vec3_dot(goal->axis, node->state.velocity);
    const double gravity = -run->model->earth.gravity.y;

    if (to_go < 10 * closing || goal->floor == -INFINITY || !(gravity > 0)) {
        return to_go < left * closing ? to_go / closing : left;
    }
    const double fall =
        2 * (fabs(climb) + sqrt(2 * gravity * fabs(height - goal->floor))) / gravity;
    return GSL_MIN(left, fall);
}

/* The allowance for the step from a node, with what rounding takes. */
static inline double bref_allowed_from(const bref_progress *run, const bref_node *node)
{
    return run->allowance * stride_thrift(run->path->count) +
           2 * DBL_EPSILON * vec3_norm1(node->state.position);
}

/* Adds the node after the last to the path, given its step's errors in position and velocity. */
static inline void bref_accept_node(bref_progress *run, bref_node *to, double position_error,
                                    double speed_error, double slip)
{
    const bref_node *from = to - 1;
    to->error =
        from->error + position_error + (run->speed_drift + speed_error) * (to->time - from->time);
    run->speed_drift += speed_error + slip;
    run->path->count++;
}

/* The `axes` of stride_kernel.h for a flight; 0 if it is not plain. */
static inline int bref_plain_axes(const bref_model *model, const bref_state *start)
{
    if (model->earth.round || model->drag.bands || model->wind.zones || model->wind.layers || bref_model_has_lift(model) || model->drag.law == BREF_DRAG_POWER_BANDS) {
        return 0;
    }
    const double unrest = vec3_norm1(model->wind.near) + vec3_norm1(model->earth.twice_omega) +
                          fabs(model->damping) + fabs(start->position.z) + fabs(start->velocity.z);
    return unrest == 0 ? 2 : 3;
}

/* The quick loop, in cruise.c. It adds up to BREF_CRUISE_NODES while the flight is plain, and stops
 * after one that may meet the goal. `step` is an rkck of 2 x axes + 1 equations. */
enum { BREF_CRUISE_NODES = BREF_PATH_SPARE };
typedef void bref_cruise(bref_progress *run, int axes, gsl_odeiv2_step *step);
bref_cruise bref_cruise_portable, bref_cruise_avx2;

#endif
