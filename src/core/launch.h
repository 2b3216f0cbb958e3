/* From a scenario's launch and row keys to a velocity and a goal. */
#ifndef BREF_CORE_LAUNCH_H
#define BREF_CORE_LAUNCH_H

#include "core/flyer.h"

typedef struct bref_shot {
    bref_launch launch;
    bref_goal goal;
} bref_shot;

/* Finds the muzzle speed and the bore's direction, by the flyer's physics, and where to stop. */
bref_status bref_shot_plan(const bref_scenario *scenario, const bref_model *model,
                           const bref_flyer *flyer, bref_shot *out, bref_error *err);

/* The launch alone, for a caller with a goal of its own. */
bref_status bref_launch_solve(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, bref_launch *out, bref_error *err);

/* How far a zero may miss. */
double bref_zero_tolerance(const bref_scenario *scenario);

/* `speed`, taken back from the chronograph to the muzzle. */
bref_status bref_muzzle_speed(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, double *speed, bref_error *err);

/* Whether a path that flew to the scenario's goal stopped short of its `range`. */
bool bref_path_falls_short(const bref_scenario *scenario, const bref_path *path);

#endif
