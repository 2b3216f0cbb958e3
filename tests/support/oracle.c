#include "oracle.h"

#include "core/power_bands.h"

#include <gsl/gsl_randist.h>

#define G0 9.80665
#define GAS 287.05287
enum { LEVELS = 4 };

oracle_shot random_shot(gsl_rng *source, bool lofted)
{
    const int kind = (int)gsl_rng_uniform_int(source, 20);
    oracle_shot shot = {.family = kind < 9 ? kind : kind < 14 ? BREF_G1 : kind < 19 ? BREF_G7 : -1};

    shot.linear = uniform(source, 0, 1) < 0.25;
    shot.uniform = uniform(source, 0, 1) < 0.25;
    shot.rotating = uniform(source, 0, 1) < 0.5;
    shot.bc = log_uniform(source, 0.03, lofted ? 3 : 1);
    shot.air_friction = uniform(source, 1e-4, 5e-3);
    shot.speed = uniform(source, 60, 1400);
    shot.elevation = lofted ? uniform(source, -M_PI / 2, M_PI / 2) : uniform(source, -0.02, 0.06);
    shot.altitude = uniform(source, 0, lofted ? 10000 : 3000);
    shot.temperature = uniform(source, 250, 315);
    shot.pressure = 101325 * exp(-shot.altitude / 8000) * uniform(source, 0.95, 1.05);
    shot.wind_speed = uniform(source, 0, 1) < 0.7 ? uniform(source, 0, 20) : 0;
    shot.wind_from = uniform(source, 0, 2 * M_PI);
    shot.latitude = uniform(source, -M_PI / 2, M_PI / 2);
    shot.azimuth = uniform(source, 0, 2 * M_PI);
    switch (gsl_rng_uniform_int(source, 12)) {
    case 0:
        shot.slow_bc = 0.9 * shot.bc;
        shot.band_speed = uniform(source, 0.5, 1) * shot.speed;
        break;
    case 1:
        shot.zone_start = uniform(source, 10, 400);
        shot.zone_speed = uniform(source, 1, 10);
        break;
    case 2:
        shot.shear_top = uniform(source, 1, lofted ? 1000 : 10);
        shot.shear_speed = uniform(source, 1, 10);
        break;
    case 3:
        shot.damping = uniform(source, 0, 0.3);
        break;
    default:
        break;
    }
    return shot;
}

void add_game_force(gsl_rng *source, oracle_shot *shot)
{
    gsl_ran_dir_3d(source, &shot->spin_axis[0], &shot->spin_axis[1], &shot->spin_axis[2]);
    switch (gsl_rng_uniform_int(source, 5)) {
    case 0:
        shot->cl = uniform(source, -0.05, 0.05);
        break;
    case 1:
        shot->magnus = uniform(source, -0.1, 0.1);
        break;
    case 2:
        shot->power_bands = shot->family >= 0 && shot->family <= BREF_G8;
        break;
    case 3:
        shot->bc_is_linear = true;
        shot->slow_bc = 0.8 * shot->bc;
        shot->band_speed = uniform(source, 0.5, 1.2) * shot->speed;
        break;
    default:
        for (int i = 0; i < 3; i++) {
            shot->shooter_velocity[i] = uniform(source, -10, 10);
        }
    }
}

static void set_game_forces(bref_scenario *scenario, const oracle_shot *shot)
{
    const double *axis = shot->spin_axis;
    const double *moving = shot->shooter_velocity;

    if (shot->cl != 0 || shot->magnus != 0) {
        set_keys(scenario,
                 text_of("mass=50g|diameter=2cm|cl=%.17g|magnus=%.17g|spin-axis=%.17g,%.17g,%.17g",
                         shot->cl, shot->magnus, axis[0], axis[1], axis[2]));
    }
    if (shot->power_bands) {
        set_keys(scenario,
                 text_of("drag=%s-bands", bref_drag_table_of((bref_family)shot->family)->name));
    }
    if (shot->bc_is_linear && shot->family >= 0) {
        set_keys(scenario, text_of("bc=%.17g at %.17gm/s, %.17g at %.17gm/s", shot->bc,
                                   shot->band_speed, shot->slow_bc, shot->band_speed / 2));
    }
    if (moving[0] != 0) {
        set_keys(scenario, text_of("shooter-velocity=%.17gm/s,%.17gm/s,%.17gm/s", moving[0],
                                   moving[1], moving[2]));
    }
}

