/* From a scenario's keys to the core's model. Errors name the file, line and key. */
#ifndef BREF_INPUT_MODEL_H
#define BREF_INPUT_MODEL_H

#include "input/scenario.h"

/* Checks the keys against each other, too. The model borrows the scenario's tables. */
bref_status bref_model_build(const bref_scenario *scenario, bref_model *model, bref_error *err);

/* Parts of that, for a caller that changes one key and knows which part it touches. The first
 * builds the projectile: its size, drag, damping and lift. */
bref_status bref_model_build_drag(const bref_scenario *scenario, bref_model *model,
                                  bref_error *err);
bref_status bref_model_build_wind(const bref_scenario *scenario, bref_model *model,
                                  bref_error *err);
bref_status bref_air_build(const bref_scenario *scenario, bref_air *air, bref_error *err);

bref_weather bref_scenario_weather(const bref_scenario *scenario);

/* That in which the zero was taken, given the pressure at the shot's muzzle. */
bref_weather bref_scenario_zero_weather(const bref_scenario *scenario, double pressure);

/* The bref_note bits that the keys alone call for. */
unsigned bref_model_notes(const bref_scenario *scenario);

#endif
