#include "core/air.h"

#include "base/constants.h"

/* Constants of the US Standard Atmosphere, 1976, and ISO 2533. */
#define EARTH_RADIUS 6356766.0
#define GAS_CONSTANT 287.05287 /* J/(kg K), dry */
#define WEIGHT (BREF_STANDARD_GRAVITY / GAS_CONSTANT)
#define SEA_LEVEL_TEMPERATURE 288.15
#define SEA_LEVEL_PRESSURE 101325.0
#define GEOMETRIC(geopotential) (EARTH_RADIUS * (geopotential) / (EARTH_RADIUS - (geopotential)))

const double BREF_AIR_EDGES[BREF_AIR_EDGE_COUNT] = {
    GEOMETRIC(-5004), GEOMETRIC(11e3), GEOMETRIC(20e3), GEOMETRIC(32e3),
    GEOMETRIC(47e3),  GEOMETRIC(51e3), GEOMETRIC(71e3), 86e3,
};
static const double LAPSE[BREF_AIR_EDGE_COUNT + 1] = {0, -6.5e-3, 0,     1e-3, 2.8e-3,
                                                      0, -2.8e-3, -2e-3, 0};
enum { TROPOSPHERE = 1 };

static double geopotential(double altitude)
{
    return EARTH_RADIUS * altitude / (EARTH_RADIUS + altitude);
}

/* The same law through another point: hydrostatic pressure in an ideal gas. */
static bref_air_layer moved_to(const bref_air_layer *layer, double altitude)
{
    bref_air_layer moved = *layer;
    if (layer->weight > 0) {
        moved.geopotential = geopotential(altitude);
        const double rise = moved.geopotential - layer->geopotential;
        const double warmth = 1 + layer->lapse * rise / layer->temperature;
        moved.temperature *= warmth;
        moved.slowness /= sqrt(warmth);
        moved.density *= layer->lapse != 0 ? pow(warmth, -layer->weight / layer->lapse - 1)
                                           : exp(-layer->weight * rise / layer->temperature);
    }
    return moved;
}

static bref_air_layer walk(bref_air_layer layer, int from, int to)
{
    for (int edge = 0; edge < BREF_AIR_EDGE_COUNT; edge++) {
        const int crossed = from < to ? edge : BREF_AIR_EDGE_COUNT - 1 - edge;
        if ((crossed >= from) != (crossed >= to)) {
            const int entered = crossed + (from < to);
            layer = moved_to(&layer, BREF_AIR_EDGES[crossed]);
            layer.lapse = LAPSE[entered];
            layer.weight = entered > 0 ? WEIGHT : 0;
        }
    }
    return layer;
}

static int layer_of(double altitude)
{
    int index = 0;
    while (index < BREF_AIR_EDGE_COUNT && altitude >= BREF_AIR_EDGES[index]) {
        index++;
    }
    return index;
}

int bref_air_layer_index(const bref_air *air, double height)
{
    return air->layered ? layer_of(air->altitude + height) : air->muzzle_layer;
}

bref_air_layer bref_air_layer_at(const bref_air *air, int index)
{
    return walk(air->layer, air->muzzle_layer, index);
}

bref_air_sample bref_air_in_layer(const bref_air *air, const bref_air_layer *layer, double height)
{
    const bref_air_layer there = moved_to(layer, air->altitude + height);
    return (bref_air_sample){there.density, there.slowness};
}

bref_air_sample bref_air_at(const bref_air *air, double height)
{
    const bref_air_layer layer = bref_air_layer_at(air, bref_air_layer_index(air, height));
    return bref_air_in_layer(air, &layer, height);
}

/* Taylor's series of f from f' = factor q f. */
static void grow_series(double start, double factor, const double q[], double f[])
{
    f[0] = start;
    for (int n = 1; n < BREF_AIR_TERMS; n++) {
        double sum = 0;
        for (int i = 0; i < n; i++) {
            sum += q[i] * f[n - 1 - i];
        }
        f[n] = factor * sum / n;
    }
}

