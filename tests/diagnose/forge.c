#include "forge.h"

#include "core/drag_curve.h"

#include <gsl/gsl_spline.h>
#include <stdio.h>

const char *const FAULT_NAMES[FAULT_COUNT] = {
    "speed", "elevation", "gravity",    "drag-scale", "drag-family", "damping", "speed-cap",
    "wind",  "coriolis",  "spin-drift", "first-tick", "units",       "air"};

#define PICK(source, ...)                                                                          \
    ((const double[]){__VA_ARGS__})[gsl_rng_uniform_int(                                           \
        source, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))]

static bool chance(gsl_rng *source, double share)
{
    return gsl_rng_uniform(source) < share;
}

static forged_shot random_round(gsl_rng *source)
{
    forged_shot shot = {.drag = (forged_drag)PICK(source, 0, 0, 1, 1, 2, 2, 3), .gravity = 9.80665};
    const bool tabled = shot.drag <= FORGED_G7;

    shot.constant = tabled ? uniform(source, 0.15, 0.5) : uniform(source, 4e-4, 2e-3);
    shot.damping = shot.drag == FORGED_NONE && chance(source, 0.7) ? uniform(source, 0.05, 0.5) : 0;
    shot.speed = uniform(source, tabled ? 350 : 60, 950);
    shot.elevation = chance(source, 0.8) ? uniform(source, 0, 0.05) : uniform(source, -0.3, 0.8);
    shot.altitude = tabled && chance(source, 0.3) ? uniform(source, 300, 2500) : 0;
    if (shot.drag != FORGED_NONE && chance(source, 0.6)) {
        shot.wind_speed = uniform(source, 2, 10);
        shot.wind_from = uniform(source, 0, 2 * M_PI);
    }
    if (chance(source, 0.4)) {
        shot.latitude = uniform(source, 0.3, 1.2) * PICK(source, -1, 1);
        shot.azimuth = uniform(source, 0, 2 * M_PI);
    }
    shot.spin = tabled && shot.altitude == 0 && chance(source, 0.4);
    return shot;
}

/* NaN if the shot has no room for that fault. */
static double random_value(gsl_rng *source, const forged_shot *shot, fault which)
{
    const double sign = PICK(source, -1, 1);
    const bool tabled = shot->drag <= FORGED_G7;
    switch (which) {
    case FAULT_SPEED:
        return shot->speed * (1 + sign * uniform(source, 0.005, 0.1));
    case FAULT_ELEVATION:
        return shot->elevation + sign * uniform(source, 2e-4, 0.01);
    case FAULT_GRAVITY:
        return PICK(source, 9.8, 10, 9.81, 19.6133, 0, uniform(source, 5, 9.5));
    case FAULT_DRAG_SCALE:
        return shot->drag == FORGED_NONE ? NAN
                                         : PICK(source, 0, 0.5, 2, uniform(source, 0.7, 0.97),
                                                uniform(source, 1.03, 1.4));
    case FAULT_DAMPING:
        return shot->damping + PICK(source, 0.05, 0.1, uniform(source, 0.01, 0.3));
    case FAULT_SPEED_CAP:
        return shot->speed * uniform(source, 0.3, 0.8);
    case FAULT_WIND:
        return shot->wind_speed > 0 ? PICK(source, 0, -1, 0.5, 2.237) : NAN;
    case FAULT_CORIOLIS:
        return shot->latitude != 0 ? PICK(source, 0, -1, 0.5) : NAN;
    case FAULT_SPIN_DRIFT:
        return shot->spin != 0 ? PICK(source, 0, -1, 39.37) : NAN;
    case FAULT_UNITS:
        return PICK(source, 0.01, 0.3048, 0.0254);
    case FAULT_AIR: /* 1: thinner air is forgotten; 2: Metro */
        return !tabled ? NAN : shot->altitude > 0 ? 1 : 2;
    case FAULT_DRAG_FAMILY:
        return tabled ? 1 : NAN;
    default: /* the first tick: 1 only moves, 2 has no gravity */
        return PICK(source, 1, 2);
    }
}

static bool has(const forged_game *game, fault which)
{
    return game->faults & 1U << which;
}

