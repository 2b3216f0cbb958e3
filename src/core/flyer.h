/* Anything that turns a launch into a path: the reference, or a game. Aiming works on either. */
#ifndef BREF_CORE_FLYER_H
#define BREF_CORE_FLYER_H

#include "core/integrator.h"

struct bref_aim_task;
struct bref_aim;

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

#endif
