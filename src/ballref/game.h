/* The models that games use, and their miss.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_GAME_H
#define BALLREF_GAME_H

#include "core.h"

BREF_BEGIN_DECLS

/* Game minus reference, in the frame of the line of sight. It is taken at equal range, where
 * `along` is 0, or at equal height where the flight is steeper than 45 degrees, where `up` is 0. */
typedef struct bref_miss {
    double up, right, size;
    double along;
} bref_miss;

/* miss = stepping + physics. The last two are NaN where the game's limit does not get there. */
typedef struct bref_tick_miss {
    double range, time;
    bref_miss miss;
    bref_miss stepping; /* the game against its own limit as the tick goes to zero */
    bref_miss physics;  /* that limit against the reference: the model error */
    bref_vec3 game;     /* its range, path and windage there */
} bref_tick_miss;

typedef enum bref_evidence {
    BREF_TEXTBOOK, /* a scheme or a formula, not an engine */
    BREF_RECORDED, /* checked against a log of the real engine */
    BREF_READ_ONLY /* read from source code or settings, never run */
} bref_evidence;

typedef struct bref_tick_check {
    const char *model;
    bref_evidence evidence;
    double tick_rate;
    bool by_time;               /* the range does not grow, so misses are taken at equal times */
    bool falls_short;           /* the game does not reach every row */
    bool aimed_itself;          /* by its own physics, not with the reference's bore */
    double elevation;           /* with which the game was fired */
    bref_tick_miss worst, last; /* among the rows that it reached, and a steep shot's apex */
} bref_tick_check;

/* Flies the scenario's game model (by default `tutorial`) beside the rows of the last run. */
bref_status bref_solver_check_tick(bref_solver *solver, const bref_scenario *scenario,
                                   const bref_trajectory *trajectory, bref_tick_check *out,
                                   bref_error *err);

/* The miss at any row of the last run, straight after bref_solver_check_tick(). False if the game
 * does not get there. */
bool bref_solver_tick_miss(const bref_solver *solver, const bref_row *row, bool by_time,
                           bref_tick_miss *out);

typedef struct bref_game_info {
    const char *name, *rule;
    bref_evidence evidence;
    double tick_rate; /* its default */
} bref_game_info;

/* The values of the key `model`; NULL past the last. */
const bref_game_info *bref_game_at(size_t index);

/* The scenario's `model`, by default `tutorial`. That of a tableau's file lasts while the key does,
 * and its `rule` says what order the coefficients have. */
bref_status bref_scenario_game(const bref_scenario *scenario, const bref_game_info **out,
                               bref_error *err);

/* The name of a key that is given but cannot act on that model, as a cap on a formula; or NULL. */
const char *bref_game_unused_key(const bref_scenario *scenario);

/* The game's own log: a row a tick, from tick 0 to the first at or past the end. */
bref_status bref_solver_tick(bref_solver *solver, const bref_scenario *scenario,
                             bref_trajectory **out, bref_error *err);

BREF_END_DECLS

#endif
