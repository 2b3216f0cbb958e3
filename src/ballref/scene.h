/* Impacts: materials, and scenes of objects that shots hit.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_SCENE_H
#define BALLREF_SCENE_H

#include "core.h"

BREF_BEGIN_DECLS

/* ---- Impacts: materials ---- */

typedef enum bref_ricochet_rule {
    BREF_RICOCHET_NONE,
    BREF_RICOCHET_ELASTIC,
    BREF_RICOCHET_TUTORIAL,           /* a game heuristic, not physics */
    BREF_RICOCHET_TUTORIAL_AS_WRITTEN /* the same, but a game's shot leaves faster than it came */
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

/* The integrated speed against the closed form's, half way to the depth: the worst relative error
 * among the built-in materials. */
bref_status bref_penetration_error(const bref_projectile *projectile, double speed, double *worst,
                                   bref_error *err);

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

typedef struct bref_scene_comparison {
    const bref_scene *scene;
    bref_outcome *reference;
    bref_outcome *game; /* with the scenario's own test */
    bref_hit_errors errors[BREF_HIT_EXACT];
    const bref_shot_record *probe; /* the reference's first shot that hits anything, or NULL */
    double impact_speed;           /* of that shot; without one, the muzzle's */
    bref_tunnelling tunnelling;    /* of that shot */
} bref_scene_comparison;

/* Plays the scene by the reference, and by its game with each hit test. Release *out whatever the
 * outcome. */
bref_status bref_scene_compare(const bref_scene *scene, size_t traced, bref_scene_comparison *out,
                               bref_error *err);
void bref_scene_comparison_release(bref_scene_comparison *comparison);

enum { BREF_OUTLINE_SIZE = 48 };

/* The corners of an object's cut through its own origin, at constant z, within a view from `low`
 * to `high` in x and y. Returns their number. */
size_t bref_scene_outline(const bref_scene *scene, size_t object, bref_vec3 moved, bref_vec3 low,
                          bref_vec3 high, bref_vec3 corners[BREF_OUTLINE_SIZE]);

BREF_END_DECLS

#endif
