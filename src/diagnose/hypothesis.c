#include "diagnose/hypothesis.h"

#include "base/constants.h"
#include "game/formula.h"

const bref_length_unit BREF_LOG_UNITS[UNIT_OPTIONS] = {
    {"metres", 1},         {"centimetres", 0.01},    {"feet", BREF_FOOT}, {"inches", BREF_INCH},
    {"millimetres", 1e-3}, {"yards", 3 * BREF_FOOT}, {"kilometres", 1e3},
};

static bref_drag drag_of(const bref_suspects *suspects, int option)
{
    const double usual_bc = 0.3;
    bref_drag drag = suspects->model->drag;

    if (option == FAMILY_QUADRATIC) {
        return bref_drag_quadratic(1e-3);
    }
    if (option == FAMILY_CONSTANT) {
        return (bref_drag){.law = BREF_DRAG_CONSTANT, .scale = 1e-3};
    }
    if (option > 0) {
        if (drag.law != BREF_DRAG_FAMILY) {
            drag = (bref_drag){.law = BREF_DRAG_FAMILY,
                               .interpolation = suspects->scenario->drag_interpolation,
                               .bc = usual_bc,
                               .scale = M_PI / 8 / BREF_BC_UNIT / usual_bc};
        }
        drag.family = (bref_family)(option - 1);
        drag.curve = suspects->curves[drag.family];
    }
    return drag;
}

/* Whether the log's speed, in a unit, is near enough to the scenario's for the unit to be tried. */
static bool unit_is_near(const bref_suspects *suspects, int option)
{
    const double ratio = suspects->seen_speed * BREF_LOG_UNITS[option].size / suspects->speed;
    return option == 0 || suspects->unknown & BIT(PARAM_SPEED) || !(ratio < 0.1 || ratio > 2) ||
           suspects->speed == 0;
}

bool bref_hypothesis_applies(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    const int *choice = hypothesis->choice;
    const bref_candidate *candidate = &suspects->candidates[choice[CHOICE_RULE]];
    const bref_drag *own = &suspects->model->drag;
    const bref_drag drag = drag_of(suspects, choice[CHOICE_FAMILY]);
    const bool stepped = !candidate->exact && candidate->rule.scheme <= SCHEME_RK4;
    const bref_air *airs = suspects->airs[choice[CHOICE_AIR]][0];
    const bool same_law =
        drag.law == own->law && (drag.law != BREF_DRAG_FAMILY || drag.family == own->family);

    return !(choice[CHOICE_FAMILY] && same_law) &&
           !(choice[CHOICE_ORDER] &&
             (!stepped || candidate->rule.damping_law != BREF_DAMPING_FORCE)) &&
           !((choice[CHOICE_ORDER] == ORDER_DAMPING_FIRST || choice[CHOICE_GRAVITY_FIRST] ||
              choice[CHOICE_FIRST_TICK] == FIRST_HALF_KICK) &&
             (candidate->rule.scheme != SCHEME_SEMI_IMPLICIT || candidate->rule.hold_force ||
              suspects->model->earth.round)) &&
           !((choice[CHOICE_FIRST_TICK] || choice[CHOICE_CAP]) && !stepped) &&
           !(choice[CHOICE_INTERPOLATION] && !drag.curve) &&
           !((choice[CHOICE_AIR] || choice[CHOICE_LAYERS]) && drag.law < BREF_DRAG_CONSTANT) &&
           !(choice[CHOICE_SOUND] && (!drag.curve || choice[CHOICE_AIR] == AIR_FITTED ||
                                      airs[0].muzzle.sound_speed == airs[1].muzzle.sound_speed)) &&
           !(choice[CHOICE_SIGHT] == SIGHT_ZEROED_IN_WIND &&
             !bref_given(suspects->scenario, KEY_ZERO)) &&
           !(choice[CHOICE_AIR] == AIR_FITTED && !drag.curve) &&
           !(choice[CHOICE_WIND] && drag.scale == 0) && suspects->air_differs[choice[CHOICE_AIR]] &&
           unit_is_near(suspects, choice[CHOICE_UNITS]);
}

unsigned bref_hypothesis_implied(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    const int *choice = hypothesis->choice;
    const bool has_own_constant =
        choice[CHOICE_FAMILY] >= FAMILY_QUADRATIC ||
        (choice[CHOICE_FAMILY] && suspects->model->drag.law != BREF_DRAG_FAMILY);

    return suspects->unknown | (choice[CHOICE_CAP] ? BIT(PARAM_CAP) : 0) |
           (choice[CHOICE_WIND] ? BIT(PARAM_WIND_X) | BIT(PARAM_WIND_Z) : 0) |
           (choice[CHOICE_AIR] == AIR_FITTED ? BIT(PARAM_TEMPERATURE) | BIT(PARAM_DRAG) : 0) |
           (choice[CHOICE_EOTVOS] ? BIT(PARAM_CORIOLIS) | BIT(PARAM_EOTVOS) : 0) |
           (has_own_constant ? BIT(PARAM_DRAG) : 0);
}

