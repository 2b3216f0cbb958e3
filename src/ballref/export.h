/* The cheapest per-tick code that flies a scenario within a limit, as the constants for it.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_EXPORT_H
#define BALLREF_EXPORT_H

#include "input.h"

BREF_BEGIN_DECLS

typedef struct bref_export_options {
    double within;        /* the miss allowed; 0 is 1 cm */
    double tick_rate;     /* where the scenario has no `tick-rate` or `model`; 0 is 60 Hz */
    bool float32;         /* the code rounds to it */
    const char *axes;     /* NULL, an engine's name, or downrange, up and right: "x,z,-y" */
    double length_unit;   /* what 1 is in the code; 0 is the axes' own */
    const double *speeds; /* NULL, or other muzzle speeds at which the code must hold */
    size_t speed_count;
} bref_export_options;

typedef enum bref_export_scheme {
    BREF_EXPORT_TRAPEZOID,
    BREF_EXPORT_MIDPOINT,
    BREF_EXPORT_RK4
} bref_export_scheme;

/* What the code has beside gravity and one wind, as bits. */
typedef enum bref_export_effect {
    BREF_EXPORT_LAYERED_AIR = 1 << 0,
    BREF_EXPORT_CORIOLIS = 1 << 1,
    BREF_EXPORT_SPIN_DRIFT = 1 << 2,
    BREF_EXPORT_LIFT = 1 << 3,
    BREF_EXPORT_DAMPING = 1 << 4,
    BREF_EXPORT_DRAG = 1 << 5,
    BREF_EXPORT_DRAG_CURVE = 1 << 6,
    BREF_EXPORT_WIND_ZONES = 1 << 7,
    BREF_EXPORT_WIND_LAYERS = 1 << 8
} bref_export_effect;

/* The effect in words, such as "the Coriolis force"; NULL for anything but one effect. */
const char *bref_export_effect_name(bref_export_effect effect);

enum { BREF_EXPORT_POINTS = 128 };

/* A function that is linear between its points, and level beyond them. */
typedef struct bref_export_table {
    size_t count;
    double at[BREF_EXPORT_POINTS], value[BREF_EXPORT_POINTS];
} bref_export_table;

/* The constants of one round, in the engine's axes and units of length. The muzzle is at the
 * origin. Those of an effect that it lacks are zero. */
typedef struct bref_export_round {
    bref_vec3 velocity;  /* at the launch */
    double longest_step; /* a longer frame is split evenly */
    double gravity;      /* along the vertical axis, with its sign */
    /* k of -k |u| u against the airspeed, both as in the muzzle's air. It has two points or more.
     */
    bref_export_table drag;
    /* At the coordinate h, the temperature over the muzzle's is 1 + warming h / (1 + curvature h),
     * and the density over the muzzle's is that to the power `density_power`. */
    double warming, curvature, density_power;
    double damping;
    bref_vec3 coriolis;  /* the acceleration is v x coriolis */
    bref_vec3 spin_axis; /* lift is (lift x density ratio x |u| + magnus) (spin_axis x u) */
    double lift, magnus;
    double spin_drift; /* times t^1.83, along v x the vertical axis */

    /* How it was tested, in SI. */
    unsigned effects, left_out; /* bref_export_effect bits; the second, of those in the scenario */
    int substeps;
    size_t drag_points;
    double worst_miss, range, time, least_speed, greatest_speed;
} bref_export_round;

typedef struct bref_export {
    bref_export_scheme scheme;
    unsigned effects;                       /* of any round */
    double within, tick_rate, fastest_rate; /* frames were tried from the one rate to the other */
    int forward_axis, up_axis;              /* 0, 1 and 2 are x, y and z */
    int forward_sign, up_sign;
    double length_unit;
    const char *unit_name; /* "centimetres"; NULL for a `length_unit` of the caller's */

    /* The wind, by its x, y and z. The zones' replace it from a distance downrange on, as steps;
     * the layers' are added to it, against the height. */
    bref_vec3 wind;
    bref_export_table zones[3], layers[3];

    size_t round_count;
    bref_export_round *rounds;
} bref_export;

/* For the scenario or, given a table, for each of its rows. BREF_ERR_OUT_OF_REACH if no code meets
 * the limit, and the message then says how near the best came. The caller frees *out, which is NULL
 * on failure. */
bref_status bref_export_plan(const bref_scenario *scenario, const bref_shot_table *table,
                             bref_export_options options, bref_export **out, bref_error *err);
void bref_export_free(bref_export *plan);

BREF_END_DECLS

#endif
