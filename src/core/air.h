/* The US 1976 atmosphere, shifted to pass through the muzzle's conditions.
 * The share of water vapour is the muzzle's at every height. */
#ifndef BREF_CORE_AIR_H
#define BREF_CORE_AIR_H

#include "base/error.h"
#include "base/vec3.h"

enum { BREF_AIR_EDGE_COUNT = 8 };

/* The standard's radius of the Earth (m), for geopotential heights. */
#define BREF_AIR_EARTH_RADIUS 6356766.0

/* Altitudes at which the lapse rate changes; layer i ends at edge i. Below the first the air keeps
 * that edge's state; above the last it keeps its temperature and thins on. */
extern const double BREF_AIR_EDGES[BREF_AIR_EDGE_COUNT];

/* One layer's law, through a point of it. It holds, smoothly, past the layer's edges. */
typedef struct bref_air_layer {
    double geopotential, temperature, density, slowness;
    double lapse;  /* K/m */
    double weight; /* g / R in K/m; 0 where the air does not change */
} bref_air_layer;

/* The conditions at the muzzle. */
typedef struct bref_weather {
    double altitude;    /* m above sea level */
    double temperature; /* K; 0 for the standard's at that altitude */
    double humidity;    /* relative, 0 to 1 */
    /* The first of these three that is not 0 sets the pressure. With none, it is the standard's. */
    double density;            /* kg/m3 */
    double pressure;           /* Pa, at the muzzle */
    double sea_level_pressure; /* Pa */
    bool uniform;              /* the air does not change with height */
    bool dry_sound;            /* the speed of sound ignores the humidity */
} bref_weather;

typedef struct bref_air {
    bref_air_state muzzle;
    double altitude;
    bool layered;
    int muzzle_layer;
    bref_air_layer layer; /* the muzzle's */
} bref_air;

typedef struct bref_air_sample {
    double density, slowness; /* kg/m3; one over the speed of sound */
} bref_air_sample;

/* Fails if the water vapour alone would pass the pressure. */
bref_status bref_air_new(const bref_weather *weather, bref_air *air, bref_error *err);

/* Dry standard air at an altitude. */
bref_air_state bref_air_standard(double altitude);

/* The same law through another altitude. */
bref_air_layer bref_air_layer_through(const bref_air_layer *layer, double altitude);

/* Heights are above the muzzle. */
int bref_air_layer_index(const bref_air *air, double height);
bref_air_layer bref_air_layer_at(const bref_air *air, int index);
bref_air_sample bref_air_at(const bref_air *air, double height);

static inline double bref_geopotential(double altitude)
{
    return BREF_AIR_EARTH_RADIUS * altitude / (BREF_AIR_EARTH_RADIUS + altitude);
}

/* The temperature at an altitude over that at the layer's own point. */
static inline double bref_air_temperature_ratio(const bref_air_layer *layer, double altitude)
{
    return 1 +
           layer->lapse / layer->temperature * (bref_geopotential(altitude) - layer->geopotential);
}

/* (1 + x)^n for the powers of the standard, which are below 36. In flat fire x is so small that the
 * binomial series is exact to rounding by its fifth term, and it is far quicker than pow(). */
static inline double bref_binomial(double x, double n)
{
    const double first = n * x;
    const double second = (n - 1) * x * (1.0 / 2);
    const double third = (n - 2) * x * (1.0 / 3);
    const double fourth = (n - 3) * x * (1.0 / 4);
    return fabs(first) < 3e-3 ? 1 + first * (1 + second * (1 + third * (1 + fourth)))
                              : pow(1 + x, n);
}

/* An ideal gas in hydrostatic balance. */
static inline bref_air_sample bref_air_by_law(const bref_air_layer *layer, double altitude)
{
    if (layer->weight == 0) {
        return (bref_air_sample){layer->density, layer->slowness};
    }
    const double rise = bref_geopotential(altitude) - layer->geopotential;
    const double ratio = bref_air_temperature_ratio(layer, altitude);
    const double thinning = layer->lapse != 0
                                ? bref_binomial(ratio - 1, -layer->weight / layer->lapse - 1)
                                : exp(-layer->weight * rise / layer->temperature);
    return (bref_air_sample){layer->density * thinning, layer->slowness / sqrt(ratio)};
}

static inline bref_air_sample bref_air_in_layer(const bref_air *air, const bref_air_layer *layer,
                                                double height)
{
    return bref_air_by_law(layer, air->altitude + height);
}

static inline double bref_air_slowness(const bref_air *air, const bref_air_layer *layer,
                                       double height)
{
    return layer->slowness / sqrt(bref_air_temperature_ratio(layer, air->altitude + height));
}

#endif
