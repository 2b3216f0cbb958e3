#ifndef BREF_SWEEP_SWEEP_H
#define BREF_SWEEP_SWEEP_H

#include "ballref/sweep.h"
#include "sweep/batch.h"

#include <gsl/gsl_minmax.h>
#include <gsl/gsl_rng.h>

/* Blocks start at multiples of this, and each has its own random numbers. */
enum { BREF_BLOCK_SHOTS = 1024 };

/* An axis, or a numeric column of the table. Shot i has value number (i / stride) % count. */
typedef struct bref_sweep_input {
    bref_axis axis;
    uint64_t stride;
    double mean; /* of a random axis or a column */
} bref_sweep_input;

/* The keys of a batch, and which of a shot's values each takes. */
typedef struct bref_key_map {
    size_t count;
    const char *keys[BREF_MAX_VARIED_KEYS];
    size_t sources[BREF_MAX_VARIED_KEYS];
} bref_key_map;

/* The batches for one choice of words. */
typedef struct bref_sweep_variant {
    bref_batch *shots;
    bref_batch *aims; /* NULL unless the aim is held */
} bref_sweep_variant;

struct bref_sweep {
    bref_sweep_plan plan;
    size_t input_count;
    bref_sweep_input inputs[BREF_MAX_VARIED_KEYS];
    bool random;
    uint64_t shot_count;

    bool holds_aim;
    bref_key_map shot_keys, aim_keys;
    size_t variant_count;
    bref_sweep_variant *variants;
    size_t table_variants; /* the table's different choices of words; 1 without any */
    size_t *row_variants;  /* each row's; NULL without a table */
};

static inline bool bref_axis_is_random(const bref_axis *axis)
{
    return axis->kind == BREF_AXIS_NORMAL || axis->kind == BREF_AXIS_UNIFORM;
}

static inline bool bref_column_sets_words(const bref_shot_column *column)
{
    return column->key && !column->numbers;
}

/* ---- inputs.c ---- */

/* Checks sweep->plan, and sets the inputs and the number of shots from it. */
bref_status bref_sweep_lay_out(bref_sweep *sweep, bref_error *err);

/* NULL if the key is not among them. */
const bref_sweep_input *bref_sweep_input_of(const bref_sweep *sweep, const char *key);

/* Sets the values of a block, from its `first` and `count`. It seeds `source` itself. */
void bref_sweep_draw(const bref_sweep *sweep, const gsl_rng *source, bref_sweep_block *block);

/* ---- variants.c ---- */

/* Makes a batch for each choice of words, with the keys that bref_sweep_map_keys() chose. */
bref_status bref_sweep_make_variants(bref_sweep *sweep, const bref_scenario *scenario,
                                     bref_error *err);

size_t bref_sweep_variant_of(const bref_sweep *sweep, uint64_t shot);

/* ---- block.c ---- */

/* Decides whether the aim is held, and which keys the batches take. */
bref_status bref_sweep_map_keys(bref_sweep *sweep, const bref_scenario *scenario, bref_error *err);

/* With room for BREF_BLOCK_SHOTS. NULL without memory. */
bref_sweep_block *bref_sweep_block_new(const bref_sweep *sweep);
void bref_sweep_block_free(bref_sweep_block *block);

/* Draws and flies `count` shots from `first` on, which lie in one block. `err` is for a count
 * of 1, and otherwise NULL. */
void bref_sweep_fly(const bref_sweep *sweep, uint64_t first, size_t count, bref_sweep_block *block,
                    bref_error *err);

/* The same for the one shot that has every input at its mean. */
void bref_sweep_fly_nominal(const bref_sweep *sweep, bref_sweep_block *block, bref_error *err);

#endif