/* Whether one fault leaves no trace of another. */
static bool hides(const forged_game *game)
{
    const bool no_drag = has(game, FAULT_DRAG_SCALE) && game->value[FAULT_DRAG_SCALE] == 0;
    /* Its positions are exactly explicit Euler's. */
    const bool is_euler = has(game, FAULT_FIRST_TICK) && game->value[FAULT_FIRST_TICK] == 1 &&
                          !game->velocities && !strcmp(game->scheme, "semi-implicit");
    const bool no_gravity = has(game, FAULT_GRAVITY) && game->value[FAULT_GRAVITY] == 0;
    return (no_drag &&
            (has(game, FAULT_WIND) || has(game, FAULT_AIR) || has(game, FAULT_DRAG_FAMILY))) ||
           (no_gravity && (has(game, FAULT_FIRST_TICK) || has(game, FAULT_SPEED_CAP))) ||
           is_euler || (has(game, FAULT_SPEED) && has(game, FAULT_SPEED_CAP));
}

void forge_random(gsl_rng *source, int faults, forged_shot *shot, forged_game *game)
{
    static const char *const schemes[] = {"euler",  "semi-implicit", "semi-implicit", "trapezoid",
                                          "verlet", "midpoint",      "heun",          "rk4"};
    static const char *const formats[] = {"%.17g", "%.9g", "%.9g", "%.6f", "%.4f", "%.3f"};

    *shot = random_round(source);
    *game = (forged_game){.scheme = schemes[gsl_rng_uniform_int(source, COUNT(schemes))]};
    game->tick_rate = PICK(source, 20, 30, 50, 60, 60, 64, 100, 120, 144);
    game->ticks = (int)(game->tick_rate * uniform(source, 1, 2.5));
    game->float32 = chance(source, 0.5);
    game->velocities = chance(source, 0.5);
    game->damps_after = chance(source, 0.5) && shot->damping == 0;
    game->format = formats[gsl_rng_uniform_int(source, COUNT(formats))];
    while (__builtin_popcount(game->faults) < faults) {
        const unsigned before = game->faults;
        const fault which = (fault)gsl_rng_uniform_int(source, FAULT_COUNT);
        if (!has(game, which) && !isnan(game->value[which] = random_value(source, shot, which))) {
            game->faults |= 1U << which;
            game->faults = hides(game) ? before : game->faults;
        }
    }
}

const char *forge_scenario(const forged_shot *shot)
{
    static const char *const drags[] = {"G1|bc", "G7|bc", "quadratic|air-friction"};
    return text_of(
        "drag=%s|damping=%.17g|speed=%.17gm/s|elevation=%.17grad|altitude=%.17gm|"
        "wind-speed=%.17gm/s|wind-from=%.17grad%s%s",
        shot->drag == FORGED_NONE ? "none" : text_of("%s=%.17g", drags[shot->drag], shot->constant),
        shot->damping, shot->speed, shot->elevation, shot->altitude, shot->wind_speed,
        shot->wind_from,
        shot->latitude == 0
            ? ""
            : text_of("|latitude=%.17grad|azimuth=%.17grad", shot->latitude, shot->azimuth),
        shot->spin == 0 ? "" : "|mass=175gr|diameter=0.308in|length=1.24in|twist=10in");
}

typedef struct world {
    const forged_game *game;
    forged_shot shot; /* with the faults */
    gsl_spline *cd;
    double drag_scale, coriolis, cap, muzzle_height;
    bool metro;
    double r[3], v[3];
} world;

static double rounded(const world *w, double value)
{
    const volatile float single = (float)value;
    return w->game->float32 ? single : value;
}

static double length_of(const double a[3])
{
    return sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
}

/* Drag over airspeed squared, in the standard troposphere. */
static double drag_factor(const world *w, double height, double airspeed)
{
    if (w->shot.drag >= FORGED_QUADRATIC) {
        return w->shot.drag == FORGED_QUADRATIC ? w->shot.constant : 0;
    }
    const double altitude = w->shot.altitude + height - w->muzzle_height;
    const double kelvin = 288.15 - 0.0065 * 6356766 * altitude / (6356766 + altitude);
    const double pressure = w->metro ? 29.53 * 3386.389 : 101325;
    const double vapour = w->metro ? 0.78 * 1705.72 / pressure : 0;
    const double gas = 287.05287 / (1 - vapour * (1 - 18.01528 / 28.9644));
    const double density =
        pressure * pow(kelvin / 288.15, 9.80665 / (287.05287 * 0.0065)) / (gas * kelvin);
    const double mach = airspeed / sqrt((7 + vapour) / (5 + vapour) * gas * kelvin);
    return M_PI / 8 * density * gsl_spline_eval(w->cd, fmin(mach, 5), NULL) /
           (w->shot.constant * 0.45359237 / (0.0254 * 0.0254));
}

