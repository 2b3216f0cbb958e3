#include "input/model.h"

#include "base/constants.h"

/* Army Standard Metro at sea level. Its temperature is ICAO's. */
#define METRO_PRESSURE (29.53 * BREF_INHG)
#define METRO_HUMIDITY 0.78

static bref_drag_law drag_law(const bref_scenario *scenario)
{
    return bref_given(scenario, KEY_DRAG)           ? scenario->drag
           : bref_given(scenario, KEY_AIR_FRICTION) ? BREF_DRAG_QUADRATIC
           : bref_given(scenario, KEY_CD)           ? BREF_DRAG_CONSTANT
                                                    : BREF_DRAG_NONE;
}

static bref_status require(const bref_scenario *scenario, bref_key_id key, bool present,
                           const char *who, bref_error *err)
{
    return present ? BREF_OK
                   : bref_refuse(scenario, key, err, "it is missing, and %s needs it (such as %s)",
                                 who, BREF_KEYS[key].about.example);
}

static bref_status require_size(const bref_scenario *scenario, const bref_bullet *bullet,
                                const char *who, bref_error *err)
{
    BREF_TRY(require(scenario, KEY_MASS, bullet->mass > 0, who, err));
    return require(scenario, KEY_DIAMETER, bullet->diameter > 0, who, err);
}

static bref_status build_bullet(const bref_scenario *scenario, bref_bullet *bullet, bref_error *err)
{
    const bool from_file = drag_law(scenario) == BREF_DRAG_MEASURED;

    *bullet = (bref_bullet){
        scenario->mass == 0 && from_file ? scenario->file_mass : scenario->mass,
        scenario->diameter == 0 && from_file ? scenario->file_diameter : scenario->diameter,
        scenario->length == 0 && from_file ? scenario->file_length : scenario->length,
        scenario->twist,
    };
    if (scenario->aerodynamic_jump) {
        BREF_TRY(require(scenario, KEY_TWIST, bullet->twist != 0, "aerodynamic-jump", err));
    }
    if (bullet->twist != 0) {
        BREF_TRY(require_size(scenario, bullet, "a twist", err));
        BREF_TRY(require(scenario, KEY_LENGTH, bullet->length > 0, "a twist", err));
        if (fabs(bullet->twist) < bullet->diameter) {
            return bref_refuse(scenario, KEY_TWIST, err, "one turn is shorter than the diameter");
        }
    }
    return BREF_OK;
}

/* A drag file is a law like G1 if it comes with a bc. But one that gives a mass is of that bullet
 * alone, and the bc in a scenario's file is not for a drag that overrides the file's. */
static bool takes_bc(const bref_scenario *scenario)
{
    const bref_drag_law law = drag_law(scenario);
    const bool overridden = scenario->line[KEY_BC] > 0 && scenario->line[KEY_DRAG] < 0 &&
                            scenario->mass > 0 && scenario->diameter > 0;

    return law == BREF_DRAG_FAMILY || law == BREF_DRAG_POWER_BANDS ||
           (law == BREF_DRAG_MEASURED && bref_given(scenario, KEY_BC) && scenario->file_mass == 0 &&
            !overridden);
}

