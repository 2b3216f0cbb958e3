/* What a rule's quirks do to a tick. */
#ifndef BREF_GAME_QUIRKS_H
#define BREF_GAME_QUIRKS_H

#include "game/ticker.h"

/* Changes the ticker's model, once its launch is set. */
void bref_quirks_start(bref_ticker *ticker);

/* dv/dt as the game takes it at a state in the present tick. */
bref_vec3 bref_quirks_acceleration(bref_ticker *ticker, const bref_state *state);

/* The gravity that acts in the present tick. */
bref_vec3 bref_quirks_gravity(const bref_ticker *ticker, const bref_state *state);

/* A new velocity within the caps on its parts, and no slower than the least speed. */
bref_vec3 bref_quirks_clamp(const bref_ticker *ticker, bref_vec3 velocity);

/* Adds the drifts to a tick of length h that began at `before`, and cuts the state. */
void bref_quirks_finish_tick(bref_ticker *ticker, const bref_state *before, double h);

#endif