bref_scenario *scenario_of_shot(const oracle_shot *shot)
{
    bref_scenario *scenario = scenario_of(
        "speed=%.17gm/s|altitude=%.17gm|temperature=%.17gK|pressure=%.17gPa|wind-speed=%.17gm/s|"
        "wind-from=%.17grad|damping=%.17g|air=%s|drag-interpolation=%s|elevation=%.17grad",
        shot->speed, shot->altitude, shot->temperature, shot->pressure, shot->wind_speed,
        shot->wind_from, shot->damping, shot->uniform ? "uniform" : "layered",
        shot->linear ? "linear" : "steffen", shot->elevation);

    set_keys(scenario,
             shot->family < 0
                 ? text_of("air-friction=%.17g", shot->air_friction)
                 : text_of("drag=%s|bc=%.17g", bref_drag_table_of((bref_family)shot->family)->name,
                           shot->bc));
    if (shot->band_speed > 0) {
        set_keys(scenario, text_of("bc=%.17g above %.17gm/s, %.17g", shot->bc, shot->band_speed,
                                   shot->slow_bc));
        bref_scenario_set(scenario, shot->family < 0 ? "bc" : "cd", NULL, NULL);
    }
    if (shot->zone_start > 0) {
        set_keys(scenario, text_of("wind-zones=%.17gm/s from 9:00 at %.17gm", shot->zone_speed,
                                   shot->zone_start));
    }
    if (shot->shear_top > 0) {
        set_keys(scenario, text_of("wind-layers=0 at 0, %.17gm/s from 12:00 at %.17gm",
                                   shot->shear_speed, shot->shear_top));
    }
    if (shot->rotating) {
        set_keys(scenario,
                 text_of("latitude=%.17grad|azimuth=%.17grad", shot->latitude, shot->azimuth));
    }
    set_game_forces(scenario, shot);
    return scenario;
}

static void release_spline(void *spline)
{
    gsl_spline_free(spline);
}

oracle oracle_start(const oracle_shot *shot)
{
    oracle flight = {
        *shot,
        NULL,
        0,
        {0, 0, 0, shot->speed * cosl(shot->elevation), shot->speed * sinl(shot->elevation), 0}};

    for (int i = 0; i < 3; i++) {
        flight.state[3 + i] += shot->shooter_velocity[i];
    }
    if (shot->family >= 0) {
        const bref_drag_table *table = bref_drag_table_of((bref_family)shot->family);
        double mach[128];
        double cd[128];
        for (size_t i = 0; i < table->count; i++) {
            mach[i] = table->points[i].mach;
            cd[i] = table->points[i].cd;
        }
        flight.cd = keep(
            gsl_spline_alloc(shot->linear ? gsl_interp_linear : gsl_interp_steffen, table->count),
            release_spline);
        gsl_spline_init(flight.cd, mach, cd, table->count);
    }
    return flight;
}

/* From a muzzle in the troposphere, up through the standard's layers. Returns the layer. */
static int air_at(const oracle_shot *shot, double height, double *temperature, double *pressure)
{
    static const double tops[] = {11e3, 20e3, 32e3, 47e3, 51e3, 71e3, INFINITY};
    static const double lapses[] = {-6.5e-3, 0, 1e-3, 2.8e-3, 0, -2.8e-3, -2e-3};
    const double radius = 6356766;
    const double altitude = shot->altitude + (shot->uniform ? 0 : height);
    const double goal = fmax(radius * altitude / (radius + altitude), -5004);
    double level = radius * shot->altitude / (radius + shot->altitude);

    *temperature = shot->temperature;
    *pressure = shot->pressure;
    for (int layer = 0;; layer++) {
        const double rise = fmin(goal, tops[layer]) - level;
        const double next = *temperature + lapses[layer] * rise;
        *pressure *= lapses[layer] == 0 ? exp(-G0 * rise / (GAS * next))
                                        : pow(next / *temperature, -G0 / (GAS * lapses[layer]));
        *temperature = next;
        level = tops[layer];
        if (goal <= level) {
            return goal == -5004 ? 7 : layer;
        }
    }
}

static double bc_at(const oracle_shot *shot, double speed)
{
    const double share = shot->bc_is_linear ? fmin(1, fmax(0, 2 * speed / shot->band_speed - 1))
                                            : speed >= shot->band_speed;
    return shot->slow_bc + share * (shot->bc - shot->slow_bc);
}

/* The k of -k |u| u for a bc of 1. *cell changes wherever its formula does. */
static double family_drag(const oracle *flight, double speed, double temperature, double density,
                          size_t *cell)
{
    if (flight->shot.power_bands) {
        const bref_power_bands *bands = bref_power_bands_of((bref_family)flight->shot.family);
        const double fps = speed / 0.3048;
        for (*cell = 0; *cell < bands->count && fps > bands->limits[*cell];) {
            ++*cell;
        }
        const bref_power_law law = bands->laws[*cell];
        return law.factor * pow(fps, law.power) * 0.3048 * density / 1.225 / (speed * speed);
    }
    const double top = flight->cd->interp->xmax;
    const double mach = fmin(speed / sqrt(1.4 * GAS * temperature), top);
    *cell = gsl_interp_bsearch(flight->cd->x, mach, 0, flight->cd->size - 1) + (mach == top);
    return M_PI / 8 * density * gsl_spline_eval(flight->cd, mach, NULL) /
           (0.45359237 / (0.0254 * 0.0254));
}

