/* Logs of flights whose verdict is known, from a solver of the tests' own. */
#ifndef TESTS_DIAGNOSE_VERDICT_LOGS_H
#define TESTS_DIAGNOSE_VERDICT_LOGS_H

#include "../support/support.h"

/* Quadratic drag in a steady crosswind from the left. */
typedef struct thrown {
    double speed, elevation, air_friction, wind;
} thrown;

typedef struct logged_row {
    double time;
    bref_vec3 position, velocity;
} logged_row;

typedef struct printer {
    int digits;
    bool significant; /* else the digits are places after the point */
    bool velocities;
    double heading;
    bref_vec3 muzzle;
    int time_digits; /* places after the point; 0 to print times as the rest */
} printer;

/* The scenario's keys, parted by bars. */
const char *keys_of(const thrown *shot);

/* The row after `span` seconds: of the true flight, and of one semi-implicit Euler step. */
logged_row true_step(const thrown *shot, logged_row row, double span);
logged_row game_step(const thrown *shot, logged_row row, double span);
logged_row launch_of(const thrown *shot);

/* CSV with a header. It lives until the test ends. */
const char *print_log(const printer *style, const logged_row *rows, int count);

/* Checks text in memory; an error fails the test. The result lives until the test ends. */
const bref_checks *check_text(const char *keys, const char *text, bref_check_options options);

static inline const bref_check *check_shot(const char *keys, const char *text,
                                           bref_check_options options)
{
    const bref_checks *checks = check_text(keys, text, options);
    ck_assert_int_eq((int)checks->count, 1);
    return checks->shots[0];
}

#endif
