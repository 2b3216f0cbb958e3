/* The value of a numeric key, with the defaults that follow from other keys. */
#include "game/game.h"

#include <string.h>

static double air_default(const bref_scenario *scenario, bref_key_id key)
{
    const bref_weather weather = bref_scenario_weather(scenario);
    bref_air air;

    if (bref_air_new(&weather, &air, NULL) != BREF_OK) {
        return NAN;
    }
    const bref_air_state own = air.muzzle;
    const bref_weather zeroed = bref_scenario_zero_weather(scenario, own.pressure);
    switch (key) {
    case KEY_TEMPERATURE:
        return own.temperature;
    case KEY_PRESSURE:
        return own.pressure;
    case KEY_HUMIDITY:
        return own.humidity;
    case KEY_SEA_LEVEL_PRESSURE:
        return own.pressure * bref_air_standard(0).pressure /
               bref_air_standard(weather.altitude).pressure;
    default:
        return bref_air_new(&zeroed, &air, NULL) != BREF_OK ? NAN
               : key == KEY_ZERO_PRESSURE                   ? air.muzzle.pressure
                                                            : air.muzzle.temperature;
    }
}

static double game_default(const bref_scenario *scenario, bref_key_id key)
{
    bref_game game;

    if (bref_game_build(scenario, &(bref_model){.damping = 0}, &game, NULL) != BREF_OK) {
        return NAN;
    }
    return key == KEY_TICK_RATE       ? 1 / game.tick
           : key == KEY_SUBSTEPS      ? bref_rule_substeps(&game.rule)
           : key == KEY_EXTRA_DAMPING ? game.rule.extra_damping
           : key == KEY_SPEED_CAP     ? game.rule.speed_cap
                                      : game.rule.step_cap;
}

static double or_none(double value)
{
    return value > 0 ? value : NAN;
}

static double default_of(const bref_scenario *scenario, bref_key_id key)
{
    const bool has_file = bref_given(scenario, KEY_DRAG);
    bref_model model;

    switch (key) {
    case KEY_TEMPERATURE:
    case KEY_PRESSURE:
    case KEY_HUMIDITY:
    case KEY_SEA_LEVEL_PRESSURE:
    case KEY_ZERO_TEMPERATURE:
    case KEY_ZERO_PRESSURE:
        return air_default(scenario, key);
    case KEY_TICK_RATE:
    case KEY_SUBSTEPS:
    case KEY_EXTRA_DAMPING:
    case KEY_SPEED_CAP:
    case KEY_STEP_CAP:
        return game_default(scenario, key);
    case KEY_MASS:
        return or_none(has_file ? scenario->file_mass : 0);
    case KEY_DIAMETER:
        return or_none(has_file ? scenario->file_diameter : 0);
    case KEY_LENGTH:
        return or_none(has_file ? scenario->file_length : 0);
    case KEY_STEP:
        return or_none(scenario->range / BREF_USUAL_ROWS);
    case KEY_INTERVAL:
        return or_none(scenario->duration / BREF_USUAL_ROWS);
    case KEY_ZERO_ALTITUDE:
        return scenario->altitude;
    case KEY_BLAST_DAMAGE:
        return scenario->damage;
    case KEY_GRAVITY:
        return scenario->earth == BREF_FLAT ? scenario->gravity
               : bref_model_build(scenario, &model, NULL) == BREF_OK
                   ? vec3_norm(model.earth.gravity)
                   : NAN;
    case KEY_SPEED:
    case KEY_CD:
    case KEY_AIR_FRICTION:
    case KEY_GAME_DAMPING:
    case KEY_DENSITY_ALTITUDE:
    case KEY_WIND_FROM:
    case KEY_LATITUDE:
    case KEY_AZIMUTH:
    case KEY_GROUND:
        return NAN; /* 0 would be a value of theirs */
    default:
        return bref_key_check(key, BREF_KEYS[key].initial, NULL) == BREF_OK ? BREF_KEYS[key].initial
                                                                            : NAN;
    }
}

double bref_scenario_number(const bref_scenario *scenario, const char *key)
{
    bref_key_id id = 0;
    double value = NAN;

    if (bref_key_find(key, &id, NULL) != BREF_OK || !BREF_KEYS[id].about.numeric) {
        return NAN;
    }
    memcpy(&value, (const char *)scenario + BREF_KEYS[id].field, sizeof value);
    return bref_given(scenario, id) ? value : default_of(scenario, id);
}