bref_air_series bref_air_series_at(const bref_air *air, const bref_air_layer *layer, double height)
{
    const double altitude = air->altitude + height;
    const bref_air_layer there =
        height == 0 && layer == &air->layer ? *layer : moved_to(layer, altitude);
    /* The first term left out is below 2e-13 of the value in every layer. */
    bref_air_series series = {.centre = height,
                              .reach = layer->weight == 0     ? INFINITY
                                       : layer->lapse < -5e-3 ? 0.42 * there.temperature
                                                              : 0.17 * there.temperature};
    /* q = H'/T, for the geopotential height H, as a series in height. */
    const double nearness = 1 / (EARTH_RADIUS + altitude);
    double slope[BREF_AIR_TERMS - 1] = {EARTH_RADIUS * nearness * EARTH_RADIUS * nearness};
    double q[BREF_AIR_TERMS - 1];

    for (int n = 0; n < BREF_AIR_TERMS - 1; n++) {
        slope[n] = n ? -slope[n - 1] * nearness * (n + 1) / n : slope[0];
        q[n] = slope[n];
        for (int i = 1; i <= n; i++) {
            q[n] -= there.lapse * slope[i - 1] / i * q[n - i];
        }
        q[n] /= there.temperature;
    }
    grow_series(there.density, -(there.weight + there.lapse), q, series.density);
    grow_series(there.slowness, -there.lapse / 2, q, series.slowness);
    return series;
}

/* Over water, in Pa, from the CIPM-2007 formula for moist air (Picard and others, 2008). */
static double saturation_pressure(double kelvin)
{
    return exp((1.2378847e-5 * kelvin - 1.9121316e-2) * kelvin + 33.93711047 -
               6.3431645e3 / kelvin);
}

static bref_air_state station_conditions(const bref_scenario *scenario, int layer)
{
    const bool metro = scenario->atmosphere == BREF_METRO;
    const bref_air_layer sea = {0, SEA_LEVEL_TEMPERATURE, 1, 1, LAPSE[TROPOSPHERE], WEIGHT};
    const bref_air_layer edge = walk(sea, TROPOSPHERE, layer);
    const bref_air_layer standard =
        scenario->altitude == 0 ? sea : moved_to(&edge, scenario->altitude);
    const double at_sea = bref_given(scenario, KEY_SEA_LEVEL_PRESSURE)
                              ? scenario->sea_level_pressure
                          : metro ? 29.53 * BREF_INHG
                                  : SEA_LEVEL_PRESSURE;
    return (bref_air_state){
        .temperature =
            bref_given(scenario, KEY_TEMPERATURE) ? scenario->temperature : standard.temperature,
        .pressure = bref_given(scenario, KEY_PRESSURE)
                        ? scenario->pressure
                        : at_sea * standard.density * (standard.temperature / sea.temperature),
        .humidity = metro && !bref_given(scenario, KEY_HUMIDITY) ? 0.78 : scenario->humidity,
    };
}

bref_status bref_air_build(const bref_scenario *scenario, bref_air *air, bref_error *err)
{
    const int layer = layer_of(scenario->altitude);
    bref_air_state state = station_conditions(scenario, layer);
    const double vapour = /* mole fraction */
        state.humidity > 0
            ? state.humidity * saturation_pressure(state.temperature) / state.pressure
            : 0;

    if (!(vapour < 1)) {
        return bref_refuse(scenario, KEY_HUMIDITY, err,
                           "at %g K its vapour pressure is above the whole pressure, %g Pa",
                           state.temperature, state.pressure);
    }
    /* An ideal mixture. Molar masses in g/mol; cp is 3.5 R for air and 4 R for water vapour. */
    const double lightness = 1 - vapour * (1 - 18.01528 / 28.9644);
    const double heat_ratio = (3.5 + 0.5 * vapour) / (2.5 + 0.5 * vapour);
    const double stiffness = scenario->humid_sound ? heat_ratio / lightness : 1.4;

    state.density = lightness * state.pressure / (GAS_CONSTANT * state.temperature);
    state.sound_speed = sqrt(stiffness * GAS_CONSTANT * state.temperature);
    air->muzzle = state;
    air->altitude = scenario->altitude;
    air->layered = scenario->air == BREF_LAYERED;
    air->muzzle_layer = layer;
    air->layer = (bref_air_layer){geopotential(air->altitude),
                                  state.temperature,
                                  state.density,
                                  1 / state.sound_speed,
                                  air->layered ? LAPSE[layer] : 0,
                                  air->layered ? WEIGHT : 0};
    air->series = bref_air_series_at(air, &air->layer, 0);
    return BREF_OK;
}
