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
 * `range` with no options, positions meet the tolerance at their range; at a given time they may be
 * up to ten times that out, along the path. */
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

/* ---- Game models against the reference ---- */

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

/* ---- A ballistic coefficient from measurements ---- */

typedef enum bref_reading {
    BREF_READING_SPEED,
    BREF_READING_PATH, /* above the line of sight */
    BREF_READING_DROP, /* from the bore line; negative below it */
    BREF_READING_TIME
} bref_reading;

typedef struct bref_measurement {
    double range, measured, fitted;
    double sd; /* of this one */
} bref_measurement;

typedef struct bref_bc_fit {
    bref_reading reading;
    bool angular;       /* a path or drop as an angle, seen from the muzzle */
    bool grows;         /* the measurements' sd is in proportion to the range, and not constant */
    bool from_rounding; /* that sd is only that of the printed digits */
    bool patterned;     /* the residuals follow a curve: the law or the launch does not suit */
    double bc, bc_sd;   /* sd: the standard uncertainty */
    double low, high;   /* the 95 % interval of the bc */
    double speed, speed_sd; /* at the muzzle; the sd is NaN if the scenario gave the speed */
    double bc_per_speed;    /* how far 1 m/s more of that given speed moves the bc; or NaN */
    double scatter;         /* the geometric mean of the measurements' sd */
    size_t count;
    bref_measurement *points;
} bref_bc_fit;

/* Fits the bc of the scenario's drag family, by least squares, to a table of range and speed, path,
 * drop or time; without a `speed`, that too. `column` is a heading, or NULL for the first of those.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err);
void bref_bc_fit_free(bref_bc_fit *fit);

/* ---- Judging a user's own results ---- */

typedef struct bref_check_options {
    double within;       /* the miss allowed; 0 is 1 cm */
    const char *columns; /* NULL, or what each column is: "t:ms,x:cm,y:cm", "Trajectory=path:in" */
    const char *axes;    /* NULL, an engine's name, or downrange, up and right: "x,z,-y" */
    const char *origin;  /* NULL, or the muzzle at time 0, in the log's own axes and units */
    const char *published, *published_columns; /* NULL, or a range card to set beside the log */
} bref_check_options;

typedef struct bref_finding {
    const char *cause;
    double value; /* SI; NaN if `words` says it */
    bref_dimension dimension;
    char words[96];
    char remark[160];
    bref_miss share; /* of the worst miss */
} bref_finding;

typedef struct bref_check_row {
    int line;
    double time, range;
    bref_miss miss;
    double error; /* at the same time; NaN for a card */
} bref_check_row;

/* Path, windage and speed at a published range; NaN where there is none. */
typedef struct bref_card_figures {
    double path, windage, speed;
} bref_card_figures;

typedef struct bref_published_comparison {
    double range;
    bref_card_figures log, reference, published;
} bref_published_comparison;

enum { BREF_MAX_FINDINGS = 8, BREF_MAX_RULES = 40, BREF_MAX_REMARKS = 16 };

typedef struct bref_remarks {
    size_t count;
    char text[BREF_MAX_REMARKS][240];
} bref_remarks;

typedef struct bref_check {
    bool pass;
    bool is_card; /* rows by range, not by tick */
    bool by_time; /* the range does not grow, so misses are taken at equal times */
    double within;
    double max_error;
    double max_speed_gap, max_time_gap; /* a card's, beyond its rounding, as shares; or NaN */
    double gap_allowed; /* for those, if the card has neither path nor windage; or NaN */
    size_t row_count, worst_row;
    bref_check_row *rows;

    bool explained;  /* down to the log's rounding; if not, the rules and findings come nearest */
    double residual; /* the greatest distance between the log and its explanation */
    const char *precision; /* "float32", "float64", or NULL if the log does not tell */
    double tick_rate;      /* 0 for uneven frames */
    int substeps;          /* of a scheme, between two rows */
    size_t rule_count, likely_rule_count, finding_count; /* the likely rules come first */
    const char *rules[BREF_MAX_RULES];
    bref_miss stepping;   /* the rule's own share of the worst miss */
    double midpoint_miss; /* what the midpoint rule would leave there; NaN for a card */
    bref_finding findings[BREF_MAX_FINDINGS];
    size_t convention_count;
    bref_finding conventions[BREF_MAX_FINDINGS]; /* differences that are no fault */
    bref_remarks assumptions, doubts;

    size_t comparison_count;
    bref_published_comparison *comparisons;
} bref_check;

