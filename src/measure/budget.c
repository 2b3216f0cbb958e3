/* What each effect and convention is worth: the same shot, flown with it switched the other way. */
#include "game/miss.h"
#include "measure/solver.h"

/* Returns whether the scenario had the effect. */
static bool switch_over(bref_scenario *other, bref_effect effect)
{
    switch (effect) {
    case BREF_EFFECT_WIND:
        other->wind_speed = other->wind_up = 0;
        bref_scenario_clear(other, KEY_WIND_ZONES);
        bref_scenario_clear(other, KEY_WIND_LAYERS);
        return true;
    case BREF_EFFECT_SPIN:
        other->twist = 0;
        other->aerodynamic_jump = BREF_OFF;
        return true;
    case BREF_EFFECT_HUMIDITY:
        bref_scenario_put(other, KEY_HUMIDITY, 0, NULL);
        return true;
    case BREF_EFFECT_LAYERED_AIR:
        other->air = other->air == BREF_LAYERED ? BREF_UNIFORM : BREF_LAYERED;
        return other->air == BREF_UNIFORM;
    case BREF_EFFECT_LINEAR_CD:
        other->drag_interpolation =
            other->drag_interpolation == BREF_LINEAR ? BREF_STEFFEN : BREF_LINEAR;
        return other->drag_interpolation == BREF_STEFFEN;
    case BREF_EFFECT_METRO_AIR:
        other->atmosphere = other->atmosphere == BREF_METRO ? BREF_ICAO : BREF_METRO;
        return other->atmosphere == BREF_ICAO;
    case BREF_EFFECT_ROUND_EARTH:
        bref_scenario_clear(other, KEY_GRAVITY);
        other->earth = other->earth != BREF_FLAT         ? BREF_FLAT
                       : bref_given(other, KEY_LATITUDE) ? BREF_WGS84
                                                         : BREF_SPHERE;
        return other->earth == BREF_FLAT;
    default:
        return true;
    }
}

bref_status bref_solver_budget(bref_solver *solver, const bref_scenario *scenario,
                               const bref_trajectory *trajectory, bref_effect effect,
                               bref_miss worth[], bref_error *err)
{
    const bref_flyer flyer = bref_reference_flyer(&solver->integrator, &solver->spare[0]);
    bref_scenario other = *scenario;
    bref_model model;
    bref_launch launch;

    if (!solver->has_run) {
        return bref_fail(err, BREF_ERR_INPUT, "the solver has no run to measure against");
    }
    const bool had_it = switch_over(&other, effect);
    BREF_TRY(bref_model_build(&other, &model, err));
    if (effect == BREF_EFFECT_CORIOLIS) { /* alone: a round Earth keeps its centrifugal term */
        model.earth.twice_omega = (bref_vec3){0, 0, 0};
    }
    const bref_shot_spec same_bore = {.speed = trajectory->launch.speed,
                                      .elevation = trajectory->launch.elevation,
                                      .bearing = trajectory->launch.bearing,
                                      .aerodynamic_jump = other.aerodynamic_jump};
    BREF_TRY(bref_spec_launch(&same_bore, &model, &flyer, &launch, err));

    const bref_row *last = &trajectory->rows[trajectory->row_count - 1];
    const bool by_time =
        bref_miss_by_time(&model.sight, trajectory->launch.velocity, last->velocity);
    const bref_view end = bref_row_view(&model.sight, last);
    const bref_goal goal = bref_miss_goal(&model.sight, &end, by_time);
    worth[0] = (bref_miss){0};
    if (trajectory->row_count > 1) {
        BREF_TRY(
            bref_flyer_try(&flyer, &model, launch.velocity, &goal, scenario->tolerance / 64, err));
    }
    for (size_t i = 1; i < trajectory->row_count; i++) {
        const bref_view run = bref_row_view(&model.sight, &trajectory->rows[i]);
        bref_vec3 match;
        const bool reached = bref_miss_match(flyer.scratch, &model.sight, &run, by_time, &match);
        worth[i] = !reached ? bref_miss_unknown()
                   : had_it ? bref_miss_between(run.position, match)
                            : bref_miss_between(match, run.position);
        if (worth[i].size < scenario->tolerance) { /* the two flights' own errors */
            worth[i] = worth[0];
        }
    }
    return BREF_OK;
}