static void accelerate(const world *w, const double r[3], const double v[3], double a[3])
{
    const forged_shot *s = &w->shot;
    const double u[3] = {v[0] + s->wind_speed * cos(s->wind_from), v[1],
                         v[2] + s->wind_speed * sin(s->wind_from)};
    const double rate = w->drag_scale * drag_factor(w, r[1], length_of(u)) * length_of(u);
    const double turn = s->latitude != 0 ? 2 * 7.292115e-5 * w->coriolis : 0;
    const double o[3] = {turn * cos(s->latitude) * cos(s->azimuth), turn * sin(s->latitude),
                         -turn * cos(s->latitude) * sin(s->azimuth)};

    for (int i = 0; i < 3; i++) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        a[i] = rounded(w, -rate * u[i] - (o[j] * v[k] - o[k] * v[j]) - (i == 1 ? s->gravity : 0) -
                              (w->game->damps_after ? 0 : s->damping * v[i]));
    }
}

static void shift(const world *w, const double from[3], const double by[3], double h, double to[3])
{
    for (int i = 0; i < 3; i++) {
        to[i] = rounded(w, from[i] + rounded(w, by[i] * h));
    }
}

/* An explicit Runge-Kutta step in which each stage follows from the one before it. */
static void mean_slopes(const world *w, double h, double velocity[3], double acceleration[3])
{
    static const struct {
        const char *name;
        double at[4], weight[4];
    } methods[] = {{"midpoint", {0, 0.5}, {0, 1}},
                   {"heun", {0, 1}, {0.5, 0.5}},
                   {"verlet", {0, 1}, {0.5, 0.5}},
                   {"rk4", {0, 0.5, 0.5, 1}, {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}},
                   {NULL, {0}, {1}}};
    int m = 0;
    while (methods[m].name && strcmp(methods[m].name, w->game->scheme) != 0) {
        m++;
    }
    double v[3] = {0};
    double a[3] = {0};
    for (int stage = 0; stage < 4 && (stage == 0 || methods[m].at[stage] > 0); stage++) {
        double r[3];
        if (m == 2 && stage == 1) { /* Verlet looks at the place that it moves to */
            shift(w, w->v, a, h / 2, v);
        }
        shift(w, w->r, v, methods[m].at[stage] * h, r);
        shift(w, w->v, a, methods[m].at[stage] * h, v);
        accelerate(w, r, v, a);
        for (int i = 0; i < 3; i++) {
            velocity[i] += methods[m].weight[stage] * v[i];
            acceleration[i] += methods[m].weight[stage] * a[i];
        }
    }
}

static void take_tick(world *w, double h)
{
    double moving[3] = {0};
    double a[3] = {0};
    double v[3];

    mean_slopes(w, h, moving, a);
    shift(w, w->v, a, h, v);
    const double kept = w->game->damps_after ? rounded(w, 1 - w->shot.damping * h) : 1;
    const double factor = rounded(w, fmin(kept, w->cap / length_of(v)));
    for (int i = 0; i < 3; i++) {
        v[i] = rounded(w, v[i] * factor);
        moving[i] = !strcmp(w->game->scheme, "semi-implicit") ? v[i]
                    : !strcmp(w->game->scheme, "trapezoid")   ? (w->v[i] + v[i]) / 2
                                                              : moving[i];
    }
    shift(w, w->r, moving, h, w->r);
    memcpy(w->v, v, sizeof v);
}

static double value_or(const forged_game *game, fault which, double right)
{
    return has(game, which) ? game->value[which] : right;
}