/* Judges and diagnoses a per-tick log or a range card ("-" is standard input).
 * The caller frees *out, which is NULL on failure. */
bref_status bref_check_log(const bref_scenario *scenario, const char *path,
                           const bref_check_options *options, bref_check **out, bref_error *err);
void bref_check_free(bref_check *check);

/* ---- Batches: many variations of one scenario, each flown to its last row ---- */

typedef enum bref_cpu { BREF_CPU_BEST, BREF_CPU_PORTABLE, BREF_CPU_AVX2, BREF_CPU_AVX512 } bref_cpu;

/* {0} is the default. */
typedef struct bref_batch_options {
    bool without_lanes; /* fly every shot on GSL, not only those that the lanes cannot take */
    bool bound;         /* give each row its error; this, too, is on GSL */
    bref_cpu cpu;       /* the instruction set of the lanes */
    int threads;        /* 0: OpenMP's choice */
} bref_batch_options;

typedef struct bref_shot_result {
    bref_status status; /* the rest holds only with BREF_OK */
    unsigned notes;     /* bref_note bits */
    bool in_lanes;
    bref_row row;
    double elevation, bearing;
    bref_miss miss; /* of the scenario's `model` at that row; NaN without one */
} bref_shot_result;

/* It keeps a copy of the scenario, and threads may share it. */
typedef struct bref_batch bref_batch;

/* `keys` are the numeric keys that vary. The caller frees *out, which is NULL on failure. */
bref_status bref_batch_new(const bref_scenario *scenario, const char *const keys[],
                           size_t key_count, bref_batch_options options, bref_batch **out,
                           bref_error *err);
void bref_batch_free(bref_batch *batch);

/* Shot i has the key_count values from values[i * key_count]. Its outcome does not depend on the
 * other shots or the threads. Returns the status and message of the first that failed. */
bref_status bref_batch_run(const bref_batch *batch, const double values[], size_t count,
                           bref_shot_result outcomes[], bref_error *err);

enum { BREF_MAX_VARIED_KEYS = 32 };

/* A table of shots: a column is a numeric key, with its unit in the heading. */
typedef struct bref_shot_list {
    size_t key_count, count;
    const char *keys[BREF_MAX_VARIED_KEYS];
    double *values; /* as bref_batch_run() takes them; the caller frees it with free() */
} bref_shot_list;

bref_status bref_shot_list_read(const char *path, bref_shot_list *out, bref_error *err);

/* ---- Impacts: materials ---- */

typedef enum bref_ricochet_rule {
    BREF_RICOCHET_NONE,
    BREF_RICOCHET_ELASTIC,
    BREF_RICOCHET_TUTORIAL /* a game heuristic, not physics */
} bref_ricochet_rule;

typedef struct bref_material {
    const char *name;
    double density, drag_coefficient;
    double strength;         /* the resisting stress; INFINITY lets nothing in */
    double shatter_pressure; /* INFINITY for never */
    double spread;           /* half-angle of the cone of exit directions */
    double refraction;       /* Snell's index for the path; 1 leaves it straight */
    bref_ricochet_rule ricochet;
    double restitution, ricochet_spread;
    double ricochet_angle; /* the steepest grazing angle that can ricochet */
} bref_material;

/* The built-in materials, whose values are illustrative; NULL past the last. */
const bref_material *bref_material_at(size_t index);

typedef struct bref_projectile {
    double mass, diameter, density;
} bref_projectile;

typedef enum bref_exit_rule {
    BREF_EXIT_PONCELET,
    BREF_EXIT_TUTORIAL, /* one Euler step of Poncelet's law */
    BREF_EXIT_TUTORIAL_AS_WRITTEN
} bref_exit_rule;

typedef struct bref_passage {
    double distance, time;
    double speed; /* at the end; 0 if it stopped */
} bref_passage;