/* Returns a number that changes whenever the forces change form. */
static size_t derivative(const oracle *flight, const long double state[6], long double rate[6])
{
    const oracle_shot *shot = &flight->shot;
    const double y = (double)state[1];
    const double v[3] = {(double)state[3], (double)state[4], (double)state[5]};
    const bool in_zone = shot->zone_start > 0 && state[0] >= shot->zone_start;
    const double shear = shot->shear_top > 0 ? fmin(1, fmax(0, y / shot->shear_top)) : 0;
    const double u[3] = {
        v[0] + shear * shot->shear_speed + (in_zone ? 0 : shot->wind_speed * cos(shot->wind_from)),
        v[1], v[2] + (in_zone ? -shot->zone_speed : shot->wind_speed * sin(shot->wind_from))};
    const double speed = sqrt(u[0] * u[0] + u[1] * u[1] + u[2] * u[2]);
    const double spin = shot->rotating ? 7.292115e-5 : 0;
    const double omega[3] = {spin * cos(shot->latitude) * cos(shot->azimuth),
                             spin * sin(shot->latitude),
                             -spin * cos(shot->latitude) * sin(shot->azimuth)};
    size_t form = in_zone + 2U * (shear > 0) + 4U * (shear == 1) + 8U * (speed < shot->band_speed);
    double temperature = 0;
    double pressure = 0;
    size_t cell = 0;

    form += 16 * (size_t)air_at(shot, y, &temperature, &pressure);
    const double density = pressure / (GAS * temperature);
    const double k =
        flight->cd ? family_drag(flight, speed, temperature, density, &cell) / bc_at(shot, speed)
                   : shot->air_friction;
    const double lift =
        shot->magnus + density * (M_PI * 0.01 * 0.01) * shot->cl / (2 * 0.05) * speed;
    const double *n = shot->spin_axis;

    form += (size_t)128 * (speed < shot->band_speed / 2) + 256 * cell;
    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int l = (i + 2) % 3;
        rate[i] = state[3 + i];
        rate[3 + i] = -k * speed * u[i] - shot->damping * v[i] +
                      lift * (n[j] * u[l] - n[l] * u[j]) - 2 * (omega[j] * v[l] - omega[l] * v[j]) -
                      (i == 1 ? G0 : 0);
    }
    return form;
}

/* One step of order 8. False if the forces change form in it, or its own error shows. */
static bool gragg_step(const oracle *flight, long double h, long double out[6])
{
    long double table[LEVELS][6];
    long double first[6];
    long double rate[6];
    const size_t form = derivative(flight, flight->state, first);
    bool smooth = true;

    for (int level = 0; level < LEVELS; level++) {
        const int parts = 2 * (level + 1);
        long double behind[6];
        long double *ahead = table[level];
        for (int i = 0; i < 6; i++) {
            behind[i] = flight->state[i];
            ahead[i] = behind[i] + h / parts * first[i];
        }
        for (int part = 1; part < parts; part++) {
            smooth = derivative(flight, ahead, rate) == form && smooth;
            for (int i = 0; i < 6; i++) {
                const long double next = behind[i] + 2 * h / parts * rate[i];
                behind[i] = ahead[i];
                ahead[i] = next;
            }
        }
        for (int lower = level - 1; lower >= 0; lower--) {
            const long double ratio = (level + 1.0L) / (lower + 1);
            for (int i = 0; i < 6; i++) {
                table[lower][i] = table[lower + 1][i] +
                                  (table[lower + 1][i] - table[lower][i]) / (ratio * ratio - 1);
            }
        }
    }
    for (int i = 0; i < 6; i++) {
        out[i] = table[0][i];
        smooth = smooth && fabsl(table[0][i] - table[1][i]) < 1e-13;
    }
    return smooth && derivative(flight, out, rate) == form;
}

void oracle_advance(oracle *flight, double time)
{
    for (long double h = 1.0L / 64; flight->time < time;) {
        const long double step = fminl(h, time - flight->time);
        long double next[6];
        if (gragg_step(flight, step, next) || step < 1e-13) {
            memcpy(flight->state, next, sizeof next);
            flight->time += step;
            h = fminl(1.25L * h, 0.25L);
        } else {
            h = step / 2;
        }
    }
}

double oracle_distance(oracle *flight, const bref_row *row, bool by_range)
{
    const double position[3] = {row->position.x, row->position.y, row->position.z};
    long double sum = 0;

    oracle_advance(flight, row->time);
    const long double late =
        by_range && row->time > 0 ? (position[0] - flight->state[0]) / flight->state[3] : 0;
    for (int i = 0; i < 3; i++) {
        const long double gap = flight->state[i] + late * flight->state[3 + i] - position[i];
        sum += gap * gap;
    }
    return (double)sqrtl(sum);
}
