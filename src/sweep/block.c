/* Flying a block of a sweep on its batches.
 *
 * A shooter cannot know a shot's random errors. So with a zero or a target, the bore is aimed once
 * at each point of the grid, with the random keys at their means, and then held. */
#include "sweep/sweep.h"

#include "base/gsl_memory.h"

#include <stdlib.h>
#include <string.h>

/* The sources of a held aim's keys, which follow those of the shot's own values. */
enum { HELD_ELEVATION = BREF_MAX_VARIED_KEYS, HELD_BEARING, HELD_RANGE, SOURCE_COUNT };

typedef struct workspace {
    bref_sweep_block block; /* first, so that each points to the other */
    size_t variants[BREF_BLOCK_SHOTS];
    size_t picked[BREF_BLOCK_SHOTS]; /* the places in the block of the shots in one batch */
    bref_bore game_bores[BREF_BLOCK_SHOTS];
    bref_shot_result results[BREF_BLOCK_SHOTS], outcomes[BREF_BLOCK_SHOTS];
    gsl_rng *source;
    bref_error *err; /* NULL, unless one shot is flown for its message */
    double *batch_values;
    double numbers[];
} workspace;

static bool has_key(const bref_sweep *sweep, const bref_scenario *scenario, const char *key)
{
    const bref_shot_table *table = sweep->plan.table;

    for (size_t i = 0; table && i < table->column_count; i++) {
        if (table->columns[i].key && strcmp(table->columns[i].key, key) == 0) {
            return true;
        }
    }
    return bref_scenario_has(scenario, key) || bref_sweep_input_of(sweep, key);
}

static bref_status map_key(bref_key_map *map, const char *key, size_t source, bref_error *err)
{
    if (map->count == BREF_MAX_VARIED_KEYS) {
        return bref_fail(err, BREF_ERR_INPUT, "at most %d keys can vary, with those of the aim",
                         BREF_MAX_VARIED_KEYS);
    }
    map->keys[map->count] = key;
    map->sources[map->count++] = source;
    return BREF_OK;
}

bref_status bref_sweep_map_keys(bref_sweep *sweep, const bref_scenario *scenario, bref_error *err)
{
    const bref_sweep_input *elevation = bref_sweep_input_of(sweep, "elevation");
    const bool targeted = has_key(sweep, scenario, "target");

    sweep->holds_aim = sweep->random && !sweep->plan.re_aim &&
                       (targeted || has_key(sweep, scenario, "zero")) &&
                       (!elevation || bref_axis_is_random(&elevation->axis));
    for (size_t i = 0; i < sweep->input_count; i++) {
        const char *key = sweep->inputs[i].axis.key;
        const bool turns_bore = &sweep->inputs[i] == elevation || strcmp(key, "bearing") == 0;
        if (sweep->inputs[i].axis.kind == BREF_AXIS_WORDS) {
            continue;
        }
        if (!turns_bore) {
            BREF_TRY(map_key(&sweep->aim_keys, key, i, err));
        }
        if (!sweep->holds_aim || !(turns_bore || strcmp(key, "zero") == 0)) {
            BREF_TRY(map_key(&sweep->shot_keys, key, i, err));
        }
    }
    if (!sweep->holds_aim) {
        return BREF_OK;
    }
    BREF_TRY(map_key(&sweep->shot_keys, "elevation", HELD_ELEVATION, err));
    BREF_TRY(map_key(&sweep->shot_keys, "bearing", HELD_BEARING, err));
    return targeted && !has_key(sweep, scenario, "range") && !has_key(sweep, scenario, "duration")
               ? map_key(&sweep->shot_keys, "range", HELD_RANGE, err)
               : BREF_OK;
}

bref_sweep_block *bref_sweep_block_new(const bref_sweep *sweep)
{
    const size_t own = BREF_BLOCK_SHOTS * sweep->input_count;
    const size_t mapped = BREF_BLOCK_SHOTS * GSL_MAX(sweep->shot_keys.count, sweep->aim_keys.count);
    workspace *work = malloc(sizeof *work + (own + mapped) * sizeof(double));

    if (!work || !(work->source = bref_rng_new(gsl_rng_mt19937))) {
        free(work);
        return NULL;
    }
    work->block = (bref_sweep_block){
        .value_count = sweep->input_count, .values = work->numbers, .results = work->results};
    work->batch_values = work->numbers + own;
    return &work->block;
}

void bref_sweep_block_free(bref_sweep_block *block)
{
    if (block) {
        free(((workspace *)block)->source);
        free(block);
    }
}

