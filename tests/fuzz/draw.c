#include "draw.h"

#include "../support/support.h"
#include "base/vec3.h"
#include "input/keys.h"
#include "input/quantity.h"
#include "input/scenario.h"
#include "input/values.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct phrase {
    char text[512];
} phrase;

/* The second key is drawn whenever the first is. */
static const bref_key_id NEEDS[][2] = {
    {KEY_WIND_SPEED, KEY_WIND_FROM}, {KEY_AERODYNAMIC_JUMP, KEY_TWIST}, {KEY_TWIST, KEY_MASS},
    {KEY_TWIST, KEY_DIAMETER},       {KEY_TWIST, KEY_LENGTH},           {KEY_EARTH, KEY_LATITUDE},
    {KEY_ROTATION, KEY_LATITUDE},    {KEY_LATITUDE, KEY_AZIMUTH},
};

__attribute__((format(printf, 2, 3))) static void add(phrase *to, const char *format, ...)
{
    const size_t used = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(to->text + used, sizeof to->text - used, format, arguments);
    va_end(arguments);
}

static bool chance(gsl_rng *source, double probability)
{
    return gsl_rng_uniform(source) < probability;
}

static double draw_number(gsl_rng *source, bref_key_id key)
{
    const bref_key_rule *rule = &BREF_KEYS[key];
    const double sign = rule->most <= 0 || (rule->least < 0 && chance(source, 0.2)) ? -1 : 1;
    const double end = sign < 0 ? -rule->least : rule->most;
    const double kind = gsl_rng_uniform(source);
    double usual = 1;

    bref_quantity_parse(rule->about.example, rule->about.dimension, &usual, NULL);
    const double size = kind < 0.75   ? fabs(usual) * log_uniform(source, 0.3, 3)
                        : kind < 0.85 ? log_uniform(source, fmax(rule->least, 1e-12), end)
                        : kind < 0.92 ? uniform(source, 0, end)
                        : kind < 0.96 ? end
                        : kind < 0.99 ? 0
                                      : 1e-300;
    const double value = fmin(fmax(sign * size, rule->least), rule->most);
    return key == KEY_SUBSTEPS ? floor(value) : value;
}

static void add_quantity(phrase *to, gsl_rng *source, bref_key_id key)
{
    const bref_dimension dimension = BREF_KEYS[key].about.dimension;
    const bool percent = dimension == BREF_FRACTION;
    add(to, "%.17g%s", draw_number(source, key) * (percent ? 100 : 1),
        percent ? "%" : bref_si_unit(dimension));
}

static const char *draw_word(gsl_rng *source, const char *const *words)
{
    size_t count = 1;
    while (words[count]) {
        count++;
    }
    return words[gsl_rng_uniform_int(source, count)];
}

static const char *draw_model(gsl_rng *source)
{
    size_t count = 1;
    while (bref_game_at(count)) {
        count++;
    }
    return bref_game_at(gsl_rng_uniform_int(source, count))->name;
}

static void add_list_item(phrase *to, gsl_rng *source, bref_key_id key, double place)
{
    if (key == KEY_FRAME_TIMES) {
        add(to, "%.6gs", 1 / draw_number(source, KEY_TICK_RATE));
    } else if (key == KEY_SLIPS) {
        add(to, "%s", draw_word(source, BREF_SLIP_NAMES));
    } else if (key == KEY_BC) {
        add_quantity(to, source, KEY_BC);
        add(to, " above %.6gm/s", place);
    } else {
        add_quantity(to, source, KEY_WIND_SPEED);
        add(to, " from %.0fdeg up ", uniform(source, 0, 360));
        add_quantity(to, source, KEY_WIND_UP);
        add(to, " at %.6gm", place);
    }
}

