/* ballref: reference point-mass trajectories, and the error of the models that games use.
 * SPDX-License-Identifier: GPL-3.0-or-later
 *
 * Units are SI and radians. The origin is the muzzle: x downrange, y up, z to the right.
 * A call that can fail returns a status and, if `err` is not NULL, says why there.
 * The library has no global state. Threads may share a const scenario, but not a solver.
 */
#ifndef BALLREF_H
#define BALLREF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

const char *bref_version(void);

/* ---- Errors ---- */

typedef enum bref_status {
    BREF_OK,
    BREF_ERR_INPUT,        /* the message names the file, line and key */
    BREF_ERR_OUT_OF_REACH, /* no launch direction hits the target */
    BREF_ERR_CONVERGENCE,  /* a solver gave up: nothing is known about the reach */
    BREF_ERR_SYSTEM        /* no memory, or a failed read or write */
} bref_status;

typedef struct bref_error {
    char message[1024];
} bref_error;

/* ---- Quantities ---- */

typedef struct bref_vec3 {
    double x, y, z;
} bref_vec3;

typedef enum bref_dimension {
    BREF_NUMBER, /* no unit */
    BREF_LENGTH,
    BREF_SPEED,
    BREF_ACCELERATION,
    BREF_TIME,
    BREF_FREQUENCY,
    BREF_ANGLE,
    BREF_MASS,
    BREF_DENSITY,
    BREF_PRESSURE,
    BREF_TEMPERATURE,
    BREF_ENERGY,
    BREF_FRACTION /* written in %, held as 0 to 1 */
} bref_dimension;

/* Reads a number and its unit, such as "2625 fps", as SI, whatever the locale. */
bref_status bref_quantity_parse(const char *text, bref_dimension dimension, double *value,
                                bref_error *err);

/* ---- Scenarios ---- */

typedef struct bref_key {
    const char *name, *group, *example, *help;
    bool numeric; /* takes bref_scenario_set_number() */
    bref_dimension dimension;
} bref_key;

/* The keys in the manual's order; NULL past the last. */
const bref_key *bref_key_at(size_t index);

typedef struct bref_scenario bref_scenario;

/* NULL without memory. */
bref_scenario *bref_scenario_new(void);
bref_scenario *bref_scenario_copy(const bref_scenario *scenario);
void bref_scenario_free(bref_scenario *scenario);

/* Reads an INI file ("-" is standard input). A scenario takes one file, before any other key. */
bref_status bref_scenario_read(bref_scenario *scenario, const char *path, bref_error *err);

/* Sets a key as it is written in a file, and overrides the file. NULL restores the default. */
bref_status bref_scenario_set(bref_scenario *scenario, const char *key, const char *text,
                              bref_error *err);
bref_status bref_scenario_set_number(bref_scenario *scenario, const char *key, double value,
                                     bref_error *err);
bool bref_scenario_has(const bref_scenario *scenario, const char *key);

/* The value of a numeric key, given or default; NaN for any other. */
double bref_scenario_number(const bref_scenario *scenario, const char *key);

/* The files that the scenario was read from (its own, a drag curve); NULL past the last. */
const char *bref_scenario_file(const bref_scenario *scenario, size_t index);

/* ---- The reference trajectory ---- */

typedef struct bref_row {
    double time;
    bref_vec3 position, velocity; /* of the point mass, without spin drift */
    double range;                 /* along the line of sight */
    double path;                  /* above the line of sight */
    double windage;               /* right of the line of sight, spin drift included */
    double drop;                  /* from the bore line; negative below it */
    double spin_drift;
    double speed; /* over the ground */
    double mach;  /* through the air */
    double error; /* estimated bound on the position's error; NaN without BREF_RUN_BOUND */
    double altitude;
    double latitude, longitude; /* on a round Earth; geodetic */
} bref_row;

typedef enum bref_event_kind {
    BREF_EVENT_APEX,
    BREF_EVENT_MACH_1,
    BREF_EVENT_SIGHT_LINE,
    BREF_EVENT_GROUND
} bref_event_kind;

typedef struct bref_event {
    bref_event_kind kind;
    bref_row row;
} bref_event;

typedef struct bref_launch {
    double speed;     /* at the muzzle */
    double elevation; /* of the bore above the line of sight */
    double bearing;   /* of the bore to the right of the line of sight */
    bref_vec3 velocity;
    double aim_error; /* of a zero: the angle that its miss may take up */
} bref_launch;

typedef struct bref_air_state {
    double temperature, pressure, humidity, density, sound_speed;
} bref_air_state;