/* A named choice costs a little less than a fitted number, and one that brings numbers more. */
double bref_hypothesis_cost(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    static const double costs[CHOICE_COUNT] = {
        [CHOICE_ORDER] = 0.1,       [CHOICE_GRAVITY_FIRST] = 0.15, [CHOICE_INTERPOLATION] = 0.2,
        [CHOICE_FIRST_TICK] = 0.95, [CHOICE_LAYERS] = 0.9,         [CHOICE_CAP] = 1,
        [CHOICE_UNITS] = 0.9,       [CHOICE_FAMILY] = 0.95,        [CHOICE_AIR] = 0.95,
        [CHOICE_WIND] = 1.7,        [CHOICE_SIGHT] = 0.9,          [CHOICE_SOUND] = 0.1,
        [CHOICE_EOTVOS] = 1.4};
    const int *choice = hypothesis->choice;
    double cost = suspects->candidates[choice[CHOICE_RULE]].cost +
                  __builtin_popcount(hypothesis->causes) +
                  (choice[CHOICE_CAP] == CAP_FROM_LAUNCH ? 0.05 : 0) +
                  (choice[CHOICE_SIGHT] == SIGHT_MIRRORED ? 0.15 : 0) + /* after a reversed wind */
                  (choice[CHOICE_AIR] == AIR_FITTED ? 1.4 : 0) +
                  (choice[CHOICE_WIND] && suspects->possible & BIT(PARAM_WIND) ? 0.7 : 0);

    for (bref_choice i = 0; i < CHOICE_COUNT; i++) {
        cost += choice[i] ? costs[i] : 0;
    }
    const bool brings_constant =
        choice[CHOICE_FAMILY] && bref_hypothesis_implied(suspects, hypothesis) & BIT(PARAM_DRAG);
    return cost + (brings_constant ? 0.6 : 0);
}

static bool damps_per_step(const bref_suspects *suspects, const bref_hypothesis *hypothesis)
{
    return suspects->candidates[hypothesis->choice[CHOICE_RULE]].rule.damping_law ==
           BREF_DAMPING_PER_STEP;
}

double bref_param_nominal(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                          bref_param param)
{
    const bref_model *model = suspects->model;
    switch (param) {
    case PARAM_SPEED:
        return suspects->speed;
    case PARAM_GRAVITY:
        return -model->earth.gravity.y;
    case PARAM_DAMPING:
        return model->damping / (damps_per_step(suspects, hypothesis) ? suspects->tick : 1);
    case PARAM_DRAG:
    case PARAM_WIND:
    case PARAM_CORIOLIS:
    case PARAM_EOTVOS:
    case PARAM_SPIN:
        return 1;
    case PARAM_CAP:
        return suspects->top_speed * BREF_LOG_UNITS[hypothesis->choice[CHOICE_UNITS]].size;
    case PARAM_TEMPERATURE:
        return model->air.muzzle.temperature;
    default:
        return 0;
    }
}

double bref_param_scale(const bref_suspects *suspects, bref_param param)
{
    static const double scales[PARAM_COUNT] = {
        [PARAM_ELEVATION] = 0.01, [PARAM_GRAVITY] = 1,      [PARAM_DRAG] = 0.2,
        [PARAM_DAMPING] = 0.05,   [PARAM_WIND] = 1,         [PARAM_CORIOLIS] = 1,
        [PARAM_SPIN] = 1,         [PARAM_WIND_X] = 5,       [PARAM_WIND_Z] = 5,
        [PARAM_HEADING] = 0.01,   [PARAM_TEMPERATURE] = 20, [PARAM_EOTVOS] = 1};
    return scales[param] > 0 ? scales[param] : 0.05 * fmax(suspects->speed, 1);
}

void bref_hypothesis_reset(const bref_suspects *suspects, bref_hypothesis *hypothesis,
                           unsigned keep)
{
    for (bref_param param = 0; param < PARAM_COUNT; param++) {
        if (!(keep & BIT(param))) {
            hypothesis->value[param] = bref_param_nominal(suspects, hypothesis, param);
        }
    }
}