static phrase draw_value(gsl_rng *source, bref_key_id key)
{
    const bref_key_rule *rule = &BREF_KEYS[key];
    phrase value = {""};

    if (rule->words) {
        add(&value, "%s", draw_word(source, rule->words));
    } else if (rule->about.numeric && (key != KEY_BC || chance(source, 0.85))) {
        add_quantity(&value, source, key);
    } else if (key == KEY_MODEL) {
        add(&value, "%s", draw_model(source));
    } else if (key == KEY_TARGET) {
        const double distance = draw_number(source, KEY_RANGE);
        const double slope = chance(source, 0.3) ? uniform(source, -M_PI, M_PI) : 0.01;
        const double side = chance(source, 0.2) ? uniform(source, -0.2, 0.2) : 0;
        add(&value, "%.9gm, %.9gm, %.9gm", distance * cos(slope), distance * sin(slope),
            distance * side);
    } else if (key == KEY_IGNORE) {
        add(&value, "%s", rule->about.example);
    } else {
        double place = 0;
        for (unsigned long left = 1 + gsl_rng_uniform_int(source, 4); left > 0; left--) {
            add_list_item(&value, source, key, place);
            add(&value, "%s", left > 1 ? ", " : "");
            place += log_uniform(source, 0.01, 1000);
        }
    }
    return value;
}

/* A key whose rival is there already is left out. */
static void put(drawn_scenario *drawn, bref_key_id key, const char *value)
{
    const char *name = BREF_KEYS[key].about.name;
    const size_t used = strlen(drawn->options);

    if (bref_given(drawn->scenario, key) ||
        bref_scenario_set(drawn->scenario, name, value, NULL) != BREF_OK) {
        return;
    }
    snprintf(drawn->options + used, sizeof drawn->options - used, " --%s '%s'", name, value);
}

static void put_random(drawn_scenario *drawn, gsl_rng *source, bref_key_id key)
{
    const phrase value = draw_value(source, key);
    put(drawn, key, value.text);
}

static void write_curve(gsl_rng *source)
{
    phrase curve = {"mach,cd\n"};
    double mach = chance(source, 0.5) ? 0 : uniform(source, 0, 1);
    for (unsigned long left = 3 + gsl_rng_uniform_int(source, 10); left > 0; left--) {
        add(&curve, "%.4f,%.4f\n", mach, log_uniform(source, 0.05, 1.5));
        mach += log_uniform(source, 0.001, 1);
    }
    write_file("curve.csv", curve.text);
}

static void put_drag(drawn_scenario *drawn, gsl_rng *source)
{
    static const char *const families[] = {"G1", "G2", "G5", "G6",  "G7",
                                           "G8", "GI", "GS", "RA4", NULL};
    const double kind = gsl_rng_uniform(source);

    if (kind < 0.55) {
        put(drawn, KEY_DRAG, draw_word(source, families));
        put_random(drawn, source, KEY_BC);
    } else if (kind < 0.7) {
        put(drawn, KEY_DRAG, "quadratic");
        put_random(drawn, source, KEY_AIR_FRICTION);
    } else if (kind < 0.8) {
        put(drawn, KEY_DRAG, "none");
    } else {
        write_curve(source);
        put(drawn, KEY_DRAG, kind < 0.9 ? "constant" : "curve.csv");
        put_random(drawn, source, KEY_CD);
        put_random(drawn, source, KEY_MASS);
        put_random(drawn, source, KEY_DIAMETER);
    }
}

static void put_number(drawn_scenario *drawn, bref_key_id key, double value)
{
    const bref_key_rule *rule = &BREF_KEYS[key];
    phrase text = {""};
    add(&text, "%.9g%s", fmin(fmax(value, rule->least), rule->most),
        bref_si_unit(rule->about.dimension));
    put(drawn, key, text.text);
}

static bool sets_length(bref_key_id key)
{
    return key == KEY_ZERO || key == KEY_TARGET || (key >= KEY_RANGE && key <= KEY_INTERVAL) ||
           key == KEY_TICK_RATE || key == KEY_FRAME_TIMES || key == KEY_SUBSTEPS;
}

/* The shot's own scale: where it is once its acceleration has changed by a tenth or more, or after
 * some seconds. That is a nanosecond for a speck of dust. */