/* Bits that say what a reader of the result should know. */
typedef enum bref_note {
    BREF_NOTE_OUT_OF_REACH = 1 << 0, /* the rows stop short of `range` */
    BREF_NOTE_TOLERANCE_UNMET = 1 << 1,
    BREF_NOTE_LEFT_DRAG_TABLE = 1 << 2,
    BREF_NOTE_LEFT_ATMOSPHERE = 1 << 3,
    BREF_NOTE_NO_LATITUDE = 1 << 4,
    BREF_NOTE_BC_UNUSED = 1 << 5,
    BREF_NOTE_CD_UNUSED = 1 << 6,
    BREF_NOTE_AIR_FRICTION_UNUSED = 1 << 7
} bref_note;

const char *bref_note_text(bref_note note);

typedef struct bref_trajectory {
    bref_launch launch;
    bref_air_state air; /* at the muzzle */
    double mass;        /* 0 if unknown */
    double stability;   /* Miller's Sg; 0 without a twist */
    bool round_earth;
    unsigned notes; /* bref_note bits */
    size_t row_count, event_count;
    bref_row *rows;
    bref_event *events; /* in order of time */
} bref_trajectory;

void bref_trajectory_free(bref_trajectory *trajectory);

/* Working memory, kept between flights. NULL without memory. */
typedef struct bref_solver bref_solver;
bref_solver *bref_solver_new(void);
void bref_solver_free(bref_solver *solver);

typedef enum bref_run_option {
    BREF_RUN_BOUND = 1 << 0, /* fly again, more finely, to give each row its error */
    BREF_RUN_EVENTS = 1 << 1
} bref_run_option;

/* Aims and flies the scenario to its tolerance. `options` are bref_run_option bits.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_solver_run(bref_solver *solver, const bref_scenario *scenario, unsigned options,
                            bref_trajectory **out, bref_error *err);

/* The calls that take a solver's last run need its scenario alive and unchanged. */

/* Rows of the last run, at any time or range that it covered; false outside it. After a run to a
 * `range` with no options, a row at a time may be up to ten tolerances out, along the path. */
bool bref_solver_row_at_time(const bref_solver *solver, double time, bref_row *row);
bool bref_solver_row_at_range(const bref_solver *solver, double range, bref_row *row);

/* ---- The two checks of a run ---- */

typedef enum bref_verdict { BREF_PASS, BREF_FAIL, BREF_NOT_COVERED } bref_verdict;

typedef struct bref_published_check {
    bref_verdict verdict;
    const char *source; /* the table, or NULL if not covered */
    const char *reason; /* why not, or NULL */
    size_t row_count;   /* of the table, in the overlap */
    double mach_from, mach_to;
    double distance;   /* to the row that came nearest to failing, by the table */
    double difference; /* ours minus that */
    double allowed;
} bref_published_check;

/* Judges the solver's last run against a published table, scaled to its round. */
bref_published_check bref_solver_check_published(const bref_solver *solver);

/* Game minus reference, across the line of sight: up and to the right. */
typedef struct bref_miss {
    double up, right, size;
} bref_miss;

/* miss = stepping + physics. The last two are NaN where the game's limit does not get there. */
typedef struct bref_tick_miss {
    double range, time;
    bref_miss miss;
    bref_miss stepping; /* the game against its own limit as the tick goes to zero */
    bref_miss physics;  /* that limit against the reference: the model error */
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
    bref_tick_miss worst, last; /* among the rows that it reached */
} bref_tick_check;

/* Flies the scenario's game model (by default `tutorial`) beside the rows of the last run. */
bref_status bref_solver_check_tick(bref_solver *solver, const bref_scenario *scenario,
                                   const bref_trajectory *trajectory, bref_tick_check *out,
                                   bref_error *err);

/* ---- The effect budget ---- */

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

/* ---- Aiming ---- */

typedef struct bref_reach {
    double distance; /* along the line of sight */
    double elevation, time;
} bref_reach;

/* The farthest point in the direction of the line of sight that any launch direction hits. */
bref_status bref_solver_reach(bref_solver *solver, const bref_scenario *scenario, bref_reach *out,
                              bref_error *err);

typedef struct bref_point_blank {
    double near_range, far_range; /* between them the path stays within the zone */
    double zero, elevation;
} bref_point_blank;

/* The zero that keeps the path within a zone of height `size`, centred on the sights, longest. */
bref_status bref_solver_point_blank(bref_solver *solver, const bref_scenario *scenario, double size,
                                    bref_point_blank *out, bref_error *err);

/* ---- Game models ---- */

typedef struct bref_game_info {
    const char *name, *rule;
    bref_evidence evidence;
    double tick_rate; /* its default */
} bref_game_info;

/* The values of the key `model`; NULL past the last. */
const bref_game_info *bref_game_at(size_t index);

/* The game's own log: a row a tick, from tick 0 to the first at or past the end. */
bref_status bref_solver_tick(bref_solver *solver, const bref_scenario *scenario,
                             bref_trajectory **out, bref_error *err);

#include "check/api.h"
#include "impact/api.h"
#include "study/api.h"
#include "sweep/api.h"
#include "validate/api.h"

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
