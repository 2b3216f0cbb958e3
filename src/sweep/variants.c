/* A batch varies numbers only, so a sweep has one for each choice of words. */
#include "sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_VARIANTS = 1000 };

static bool rows_have_same_words(const bref_shot_table *table, size_t one, size_t other)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (bref_column_sets_words(&table->columns[i]) &&
            strcmp(bref_shot_table_cell(table, one, i), bref_shot_table_cell(table, other, i)) !=
                0) {
            return false;
        }
    }
    return true;
}

static bref_status refuse_variants(bref_error *err)
{
    return bref_fail(err, BREF_ERR_INPUT, "the words make more than the limit of %d combinations",
                     MAX_VARIANTS);
}

/* `examples` gets a row for each of the table's choices of words. */
static bref_status sort_rows(bref_sweep *sweep, size_t examples[], bref_error *err)
{
    const bref_shot_table *table = sweep->plan.table;

    sweep->table_variants = 1;
    examples[0] = 0;
    if (!table) {
        return BREF_OK;
    }
    if (!(sweep->row_variants = calloc(table->row_count, sizeof *sweep->row_variants))) {
        return bref_fail_memory(err);
    }
    for (size_t row = 1; row < table->row_count; row++) {
        size_t variant = sweep->table_variants;
        while (variant > 0 && !rows_have_same_words(table, row, examples[variant - 1])) {
            variant--;
        }
        if (variant == 0) {
            if (sweep->table_variants == MAX_VARIANTS) {
                return refuse_variants(err);
            }
            examples[sweep->table_variants] = row;
            variant = ++sweep->table_variants;
        }
        sweep->row_variants[row] = variant - 1;
    }
    return BREF_OK;
}

/* The table's choice changes fastest among the variants, then the last axis of words. */
size_t bref_sweep_variant_of(const bref_sweep *sweep, uint64_t shot)
{
    uint64_t variant = 0;

    for (size_t i = 0; i < sweep->plan.axis_count; i++) {
        const bref_sweep_input *input = &sweep->inputs[i];
        if (input->axis.kind == BREF_AXIS_WORDS) {
            variant = variant * input->axis.count + shot / input->stride % input->axis.count;
        }
    }
    return (size_t)variant * sweep->table_variants +
           (sweep->row_variants ? sweep->row_variants[bref_sweep_table_row(sweep, shot)] : 0);
}

static bref_status set_words(const bref_sweep *sweep, size_t choice, size_t row,
                             bref_scenario *scenario, bref_error *err)
{
    const bref_shot_table *table = sweep->plan.table;

    for (size_t i = sweep->plan.axis_count; i-- > 0;) {
        const bref_axis *axis = &sweep->inputs[i].axis;
        if (axis->kind == BREF_AXIS_WORDS) {
            BREF_TRY(
                bref_scenario_set(scenario, axis->key, axis->words[choice % axis->count], err));
            choice /= (size_t)axis->count;
        }
    }
    for (size_t i = 0; table && i < table->column_count; i++) {
        const bref_shot_column *column = &table->columns[i];
        if (bref_column_sets_words(column) && bref_sweep_input_of(sweep, column->key)) {
            return bref_fail(err, BREF_ERR_INPUT, "%s: it is varied twice", column->key);
        }
    }
    return table ? bref_shot_table_apply(table, row, scenario, err) : BREF_OK;
}

static bref_status make_variant(bref_sweep *sweep, size_t index, const size_t examples[],
                                bref_scenario *scenario, bref_error *err)
{
    bref_sweep_variant *variant = &sweep->variants[index];
    bref_batch_options options = sweep->plan.options;

    options.threads = 1; /* each of the sweep's flies whole blocks */
    BREF_TRY(set_words(sweep, index / sweep->table_variants,
                       examples[index % sweep->table_variants], scenario, err));
    if (sweep->holds_aim) {
        BREF_TRY(bref_batch_new(scenario, sweep->aim_keys.keys, sweep->aim_keys.count, options,
                                &variant->aims, err));
        bref_scenario_set(scenario, "zero", NULL, NULL);
        bref_scenario_set(scenario, "target", NULL, NULL);
    }
    return bref_batch_new(scenario, sweep->shot_keys.keys, sweep->shot_keys.count, options,
                          &variant->shots, err);
}

bref_status bref_sweep_make_variants(bref_sweep *sweep, const bref_scenario *scenario,
                                     bref_error *err)
{
    size_t examples[MAX_VARIANTS];
    bref_status status = BREF_OK;

    BREF_TRY(sort_rows(sweep, examples, err));
    uint64_t count = sweep->table_variants;
    for (size_t i = 0; i < sweep->input_count; i++) {
        count *= sweep->inputs[i].axis.kind == BREF_AXIS_WORDS ? sweep->inputs[i].axis.count : 1;
    }
    if (count > MAX_VARIANTS) {
        return refuse_variants(err);
    }
    if (!(sweep->variants = calloc((size_t)count, sizeof *sweep->variants))) {
        return bref_fail_memory(err);
    }
    for (; sweep->variant_count < count && status == BREF_OK; sweep->variant_count++) {
        bref_scenario *copy = bref_scenario_copy(scenario);
        status = copy ? make_variant(sweep, sweep->variant_count, examples, copy, err)
                      : bref_fail_memory(err);
        bref_scenario_free(copy);
    }
    return status;
}

bool bref_sweep_has(const bref_sweep *sweep, const char *key)
{
    bool has = bref_sweep_input_of(sweep, key);

    for (const bref_sweep_variant *each = sweep->variants;
         each < sweep->variants + sweep->variant_count; each++) {
        has = has || bref_scenario_has((each->aims ? each->aims : each->shots)->owned, key);
    }
    return has;
}