static bref_status build_drag(const bref_scenario *scenario, const bref_bullet *bullet,
                              bref_drag *drag, bref_error *err)
{
    const bref_drag_law law = drag_law(scenario);

    if (!bref_given(scenario, KEY_DRAG) &&
        (bref_given(scenario, KEY_BC) ||
         (law == BREF_DRAG_NONE && !bref_given(scenario, KEY_DAMPING)))) {
        return bref_refuse(scenario, KEY_DRAG, err, "it is missing: give %s",
                           BREF_KEYS[KEY_DRAG].about.help);
    }
    *drag = (bref_drag){.law = BREF_DRAG_NONE};
    if (takes_bc(scenario)) {
        BREF_TRY(require(scenario, KEY_BC, bref_given(scenario, KEY_BC), "a drag family", err));
        *drag = bref_drag_of_family(scenario->family, scenario->curve, scenario->bc);
        drag->law = law;
        drag->bands = scenario->bands.count ? &scenario->bands : NULL;
    } else if (law == BREF_DRAG_QUADRATIC) {
        BREF_TRY(require(scenario, KEY_AIR_FRICTION, bref_given(scenario, KEY_AIR_FRICTION),
                         "quadratic drag", err));
        *drag = bref_drag_quadratic(scenario->air_friction);
    } else if (law == BREF_DRAG_CONSTANT) {
        BREF_TRY(require(scenario, KEY_CD, bref_given(scenario, KEY_CD), "constant drag", err));
        BREF_TRY(require_size(scenario, bullet, "this drag", err));
        *drag = bref_drag_of_size(bullet, NULL, scenario->cd);
    } else if (law == BREF_DRAG_MEASURED) {
        BREF_TRY(require_size(scenario, bullet, "a drag file without a bc", err));
        *drag = bref_drag_of_size(bullet, scenario->curve, 1);
    }
    drag->interpolation = scenario->drag_interpolation;
    return BREF_OK;
}

static bref_status build_lift(const bref_scenario *scenario, const bref_bullet *bullet,
                              bref_lift *lift, bref_error *err)
{
    const bool has_axis = bref_given(scenario, KEY_SPIN_AXIS);

    *lift = (bref_lift){has_axis ? scenario->spin_axis : (bref_vec3){0, 0, 1}, 0, scenario->magnus};
    if (has_axis && !bref_given(scenario, KEY_CL) && !bref_given(scenario, KEY_MAGNUS)) {
        return bref_refuse(scenario, KEY_SPIN_AXIS, err, "it needs a cl or a magnus");
    }
    if (scenario->cl != 0) {
        BREF_TRY(require_size(scenario, bullet, "cl", err));
        lift->scale = scenario->cl * bref_bullet_area_over_mass(bullet) / 2;
    }
    return BREF_OK;
}

bref_status bref_model_build_drag(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    model->damping = scenario->damping;
    BREF_TRY(build_bullet(scenario, &model->bullet, err));
    BREF_TRY(build_drag(scenario, &model->bullet, &model->drag, err));
    return build_lift(scenario, &model->bullet, &model->lift, err);
}

bref_status bref_model_build_wind(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    model->wind = (bref_wind){
        bref_wind_vector(scenario->wind_speed, scenario->wind_from, scenario->wind_up),
        bref_given(scenario, KEY_WIND_ZONES) ? scenario->wind_zones : NULL,
        bref_given(scenario, KEY_WIND_LAYERS) ? scenario->wind_layers : NULL,
    };
    return require(scenario, KEY_WIND_FROM,
                   scenario->wind_speed == 0 || bref_given(scenario, KEY_WIND_FROM), "wind-speed",
                   err);
}

bref_weather bref_scenario_weather(const bref_scenario *scenario)
{
    const bool metro = scenario->atmosphere == BREF_METRO;
    bref_weather weather = {.altitude = scenario->altitude,
                            .temperature = scenario->temperature,
                            .humidity = scenario->humidity,
                            .pressure = scenario->pressure,
                            .sea_level_pressure = scenario->sea_level_pressure,
                            .uniform = scenario->air == BREF_UNIFORM,
                            .dry_sound = !scenario->humid_sound};

    if (metro && !bref_given(scenario, KEY_HUMIDITY)) {
        weather.humidity = METRO_HUMIDITY;
    }
    if (metro && !bref_given(scenario, KEY_SEA_LEVEL_PRESSURE)) {
        weather.sea_level_pressure = METRO_PRESSURE;
    }
    if (bref_given(scenario, KEY_DENSITY_ALTITUDE)) {
        const bref_air_state standard = bref_air_standard(scenario->density_altitude);
        weather.density = standard.density;
        weather.temperature = weather.temperature > 0 ? weather.temperature : standard.temperature;
    }
    return weather;
}

