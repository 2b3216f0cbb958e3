/* Game models against the reference: comparisons and fitted constants.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_STUDY_H
#define BALLREF_STUDY_H

#include "game.h"

BREF_BEGIN_DECLS

enum { BREF_STUDY_POINTS = 201, BREF_ORDER_LEVELS = 8, BREF_COST_LEVELS = 10 };

/* A scenario's reference, flown to 1 nm, for games to be measured against. Read it only. */
typedef struct bref_study {
    bref_scenario *scenario;
    bref_solver *solver;
    bref_trajectory *trajectory; /* the scenario's own rows */
    bool by_time;                /* the range does not grow: misses are at equal times */
    bref_row
        points[BREF_STUDY_POINTS]; /* to the last row: even in range if it is flat, else in time */
    bool is_flat, ends_flat; /* under 45 degrees to the line of sight: at both ends; at the last */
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
    double max_error;       /* at equal times: those of its ticks or steps */
    double speed_cap;       /* m/s; 0 unless the shot is faster than a cap of the game */
    double unasked_damping; /* that the engine adds, or has by default */
    size_t evaluations;
    double seconds; /* of processor time that the flight took */
    bref_miss misses[BREF_STUDY_POINTS];
    double unasked_gravity;        /* the engine's default, where that applies; else 0 */
    double damping, added_damping; /* the body's own, and the engine's on top of that */
    const char *damping_field;     /* where the engine takes that; NULL if there is no such place */
    const char *damping_mode;      /* Godot 4's linear_damp_mode; else NULL */
} bref_play;

/* `game` is the study's scenario with other Game keys, or another drag. Without a `model`, its law
 * is integrated with its `stepper`, to its `tolerance`. On failure *out is a game that fell short.
 */
bref_status bref_study_play(bref_study *study, const bref_scenario *game, bref_play *out,
                            bref_error *err);

/* The same at a tick rate in place of the game's own clock, unless the rate is 0. */
bref_status bref_study_play_at(bref_study *study, const bref_scenario *game, double rate,
                               bref_play *out, bref_error *err);

/* Where a row lies along the study: its range, or its time. */
double bref_study_place(const bref_study *study, const bref_row *row);

/* The place up to which a play's miss stays `within`: the study's end, if it always does. */
double bref_study_holds_to(const bref_study *study, const bref_play *play, double within);

/* The misses of the last play, which succeeded, at rows of the reference in rising order. */
void bref_study_misses(const bref_study *study, const bref_row rows[], size_t count,
                       bref_miss out[]);

/* The play at the lowest whole tick rate whose miss is `within`. If there is none, the best tried.
 */
bref_status bref_study_lowest_rate(bref_study *study, const bref_scenario *game, double within,
                                   bref_play *out, bref_error *err);

/* The miss at the last row at each tick rate, from the reference's bore, and the greatest distance
 * between two of them, which is NaN if one falls short. */
bref_status bref_study_spread(bref_study *study, const bref_scenario *game, const double rates[],
                              size_t count, bref_miss hits[], double *spread, bref_error *err);

typedef struct bref_cost {
    double tick_rate; /* NaN for a stepper of GSL's, or a formula */
    double tolerance; /* of a stepper, on each step: in m and in m/s. NaN for a game */
    double max_miss, max_error, seconds;
    size_t evaluations;
} bref_cost;

/* One method, from coarse to fine, fired along the reference's bore. Failed flights are left out.
 */
typedef struct bref_cost_curve {
    size_t count;
    bref_cost levels[BREF_COST_LEVELS];
} bref_cost_curve;

/* The tick rates of such a curve double, and pass through 60 Hz. Level 0 has 8 to 16 ticks. */
double bref_study_rate(const bref_study *study, int level);

/* A game goes through those rates. Without a `model`, the `stepper` goes through tolerances under
 * GSL's standard control; `knots` then makes its steps end on the discontinuities of the forces. */
bref_status bref_study_cost(bref_study *study, const bref_scenario *game, bool knots,
                            bref_cost_curve *out, bref_error *err);

/* The level with the fewest evaluations whose max_error is within `error`; NULL if there is none.
 */
const bref_cost *bref_cost_cheapest(const bref_cost_curve *curve, double error);

/* The game in float32 at this `world-offset`, at rising rates until rounding has taken over.
 * *best is the level with the least miss; its max_miss is infinite if there is none. */
bref_status bref_study_float32(bref_study *study, const bref_scenario *game, double offset,
                               bref_cost_curve *out, bref_cost *best, bref_error *err);

typedef struct bref_order {
    int textbook;    /* of a tableau, from its coefficients; 0 for a formula */
    double measured; /* NaN if the game is exact but for rounding */
    /* The most that a position at a tick's time moves when that tick is halved, in float64. */
    double tick[BREF_ORDER_LEVELS], change[BREF_ORDER_LEVELS];
} bref_order;

/* With `smooth`, the drag keeps the muzzle's Cd and air, and the wind is the muzzle's. */
bref_status bref_study_order(const bref_study *study, const bref_scenario *game, bool smooth,
                             bref_order *out, bref_error *err);

/* Sets the game's key `air-friction`, `game-damping` or `bc` to the value with the least worst miss
 * over all the studies, and clears any other key that stands in for the game's drag. If the damping
 * that Godot 4 adds is too much by itself, it also sets `extra-damping` to 0, which is Replace
 * mode. */
bref_status bref_study_fit(bref_study *const studies[], size_t count, bref_scenario *game,
                           const char *key, bref_error *err);

/* A family's Cd at Mach numbers above 0: by its table, and as the tutorial's bands imply it in ICAO
 * air at sea level (NaN if it has none). */
bref_status bref_study_drag(const char *family, const double mach[], size_t count, double table[],
                            double bands[], bref_error *err);

/* By what share those bands exceed the table. */
typedef struct bref_band_gap {
    double mean, worst, worst_mach;
} bref_band_gap;

bref_band_gap bref_study_band_gap(const double mach[], size_t count, const double table[],
                                  const double bands[]);

BREF_END_DECLS

#endif
