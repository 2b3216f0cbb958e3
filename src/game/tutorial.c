/* The model of the widely copied Unity "full body FPS" ballistics tutorial. Each of its slips is a
 * bit; with none set this is the mended design. docs/game-models.md states both. */
#include "game/ticker.h"

#include "base/constants.h"
#include "game/bands.h"

#define SCRIPT_OMEGA 7.2921159e-5
#define SCRIPT_GRAVITY 9.81

bool bref_tutorial_is_defined(const bref_rule *rule, const bref_model *model)
{
    return model->bullet.twist == 0 || !(rule->slips & BREF_SLIP_CELSIUS) ||
           fabs(model->air.muzzle.temperature - BREF_ZERO_CELSIUS) > 1e-9;
}

/* In grains per cubic inch. */
static double script_density(unsigned slips, const bref_air_state *air)
{
    const double per_kgm3 = 0.252891;
    const double celsius = air->temperature - BREF_ZERO_CELSIUS;
    const double temperature = slips & BREF_SLIP_CELSIUS ? celsius : air->temperature;
    const double dew = celsius - 20 * (1 - air->humidity);
    const double hectopascals = air->humidity * 6.102 * pow(10, 7.5 * dew / (dew + 237.8));
    const double vapour = slips & BREF_SLIP_VAPOUR ? hectopascals : 100 * hectopascals;

    return per_kgm3 * (air->pressure - vapour) / (287.058 * temperature) +
           (slips & BREF_SLIP_VAPOUR ? 1 : per_kgm3) * vapour / (461.495 * temperature);
}

/* After McCoy, in grains and inches. */
double bref_tutorial_stability(unsigned slips, const bref_model *model)
{
    const bref_bullet *bullet = &model->bullet;
    const double d = bullet->diameter / BREF_INCH;
    const double l = bullet->length / bullet->diameter;
    const double n = bullet->twist / (slips & BREF_SLIP_TWIST_UNITS ? BREF_INCH : bullet->diameter);

    return 8 * M_PI * (bullet->mass / BREF_GRAIN) /
           (script_density(slips, &model->air.muzzle) * n * n * d * d * d * 0.57 * l * 4.83 *
            (1 + l * l));
}

bref_model bref_tutorial_model(unsigned slips, const bref_model *model)
{
    bref_model own = *model;
    bref_drag *drag = &own.drag;

    if (drag->law == BREF_DRAG_FAMILY && bref_power_bands_exist(drag->family)) {
        drag->law = BREF_DRAG_POWER_BANDS;
        drag->curve = NULL;
    }
    if (drag->law == BREF_DRAG_POWER_BANDS) {
        own.air.layered = false;
        drag->scale *=
            slips & BREF_SLIP_AIR ? BREF_POWER_BANDS_DENSITY / own.air.muzzle.density : 1;
    }
    own.earth = (bref_earth){.gravity.y = slips & BREF_SLIP_GRAVITY ? -SCRIPT_GRAVITY
                                                                    : model->earth.gravity.y};
    return own;
}

void bref_tutorial_start(bref_ticker *ticker)
{
    const unsigned slips = ticker->game->rule.slips;
    bref_bullet bullet = ticker->model.bullet;

    ticker->tutorial = (bref_tutorial){.sideways = slips & BREF_SLIP_DRIFT_AXIS
                                                       ? bref_game_world_right(ticker->game)
                                                       : (bref_vec3){0, 0, 1}};
    if (bullet.twist != 0) {
        bullet.twist = slips & BREF_SLIP_SPIN_SIGN ? fabs(bullet.twist) : bullet.twist;
        ticker->tutorial.spin_scale =
            (1 + ticker->game->rule.quirks.extra_spin_drift) *
            bref_spin_drift_scale(&bullet, bref_tutorial_stability(slips, &ticker->model)) /
            (slips & BREF_SLIP_SPIN_UNITS ? BREF_INCH : 1);
    }
    ticker->tutorial.twice_omega = ticker->model.earth.twice_omega;
    ticker->model = bref_tutorial_model(slips, &ticker->model);
}

