/* The launch direction that hits a point. It works on any flyer. */
#ifndef BREF_CORE_AIM_H
#define BREF_CORE_AIM_H

#include "core/integrator.h"

struct bref_aim_task;
struct bref_aim;

/* Anything that turns a launch into a path: the reference, or a game. */
typedef struct bref_flyer {
    bref_status (*fly)(void *context, const bref_model *model, const bref_state *start,
                       const bref_goal *goal, double tolerance, bref_path *path, bref_error *err);
    void *context;
    bref_path *scratch; /* where trial flights go */
    /* NULL, or a formula that aims without flying; false leaves the task to the search. */
    bool (*aim)(const struct bref_aim_task *task, struct bref_aim *out);
} bref_flyer;

bref_flyer bref_reference_flyer(bref_integrator *integrator, bref_path *scratch);

/* From the muzzle, into the scratch path. */
static inline bref_status bref_flyer_try(const bref_flyer *flyer, const bref_model *model,
                                         bref_vec3 velocity, const bref_goal *goal,
                                         double tolerance, bref_error *err)
{
    const bref_state start = {{0, 0, 0}, velocity};
    return flyer->fly(flyer->context, model, &start, goal, tolerance, flyer->scratch, err);
}

typedef enum bref_arc { BREF_LOW_ARC, BREF_HIGH_ARC } bref_arc;

typedef struct bref_aim_task {
    const bref_flyer *flyer;
    const bref_model *model;
    double speed;
    bref_vec3 target; /* not the muzzle */
    bref_arc arc;     /* low is the soonest hit, high the latest */
    double tolerance; /* of the miss */
    bool needs_time;  /* the time of the hit must be as good as the direction */
} bref_aim_task;

typedef struct bref_aim {
    bref_vec3 direction;
    double time;
} bref_aim;

/* BREF_ERR_OUT_OF_REACH only once it is shown that no direction hits. */
bref_status bref_aim_at(const bref_aim_task *task, bref_aim *out, bref_error *err);

/* How far toward the target, and no farther than it, a shot can reach, and the aim for that. */
bref_status bref_aim_farthest(const bref_aim_task *task, double *distance, bref_aim *out,
                              bref_error *err);

#endif
