/* Many variations of one scenario, each flown to its last row.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_BATCH_H
#define BALLREF_BATCH_H

#include "game.h"

BREF_BEGIN_DECLS

typedef enum bref_cpu { BREF_CPU_BEST, BREF_CPU_PORTABLE, BREF_CPU_AVX2, BREF_CPU_AVX512 } bref_cpu;

enum { BREF_MAX_THREADS = 256 };

/* {0} is the default. */
typedef struct bref_batch_options {
    bool without_lanes; /* fly every shot on GSL, not only those that the lanes cannot take */
    bool bound;         /* give each row its error */
    bref_cpu cpu;       /* the instruction set of the lanes */
    int threads;        /* 0: one a processor, or as many as the system gives */
} bref_batch_options;

typedef struct bref_shot_result {
    bref_status status; /* the rest holds only with BREF_OK */
    unsigned notes;     /* bref_note bits */
    bool in_lanes;      /* wholly: its aim and its game too */
    bref_row row;
    double elevation, bearing; /* to fire with: the game's own where it aims itself */
    bref_miss miss;            /* of the scenario's `model` at that row; NaN without one */
    double reference_elevation, reference_bearing; /* with which the row was flown */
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

BREF_END_DECLS

#endif