/* The sine of the latitude; 0 without one. */
static double latitude_sine(const bref_ticker *ticker)
{
    return vec3_unit(ticker->tutorial.twice_omega).y;
}

/* The E of the script as written. */
static double eotvos_factor(const bref_ticker *ticker, bref_vec3 v)
{
    const double sine = latitude_sine(ticker);
    const bref_vec3 right = ticker->tutorial.sideways;
    const bref_vec3 forward = {right.z, 0, -right.x};
    return 2 * SCRIPT_OMEGA * (vec3_norm(ticker->launch.velocity) / BREF_FOOT) /
           BREF_STANDARD_GRAVITY * sqrt(fmax(0, 1 - sine * sine)) *
           vec3_dot(vec3_unit((bref_vec3){v.x, 0, v.z}), forward);
}

/* As written, the drag has the size for still air, and the wind's velocity is an acceleration. This
 * is that, less the proper drag. */
static bref_vec3 wind_slip(bref_ticker *ticker, const bref_state *state)
{
    const bref_vec3 wind = bref_forces_wind(&ticker->forces, state->position);
    const bref_vec3 u = vec3_sub(state->velocity, wind);
    const double speed = vec3_norm(state->velocity);
    const double proper_rate = bref_forces_drag_factor(&ticker->forces, state) * vec3_norm(u);
    const double drag =
        bref_air_friction_at(&ticker->forces, state->position, speed) * speed * speed;
    const bref_vec3 against = vec3_unit(vec3_add_scaled(state->velocity, wind, ticker->step));

    return vec3_add_scaled(vec3_add_scaled(wind, u, proper_rate), against, -drag);
}

bref_vec3 bref_tutorial_forces(bref_ticker *ticker, const bref_state *state)
{
    const unsigned slips = ticker->game->rule.slips;
    bref_vec3 sum = bref_forces_follow_acceleration(&ticker->forces, state);

    sum.y += slips & BREF_SLIP_EOTVOS ? -eotvos_factor(ticker, state->velocity)
                                      : vec3_cross(state->velocity, ticker->tutorial.twice_omega).y;
    return slips & BREF_SLIP_WIND ? vec3_add(sum, wind_slip(ticker, state)) : sum;
}

/* The offsets for the Earth's rotation: upward as y, and sideways as z. */
static bref_vec3 rotation_offset(const bref_ticker *ticker, double time)
{
    const bref_vec3 r = ticker->state.position;

    if (ticker->game->rule.slips & BREF_SLIP_EOTVOS) {
        return (bref_vec3){0, eotvos_factor(ticker, ticker->state.velocity) * r.y,
                           SCRIPT_OMEGA * vec3_norm(r) * time * latitude_sine(ticker)};
    }
    return (bref_vec3){0, 0, ticker->tutorial.twice_omega.y / 2 * vec3_norm(r) * time};
}

void bref_tutorial_shift(bref_ticker *ticker, double time)
{
    bref_tutorial *script = &ticker->tutorial;
    const bref_vec3 rotation = rotation_offset(ticker, time);
    const double spin = bref_spin_drift(script->spin_scale, time);
    /* As written, the rotation's offsets are 0/0 in the first two ticks, and are skipped. */
    const bool skipped = ticker->ticks < 2 && (ticker->game->rule.slips & BREF_SLIP_EOTVOS);
    const bref_vec3 change = skipped ? (bref_vec3){0, 0, 0} : vec3_sub(rotation, script->rotation);
    bref_vec3 shift = vec3_scale(script->sideways, change.z + (spin - script->spin));

    shift.y = change.y;
    script->spin = spin;
    script->rotation = rotation;
    ticker->state.position = bref_ticker_move(ticker, ticker->state.position, shift, 1);
}
