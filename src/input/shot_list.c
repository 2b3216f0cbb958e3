/* Shots from a user's table. */
#include "base/error.h"
#include "input/keys.h"
#include "input/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A column may have the name that a sweep gives it: `in_speed_mps`. */
static bref_status find_key(const bref_table *table, const bref_column *column, bref_key_id *key,
                            bref_unit *unit, bref_error *err)
{
    const size_t prefix = strncmp(column->heading, "in_", 3) == 0 ? 3 : 0;

    *unit = (bref_unit){1, 0};
    if (!table->header_line) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s: it needs a header of keys and units, such as speed_mps,bc",
                         table->path);
    }
    if (bref_key_find(column->heading + prefix, key, NULL) != BREF_OK &&
        bref_key_find(column->name + prefix, key, err) != BREF_OK) {
        bref_error_prefix(err, "%s:%d: ", table->path, table->header_line);
        return BREF_ERR_INPUT;
    }
    const bref_key *about = &BREF_KEYS[*key].about;
    if (!about->numeric) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s:%d: %s: its value is not a number; list its values with --vary",
                         table->path, table->header_line, about->name);
    }
    const bool bare = about->dimension == BREF_NUMBER ||
                      (about->dimension == BREF_FRACTION && prefix && !*column->unit);
    return bare ? BREF_OK : bref_table_unit(table, column, about->dimension, unit, err);
}

/* A column without a number, whose heading is no key. */
static bool is_remark(const bref_table *table, const bref_column *column)
{
    bref_key_id key = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        if (!isnan(column->values[row])) {
            return false;
        }
    }
    return bref_key_find(column->name, &key, NULL) != BREF_OK;
}

static bref_status take_column(const bref_table *table, const bref_column *column, size_t index,
                               bref_shot_list *out, bref_error *err)
{
    bref_key_id key = 0;
    bref_unit unit;

    BREF_TRY(find_key(table, column, &key, &unit, err));
    BREF_TRY(bref_table_require(table, column, false, err));
    out->keys[index] = BREF_KEYS[key].about.name;
    for (size_t row = 0; row < table->row_count; row++) {
        const double value = column->values[row] * unit.scale + unit.offset;
        if (bref_key_check(key, value, err) != BREF_OK) {
            bref_error_prefix(err, "%s:%d: %s: ", table->path, table->lines[row], out->keys[index]);
            return BREF_ERR_INPUT;
        }
        out->values[row * out->key_count + index] = value;
    }
    return BREF_OK;
}

static bref_status take_table(const bref_table *table, bref_shot_list *out, bref_error *err)
{
    if (table->column_count > BREF_MAX_VARIED_KEYS) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it has %zu columns, and the limit is %d",
                         table->path, table->column_count, BREF_MAX_VARIED_KEYS);
    }
    if (table->footer_line) {
        return bref_fail(err, BREF_ERR_INPUT, "%s:%d: this is not a row of numbers", table->path,
                         table->footer_line);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        out->key_count += !is_remark(table, &table->columns[i]);
    }
    out->count = table->row_count;
    if (!(out->values = malloc((out->key_count * out->count + 1) * sizeof *out->values))) {
        return bref_fail_memory(err);
    }
    for (size_t i = 0, taken = 0; i < table->column_count; i++) {
        if (!is_remark(table, &table->columns[i])) {
            BREF_TRY(take_column(table, &table->columns[i], taken++, out, err));
        }
    }
    return BREF_OK;
}

bref_status bref_shot_list_read(const char *path, bref_shot_list *out, bref_error *err)
{
    bref_table table;

    *out = (bref_shot_list){0};
    BREF_TRY(bref_table_read(path, &table, err));
    const bref_status status = take_table(&table, out, err);
    bref_table_release(&table);
    if (status != BREF_OK) {
        free(out->values);
        *out = (bref_shot_list){0};
    }
    return status;
}
