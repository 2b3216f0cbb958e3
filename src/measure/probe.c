/* The air, the drag and each force at a state. All come from the reference's own force model. */
#include "input/model.h"

/* Limits on a state, in SI: that of the key `range`, and a Mach number past any `speed`. */
#define FARTHEST 1e7
#define GREATEST_MACH 100.0

/* Its humidity is the muzzle's. */
static bref_air_state air_state_at(const bref_air *air, double height)
{
    const bref_air_layer layer = bref_air_layer_at(air, bref_air_layer_index(air, height));
    const bref_air_layer there = bref_air_layer_through(&layer, air->altitude + height);
    const bref_air_state *muzzle = &air->muzzle;
    const double pressure = muzzle->pressure * (there.density / muzzle->density) *
                            (there.temperature / muzzle->temperature);
    return (bref_air_state){there.temperature, pressure, muzzle->humidity, there.density,
                            1 / there.slowness};
}

bref_status bref_scenario_air(const bref_scenario *scenario, double height, bref_air_state *out,
                              bref_error *err)
{
    bref_air air;

    BREF_TRY(bref_air_build(scenario, &air, err));
    const double altitude = air.altitude + height;
    const bref_key_rule *limits = &BREF_KEYS[KEY_ALTITUDE];
    if (!(altitude >= limits->least && altitude <= limits->most)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "a height of %g m is outside the standard atmosphere, %g m to %g m above "
                         "sea level",
                         height, limits->least, limits->most);
    }
    *out = air_state_at(&air, height);
    return BREF_OK;
}

static bref_drag_state drag_at(const bref_model *model, const bref_air_state *air,
                               const bref_state *state)
{
    const bref_drag *drag = &model->drag;
    bref_forces forces;

    bref_forces_start(&forces, model, state);
    const double airspeed =
        vec3_distance(state->velocity, bref_forces_wind(&forces, state->position));
    const double factor = bref_forces_drag_factor(&forces, state);
    const double bc = drag->bc > 0 ? bref_forces_bc(&forces, airspeed) : NAN;
    /* What a Cd of 1 would give. */
    const double unit = drag->law < BREF_DRAG_CONSTANT ? NAN
                        : drag->bc > 0                 ? drag->scale * drag->bc / bc
                                       : bref_bullet_area_over_mass(&model->bullet) / 2;

    return (bref_drag_state){airspeed / air->sound_speed, airspeed, factor / (unit * air->density),
                             bc, factor * airspeed * airspeed};
}

bref_status bref_scenario_drag(const bref_scenario *scenario, double mach, bref_drag_state *out,
                               bref_error *err)
{
    bref_model model;

    BREF_TRY(bref_model_build(scenario, &model, err));
    if (!(mach >= 0 && mach <= GREATEST_MACH)) {
        return bref_fail(err, BREF_ERR_INPUT, "Mach %g is outside the limits, 0 to %g", mach,
                         GREATEST_MACH);
    }
    model = bref_model_for_zeroing(&model);
    *out = drag_at(&model, &model.air.muzzle,
                   &(bref_state){{0, 0, 0}, {mach * model.air.muzzle.sound_speed, 0, 0}});
    out->mach = mach;
    return BREF_OK;
}

const double *bref_scenario_drag_knots(const bref_scenario *scenario, size_t *count)
{
    const bref_drag_curve *curve = bref_given(scenario, KEY_DRAG) ? scenario->curve : NULL;
    *count = curve ? curve->count : 0;
    return curve ? curve->mach : NULL;
}

static bref_vec3 acceleration_of(const bref_model *model, const bref_state *state)
{
    bref_forces forces;
    bref_forces_start(&forces, model, state);
    return bref_forces_acceleration(&forces, state);
}

/* Each force is the model's acceleration with all the others switched off. */
static void split_forces(const bref_model *model, const bref_state *state, bref_force_state *out)
{
    bref_model bare = *model;

    bare.drag = (bref_drag){.law = BREF_DRAG_NONE};
    bare.lift = (bref_lift){.scale = 0};
    bare.damping = 0;
    bare.earth.twice_omega = (bref_vec3){0, 0, 0};
    out->by_gravity = acceleration_of(&bare, state);

    bref_model with[] = {bare, bare, bare, bare};
    bref_vec3 *const parts[] = {&out->by_drag, &out->by_lift, &out->by_coriolis, &out->by_damping};
    with[0].drag = model->drag;
    with[1].lift = model->lift;
    with[2].earth = model->earth;
    with[3].damping = model->damping;
    for (size_t i = 0; i < BREF_COUNT(parts); i++) {
        *parts[i] = vec3_sub(acceleration_of(&with[i], state), out->by_gravity);
    }
}

bref_status bref_scenario_forces(const bref_scenario *scenario, bref_vec3 position,
                                 bref_vec3 velocity, bref_force_state *out, bref_error *err)
{
    const bref_state state = {position, velocity};
    bref_model model;
    bref_forces forces;

    BREF_TRY(bref_model_build(scenario, &model, err));
    if (!(vec3_norm(position) <= FARTHEST && vec3_norm(velocity) <= FARTHEST)) {
        return bref_fail(err, BREF_ERR_INPUT, "a state must be finite, and below %g in SI",
                         FARTHEST);
    }
    bref_forces_start(&forces, &model, &state);
    out->air = air_state_at(&model.air, bref_earth_place(&model.earth, position).height);
    out->wind = bref_forces_wind(&forces, position);
    out->drag = drag_at(&model, &out->air, &state);
    out->acceleration = bref_forces_acceleration(&forces, &state);
    split_forces(&model, &state, out);
    return BREF_OK;
}