/* Integrates Poncelet's law over a straight `path` (INFINITY gives the depth). */
bref_status bref_penetrate(const bref_material *material, const bref_projectile *projectile,
                           double speed, double path, bref_passage *out, bref_error *err);

/* The speed after `path` by a rule's formula; 0 if no energy is left. */
double bref_exit_speed(bref_exit_rule rule, const bref_material *material,
                       const bref_projectile *projectile, double speed, double path);

/* By the material's rule, at an angle `grazing` from the surface. */
double bref_ricochet_chance(const bref_material *material, const bref_projectile *projectile,
                            double speed, double grazing);

/* m g cos(tilt) / area for a body that rests on three or more points, in any order. */
bref_status bref_resting_pressure(double mass, double gravity, const bref_vec3 contacts[],
                                  size_t count, double *pressure, bref_error *err);

/* ---- Impacts: scenes ---- */

/* A scenario with its sections read. It keeps its own copy, and threads may share it. */
typedef struct bref_scene bref_scene;

/* The caller frees *out, which is NULL on failure. */
bref_status bref_scene_new(const bref_scenario *scenario, bref_scene **out, bref_error *err);
void bref_scene_free(bref_scene *scene);

typedef enum bref_hit_test {
    BREF_HIT_OVERLAP,
    BREF_HIT_RAY,
    BREF_HIT_SPHERE_CAST,
    BREF_HIT_EXACT /* the reference; the others play the scenario's game model */
} bref_hit_test;

typedef struct bref_scene_info {
    const char *model;
    double tick_rate;
    bref_hit_test hit_test;     /* the scenario's */
    bref_projectile projectile; /* mass and diameter are 0 if unknown */
    bool is_point;              /* so a sphere cast is a ray */
    bref_launch launch;
    unsigned notes; /* bref_note bits */
} bref_scene_info;

const bref_scene_info *bref_scene_about(const bref_scene *scene);

typedef enum bref_impact_kind {
    BREF_IMPACT_HIT,
    BREF_IMPACT_EXIT,
    BREF_IMPACT_STOP,     /* value: the path inside the object (m) */
    BREF_IMPACT_RICOCHET, /* value: the grazing angle on the way out */
    BREF_IMPACT_LOAD,     /* value: a resting body's pressure */
    BREF_IMPACT_SHATTER,  /* value: the pressure */
    BREF_IMPACT_BLAST,
    BREF_IMPACT_DAMAGE, /* value: hit points */
    BREF_IMPACT_DESTROY,
    BREF_IMPACT_FIRE, /* this and the rest are what bots and turrets do */
    BREF_IMPACT_IDLE,
    BREF_IMPACT_PATROL,
    BREF_IMPACT_FOLLOW,
    BREF_IMPACT_ATTACK
} bref_impact_kind;

#define BREF_NONE SIZE_MAX /* in place of an index */

typedef struct bref_impact {
    bref_impact_kind kind;
    size_t object, shot;
    double time;
    bref_vec3 position, velocity; /* of the shot's centre, or else of the object */
    double value;                 /* of a hit: its grazing angle; of an exit: as of a stop */
} bref_impact;

typedef enum bref_shot_ending {
    BREF_SHOT_STOPPED,
    BREF_SHOT_GROUND,
    BREF_SHOT_RANGE,
    BREF_SHOT_DURATION,
    BREF_SHOT_CLEAR,   /* it has left the scene */
    BREF_SHOT_LIMIT,   /* on ricochets or hits */
    BREF_SHOT_BLOWN_UP /* the game's tick is too long for its forces */
} bref_shot_ending;

typedef struct bref_waypoint {
    size_t shot;
    double time;
    bref_vec3 position, velocity;
} bref_waypoint;

typedef struct bref_shot_record {
    size_t shooter; /* an object, or BREF_NONE for the muzzle */
    size_t round;   /* among that shooter's, from 0 */
    size_t struck;  /* the first object that it hit, or BREF_NONE */
    bref_shot_ending ending;
    bref_waypoint start, first_hit, end;
} bref_shot_record;

