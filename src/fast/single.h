/* One shot without the bound: on the scalar loop where that supports it, or else on the core's. */
#ifndef BREF_FAST_SINGLE_H
#define BREF_FAST_SINGLE_H

#include "core/reference.h"
#include "fast/spans.h"

typedef struct bref_single_options {
    bool reference;   /* keep to the core's loop */
    bool at_any_time; /* positions meet the tolerance at their time, and not only at their range */
    const bref_spans *spans; /* NULL, or the drag's, if only the last row will be read */
} bref_single_options;

/* As bref_reference_flyer(). */
bref_flyer bref_fast_flyer(bref_integrator *integrator, bref_path *scratch);

/* Aims solver->model and flies it, to a last row that meets the tolerance. */
bref_status bref_single_fly(bref_solver *solver, const bref_shot_spec *spec,
                            bref_single_options options, bref_row *end, bref_error *err);

/* The same for all of its rows. */
bref_status bref_single_solve(bref_solver *solver, const bref_shot_spec *spec,
                              bref_single_options options, bref_trajectory *out, bref_error *err);

#endif
