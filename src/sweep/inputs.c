/* Which shots a sweep has, in what order, and with what values. */
#include "sweep/sweep.h"

#include <gsl/gsl_randist.h>
#include <inttypes.h>
#include <string.h>

enum { DEFAULT_DRAWS = 1000 };

/* 2^64 over the golden ratio, which puts nearby seeds far apart (Knuth's multiplicative hash). */
#define SEED_MULTIPLIER UINT64_C(0x9E3779B97F4A7C15)

const bref_sweep_input *bref_sweep_input_of(const bref_sweep *sweep, const char *key)
{
    for (size_t i = 0; i < sweep->input_count; i++) {
        if (strcmp(sweep->inputs[i].axis.key, key) == 0) {
            return &sweep->inputs[i];
        }
    }
    return NULL;
}

/* Directions are taken within half a turn of the first: the mean of 350 and 10 degrees is 0. */
static double column_mean(const bref_axis *column, bool circular)
{
    const double *numbers = column->numbers;
    double sum = 0;

    for (size_t row = 0; row < column->count; row++) {
        const double offset = numbers[row] - numbers[0];
        sum += circular ? remainder(offset, 2 * M_PI) : offset;
    }
    return numbers[0] + sum / (double)column->count;
}

static bref_status check_axis(const bref_axis *axis, bref_error *err)
{
    if (!bref_axis_is_random(axis) &&
        (axis->count == 0 || (axis->kind == BREF_AXIS_LIST && !axis->numbers) ||
         (axis->kind == BREF_AXIS_WORDS && !axis->words))) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it has no values", axis->key);
    }
    if (axis->kind == BREF_AXIS_NORMAL && !(axis->second >= 0)) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: the standard deviation is negative", axis->key);
    }
    return BREF_OK;
}

static bref_status add_input(bref_sweep *sweep, bref_axis axis, bref_error *err)
{
    bref_key_id key = 0;

    if (sweep->input_count == BREF_MAX_VARIED_KEYS) {
        return bref_fail(err, BREF_ERR_INPUT, "at most %d keys can vary", BREF_MAX_VARIED_KEYS);
    }
    BREF_TRY(bref_key_find(axis.key ? axis.key : "", &key, err));
    axis.key = BREF_KEYS[key].about.name;
    BREF_TRY(check_axis(&axis, err));
    if (bref_sweep_input_of(sweep, axis.key)) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it is varied twice", axis.key);
    }
    const bool circular = bref_key_is_circular(key);
    if (axis.kind == BREF_AXIS_UNIFORM && circular && axis.first > axis.second) {
        axis.first -= 2 * M_PI * ceil((axis.first - axis.second) / (2 * M_PI));
    }
    axis.count = bref_axis_is_random(&axis) ? 1 : axis.count;
    sweep->random = sweep->random || bref_axis_is_random(&axis);

    bref_sweep_input *input = &sweep->inputs[sweep->input_count++];
    *input = (bref_sweep_input){axis, 1, axis.first};
    if (axis.kind == BREF_AXIS_UNIFORM) {
        input->mean = (axis.first + axis.second) / 2;
    } else if (axis.kind == BREF_AXIS_LIST) {
        input->mean = column_mean(&axis, circular);
    }
    return BREF_OK;
}

static bref_status multiply_shots(bref_sweep *sweep, uint64_t factor, bref_error *err)
{
    if (factor > BREF_MAX_SWEEP_SHOTS / sweep->shot_count) {
        return bref_fail(err, BREF_ERR_INPUT, "that makes more than the limit of %" PRIu64 " shots",
                         BREF_MAX_SWEEP_SHOTS);
    }
    sweep->shot_count *= factor;
    return BREF_OK;
}

