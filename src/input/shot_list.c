/* A table of shots as bref_batch_run() takes it. */
#include "ballref/batch.h"
#include "ballref/input.h"
#include "base/error.h"

#include <stdlib.h>

static bref_status take_numbers(const bref_shot_table *table, bref_shot_list *out, bref_error *err)
{
    const double *numbers[BREF_MAX_VARIED_KEYS];
    for (size_t k = 0; k < table->column_count; k++) {
        const bref_shot_column *column = &table->columns[k];
        if (column->key && (!column->numbers || out->key_count == BREF_MAX_VARIED_KEYS)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%s: %s: a batch varies at most %d keys, all numbers", table->name,
                             column->key, BREF_MAX_VARIED_KEYS);
        }
        if (column->key) {
            numbers[out->key_count] = column->numbers;
            out->keys[out->key_count++] = column->key;
        }
    }
    out->count = table->row_count;
    if (!(out->values = malloc((out->key_count * out->count + 1) * sizeof *out->values))) {
        return bref_fail_memory(err);
    }
    for (size_t i = 0; i < out->key_count * out->count; i++) {
        out->values[i] = numbers[i % out->key_count][i / out->key_count];
    }
    return BREF_OK;
}

bref_status bref_shot_list_read(const char *path, bref_shot_list *out, bref_error *err)
{
    bref_shot_table *table = NULL;
    bref_status status = bref_shot_table_read(&(bref_source){.name = path}, &table, err);

    *out = (bref_shot_list){0};
    status = status == BREF_OK ? take_numbers(table, out, err) : status;
    bref_shot_table_free(table);
    if (status != BREF_OK) {
        *out = (bref_shot_list){0};
    }
    return status;
}
