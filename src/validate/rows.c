/* A case's table, and what each of its columns is. */
#include "validate/case.h"

#include "input/list.h"
#include "input/source.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char INPUT_PREFIX[] = "in_";

/* The line of [rows]; 0 without one. */
static int rows_line(const bref_ini *ini)
{
    for (size_t i = 0; i < ini->count; i++) {
        if (bref_same_word(ini->entries[i].section, "rows")) {
            return ini->entries[i].line;
        }
    }
    return 0;
}

static bref_status read_table(bref_case_work *work, bref_error *err)
{
    const char *case_path = work->scenario->path;
    const int line = rows_line(&work->scenario->ini);
    if ((line > 0) == (*work->rows_file != '\0')) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s: a case has its table either below [rows] or in the file that 'rows' "
                         "names in [case]",
                         case_path);
    }
    if (line > 0) {
        return bref_table_load(&(bref_source){.name = case_path},
                               (bref_table_options){.first_line = line + 1}, &work->table, err);
    }
    char *path = bref_path_beside(case_path, work->rows_file);
    if (!path) {
        return bref_fail_memory(err);
    }
    const bref_status status =
        bref_table_load(&(bref_source){.name = path}, (bref_table_options){0}, &work->table, err);
    free(path);
    return status;
}

static bool is_ignored(const bref_case_work *work, const bref_column *column)
{
    char item[BREF_ITEM_SIZE];
    for (const char *list = work->ignored; *list && bref_list_next(&list, item);) {
        if (bref_same_word(item, column->name) || bref_same_word(item, column->heading)) {
            return true;
        }
    }
    return false;
}

static size_t count_filled(const bref_table *table, const bref_column *column)
{
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++) {
        count += isnan(column->values[row]) ? 0 : 1;
    }
    return count;
}

/* Says what the column is. Its message names no place. */
static bref_status identify(const bref_case_work *work, bref_printed *printed,
                            bref_dimension *dimension, bref_error *err)
{
    const char *name = printed->column->name;
    if (bref_lower(name[0]) == 'i' && bref_lower(name[1]) == 'n' && name[2] == '_') {
        BREF_TRY(bref_key_find(name + strlen(INPUT_PREFIX), &printed->key, err));
        *dimension = BREF_KEYS[printed->key].about.dimension;
        return BREF_OK;
    }
    BREF_TRY(bref_observable_find(name, &printed->observable, err));
    *dimension = printed->observable->dimension;
    bool repeated = printed->observable == work->axis.observable;
    for (size_t i = 0; i < work->result.column_count; i++) {
        repeated = repeated || printed->observable == work->outputs[i].observable;
    }
    if (repeated) {
        return bref_fail(err, BREF_ERR_INPUT, "another column holds the same quantity.");
    }
    if (*dimension == BREF_ENERGY && !(work->scenario->mass + work->scenario->file_mass > 0)) {
        return bref_fail(err, BREF_ERR_INPUT, "energy needs the key 'mass'.");
    }
    return count_filled(&work->table, printed->column) > 0 || printed->column->damaged_line
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "it is empty.");
}

static bref_status take_column(bref_case_work *work, const bref_column *column, bref_error *err)
{
    const bref_table *table = &work->table;
    bref_printed printed = {column, {1, 0}, NULL, 0};
    bref_dimension dimension = BREF_NUMBER;
    bref_error cause;
    if (identify(work, &printed, &dimension, &cause) != BREF_OK) {
        return bref_fail(
            err, BREF_ERR_INPUT,
            "%s:%d: column '%s': %.400s To leave it out, list it under 'ignore' in [case]",
            table->path, table->header_line, column->heading, cause.message);
    }
    const bool bare_log = !*column->unit && bref_given(work->scenario, KEY_MODEL);
    if (dimension != BREF_NUMBER && !bare_log) {
        BREF_TRY(bref_table_unit(table, column, dimension, &printed.unit, err));
    }
    const bool is_axis =
        !work->axis.observable && work->result.column_count == 0 &&
        (printed.observable == BREF_OBSERVE_RANGE || printed.observable == BREF_OBSERVE_TIME);
    BREF_TRY(bref_table_require(table, column, printed.observable && !is_axis, err));
    if (is_axis) {
        work->axis = printed;
    } else if (printed.observable) {
        work->outputs[work->result.column_count++] = printed;
    } else {
        work->inputs[work->input_count++] = printed;
    }
    return BREF_OK;
}

static bref_status check_shape(const bref_case_work *work, bref_error *err)
{
    const bref_table *table = &work->table;
    const size_t most = work->input_count ? BREF_CASE_MAX_FLIGHTS : BREF_CASE_MAX_ROWS;
    if (work->result.column_count == 0 || !(work->axis.observable || work->input_count)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s:%d: the columns must be a range or a time (or inputs such as "
                         "in_altitude_m), then at least one quantity to judge",
                         table->path, table->header_line);
    }
    BREF_TRY(bref_table_require_rows_only(table, err));
    for (size_t row = 0; work->axis.observable && row < table->row_count; row++) {
        if (bref_printed_at(&work->axis, row) < 0) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: the %s is negative", table->path,
                             table->lines[row], work->axis.observable->name);
        }
    }
    return table->row_count <= most
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "%s: more than %zu rows", table->path, most);
}

/* Takes `arrays` arrays from *cells, and converts the printed values into the first. */
static bref_case_column new_column(const bref_printed *printed, size_t rows, size_t arrays,
                                   double **cells)
{
    const bref_key *key = &BREF_KEYS[printed->key].about;
    const bref_observable *what = printed->observable;
    const bref_case_column column = {.name = what ? what->name : key->name,
                                     .dimension = what ? what->dimension : key->dimension,
                                     .published = *cells,
                                     .computed = arrays > 1 ? *cells + rows : NULL,
                                     .allowed = arrays > 2 ? *cells + 2 * rows : NULL,
                                     .known = NAN};
    for (size_t row = 0; row < rows; row++) {
        column.published[row] = bref_printed_at(printed, row);
    }
    *cells += arrays * rows;
    return column;
}

bref_status bref_case_read_rows(bref_case_work *work, bref_error *err)
{
    const bref_table *table = &work->table;
    bref_case *result = &work->result;
    BREF_TRY(read_table(work, err));
    if (!table->header_line || table->column_count > BREF_CASE_MAX_COLUMNS) {
        return bref_fail(
            err, BREF_ERR_INPUT,
            "%s:%d: the rows need a header of at most %d names, such as range_yd,path_in",
            table->path, table->lines[0], BREF_CASE_MAX_COLUMNS);
    }
    for (size_t i = 0; i < table->column_count; i++) {
        if (!is_ignored(work, &table->columns[i])) {
            BREF_TRY(take_column(work, &table->columns[i], err));
        }
    }
    BREF_TRY(check_shape(work, err));

    result->row_count = table->row_count;
    result->columns = work->columns;
    double *cells = work->cells =
        calloc((3 * result->column_count + 2) * result->row_count, sizeof *cells);
    if (!cells) {
        return bref_fail_memory(err);
    }
    result->axis = new_column(work->axis.observable ? &work->axis : work->inputs, result->row_count,
                              1, &cells);
    for (size_t i = 0; i < result->column_count; i++) {
        work->columns[i] = new_column(&work->outputs[i], result->row_count, 3, &cells);
    }
    work->bounds = cells;
    return BREF_OK;
}
