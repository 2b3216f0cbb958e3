#include "results.h"

#include <stdlib.h>

static void release_results(void *read)
{
    bref_table_release(&((results *)read)->columns.table);
    free(read);
}

const results *try_results(const char *text, const char *mapping)
{
    results *read = keep(calloc(1, sizeof *read), release_results);
    read->status = bref_columns_of_results(&(bref_source){"text", text, mapping}, &read->columns,
                                           &read->assumptions, &read->err);
    return read;
}

const bref_columns *results_of(const char *text, const char *mapping)
{
    const results *read = try_results(text, mapping);
    ck_assert_msg(read->status == BREF_OK, "%s in: %.200s", read->err.message, text);
    return &read->columns;
}

void assert_column(const bref_columns *columns, bref_role role, const double *values, size_t count)
{
    const bref_column *column = columns->of[role];
    const char *name = bref_role_name(role, NULL);
    bref_unit unit = {1, 0};
    bref_error err;

    ck_assert_msg(column, "there is no column of %s", name);
    ck_assert_uint_eq(columns->table.row_count, count);
    ck_assert_msg(bref_table_require(&columns->table, column, 0, &err) == BREF_OK, "%s",
                  err.message);
    bref_unit_find(column->unit, bref_unit_dimension(column->unit), &unit);
    for (size_t row = 0; row < count; row++) {
        const double value = column->values[row] * unit.scale;
        ck_assert_msg(fabs(value - values[row]) <= 1e-12 * fabs(values[row]),
                      "%s in row %zu is %.15g, not %.15g", name, row, value, values[row]);
    }
}
