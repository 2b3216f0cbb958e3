/* Group size, CEP and hit probability, in memory that does not grow with the shots. */
#ifndef BREF_SWEEP_DISPERSION_H
#define BREF_SWEEP_DISPERSION_H

#include "ballref/sweep.h"

typedef struct bref_dispersion bref_dispersion;

/* A radius of 0 means no target. Release it with free(); NULL without memory. */
bref_dispersion *bref_dispersion_new(const bref_row *nominal, double hit_radius);

/* A failed shot counts as a miss, outside every radius, and is in no group. */
void bref_dispersion_add(bref_dispersion *spread, const bref_shot_result *shot);

/* Sets the summary's three estimates. */
void bref_dispersion_summarize(const bref_dispersion *spread, bref_sweep_summary *out);

#endif
