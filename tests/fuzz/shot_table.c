/* Each row of a table of shots that is accepted can be applied, or is refused with a reason. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const bref_source source = source_of(text);
    bref_scenario *scenario = bref_scenario_new();
    bref_shot_table *table = NULL;
    bref_error err = {""};

    if (accepted(bref_shot_table_read(&source, &table, &err), &err)) {
        for (size_t row = 0; row < table->row_count; row++) {
            accepted(bref_shot_table_apply(table, row, scenario, &err), &err);
            for (size_t k = 0; k < table->column_count; k++) {
                REQUIRE(bref_shot_table_cell(table, row, k));
                REQUIRE(!table->columns[k].numbers || isfinite(table->columns[k].numbers[row]));
            }
        }
    }
    bref_shot_table_free(table);
    bref_scenario_free(scenario);
    free(text);
    return 0;
}
