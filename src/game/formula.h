/* Models that are a formula in time. */
#ifndef BREF_GAME_FORMULA_H
#define BREF_GAME_FORMULA_H

#include "core/aim.h"
#include "game/ticker.h"

/* The k of -k |u| u that equals the model's drag at this airspeed, in the muzzle's air. */
double bref_muzzle_air_friction(const bref_model *model, double airspeed);

void bref_formula_start(bref_ticker *ticker);

/* Sets the state and acceleration for ticker->time. */
void bref_formula_place(bref_ticker *ticker);

/* Aims `closed-form` in any wind, without iteration. The task's flyer must be the game's.
 * False if no root of the quartic hits the target. */
bool bref_closed_form_aim(const bref_aim_task *task, bref_aim *out);

#endif