static world faulty_world(const forged_shot *shot, const forged_game *game)
{
    world w = {game, *shot, .muzzle_height = game->start[1]};
    w.drag_scale = value_or(game, FAULT_DRAG_SCALE, 1);
    w.coriolis = value_or(game, FAULT_CORIOLIS, 1);
    w.cap = value_or(game, FAULT_SPEED_CAP, INFINITY);
    w.metro = value_or(game, FAULT_AIR, 0) == 2;
    w.shot.altitude *= !has(game, FAULT_AIR);
    w.shot.speed = value_or(game, FAULT_SPEED, shot->speed);
    w.shot.elevation = value_or(game, FAULT_ELEVATION, shot->elevation);
    w.shot.gravity = value_or(game, FAULT_GRAVITY, shot->gravity);
    w.shot.damping = value_or(game, FAULT_DAMPING, shot->damping);
    w.shot.wind_speed *= value_or(game, FAULT_WIND, 1);
    w.shot.spin *= value_or(game, FAULT_SPIN_DRIFT, 1);

    const bref_drag_table *table = bref_drag_table_of(
        (shot->drag == FORGED_G7) != has(game, FAULT_DRAG_FAMILY) ? BREF_G7 : BREF_G1);
    double mach[128];
    double cd[128];
    for (size_t i = 0; i < table->count; i++) {
        mach[i] = table->points[i].mach;
        cd[i] = table->points[i].cd;
    }
    w.cd = gsl_spline_alloc(gsl_interp_steffen, table->count);
    gsl_spline_init(w.cd, mach, cd, table->count);
    for (int i = 0; i < 3; i++) {
        w.r[i] = rounded(&w, game->start[i]);
    }
    w.v[0] = rounded(&w, w.shot.speed * cos(w.shot.elevation));
    w.v[1] = rounded(&w, w.shot.speed * sin(w.shot.elevation));
    return w;
}

/* Litz's drift with Miller's stability, for the bullet of forge_scenario(). */
static double spin_drift(double speed, double time)
{
    const double l = 1.24 / 0.308;
    const double stability = 30 * 175 / (10 * 10 * 0.308 * l * (1 + l * l)) * cbrt(speed / 853.44) *
                             (29.92 * 3386.389 / 101325);
    return 1.25 * (stability + 1.2) * 0.0254 * pow(time, 1.83);
}

#pragma GCC diagnostic ignored "-Wformat-nonliteral"
static void write_vector(FILE *log, const forged_game *game, const double a[3], double drift)
{
    const double c = cos(game->heading);
    const double s = sin(game->heading);
    const double turned[3] = {c * a[0] - s * (a[2] + drift), a[1], s * a[0] + c * (a[2] + drift)};
    for (int i = 0; i < 3; i++) {
        fputc(',', log);
        fprintf(log, game->format, turned[i] / value_or(game, FAULT_UNITS, 1));
    }
}

void forge_log(const forged_shot *shot, const forged_game *game, const char *path)
{
    world w = faulty_world(shot, game);
    FILE *log = fopen(path, "w");
    double time = 0;

    ck_assert_ptr_nonnull(log);
    fputs(game->velocities ? "t,x,y,z,vx,vy,vz\n" : "t,x,y,z\n", log);
    for (int tick = 0; tick <= game->ticks; tick++) {
        const double h = (1 + game->jitter * sin(2.4 * tick * tick)) / game->tick_rate;
        const double quirk = tick == 0 ? value_or(game, FAULT_FIRST_TICK, 0) : 0;
        const double gravity = w.shot.gravity;

        fprintf(log, game->format, time);
        write_vector(log, game, w.r, w.shot.spin * spin_drift(shot->speed, time));
        if (game->velocities) {
            write_vector(log, game, w.v, 0);
        }
        fputc('\n', log);
        w.shot.gravity = quirk == 2 ? 0 : gravity;
        if (quirk == 1) {
            shift(&w, w.r, w.v, rounded(&w, h), w.r);
        } else {
            take_tick(&w, rounded(&w, h));
        }
        w.shot.gravity = gravity;
        time += h;
    }
    ck_assert_int_eq(fclose(log), 0);
    gsl_spline_free(w.cd);
}

static void release_check(void *check)
{
    bref_check_free(check);
}

const bref_check *check_file(const char *keys, const char *path, bref_check_options options)
{
    bref_check *check = NULL;
    bref_error err = {""};
    const bref_status status =
        bref_check_log(scenario_of("%s", keys), path, &options, &check, &err);
    ck_assert_msg(status == BREF_OK, "%s", err.message);
    return keep(check, release_check);
}

bool names_rule(const bref_check *check, const char *rule)
{
    bool named = false;
    for (size_t i = 0; i < check->rule_count; i++) {
        named = named || strcmp(check->rules[i], rule) == 0;
    }
    return named;
}

const bref_finding *finding_of(const bref_check *check, const char *cause)
{
    for (size_t i = 0; i < check->finding_count; i++) {
        if (strcmp(check->findings[i].cause, cause) == 0) {
            return &check->findings[i];
        }
    }
    return NULL;
}
