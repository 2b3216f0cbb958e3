#include "input/shot.h"

/* How much faster the shot leaves with its powder at this temperature than it was measured. */
static double powder_gain(const bref_scenario *scenario, double temperature)
{
    const double per_kelvin =
        scenario->powder_sensitivity + scenario->powder_share * scenario->speed;
    return per_kelvin * (temperature - scenario->powder_temperature);
}

static bref_status build_zero(const bref_scenario *scenario, const bref_model *model,
                              bref_zero *zero, bref_error *err)
{
    zero->range = scenario->zero;
    zero->incline = scenario->zero_incline;
    zero->up = scenario->zero_offset;
    zero->right = scenario->zero_offset_right;
    zero->extra_speed = 0;
    zero->has_air = bref_given(scenario, KEY_ZERO_TEMPERATURE) ||
                    bref_given(scenario, KEY_ZERO_PRESSURE) ||
                    bref_given(scenario, KEY_ZERO_ALTITUDE);
    if (zero->has_air) {
        const bref_weather weather =
            bref_scenario_zero_weather(scenario, model->air.muzzle.pressure);
        BREF_TRY(bref_scenario_locate(scenario, bref_air_new(&weather, &zero->air, err), err));
        zero->extra_speed = powder_gain(scenario, zero->air.muzzle.temperature) -
                            powder_gain(scenario, model->air.muzzle.temperature);
    }
    return BREF_OK;
}

/* Keys that only qualify another. */
static bref_status check_companions(const bref_scenario *scenario, bref_error *err)
{
    const bool aimed = bref_given(scenario, KEY_ZERO) || bref_given(scenario, KEY_ELEVATION) ||
                       bref_given(scenario, KEY_TARGET);

    if (!bref_given(scenario, KEY_SPEED)) {
        return bref_refuse(scenario, KEY_SPEED, err, "it is missing (such as 800m/s)");
    }
    for (bref_key_id key = KEY_ZERO_TEMPERATURE; !aimed && key <= KEY_ZERO_OFFSET; key++) {
        if (bref_given(scenario, key)) {
            return bref_refuse(scenario, key, err, "it needs a zero (such as 100m)");
        }
    }
    if (bref_given(scenario, KEY_POWDER_TEMPERATURE) &&
        !bref_given(scenario, KEY_POWDER_SENSITIVITY)) {
        return bref_refuse(scenario, KEY_POWDER_TEMPERATURE, err,
                           "it needs a powder-sensitivity (such as 1fps/F)");
    }
    return BREF_OK;
}

bref_status bref_spec_build(const bref_scenario *scenario, const bref_model *model,
                            bref_shot_spec *spec, bref_error *err)
{
    BREF_TRY(check_companions(scenario, err));
    spec->speed = scenario->speed + powder_gain(scenario, model->air.muzzle.temperature);
    spec->chronograph = scenario->chronograph;
    spec->aiming = bref_given(scenario, KEY_TARGET) ? BREF_BY_TARGET
                   : bref_given(scenario, KEY_ZERO) ? BREF_BY_ZERO
                                                    : BREF_BY_ANGLES;
    spec->elevation = scenario->elevation;
    spec->bearing = scenario->bearing;
    spec->target = scenario->target;
    spec->arc = scenario->arc;
    spec->aerodynamic_jump = scenario->aerodynamic_jump;
    spec->range = scenario->range;
    spec->duration = scenario->duration;
    spec->has_ground = bref_given(scenario, KEY_GROUND);
    spec->ground = scenario->ground;
    spec->step = scenario->step;
    spec->interval = scenario->interval;
    spec->tolerance = scenario->tolerance;
    spec->stepper = scenario->stepper;
    if (spec->speed != scenario->speed && bref_key_check(KEY_SPEED, spec->speed, NULL) != BREF_OK) {
        return bref_refuse(scenario, KEY_POWDER_SENSITIVITY, err, "it makes the speed %g m/s",
                           spec->speed);
    }
    return build_zero(scenario, model, &spec->zero, err);
}

bref_status bref_launch_solve(const bref_scenario *scenario, const bref_model *model,
                              const bref_flyer *flyer, bref_launch *out, bref_error *err)
{
    bref_shot_spec spec;
    BREF_TRY(bref_spec_build(scenario, model, &spec, err));
    return bref_scenario_locate(scenario, bref_spec_launch(&spec, model, flyer, out, err), err);
}

bref_status bref_shot_plan(const bref_scenario *scenario, const bref_model *model,
                           const bref_flyer *flyer, bref_shot *out, bref_error *err)
{
    bref_shot_spec spec;
    BREF_TRY(bref_spec_build(scenario, model, &spec, err));
    return bref_scenario_locate(scenario, bref_spec_plan(&spec, model, flyer, out, err), err);
}
