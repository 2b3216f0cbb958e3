/* From a scenario's keys to the core's shot. Errors name the file, line and key. */
#ifndef BREF_INPUT_SHOT_H
#define BREF_INPUT_SHOT_H

#include "core/shot.h"
#include "input/model.h"

bref_status bref_spec_build(const bref_scenario *scenario, const bref_model *model,
                            bref_shot_spec *spec, bref_error *err);

/* That, and then bref_spec_launch() or bref_spec_plan(). */
bref_status bref_launch_solve(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, bref_launch *out, bref_error *err);
bref_status bref_shot_plan(const bref_scenario *scenario, const bref_model *model,
                           const bref_flyer *flyer, bref_shot *out, bref_error *err);

#endif