void bref_hypothesis_guess(const bref_suspects *suspects, bref_hypothesis *hypothesis)
{
    double *value = hypothesis->value;
    bref_hypothesis_reset(suspects, hypothesis, 0);
    value[PARAM_ELEVATION] = suspects->seen_elevation;
    if (hypothesis->choice[CHOICE_CAP] == 0 || suspects->unknown & BIT(PARAM_SPEED)) {
        value[PARAM_SPEED] =
            suspects->seen_speed * BREF_LOG_UNITS[hypothesis->choice[CHOICE_UNITS]].size;
    }
    if (hypothesis->choice[CHOICE_FAMILY] && suspects->model->drag.scale != 0) {
        bref_physics other;
        bref_hypothesis_physics(suspects, hypothesis, &other);
        const double airspeed = fmax(0.8 * value[PARAM_SPEED], 1);
        value[PARAM_DRAG] = bref_muzzle_air_friction(suspects->model, airspeed) /
                            bref_muzzle_air_friction(&other.model, airspeed);
    }
}

static const bref_wind_list *scaled_winds(const bref_wind_list *winds, double factor,
                                          bref_wind_list *copy)
{
    if (!winds) {
        return NULL;
    }
    *copy = *winds;
    for (size_t i = 0; i < winds->count; i++) {
        copy->wind[i] = vec3_scale(winds->wind[i], factor);
    }
    return copy;
}

/* Air of the scenario's density at another temperature, and so another speed of sound. */
static void warm_air(const bref_suspects *suspects, double temperature, bref_air *air)
{
    bref_scenario other = *suspects->scenario;
    const bref_air_state *own = &suspects->model->air.muzzle;

    other.line[KEY_TEMPERATURE] = other.line[KEY_PRESSURE] = BREF_GIVEN_DIRECTLY;
    other.temperature = fmin(fmax(temperature, 150), 400);
    other.pressure = own->pressure * other.temperature / own->temperature;
    other.air = air->layered ? BREF_LAYERED : BREF_UNIFORM;
    bref_air_build(&other, air, NULL);
}

void bref_hypothesis_physics(const bref_suspects *suspects, const bref_hypothesis *hypothesis,
                             bref_physics *out)
{
    const int *choice = hypothesis->choice;
    const double *value = hypothesis->value;
    const double wind = choice[CHOICE_WIND] ? 0 : value[PARAM_WIND];
    bref_model *model = &out->model;

    *model = *suspects->model;
    model->drag = drag_of(suspects, choice[CHOICE_FAMILY]);
    model->drag.scale *= value[PARAM_DRAG];
    if (choice[CHOICE_INTERPOLATION]) {
        model->drag.interpolation =
            model->drag.interpolation == BREF_LINEAR ? BREF_STEFFEN : BREF_LINEAR;
    }
    model->damping =
        value[PARAM_DAMPING] * (damps_per_step(suspects, hypothesis) ? suspects->tick : 1);
    model->air = suspects->airs[choice[CHOICE_AIR]][choice[CHOICE_LAYERS]][choice[CHOICE_SOUND]];
    if (choice[CHOICE_AIR] == AIR_FITTED) {
        warm_air(suspects, value[PARAM_TEMPERATURE], &model->air);
    }
    model->wind =
        (bref_wind){vec3_add_scaled((bref_vec3){value[PARAM_WIND_X], 0, value[PARAM_WIND_Z]},
                                    model->wind.near, wind),
                    scaled_winds(model->wind.zones, wind, &out->zones),
                    scaled_winds(model->wind.layers, wind, &out->layers)};
    model->earth.gravity.y = -value[PARAM_GRAVITY];
    model->earth.twice_omega = vec3_scale(model->earth.twice_omega, value[PARAM_CORIOLIS]);
    if (choice[CHOICE_EOTVOS]) {
        model->earth.twice_omega.x = suspects->model->earth.twice_omega.x * value[PARAM_EOTVOS];
        model->earth.twice_omega.z = suspects->model->earth.twice_omega.z * value[PARAM_EOTVOS];
    }
}

bool bref_physics_is_tame(const bref_model *model, const bref_hypothesis *hypothesis,
                          double duration)
{
    const double speed = fabs(hypothesis->value[PARAM_SPEED]) + vec3_norm1(model->wind.near);
    const double rate = bref_muzzle_air_friction(model, speed) * speed;
    return (fabs(model->damping) + vec3_norm1(model->earth.twice_omega)) * duration < 300 &&
           rate * duration > -0.9 && rate * duration < 1e4 && speed < 1e5 &&
           fabs(model->earth.gravity.y) < 1e4;
}