static bref_status count_shots(bref_sweep *sweep, bref_error *err)
{
    bref_sweep_plan *plan = &sweep->plan;

    plan->draws = !sweep->random ? 1 : plan->draws ? plan->draws : DEFAULT_DRAWS;
    sweep->shot_count = 1;
    BREF_TRY(multiply_shots(sweep, plan->draws, err));
    BREF_TRY(multiply_shots(sweep, plan->table ? plan->table->row_count : 1, err));
    for (size_t i = sweep->input_count; i-- > 0;) {
        const bool in_table = i >= plan->axis_count;
        sweep->inputs[i].stride = in_table ? plan->draws : sweep->shot_count;
        BREF_TRY(multiply_shots(sweep, in_table ? 1 : sweep->inputs[i].axis.count, err));
    }
    return BREF_OK;
}

bref_status bref_sweep_lay_out(bref_sweep *sweep, bref_error *err)
{
    const bref_shot_table *table = sweep->plan.table;

    if (table && table->row_count == 0) {
        return bref_fail(err, BREF_ERR_INPUT, "the table of shots has no rows");
    }
    for (size_t i = 0; i < sweep->plan.axis_count; i++) {
        BREF_TRY(add_input(sweep, sweep->plan.axes[i], err));
    }
    for (size_t i = 0; table && i < table->column_count; i++) {
        const bref_axis column = {table->columns[i].key, BREF_AXIS_LIST, .count = table->row_count,
                                  .numbers = table->columns[i].numbers};
        BREF_TRY(column.key && column.numbers ? add_input(sweep, column, err) : BREF_OK);
    }
    return count_shots(sweep, err);
}

uint64_t bref_sweep_shot_count(const bref_sweep *sweep)
{
    return sweep->shot_count;
}

size_t bref_sweep_table_row(const bref_sweep *sweep, uint64_t shot)
{
    return sweep->plan.table ? (size_t)(shot / sweep->plan.draws % sweep->plan.table->row_count)
                             : 0;
}

static double value_at(const bref_axis *axis, uint64_t place)
{
    if (axis->kind != BREF_AXIS_GRID) {
        return axis->kind == BREF_AXIS_LIST ? axis->numbers[place] : (double)place;
    }
    if (place == 0 || place + 1 == axis->count) {
        return place == 0 ? axis->first : axis->second;
    }
    return axis->first + (axis->second - axis->first) * (double)place / (double)(axis->count - 1);
}

static void fill_fixed(const bref_sweep *sweep, size_t index, bref_sweep_block *block)
{
    const bref_sweep_input *input = &sweep->inputs[index];
    uint64_t place = block->first / input->stride % input->axis.count;
    uint64_t left = input->stride - block->first % input->stride;

    for (size_t shot = 0; shot < block->count; shot++) {
        block->values[shot * block->value_count + index] = value_at(&input->axis, place);
        if (--left == 0) {
            left = input->stride;
            place = place + 1 == input->axis.count ? 0 : place + 1;
        }
    }
}

/* The generator keeps 32 bits of a seed. Within a sweep they differ for every block and axis. */
static void fill_random(const bref_sweep *sweep, size_t index, const gsl_rng *source,
                        bref_sweep_block *block)
{
    const bref_axis *axis = &sweep->inputs[index].axis;
    const uint64_t origin = ((sweep->plan.seed + 1) * SEED_MULTIPLIER) >> 32;
    const uint64_t stream = block->first / BREF_BLOCK_SHOTS * BREF_MAX_VARIED_KEYS + index;
    const size_t skipped = block->first % BREF_BLOCK_SHOTS;

    gsl_rng_set(source, (origin + stream) & UINT32_MAX);
    for (size_t draw = 0; draw < skipped + block->count; draw++) {
        const double value = axis->kind == BREF_AXIS_NORMAL
                                 ? axis->first + gsl_ran_gaussian_ziggurat(source, axis->second)
                                 : gsl_ran_flat(source, axis->first, axis->second);
        if (draw >= skipped) {
            block->values[(draw - skipped) * block->value_count + index] = value;
        }
    }
}

void bref_sweep_draw(const bref_sweep *sweep, const gsl_rng *source, bref_sweep_block *block)
{
    for (size_t i = 0; i < sweep->input_count; i++) {
        if (bref_axis_is_random(&sweep->inputs[i].axis)) {
            fill_random(sweep, i, source, block);
        } else {
            fill_fixed(sweep, i, block);
        }
    }
}
