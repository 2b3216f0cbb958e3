/* Grids, tables and Monte Carlo draws of one scenario's keys, with their statistics.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_SWEEP_H
#define BALLREF_SWEEP_H

#include "batch.h"
#include "input.h"

BREF_BEGIN_DECLS

#define BREF_MAX_SWEEP_SHOTS UINT64_C(100000000000)

typedef enum bref_axis_kind {
    BREF_AXIS_GRID,   /* `count` values, evenly spaced from `first` to `second` */
    BREF_AXIS_LIST,   /* `count` numbers */
    BREF_AXIS_WORDS,  /* `count` words, as bref_scenario_set() takes them */
    BREF_AXIS_NORMAL, /* mean `first`, standard deviation `second` */
    BREF_AXIS_UNIFORM /* from `first` to `second`; for a direction, clockwise */
} bref_axis_kind;

/* One varied key. */
typedef struct bref_axis {
    const char *key;
    bref_axis_kind kind;
    double first, second;
    uint64_t count;
    const double *numbers;
    const char *const *words;
} bref_axis;

/* The axes multiply: the first changes slowest, then the table's rows, then the random draws. */
typedef struct bref_sweep_plan {
    const bref_axis *axes;
    size_t axis_count;
    const bref_shot_table *table; /* or NULL */
    uint64_t draws;               /* random shots at each point of the grid; 0 means 1000 */
    uint64_t seed;
    /* A zero or target is solved once at each point of the grid, with the random keys at their
     * means, and a random elevation or bearing is added to that. This solves each shot anew. */
    bool re_aim;
    double hit_radius; /* of a target about the nominal shot; 0 for none */
    bref_batch_options options;
} bref_sweep_plan;

typedef struct bref_sweep bref_sweep;

/* The plan's axes and table must outlive *out, which the caller frees and is NULL on failure.
 * A fault that would fail every shot is refused here. */
bref_status bref_sweep_new(const bref_scenario *scenario, const bref_sweep_plan *plan,
                           bref_sweep **out, bref_error *err);
void bref_sweep_free(bref_sweep *sweep);

uint64_t bref_sweep_shot_count(const bref_sweep *sweep);

/* Whether the key is given or varied. */
bool bref_sweep_has(const bref_sweep *sweep, const char *key);

/* The row of the table that a shot takes. */
size_t bref_sweep_table_row(const bref_sweep *sweep, uint64_t shot);

/* Whether the shots are one sample: random draws without a grid, or a table's rows alone with the
 * same words. Only then is there a nominal shot, which has every varied key at its mean. */
bool bref_sweep_is_one_sample(const bref_sweep *sweep);
bref_status bref_sweep_nominal(const bref_sweep *sweep, bref_shot_result *out, bref_error *err);

/* Flies one shot, and says why if it fails. */
bref_status bref_sweep_shot(const bref_sweep *sweep, uint64_t shot, bref_shot_result *out,
                            bref_error *err);

/* Shots in a row. */
typedef struct bref_sweep_block {
    uint64_t first;
    size_t count;
    /* Shot first + i has values[i * value_count] on: one for each axis, then one for each of the
     * table's numeric columns. A word's value is its place in its list. */
    size_t value_count;
    double *values;
    bref_shot_result *results;
    int thread; /* that flew it, below BREF_MAX_THREADS */
} bref_sweep_block;

/* Both calls get each block on the thread that flew it, and either may be NULL. */
typedef struct bref_sweep_visitor {
    void (*prepare)(const bref_sweep_block *block, void *context); /* several at once */
    bool (*take)(const bref_sweep_block *block, void *context);    /* in order; false stops */
    void *context;
} bref_sweep_visitor;

/* One statistic of each value, and of each number of a result. */
typedef struct bref_sweep_statistic {
    double values[BREF_MAX_VARIED_KEYS];
    bref_shot_result result;
} bref_sweep_statistic;

/* With its 95 % confidence interval. */
typedef struct bref_sweep_estimate {
    double value, low, high;
} bref_sweep_estimate;

/* A figure is NaN where too few shots give it, and the last three without a nominal shot. */
typedef struct bref_sweep_summary {
    uint64_t shots, failed, in_lanes;
    bref_sweep_statistic mean, sd, min, max; /* of the shots that did not fail */
    bref_sweep_estimate group_size;          /* the mean extreme spread of five shots in a row */
    bref_sweep_estimate cep; /* the radius about the nominal shot that holds half of the shots */
    bref_sweep_estimate hit_probability;
} bref_sweep_summary;

/* Flies the shots from `first` to before `end`. No result depends on those limits or on the
 * threads. A failed shot does not fail the call. `visitor` and `summary` may be NULL. */
bref_status bref_sweep_run(const bref_sweep *sweep, uint64_t first, uint64_t end,
                           const bref_sweep_visitor *visitor, bref_sweep_summary *summary,
                           bref_error *err);

BREF_END_DECLS

#endif