/* Each condition that is not given is the shot's own, but for a pressure at another altitude. */
bref_weather bref_scenario_zero_weather(const bref_scenario *scenario, double pressure)
{
    bref_weather weather = bref_scenario_weather(scenario);

    weather.density = 0;
    weather.pressure = pressure;
    if (bref_given(scenario, KEY_ZERO_ALTITUDE)) {
        weather.altitude = scenario->zero_altitude;
        weather.temperature = scenario->temperature;
        weather.pressure = 0;
    }
    if (bref_given(scenario, KEY_ZERO_PRESSURE)) {
        weather.pressure = scenario->zero_pressure;
    }
    if (bref_given(scenario, KEY_ZERO_TEMPERATURE)) {
        weather.temperature = scenario->zero_temperature;
    }
    return weather;
}

bref_status bref_air_build(const bref_scenario *scenario, bref_air *air, bref_error *err)
{
    const bref_weather weather = bref_scenario_weather(scenario);
    return bref_scenario_locate(scenario, bref_air_new(&weather, air, err), err);
}

static bref_status build_earth(const bref_scenario *scenario, bref_earth *earth, bref_error *err)
{
    const bool placed = bref_given(scenario, KEY_LATITUDE);
    const bref_site site = {.shape = scenario->earth,
                            .rotates = placed && scenario->rotation,
                            .gravity = scenario->gravity,
                            .latitude = scenario->latitude,
                            .longitude = scenario->longitude,
                            .azimuth = scenario->azimuth,
                            .altitude = scenario->altitude};

    if (site.rotates && !bref_given(scenario, KEY_AZIMUTH)) {
        return bref_refuse(scenario, KEY_LATITUDE, err,
                           "it needs an azimuth: the direction of fire, clockwise from north");
    }
    if (!placed && scenario->rotation && bref_given(scenario, KEY_ROTATION)) {
        return bref_refuse(scenario, KEY_ROTATION, err, "it needs a latitude and an azimuth");
    }
    if (site.shape != BREF_FLAT && bref_given(scenario, KEY_GRAVITY)) {
        return bref_refuse(scenario, KEY_GRAVITY, err, "a round Earth has its own gravity");
    }
    *earth = bref_earth_new(&site);
    return BREF_OK;
}

bref_status bref_model_build(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    BREF_TRY(bref_model_build_drag(scenario, model, err));
    BREF_TRY(bref_model_build_wind(scenario, model, err));
    BREF_TRY(bref_air_build(scenario, &model->air, err));
    model->sight = bref_sight_new(scenario->incline, scenario->cant, scenario->sight_height);
    model->shooter_velocity = scenario->shooter_velocity;
    return build_earth(scenario, &model->earth, err);
}

unsigned bref_model_notes(const bref_scenario *scenario)
{
    const bref_drag_law law = drag_law(scenario);
    const bool unplaced = !bref_given(scenario, KEY_LATITUDE) && scenario->rotation &&
                          (scenario->earth != BREF_FLAT || bref_given(scenario, KEY_AZIMUTH));
    return (unplaced ? BREF_NOTE_NO_LATITUDE : 0U) |
           (bref_given(scenario, KEY_BC) && !takes_bc(scenario) ? BREF_NOTE_BC_UNUSED : 0U) |
           (bref_given(scenario, KEY_CD) && law != BREF_DRAG_CONSTANT ? BREF_NOTE_CD_UNUSED : 0U) |
           (bref_given(scenario, KEY_AIR_FRICTION) && law != BREF_DRAG_QUADRATIC &&
                    !bref_given(scenario, KEY_MODEL)
                ? BREF_NOTE_AIR_FRICTION_UNUSED
                : 0U);
}