typedef struct bref_object_record {
    const char *name;
    const bref_material *material;
    size_t hits;
    double health;   /* NaN without a pool */
    double gone_at;  /* when it shattered or was destroyed; NaN if it stands */
    bref_vec3 moved; /* by its first hit; without one, by the end of a scene with bots */
} bref_object_record;

/* Its names and materials belong to the scene. */
typedef struct bref_outcome {
    size_t event_count, shot_count, object_count, trace_count;
    bref_impact *events; /* in order of time */
    bref_shot_record *shots;
    bref_object_record *objects; /* in the file's order */
    bref_waypoint *trace;        /* shot after shot */
} bref_outcome;

/* Plays the scene, and traces the paths of its first `traced` shots. The same on every run.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_scene_play(const bref_scene *scene, bref_hit_test test, size_t traced,
                            bref_outcome **out, bref_error *err);
void bref_outcome_free(bref_outcome *outcome);

/* A game's first hits against the reference's, shot by shot. */
typedef struct bref_hit_errors {
    size_t same, missed, other, extra; /* the same object, none, another, one where none is due */
    double place, time; /* the worst among `same`, game minus reference; NaN without any */
    size_t fates;       /* objects that are gone in one outcome and stand in the other */
} bref_hit_errors;

bref_status bref_outcome_compare(const bref_outcome *reference, const bref_outcome *game,
                                 bref_hit_errors *out, bref_error *err);

typedef struct bref_tunnelling {
    double share;       /* of 1000 phases; NaN if the game does not get to it at all */
    double closed_form; /* 1 - (path inside) / (speed x tick), at least 0 */
} bref_tunnelling;

/* The share of tick phases in which the overlap test misses the first hit of a reference's shot.
 * `tick_rate` 0 is the game's own. `thickness` 0 is the object itself; any other puts a wall
 * square to the path in its place. NaN without such a hit, or if the object is a bot's. */
bref_status bref_scene_tunnelling(const bref_scene *scene, const bref_shot_record *shot,
                                  double tick_rate, double thickness, bref_tunnelling *out,
                                  bref_error *err);

enum { BREF_OUTLINE_SIZE = 48 };

/* The corners of an object's cut through its own origin, at constant z, within a view from `low`
 * to `high` in x and y. Returns their number. */
size_t bref_scene_outline(const bref_scene *scene, size_t object, bref_vec3 moved, bref_vec3 low,
                          bref_vec3 high, bref_vec3 corners[BREF_OUTLINE_SIZE]);

/* ---- Validation cases ---- */

typedef enum bref_case_verdict {
    BREF_CASE_PASS,
    BREF_CASE_KNOWN, /* outside its tolerance, by as much as the case says */
    BREF_CASE_FAIL
} bref_case_verdict;

/* One quantity of a published table. A cell that is empty, or was not reached, is NaN. */
typedef struct bref_case_column {
    const char *name;
    bref_dimension dimension;
    bref_case_verdict verdict;
    double *published, *computed, *allowed;
    size_t worst; /* the row whose difference is the greatest share of what is allowed */
    double share;
    double largest; /* of computed minus published, with its sign */
    double known;   /* what the case says that is; NaN without a known disagreement */
} bref_case_column;

enum { BREF_CASE_CURVE_POINTS = 101, BREF_CASE_FILES = 3 };

typedef struct bref_case {
    const char *title, *origin, *kind, *source, *note, *reason, *cause; /* empty if not given */
    const char *files[BREF_CASE_FILES]; /* those that were read, or NULL */
    bref_case_verdict verdict;
    size_t row_count, column_count;
    bref_case_column axis; /* says where each row is: only `published` is filled */
    bref_case_column *columns;
    bool has_curve; /* the first column from start to end; not where each row has its own inputs */
    double curve_at[BREF_CASE_CURVE_POINTS], curve[BREF_CASE_CURVE_POINTS];
} bref_case;

/* Reads a case file, flies it and judges it. The caller frees *out, which is NULL on failure. */
bref_status bref_solver_validate(bref_solver *solver, const char *path, bref_case **out,
                                 bref_error *err);
void bref_case_free(bref_case *result);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif
