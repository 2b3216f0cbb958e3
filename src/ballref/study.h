/* Game models against the reference: comparisons and fitted constants.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_STUDY_H
#define BALLREF_STUDY_H

#include "game.h"

BREF_BEGIN_DECLS

enum { BREF_STUDY_POINTS = 201, BREF_ORDER_LEVELS = 8 };

/* A scenario's reference, flown to 1 nm, for games to be measured against. Read it only. */
typedef struct bref_study {
    bref_scenario *scenario;
    bref_solver *solver;
    bref_trajectory *trajectory;        /* the scenario's own rows */
    bool by_time;                       /* the range does not grow: misses are at equal times */
    bref_row points[BREF_STUDY_POINTS]; /* evenly spaced, from the muzzle to the last row */
} bref_study;

/* The caller frees *out, which is NULL on failure. */
bref_status bref_study_new(const bref_scenario *scenario, bref_study **out, bref_error *err);
void bref_study_free(bref_study *study);

/* How one game did. A miss is NaN where the game does not get to. */
typedef struct bref_play {
    const bref_game_info *about; /* NULL for a law that is integrated exactly */
    double tick_rate;            /* NaN if nothing is ticked */
    bref_launch launch;
    double max_miss;        /* over the whole flight; INFINITY if the game falls short */
    double worst_at;        /* its range, or its time */
    double max_error;       /* at equal times: those of the ticks, if there are any */
    double speed_cap;       /* m/s; 0 unless the shot is faster than a cap of the game */
    double unasked_damping; /* that the engine adds, or has by default */
    size_t evaluations;
    double seconds; /* of processor time that the flight took */
    bref_miss misses[BREF_STUDY_POINTS];
} bref_play;

/* `game` is the study's scenario with other Game keys, or another drag. Without a `model`, its law
 * is integrated with its `stepper`, to its `tolerance`. On failure *out is a game that fell short.
 */
bref_status bref_study_play(bref_study *study, const bref_scenario *game, bref_play *out,
                            bref_error *err);

/* The misses of the last play, which succeeded, at rows of the reference in rising order. */
void bref_study_misses(const bref_study *study, const bref_row rows[], size_t count,
                       bref_miss out[]);

/* The play at the lowest whole tick rate whose miss is `within`. If there is none, the best tried.
 */
bref_status bref_study_lowest_rate(bref_study *study, const bref_scenario *game, double within,
                                   bref_play *out, bref_error *err);

typedef struct bref_order {
    int textbook;    /* 0 for a formula */
    double measured; /* NaN if the game is exact but for rounding */
    /* The most that a position at a tick's time moves when that tick is halved, in float64. */
    double tick[BREF_ORDER_LEVELS], change[BREF_ORDER_LEVELS];
} bref_order;

/* With `smooth`, the drag keeps the muzzle's Cd and air, and the wind is the muzzle's. */
bref_status bref_study_order(const bref_study *study, const bref_scenario *game, bool smooth,
                             bref_order *out, bref_error *err);

/* Sets the game's key `air-friction`, `game-damping` or `bc` to the value with the least worst miss
 * over all the studies, and clears any other key that stands in for the game's drag. */
bref_status bref_study_fit(bref_study *const studies[], size_t count, bref_scenario *game,
                           const char *key, bref_error *err);

/* A family's Cd at Mach numbers above 0: by its table, and as the tutorial's bands imply it in ICAO
 * air at sea level (NaN if it has none). */
bref_status bref_study_drag(const char *family, const double mach[], size_t count, double table[],
                            double bands[], bref_error *err);

BREF_END_DECLS

#endif
