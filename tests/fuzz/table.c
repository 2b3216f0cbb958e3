/* A log or a card that is read, in any layout, has the columns of its kind and its rows in order.
 */
#include "input/columns.h"
#include "target.h"

static void check_table(const bref_table *table)
{
    REQUIRE(table->row_count > 0 && table->column_count > 0);
    for (size_t row = 0; row < table->row_count; row++) {
        REQUIRE(table->lines[row] > (row ? table->lines[row - 1] : table->header_line));
        for (size_t k = 0; k < table->column_count; k++) {
            const bref_column *column = &table->columns[k];
            const char *word = bref_table_word(table, column, row);
            REQUIRE(!word || strlen(word) < 1 << 20);
            REQUIRE(!isfinite(column->values[row]) ||
                    bref_column_rounding(column, column->values[row]) >= 0);
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const bref_source source = source_of(text);
    bref_columns columns;
    bref_remarks remarks = {0};
    bref_error err = {""};

    if (accepted(bref_columns_of_results(&source, &columns, &remarks, &err), &err)) {
        const bref_column *const *of = columns.of;
        REQUIRE(columns.is_card ? of[ROLE_RANGE] != NULL : of[ROLE_TIME] || of[ROLE_TICK]);
        check_table(&columns.table);
    }
    bref_table_release(&columns.table);
    free(text);
    return 0;
}
