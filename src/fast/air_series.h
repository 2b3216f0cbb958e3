/* The air as a Taylor series in height, which is quicker than its formula. */
#ifndef BREF_FAST_AIR_SERIES_H
#define BREF_FAST_AIR_SERIES_H

#include "core/model.h"

enum { BREF_AIR_TERMS = 5 };

/* Density and slowness as polynomials in (height - centre), exact to rounding within `reach`. */
typedef struct bref_air_series {
    double centre, reach;
    double density[BREF_AIR_TERMS], slowness[BREF_AIR_TERMS];
} bref_air_series;

bref_air_series bref_air_series_at(const bref_air *air, const bref_air_layer *layer, double height);

/* The air about the muzzle, as the drag law sees it. */
bref_air_series bref_model_air_series(const bref_model *model);

#endif
