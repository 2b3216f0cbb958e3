#include "core/model.h"

#include "base/constants.h"

static bref_drag_law drag_law(const bref_scenario *scenario)
{
    return bref_given(scenario, KEY_DRAG)           ? scenario->drag
           : bref_given(scenario, KEY_AIR_FRICTION) ? BREF_DRAG_QUADRATIC
           : bref_given(scenario, KEY_CD)           ? BREF_DRAG_CONSTANT
                                                    : BREF_DRAG_NONE;
}

bref_drag bref_drag_quadratic(double air_friction)
{
    return (bref_drag){.law = BREF_DRAG_QUADRATIC, .scale = fabs(air_friction)};
}

static bref_status require(const bref_scenario *scenario, bref_key_id key, bool present,
                           const char *who, bref_error *err)
{
    return present ? BREF_OK
                   : bref_refuse(scenario, key, err, "it is missing, and %s needs it (such as %s)",
                                 who, BREF_KEYS[key].about.example);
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
        BREF_TRY(require(scenario, KEY_MASS, bullet->mass > 0, "a twist", err));
        BREF_TRY(require(scenario, KEY_DIAMETER, bullet->diameter > 0, "a twist", err));
        BREF_TRY(require(scenario, KEY_LENGTH, bullet->length > 0, "a twist", err));
        if (fabs(bullet->twist) < bullet->diameter) {
            return bref_refuse(scenario, KEY_TWIST, err, "one turn is shorter than the diameter");
        }
    }
    return BREF_OK;
}

/* (pi/8) / C for a drag coefficient that refers to the projectile's own frontal area. */
static bref_status scale_by_size(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    const bref_bullet *bullet = &model->bullet;
    BREF_TRY(require(scenario, KEY_MASS, bullet->mass > 0, "this drag", err));
    BREF_TRY(require(scenario, KEY_DIAMETER, bullet->diameter > 0, "this drag", err));
    model->drag.scale = M_PI / 8 * bullet->diameter * bullet->diameter / bullet->mass;
    return BREF_OK;
}

bref_status bref_model_build_drag(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    bref_drag *drag = &model->drag;

    BREF_TRY(build_bullet(scenario, &model->bullet, err));
    model->damping = scenario->damping;
    *drag = (bref_drag){.law = drag_law(scenario), .interpolation = scenario->drag_interpolation};
    if (!bref_given(scenario, KEY_DRAG) &&
        (bref_given(scenario, KEY_BC) ||
         (drag->law == BREF_DRAG_NONE && !bref_given(scenario, KEY_DAMPING)))) {
        return bref_refuse(scenario, KEY_DRAG, err, "it is missing: give %s",
                           BREF_KEYS[KEY_DRAG].about.help);
    }
    switch (drag->law) {
    case BREF_DRAG_NONE:
        break;
    case BREF_DRAG_QUADRATIC:
        *drag = bref_drag_quadratic(scenario->air_friction);
        return require(scenario, KEY_AIR_FRICTION, bref_given(scenario, KEY_AIR_FRICTION),
                       "quadratic drag", err);
    case BREF_DRAG_CONSTANT:
        BREF_TRY(require(scenario, KEY_CD, bref_given(scenario, KEY_CD), "constant drag", err));
        BREF_TRY(scale_by_size(scenario, model, err));
        drag->scale *= scenario->cd;
        break;
    case BREF_DRAG_FAMILY:
        BREF_TRY(require(scenario, KEY_BC, bref_given(scenario, KEY_BC), "a drag family", err));
        drag->family = scenario->family;
        drag->curve = scenario->curve;
        drag->bands = scenario->bands.count ? &scenario->bands : NULL;
        drag->bc = scenario->bc;
        drag->scale = M_PI / 8 / BREF_BC_UNIT / scenario->bc;
        break;
    case BREF_DRAG_MEASURED:
        drag->curve = scenario->curve;
        if (bref_given(scenario, KEY_BC) && scenario->file_mass == 0 && model->bullet.mass == 0) {
            return bref_refuse(scenario, KEY_BC, err,
                               "a drag file takes the projectile's mass and diameter, not a bc");
        }
        return scale_by_size(scenario, model, err);
    }
    return BREF_OK;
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

bref_status bref_model_build(const bref_scenario *scenario, bref_model *model, bref_error *err)
{
    BREF_TRY(bref_model_build_drag(scenario, model, err));
    BREF_TRY(bref_model_build_wind(scenario, model, err));
    BREF_TRY(bref_air_build(scenario, &model->air, err));
    model->sight = bref_sight_new(scenario->incline, scenario->cant, scenario->sight_height);
    return bref_earth_build(scenario, &model->earth, err);
}

bref_model bref_model_for_zeroing(const bref_model *model)
{
    bref_model calm = *model;
    calm.sight = bref_sight_new(0, 0, vec3_dot(model->sight.eye, model->sight.gun_up));
    calm.wind = (bref_wind){{0, 0, 0}, NULL, NULL};
    calm.earth.twice_omega = (bref_vec3){0, 0, 0};
    calm.bullet.twist = 0;
    return calm;
}

double bref_model_spin_scale(const bref_model *model, double speed)
{
    const bref_bullet *bullet = &model->bullet;
    return bullet->twist == 0 ? 0
                              : bref_spin_drift_scale(
                                    bullet, bref_spin_stability(bullet, speed, &model->air.muzzle));
}

unsigned bref_model_notes(const bref_scenario *scenario)
{
    const bref_drag_law law = drag_law(scenario);
    const bool unplaced = !bref_given(scenario, KEY_LATITUDE) && scenario->rotation &&
                          (scenario->earth != BREF_FLAT || bref_given(scenario, KEY_AZIMUTH));
    return (unplaced ? BREF_NOTE_NO_LATITUDE : 0U) |
           (bref_given(scenario, KEY_BC) && law != BREF_DRAG_FAMILY ? BREF_NOTE_BC_UNUSED : 0U) |
           (bref_given(scenario, KEY_CD) && law != BREF_DRAG_CONSTANT ? BREF_NOTE_CD_UNUSED : 0U) |
           (bref_given(scenario, KEY_AIR_FRICTION) && law != BREF_DRAG_QUADRATIC &&
                    !bref_given(scenario, KEY_MODEL)
                ? BREF_NOTE_AIR_FRICTION_UNUSED
                : 0U);
}
