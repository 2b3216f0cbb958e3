#include "verdict_logs.h"

#include "../support/shots.h"
#include "base/vec3.h"

#include <stdio.h>
#include <stdlib.h>

const char *keys_of(const thrown *shot)
{
    return text_of("air-friction=%.17g|speed=%.17gm/s|elevation=%.17grad|wind-speed=%.17gm/s|"
                   "wind-from=9:00",
                   shot->air_friction, shot->speed, shot->elevation, shot->wind);
}

logged_row launch_of(const thrown *shot)
{
    return (logged_row){
        .velocity = {shot->speed * cos(shot->elevation), shot->speed * sin(shot->elevation), 0}};
}

static bref_vec3 acceleration(const thrown *shot, bref_vec3 velocity)
{
    const bref_vec3 air = {velocity.x, velocity.y, velocity.z - shot->wind};
    return vec3_add_scaled((bref_vec3){0, -9.80665, 0}, air, -shot->air_friction * vec3_norm(air));
}

logged_row true_step(const thrown *shot, logged_row row, double span)
{
    const int steps = (int)ceil(span / 5e-4);
    const double h = span / steps;

    for (int i = 0; i < steps; i++) { /* classical Runge-Kutta */
        const bref_vec3 v = row.velocity;
        const bref_vec3 a = acceleration(shot, v);
        const bref_vec3 b = acceleration(shot, vec3_add_scaled(v, a, h / 2));
        const bref_vec3 c = acceleration(shot, vec3_add_scaled(v, b, h / 2));
        const bref_vec3 d = acceleration(shot, vec3_add_scaled(v, c, h));
        const bref_vec3 sum = vec3_add(a, vec3_add(b, c));
        row.position = vec3_add_scaled(vec3_add_scaled(row.position, v, h), sum, h * h / 6);
        row.velocity = vec3_add_scaled(v, vec3_add(vec3_add(sum, d), vec3_add(b, c)), h / 6);
    }
    row.time += span;
    return row;
}

logged_row game_step(const thrown *shot, logged_row row, double span)
{
    row.velocity = vec3_add_scaled(row.velocity, acceleration(shot, row.velocity), span);
    row.position = vec3_add_scaled(row.position, row.velocity, span);
    row.time += span;
    return row;
}

static void print_number(FILE *out, const printer *style, double value)
{
    fprintf(out, style->significant ? "%.*g" : "%.*f", style->digits, value);
}

static void print_vector(FILE *out, const printer *style, bref_vec3 v, bref_vec3 origin)
{
    const double c = cos(style->heading);
    const double s = sin(style->heading);
    const double parts[] = {origin.x + c * v.x - s * v.z, origin.y + v.y,
                            origin.z + s * v.x + c * v.z};
    for (int i = 0; i < 3; i++) {
        fputc(',', out);
        print_number(out, style, parts[i]);
    }
}

const char *print_log(const printer *style, const logged_row *rows, int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);

    fputs(style->velocities ? "t,x,y,z,vx,vy,vz\n" : "t,x,y,z\n", out);
    for (int i = 0; i < count; i++) {
        print_number(out, style->time_digits ? &(printer){.digits = style->time_digits} : style,
                     rows[i].time);
        print_vector(out, style, rows[i].position, style->muzzle);
        if (style->velocities) {
            print_vector(out, style, rows[i].velocity, (bref_vec3){0, 0, 0});
        }
        fputc('\n', out);
    }
    fclose(out);
    return keep(text, free);
}

static void release_checks(void *checks)
{
    bref_checks_free(checks);
}

const bref_checks *check_text(const char *keys, const char *text, bref_check_options options)
{
    const bref_source source = {.name = "log", .text = text};
    bref_checks *checks = NULL;
    bref_error err;

    ck_assert_msg(bref_check_source(keys ? scenario_of("%s", keys) : NULL, &source, &options,
                                    &checks, &err) == BREF_OK,
                  "%s\n%s\n%.600s", err.message, keys, text);
    return keep(checks, release_checks);
}
