/* Using a table that has been read. */
#include "input/table.h"

#include "base/error.h"
#include "input/cell.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>

void bref_table_release(bref_table *table)
{
    for (size_t k = 0; k < table->column_count; k++) {
        free(table->columns[k].values);
        free(table->columns[k].words);
    }
    free(table->columns);
    free(table->lines);
    free(table->path);
    free(table->text);
    *table = (bref_table){0};
}

const bref_column *bref_table_find(const bref_table *table, const char *name)
{
    const bref_column *by_name = NULL;
    for (size_t k = 0; k < table->column_count; k++) {
        const bref_column *column = &table->columns[k];
        if (bref_same_word(column->heading, name)) {
            return column;
        }
        by_name = !by_name && bref_same_word(column->name, name) ? column : by_name;
    }
    return by_name;
}

const char *bref_table_word(const bref_table *table, const bref_column *column, size_t row)
{
    return column->words ? table->text + column->words[row] : NULL;
}

int bref_table_first_line(const bref_table *table)
{
    return table->header_line ? table->header_line : table->lines[0];
}

bref_status bref_table_blame(const bref_table *table, const bref_column *column, int line,
                             bref_error *err)
{
    if (*column->heading) {
        bref_error_prefix(err, "%s:%d: column '%s': ", table->path, line, column->heading);
    } else {
        bref_error_prefix(err, "%s:%d: column %td: ", table->path, line,
                          column - table->columns + 1);
    }
    return BREF_ERR_INPUT;
}

bref_status bref_table_require(const bref_table *table, const bref_column *column, unsigned allowed,
                               bref_error *err)
{
    if (column->damaged_line) {
        const bref_cell cell = bref_cell_read(column->damage, 0, "");
        bref_error_set(err, "'%s' is %s", column->damage,
                       cell.kind == BREF_CELL_AMBIGUOUS ? BREF_AMBIGUOUS_COMMA
                       : cell.kind == BREF_CELL_NUMBER  ? "not in a unit like that of its column"
                                                        : "not a number");
        return bref_table_blame(table, column, column->damaged_line, err);
    }
    for (size_t i = 0; i < table->row_count; i++) {
        const double value = column->values[i];
        if (!isfinite(value) &&
            !(allowed & (isnan(value) ? BREF_ALLOW_GAPS : BREF_ALLOW_NOT_FINITE))) {
            bref_error_set(err, "the number is %s", isnan(value) ? "missing" : "not finite");
            return bref_table_blame(table, column, table->lines[i], err);
        }
    }
    return BREF_OK;
}

bref_status bref_table_require_rows_only(const bref_table *table, bref_error *err)
{
    const int line = table->skipped_line ? table->skipped_line : table->footer_line;
    return line ? bref_fail(err, BREF_ERR_INPUT,
                            "%s:%d: text %s the rows: remove the line, or start it with #",
                            table->path, line, table->skipped_line ? "among" : "below")
                : BREF_OK;
}

bref_status bref_table_unit(const bref_table *table, const bref_column *column,
                            bref_dimension dimension, bref_unit *unit, bref_error *err)
{
    if (*column->unit && bref_unit_find(column->unit, dimension, unit)) {
        return BREF_OK;
    }
    if (*column->unit) {
        bref_error_set(err, "'%s' is not a unit like %s", column->unit, bref_si_unit(dimension));
    } else {
        bref_error_set(err, "it needs a unit, as in '%s (%s)'", column->name,
                       bref_si_unit(dimension));
    }
    return bref_table_blame(table, column, bref_table_first_line(table), err);
}

bool bref_column_in_clicks(const bref_column *column)
{
    return bref_word_among(column->unit, BREF_CLICKS);
}

double bref_column_rounding(const bref_column *column, double value)
{
    const double by_digits =
        value == 0 ? -INFINITY : floor(log10(fabs(value))) + 1 - column->digits;
    return fmax(column->least_rounding, pow(10, fmax(-column->decimals, by_digits)) / 2);
}
