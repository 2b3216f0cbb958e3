/* The US 1976 atmosphere, shifted to pass through the muzzle's conditions.
 * The share of water vapour is the muzzle's at every height. */
#ifndef BREF_CORE_AIR_H
#define BREF_CORE_AIR_H

#include "input/scenario.h"

enum { BREF_AIR_EDGE_COUNT = 8, BREF_AIR_TERMS = 5 };

/* Altitudes at which the lapse rate changes; layer i ends at edge i. Below the first the air keeps
 * that edge's state; above the last it keeps its temperature and thins on. */
extern const double BREF_AIR_EDGES[BREF_AIR_EDGE_COUNT];

/* One layer's law, through a point of it. It holds, smoothly, past the layer's edges. */
typedef struct bref_air_layer {
    double geopotential, temperature, density, slowness;
    double lapse;  /* K/m */
    double weight; /* g / R in K/m; 0 where the air does not change */
} bref_air_layer;

/* Density and slowness as polynomials in (height - centre), exact to rounding within `reach`. */
typedef struct bref_air_series {
    double centre, reach;
    double density[BREF_AIR_TERMS], slowness[BREF_AIR_TERMS];
} bref_air_series;

typedef struct bref_air {
    bref_air_state muzzle;
    double altitude;
    bool layered;
    int muzzle_layer;
    bref_air_layer layer;   /* the muzzle's */
    bref_air_series series; /* about the muzzle */
} bref_air;

typedef struct bref_air_sample {
    double density, slowness; /* kg/m3; one over the speed of sound */
} bref_air_sample;

bref_status bref_air_build(const bref_scenario *scenario, bref_air *air, bref_error *err);

/* Heights are above the muzzle. */
int bref_air_layer_index(const bref_air *air, double height);
bref_air_layer bref_air_layer_at(const bref_air *air, int index);
bref_air_sample bref_air_in_layer(const bref_air *air, const bref_air_layer *layer, double height);
bref_air_series bref_air_series_at(const bref_air *air, const bref_air_layer *layer, double height);
bref_air_sample bref_air_at(const bref_air *air, double height);

#endif
