/* A run against published tables, and what each effect is worth.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_MEASURE_H
#define BALLREF_MEASURE_H

#include "game.h"

BREF_BEGIN_DECLS

typedef enum bref_verdict { BREF_PASS, BREF_FAIL, BREF_NOT_COVERED } bref_verdict;

/* A published row, at the time when the run slows to its Mach number. */
typedef struct bref_published_point {
    double time;
    double difference, allowed; /* in the distance flown since the first: ours minus the table's */
} bref_published_point;

enum { BREF_PUBLISHED_POINTS = 64 }; /* more than any table has */

typedef struct bref_published_check {
    bref_verdict verdict;
    const char *source; /* the table, or NULL if not covered */
    const char *reason; /* why not, or NULL */
    size_t row_count;   /* of the table, in the overlap */
    double mach_from, mach_to;
    double distance;   /* to the row that came nearest to failing, by the table */
    double difference; /* ours minus that */
    double allowed;
    bref_published_point points[BREF_PUBLISHED_POINTS]; /* row_count of them */
} bref_published_check;

/* Judges the solver's last run against a published table, scaled to its round. */
bref_published_check bref_solver_check_published(const bref_solver *solver);

typedef enum bref_effect {
    BREF_EFFECT_WIND,
    BREF_EFFECT_CORIOLIS,
    BREF_EFFECT_SPIN,
    BREF_EFFECT_HUMIDITY,
    BREF_EFFECT_LAYERED_AIR,
    BREF_EFFECT_LINEAR_CD,
    BREF_EFFECT_METRO_AIR,
    BREF_EFFECT_ROUND_EARTH,
    BREF_EFFECT_COUNT
} bref_effect;

/* Fills worth[i], for each row of the last run, with the shot that has the effect minus the shot
 * without it, from the same bore. One of the two is the run. NaN where the other falls short. */
bref_status bref_solver_budget(bref_solver *solver, const bref_scenario *scenario,
                               const bref_trajectory *trajectory, bref_effect effect,
                               bref_miss worth[], bref_error *err);

BREF_END_DECLS

#endif
