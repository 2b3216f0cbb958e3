/* Games for tests. All of it lives until the test ends. */
#ifndef TESTS_GAMES_H
#define TESTS_GAMES_H

#include "../support/shots.h"

/* The game's own log; a failure fails the test. */
const bref_trajectory *tick_log(const char *format, ...) FORMATTED;

/* Where a log's polygon is at x. */
bref_vec3 log_at_x(const bref_trajectory *log, double x);

bref_study *study_of(const char *format, ...) FORMATTED;

/* The study's scenario with more keys. */
bref_scenario *game_of(const bref_study *study, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
bref_play play_of(bref_study *study, const bref_scenario *game);

/* The program ended with this status, printed nothing, and named the cause. */
void assert_no_result(outcome run, int status, const char *cause);

#endif
