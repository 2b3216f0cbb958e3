#include "core/flyer.h"

static bref_status fly_reference(void *integrator, const bref_model *model, const bref_state *start,
                                 const bref_goal *goal, double tolerance, bref_path *path,
                                 bref_error *err)
{
    return bref_integrate(integrator, model, start, goal, tolerance, path, err);
}

bref_flyer bref_reference_flyer(bref_integrator *integrator, bref_path *scratch)
{
    return (bref_flyer){fly_reference, integrator, scratch, NULL};
}
