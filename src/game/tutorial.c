/* The model of the widely copied Unity "full body FPS" ballistics tutorial. Each of its slips is a
 * bit; with none set this is the mended design. docs/game-models.md states both. */
#include "game/ticker.h"

#include "base/constants.h"
#include "core/power_bands.h"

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

void bref_tutorial_start(bref_ticker *ticker)
{
    const unsigned slips = ticker->game->rule.slips;
    bref_bullet bullet = ticker->model.bullet;

    ticker->tutorial = (bref_tutorial){0};
    if (bullet.twist != 0) {
        bullet.twist = slips & BREF_SLIP_SPIN_SIGN ? fabs(bullet.twist) : bullet.twist;
        ticker->tutorial.spin_scale =
            bref_spin_drift_scale(&bullet, bref_tutorial_stability(slips, &ticker->model)) /
            (slips & BREF_SLIP_SPIN_UNITS ? BREF_INCH : 1);
    }
}

/* Deceleration at a velocity u through the air: from the bands, or else by the reference's law. */
static double retardation(bref_ticker *ticker, bref_vec3 u, bref_vec3 wind)
{
    const bref_drag *drag = &ticker->model.drag;
    const bool banded = drag->law == BREF_DRAG_FAMILY && bref_power_bands_exist(drag->family);
    const bref_state seen = {ticker->state.position, vec3_add(u, wind)};
    const double speed = vec3_norm(u);

    ticker->evaluations++;
    if (!banded || drag->bands) {
        bref_regime_follow(&ticker->regime, &seen);
    }
    if (banded) {
        const double thickness =
            ticker->game->rule.slips & BREF_SLIP_AIR ? 1 : ticker->model.air.muzzle.density / 1.225;
        const double over_bc = ticker->regime.scale * (BREF_BC_UNIT * 8 / M_PI);
        return bref_power_bands_retardation(drag->family, speed) * (thickness * over_bc);
    }
    bref_readings readings;
    bref_regime_read(&ticker->regime, &seen, u, &readings);
    return bref_regime_drag_factor(&ticker->regime, readings.value[GAUGE_MACH], readings.density) *
           speed * speed;
}

/* The vertical acceleration from the Earth's rotation, and the offsets that go with it. */
static double rotation_terms(const bref_ticker *ticker, double time, bref_vec3 *offset)
{
    const bref_vec3 r = ticker->state.position;
    const bref_vec3 v = ticker->state.velocity;
    const bref_vec3 twice_omega = ticker->model.earth.twice_omega;

    if (!(ticker->game->rule.slips & BREF_SLIP_EOTVOS)) {
        *offset = (bref_vec3){0, 0, twice_omega.y / 2 * vec3_norm(r) * time};
        return vec3_cross(v, twice_omega).y;
    }
    const double sine = vec3_unit(twice_omega).y; /* of the latitude; 0 without one */
    const double heading = vec3_unit((bref_vec3){v.x, 0, v.z}).x;
    const double factor = 2 * SCRIPT_OMEGA * (vec3_norm(ticker->launch.velocity) / BREF_FOOT) /
                          BREF_STANDARD_GRAVITY * sqrt(fmax(0, 1 - sine * sine)) * heading;
    *offset = (bref_vec3){0, factor * r.y, SCRIPT_OMEGA * vec3_norm(r) * time * sine};
    return -factor;
}

static void take_step(bref_ticker *ticker, double time, double h)
{
    const unsigned slips = ticker->game->rule.slips;
    const bref_vec3 v = ticker->state.velocity;
    bref_tutorial *script = &ticker->tutorial;

    if (ticker->model.wind.zones || ticker->model.wind.layers) {
        bref_regime_follow(&ticker->regime, &ticker->state);
    }
    const bref_vec3 wind = bref_regime_wind(&ticker->regime, ticker->state.position);
    const bool wind_pushes = slips & BREF_SLIP_WIND;
    const bref_vec3 u = wind_pushes ? v : vec3_sub(v, wind);
    const bref_vec3 against = vec3_unit(wind_pushes ? vec3_add_scaled(v, wind, h) : u);
    bref_vec3 push =
        vec3_add_scaled(vec3_scale(against, -retardation(ticker, u, wind)), v, -ticker->damping);
    bref_vec3 rotation;

    push = wind_pushes ? vec3_add(push, wind) : push;
    push.y += rotation_terms(ticker, time, &rotation) +
              (slips & BREF_SLIP_GRAVITY ? -SCRIPT_GRAVITY : ticker->model.earth.gravity.y);

    /* As written, the rotation's offsets are 0/0 in the first two ticks, and are skipped. */
    const double spin = bref_spin_drift(script->spin_scale, time);
    const bool skipped = ticker->ticks < 2 && (slips & BREF_SLIP_EOTVOS);
    bref_vec3 shift = skipped ? (bref_vec3){0, 0, 0} : vec3_sub(rotation, script->rotation);
    shift.z += spin - script->spin;
    script->spin = spin;
    script->rotation = rotation;

    const bref_vec3 velocity = bref_ticker_cap(ticker, bref_ticker_add(ticker, v, push, h), h);
    const bref_vec3 shifted = bref_ticker_move(ticker, ticker->state.position, shift, 1);
    ticker->state = (bref_state){bref_ticker_move(ticker, shifted, velocity, h), velocity};
}

BREF_FLATTEN void bref_tutorial_tick(bref_ticker *ticker, double h)
{
    const int count = ticker->game->rule.substeps > 1 ? ticker->game->rule.substeps : 1;
    for (int i = 0; i < count; i++) {
        take_step(ticker, ticker->time + i * h / count, bref_ticker_round(ticker, h / count));
    }
}
