#include "core/air.h"

#include "base/constants.h"

/* Constants of the US Standard Atmosphere, 1976, and ISO 2533. */
#define EARTH_RADIUS BREF_AIR_EARTH_RADIUS
#define GAS_CONSTANT 287.05287 /* J/(kg K), dry */
#define WEIGHT (BREF_STANDARD_GRAVITY / GAS_CONSTANT)
#define HEAT_RATIO 1.4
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

bref_air_layer bref_air_layer_through(const bref_air_layer *layer, double altitude)
{
    const bref_air_sample there = bref_air_by_law(layer, altitude);
    return (bref_air_layer){bref_geopotential(altitude),
                            layer->temperature * bref_air_temperature_ratio(layer, altitude),
                            there.density,
                            there.slowness,
                            layer->lapse,
                            layer->weight};
}

/* Carries the law of layer `from` over each boundary on the way to layer `to`. */
static bref_air_layer walk(bref_air_layer layer, int from, int to)
{
    for (int edge = 0; edge < BREF_AIR_EDGE_COUNT; edge++) {
        const int crossed = from < to ? edge : BREF_AIR_EDGE_COUNT - 1 - edge;
        if ((crossed >= from) != (crossed >= to)) {
            const int entered = crossed + (from < to);
            layer = bref_air_layer_through(&layer, BREF_AIR_EDGES[crossed]);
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
    return index == air->muzzle_layer ? air->layer : walk(air->layer, air->muzzle_layer, index);
}

bref_air_sample bref_air_at(const bref_air *air, double height)
{
    const bref_air_layer layer = bref_air_layer_at(air, bref_air_layer_index(air, height));
    return bref_air_in_layer(air, &layer, height);
}

/* Over water, in Pa, from the CIPM-2007 formula for moist air (Picard and others, 2008). */
static double saturation_pressure(double kelvin)
{
    return exp((1.2378847e-5 * kelvin - 1.9121316e-2) * kelvin + 33.93711047 -
               6.3431645e3 / kelvin);
}

bref_air_state bref_air_standard(double altitude)
{
    const bref_air_layer sea = {0, SEA_LEVEL_TEMPERATURE, 1, 1, LAPSE[TROPOSPHERE], WEIGHT};
    const bref_air_layer layer = walk(sea, TROPOSPHERE, layer_of(altitude));
    const bref_air_layer there = altitude == 0 ? sea : bref_air_layer_through(&layer, altitude);
    const double kelvin = there.temperature;
    const double pressure = SEA_LEVEL_PRESSURE * there.density * (kelvin / sea.temperature);

    return (bref_air_state){kelvin, pressure, 0, pressure / (GAS_CONSTANT * kelvin),
                            sqrt(HEAT_RATIO * GAS_CONSTANT * kelvin)};
}

/* Moist air as an ideal mixture, in which cp is 3.5 R for dry air and 4 R for water vapour. */
bref_status bref_air_new(const bref_weather *weather, bref_air *air, bref_error *err)
{
    const double vapour_deficit = 1 - 18.01528 / 28.9644; /* from the two molar masses */
    const bref_air_state standard = bref_air_standard(weather->altitude);
    const double kelvin = weather->temperature > 0 ? weather->temperature : standard.temperature;
    const double partial_pressure =
        weather->humidity > 0 ? weather->humidity * saturation_pressure(kelvin) : 0;
    double pressure = standard.pressure;

    if (weather->density > 0) {
        pressure = weather->density * GAS_CONSTANT * kelvin + vapour_deficit * partial_pressure;
    } else if (weather->pressure > 0) {
        pressure = weather->pressure;
    } else if (weather->sea_level_pressure > 0) {
        pressure *= weather->sea_level_pressure / SEA_LEVEL_PRESSURE;
    }
    if (!(partial_pressure < pressure)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "humidity: at %g K its vapour pressure is above the whole pressure, %g Pa",
                         kelvin, pressure);
    }
    const double vapour = partial_pressure / pressure;     /* mole fraction */
    const double molar_mass = 1 - vapour * vapour_deficit; /* over that of dry air */
    const double heat_ratio = (3.5 + 0.5 * vapour) / (2.5 + 0.5 * vapour);
    const double density = molar_mass * pressure / (GAS_CONSTANT * kelvin);
    const double sound_speed =
        sqrt((weather->dry_sound ? HEAT_RATIO : heat_ratio / molar_mass) * GAS_CONSTANT * kelvin);
    const int layer = layer_of(weather->altitude);

    *air =
        (bref_air){.muzzle = {kelvin, pressure, weather->humidity, density, sound_speed},
                   .altitude = weather->altitude,
                   .layered = !weather->uniform,
                   .muzzle_layer = layer,
                   .layer = {bref_geopotential(weather->altitude), kelvin, density, 1 / sound_speed,
                             weather->uniform ? 0 : LAPSE[layer], weather->uniform ? 0 : WEIGHT}};
    return BREF_OK;
}
