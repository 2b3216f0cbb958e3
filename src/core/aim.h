/* The launch direction that hits a point. It works on any flyer: the reference, or a game. */
#ifndef BREF_CORE_AIM_H
#define BREF_CORE_AIM_H

#include "core/flyer.h"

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