static bref_row scale_of(const bref_scenario *scenario, bref_solver *solver)
{
    bref_scenario probe = *scenario;
    bref_row end = {.time = 1e-9};
    bool bent = false;

    for (int power = -9; power <= 1 && !bent; power++) {
        bref_trajectory *shot = NULL;
        bref_scenario_put(&probe, KEY_DURATION, pow(10, power), NULL);
        bref_scenario_put(&probe, KEY_INTERVAL, pow(10, power) / 2, NULL);
        bent = bref_solver_run(solver, &probe, 0, &shot, NULL) != BREF_OK || shot->row_count < 3;
        if (!bent) {
            const bref_vec3 early = vec3_sub(shot->rows[1].velocity, shot->rows[0].velocity);
            const bref_vec3 late = vec3_sub(shot->rows[2].velocity, shot->rows[1].velocity);
            end = shot->rows[2];
            bent = vec3_norm(vec3_sub(late, early)) > 0.1 * vec3_norm(early) + 1e-9;
        }
        bref_trajectory_free(shot);
    }
    return end;
}

static void put_lengths_to_scale(drawn_scenario *drawn, gsl_rng *source, bref_row scale)
{
    const bref_vec3 place = scale.position;
    const double ticks = log_uniform(source, 1, 200);
    const bool far_enough = place.x > 2e-3 && scale.range > 2e-3;
    const double speed = bref_scenario_number(drawn->scenario, "speed");
    const bool steerable = speed * scale.time > vec3_norm(place) / 2; /* it does not just fall */
    const double aim = far_enough && steerable ? gsl_rng_uniform(source) : 1;
    phrase text = {""};

    if (aim < 0.3) {
        put_number(drawn, KEY_ZERO, scale.range * log_uniform(source, 0.05, 0.7));
    } else if (aim < 0.6) {
        add(&text, "%.9gm, %.9gm, %.9gm", place.x, place.y, place.z);
        put(drawn, KEY_TARGET, text.text);
    }
    if (far_enough && chance(source, 0.6)) {
        put_number(drawn, KEY_RANGE, scale.range * log_uniform(source, 0.1, 1));
        put_number(drawn, KEY_STEP, scale.range / log_uniform(source, 0.5, 50));
    } else {
        put_number(drawn, KEY_DURATION, scale.time * log_uniform(source, 0.1, 2));
        put_number(drawn, KEY_INTERVAL, scale.time / log_uniform(source, 0.5, 50));
    }
    if (chance(source, 0.5)) {
        put_number(drawn, KEY_TICK_RATE, ticks / scale.time);
        put_number(drawn, KEY_SUBSTEPS, floor(log_uniform(source, 1, 5)));
    }
}

drawn_scenario draw_scenario(gsl_rng *source, bref_solver *to_scale)
{
    static const bref_key_id aims[] = {KEY_ELEVATION, KEY_ELEVATION, KEY_ZERO, KEY_TARGET};
    static const bref_key_id ends[] = {KEY_RANGE, KEY_RANGE, KEY_DURATION, KEY_MODEL};
    const bref_key_id aim = aims[gsl_rng_uniform_int(source, COUNT(aims))];
    const bref_key_id end = ends[gsl_rng_uniform_int(source, COUNT(ends))];
    const double share = uniform(source, 0.02, 0.25);
    drawn_scenario drawn = {bref_scenario_new(), ""};

    put_drag(&drawn, source);
    for (bref_key_id key = KEY_DRAG + 1; key < BREF_KEY_COUNT; key++) {
        const bool wanted = key == KEY_SPEED || key == aim || key == end ||
                            chance(source, key == KEY_MODEL ? 0.5 : share);
        if (wanted && !(to_scale && sets_length(key))) {
            put_random(&drawn, source, key);
        }
    }
    for (int i = 0; i < COUNT(NEEDS); i++) {
        if (bref_given(drawn.scenario, NEEDS[i][0])) {
            put_random(&drawn, source, NEEDS[i][1]);
        }
    }
    if (to_scale) {
        put_lengths_to_scale(&drawn, source, scale_of(drawn.scenario, to_scale));
    }
    return drawn;
}
