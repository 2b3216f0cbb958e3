/* Scenarios and flights for tests of the library. All of it lives until the test ends. */
#ifndef TESTS_SHOTS_H
#define TESTS_SHOTS_H

#include "support.h"

#define W1 "drag=G7|bc=0.243|speed=800m/s"
#define W1_OPTIONS "--drag G7 --bc 0.243 --speed 800m/s"

/* From "key=value|key=value". */
bref_scenario *scenario_of(const char *format, ...) FORMATTED;
void set_keys(bref_scenario *scenario, const char *keys);
void set_number(bref_scenario *scenario, const char *key, double value);

bref_solver *new_solver(void);

/* With the bound and the events; a failure fails the test. */
const bref_trajectory *fly_scenario(bref_solver *solver, const bref_scenario *scenario);
const bref_trajectory *fly(const char *format, ...) FORMATTED;

const bref_row *last_row(const bref_trajectory *trajectory);

/* The message with which a scenario is refused as bad input. */
const char *refusal_of(const char *keys);

#endif