/* Flies work->batch_values, which are those of the first `count` of work->picked. */
static void run_batch(workspace *work, const bref_batch *batch, const bref_bore game_bores[],
                      size_t count)
{
    const bool in_place = count == work->block.count;
    const bref_shots shots = {work->batch_values, game_bores, count,
                              in_place ? work->results : work->outcomes};

    bref_batch_fly(batch, &shots, work->err);
    for (size_t i = 0; i < count && !in_place; i++) {
        work->results[work->picked[i]] = work->outcomes[i];
    }
}

static bool starts_grid_point(const bref_sweep *sweep, const bref_sweep_block *block, size_t place)
{
    return place == 0 || (block->first + place) % sweep->plan.draws == 0;
}

/* Leaves each grid point's aim as the result of its first shot. */
static void solve_aims(const bref_sweep *sweep, workspace *work, size_t variant)
{
    const bref_sweep_block *block = &work->block;
    double *value = work->batch_values;
    size_t count = 0;

    for (size_t place = 0; place < block->count; place++) {
        if (work->variants[place] != variant || !starts_grid_point(sweep, block, place)) {
            continue;
        }
        work->picked[count++] = place;
        for (size_t i = 0; i < sweep->aim_keys.count; i++) {
            const size_t source = sweep->aim_keys.sources[i];
            *value++ = bref_axis_is_random(&sweep->inputs[source].axis)
                           ? sweep->inputs[source].mean
                           : block->values[place * block->value_count + source];
        }
    }
    run_batch(work, sweep->variants[variant].aims, NULL, count);
}

/* A varied elevation or bearing is an error of the held aim. Returns the game's bore. */
static bref_bore hold_aim(const bref_shot_result *aim, bref_bore error, double sources[])
{
    sources[HELD_ELEVATION] = aim->reference_elevation + error.elevation;
    sources[HELD_BEARING] = aim->reference_bearing + error.bearing;
    sources[HELD_RANGE] = aim->row.range;
    return (bref_bore){aim->elevation + error.elevation, aim->bearing + error.bearing};
}

static void fly_variant(const bref_sweep *sweep, workspace *work, size_t variant)
{
    const bref_sweep_block *block = &work->block;
    const bref_sweep_input *elevation = bref_sweep_input_of(sweep, "elevation");
    const bref_sweep_input *bearing = bref_sweep_input_of(sweep, "bearing");
    const bref_shot_result *aim = work->results;
    double *value = work->batch_values;
    double held[SOURCE_COUNT] = {0};
    size_t count = 0;

    for (size_t place = 0; place < block->count; place++) {
        const double *own = block->values + place * block->value_count;
        if (work->variants[place] != variant) {
            continue;
        }
        if (sweep->holds_aim) {
            const bref_bore error = {elevation ? own[elevation - sweep->inputs] : 0,
                                     bearing ? own[bearing - sweep->inputs] : 0};
            aim = starts_grid_point(sweep, block, place) ? &work->results[place] : aim;
            if (aim->status != BREF_OK) {
                work->results[place].status = aim->status;
                continue;
            }
            work->game_bores[count] = hold_aim(aim, error, held);
        }
        for (size_t i = 0; i < sweep->shot_keys.count; i++) {
            const size_t source = sweep->shot_keys.sources[i];
            *value++ = (source < HELD_ELEVATION ? own : held)[source];
        }
        work->picked[count++] = place;
    }
    run_batch(work, sweep->variants[variant].shots, sweep->holds_aim ? work->game_bores : NULL,
              count);
}

static void fly_values(const bref_sweep *sweep, bref_sweep_block *block, bref_error *err)
{
    workspace *work = (workspace *)block;
    size_t lowest = SIZE_MAX;
    size_t highest = 0;

    for (size_t i = 0; i < block->count; i++) {
        work->variants[i] =
            sweep->variant_count > 1 ? bref_sweep_variant_of(sweep, block->first + i) : 0;
        lowest = GSL_MIN(lowest, work->variants[i]);
        highest = GSL_MAX(highest, work->variants[i]);
    }
    work->err = err;
    for (size_t variant = lowest; variant <= highest; variant++) {
        if (sweep->holds_aim) {
            solve_aims(sweep, work, variant);
        }
        fly_variant(sweep, work, variant);
    }
}

void bref_sweep_fly(const bref_sweep *sweep, uint64_t first, size_t count, bref_sweep_block *block,
                    bref_error *err)
{
    block->first = first;
    block->count = count;
    bref_sweep_draw(sweep, ((workspace *)block)->source, block);
    fly_values(sweep, block, err);
}

void bref_sweep_fly_nominal(const bref_sweep *sweep, bref_sweep_block *block, bref_error *err)
{
    block->first = 0;
    block->count = 1;
    for (size_t i = 0; i < sweep->input_count; i++) {
        block->values[i] = sweep->inputs[i].mean;
    }
    fly_values(sweep, block, err);
}
