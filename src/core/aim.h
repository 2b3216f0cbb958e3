/* The launch direction that hits a point. */
#ifndef BREF_CORE_AIM_H
#define BREF_CORE_AIM_H

#include "core/flyer.h"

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

/* BREF_ERR_OUT_OF_REACH only once it is shown that no direction hits; *out then comes nearest. */
bref_status bref_aim_at(const bref_aim_task *task, bref_aim *out, bref_error *err);

/* How far toward the target, and no farther than it, a shot can reach, and the aim for that. */
bref_status bref_aim_farthest(const bref_aim_task *task, double *distance, bref_aim *out,
                              bref_error *err);

/* The search behind both, in envelope.c. With `nearest`, it does not stop at a hit but finds the
 * time at which the target is deepest within reach. *outside is then how far out of reach it is.
 * It adds its steps to *steps, and gives up when they pass a limit. */
bref_status bref_envelope_search(const bref_aim_task *task, bool nearest, bref_aim *out,
                                 double *outside, size_t *steps, bref_error *err);

#endif
