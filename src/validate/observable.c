#include "validate/observable.h"

#include "base/error.h"
#include "input/scenario.h"
#include "input/words.h"

#include <string.h>

#define STANDARD_DENSITY 1.225

#define FIELD(name) offsetof(bref_observation, name)

static const bref_observable OBSERVABLES[] = {
    {"range", BREF_LENGTH, FIELD(row.range)},
    {"time", BREF_TIME, FIELD(row.time)},
    {"x", BREF_LENGTH, FIELD(row.position.x)},
    {"y", BREF_LENGTH, FIELD(row.position.y)},
    {"z", BREF_LENGTH, FIELD(row.position.z)},
    {"vx", BREF_SPEED, FIELD(row.velocity.x)},
    {"vy", BREF_SPEED, FIELD(row.velocity.y)},
    {"vz", BREF_SPEED, FIELD(row.velocity.z)},
    {"path", BREF_LENGTH, FIELD(row.path)},
    {"drop", BREF_LENGTH, FIELD(row.drop)},
    {"windage", BREF_LENGTH, FIELD(row.windage)},
    {"spin_drift", BREF_LENGTH, FIELD(row.spin_drift)},
    {"speed", BREF_SPEED, FIELD(row.speed)},
    {"mach", BREF_NUMBER, FIELD(row.mach)},
    {"energy", BREF_ENERGY, FIELD(energy)},
    {"altitude", BREF_LENGTH, FIELD(row.altitude)},
    {"latitude", BREF_ANGLE, FIELD(row.latitude)},
    {"longitude", BREF_ANGLE, FIELD(row.longitude)},
    {"elevation", BREF_ANGLE, FIELD(elevation)},
    {"stability", BREF_NUMBER, FIELD(stability)},
    {"temperature", BREF_TEMPERATURE, FIELD(air.temperature)},
    {"pressure", BREF_PRESSURE, FIELD(air.pressure)},
    {"density", BREF_DENSITY, FIELD(air.density)},
    {"density_ratio", BREF_NUMBER, FIELD(density_ratio)},
    {"sound_speed", BREF_SPEED, FIELD(air.sound_speed)},
};

const bref_observable *const BREF_OBSERVE_RANGE = &OBSERVABLES[0];
const bref_observable *const BREF_OBSERVE_TIME = &OBSERVABLES[1];

static const char *name_at(size_t index, const void *unused)
{
    (void)unused;
    return index < BREF_COUNT(OBSERVABLES) ? OBSERVABLES[index].name : NULL;
}

bref_status bref_observable_find(const char *name, const bref_observable **out, bref_error *err)
{
    const char *usual = bref_same_word(name, "t")          ? "time"
                        : bref_same_word(name, "velocity") ? "speed"
                                                           : name;
    for (size_t i = 0; i < BREF_COUNT(OBSERVABLES); i++) {
        if (bref_same_word(usual, OBSERVABLES[i].name)) {
            *out = &OBSERVABLES[i];
            return BREF_OK;
        }
    }
    return bref_fail(err, BREF_ERR_INPUT, "unknown quantity '%.60s'; did you mean '%s'?", name,
                     bref_nearest_word(name, name_at, NULL));
}

double bref_observe(const bref_observable *what, const bref_scenario *scenario,
                    const bref_trajectory *flight, const bref_row *row)
{
    const double mass = scenario->mass > 0 ? scenario->mass : scenario->file_mass;
    const bref_observation all = {.row = *row,
                                  .air = flight->air,
                                  .density_ratio = flight->air.density / STANDARD_DENSITY,
                                  .stability = flight->stability,
                                  .elevation = flight->launch.elevation,
                                  .energy = mass * row->speed * row->speed / 2};
    double value = 0;
    memcpy(&value, (const char *)&all + what->field, sizeof value);
    return value;
}
