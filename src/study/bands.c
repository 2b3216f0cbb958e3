/* The tutorial's power-law bands, as drag coefficients. */
#include "game/bands.h"
#include "game/formula.h"

static bref_status fill(bref_scenario *scenario, const char *family, const double mach[],
                        size_t count, double table[], double bands[], bref_error *err)
{
    bref_model model;

    BREF_TRY(bref_scenario_set(scenario, "drag", family, err));
    BREF_TRY(bref_scenario_put(scenario, KEY_BC, 1, err));
    BREF_TRY(bref_model_build(scenario, &model, err));
    const bool banded =
        model.drag.law == BREF_DRAG_FAMILY && bref_power_bands_exist(model.drag.family);
    const double per_cd = model.drag.scale * model.air.muzzle.density;

    for (size_t i = 0; i < count; i++) {
        const double speed = mach[i] * model.air.muzzle.sound_speed;
        table[i] = bref_muzzle_air_friction(&model, speed) / per_cd;
        bands[i] = banded ? bref_power_bands_retardation(model.drag.family, speed) /
                                (per_cd * speed * speed)
                          : NAN;
    }
    return BREF_OK;
}

bref_status bref_study_drag(const char *family, const double mach[], size_t count, double table[],
                            double bands[], bref_error *err)
{
    bref_scenario *scenario = bref_scenario_new();
    const bref_status status =
        scenario ? fill(scenario, family, mach, count, table, bands, err) : bref_fail_memory(err);
    bref_scenario_free(scenario);
    return status;
}

bref_band_gap bref_study_band_gap(const double mach[], size_t count, const double table[],
                                  const double bands[])
{
    bref_band_gap gap = {0, 0, NAN};

    for (size_t i = 0; i < count; i++) {
        const double excess = bands[i] / table[i] - 1;
        gap.mean += excess / (double)count;
        if (fabs(excess) > fabs(gap.worst)) {
            gap.worst = excess;
            gap.worst_mach = mach[i];
        }
    }
    return gap;
}
