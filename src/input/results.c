/* A user's results, as a log or as a range card. */
#include "input/columns.h"

#include "base/constants.h"
#include "input/unnamed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool has_position(const bref_columns *columns)
{
    return !!columns->of[ROLE_X] + !!columns->of[ROLE_Y] + !!columns->of[ROLE_Z] >= 2;
}

static bool is_card(const bref_columns *columns)
{
    const bref_column *const *of = columns->of;
    const bool is_log = has_position(columns) && (of[ROLE_TIME] || of[ROLE_TICK]);
    const bool sighted = of[ROLE_PATH] || of[ROLE_DROP] || of[ROLE_HOLD] || of[ROLE_WINDAGE] ||
                         of[ROLE_BORE_DROP] || of[ROLE_SIGHT_DROP] || of[ROLE_WINDAGE_HOLD];
    const bool other =
        of[ROLE_HEIGHT] || of[ROLE_ELEVATION] || of[ROLE_SPEED] || of[ROLE_TIME] || of[ROLE_ENERGY];
    return (of[ROLE_RANGE] || of[ROLE_LEVEL_RANGE]) && (sighted || (other && !is_log));
}

/* Where there is no column for `role`, those of `stand_in` take it. */
static void fall_back(bref_columns *columns, bref_role role, bref_role stand_in)
{
    if (columns->of[role]) {
        return;
    }
    columns->of[role] = columns->of[stand_in];
    columns->of[stand_in] = NULL;
    for (size_t k = 0; k < columns->table.column_count; k++) {
        columns->roles[k] = columns->roles[k] == stand_in ? role : columns->roles[k];
    }
}

static void keep_roles(bref_columns *columns, bref_role first, bref_role last)
{
    for (size_t k = 0; k < columns->table.column_count; k++) {
        const bref_role role = columns->roles[k];
        if (role != ROLE_COUNT && (role < first || role > last)) {
            columns->of[role] = NULL;
            columns->roles[k] = ROLE_COUNT;
        }
    }
}

/* An angle at the muzzle is 0/0, and a calculator prints null for what it does not compute. */
static void blank_undefined(bref_columns *columns, bref_column *column)
{
    const double *ranges = columns->of[ROLE_RANGE]->values;
    const size_t rows = columns->table.row_count;
    const bool is_angle = bref_unit_dimension(column->unit) == BREF_ANGLE || !*column->unit ||
                          bref_column_in_clicks(column);
    bool any_finite = false;
    for (size_t row = 0; row < rows; row++) {
        any_finite = any_finite || isfinite(column->values[row]);
    }
    for (size_t row = 0; row < rows; row++) {
        const bool all_null = !any_finite && column->holds_null;
        column->values[row] =
            isinf(column->values[row]) && ((ranges[row] == 0 && is_angle) || all_null)
                ? NAN
                : column->values[row];
    }
}

/* No sight is set in degrees: beside a path, such an "elevation" is the slope of the flight. */
static void drop_path_angle(bref_columns *columns)
{
    const bref_column *angle = columns->of[ROLE_ELEVATION];
    bref_unit unit;
    if (angle && (columns->of[ROLE_PATH] || columns->of[ROLE_DROP]) &&
        bref_unit_find(angle->unit, BREF_ANGLE, &unit) && unit.scale == BREF_DEGREE) {
        columns->roles[angle - columns->table.columns] = ROLE_COUNT;
        columns->of[ROLE_ELEVATION] = NULL;
    }
}

static void settle_card(bref_columns *columns)
{
    fall_back(columns, ROLE_RANGE, ROLE_LEVEL_RANGE);
    fall_back(columns, ROLE_PATH, ROLE_HEIGHT);
    fall_back(columns, ROLE_DROP, ROLE_BORE_DROP);
    fall_back(columns, ROLE_DROP, ROLE_SIGHT_DROP);
    keep_roles(columns, ROLE_TIME, ROLE_LEVEL_RANGE);
    drop_path_angle(columns);
    if (!columns->of[ROLE_HOLD]) {
        columns->of[ROLE_HOLD] = columns->of[ROLE_ELEVATION];
    }
    for (size_t k = 0; k < columns->table.column_count; k++) {
        blank_undefined(columns, &columns->table.columns[k]);
    }
}

typedef struct labelled_row {
    const char *label;
    size_t row;
} labelled_row;

static int by_label(const void *a, const void *b)
{
    const labelled_row *first = a;
    const labelled_row *second = b;
    const int order = strcmp(first->label, second->label);
    return order ? order : (first->row > second->row) - (first->row < second->row);
}

/* Gives each word of a column the number of the row in which it first stands. */
static bref_status number_words(const bref_table *table, bref_column *column, bref_error *err)
{
    labelled_row *rows = malloc(table->row_count * sizeof *rows);
    if (!rows) {
        return bref_fail_memory(err);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        rows[row] = (labelled_row){bref_table_word(table, column, row), row};
    }
    qsort(rows, table->row_count, sizeof *rows, by_label);
    for (size_t i = 0, first = 0; i < table->row_count; i++) {
        first = strcmp(rows[i].label, rows[first].label) == 0 ? first : i;
        column->values[rows[i].row] = (double)rows[first].row;
    }
    column->damaged_line = 0;
    free(rows);
    return BREF_OK;
}

/* The table has room for one more column. */
static bref_status add_ticks(bref_columns *columns, bref_remarks *assumptions, bref_error *err)
{
    bref_table *table = &columns->table;
    double *ticks = malloc(table->row_count * sizeof *ticks);
    if (!ticks) {
        return bref_fail_memory(err);
    }
    for (size_t row = 0; row < table->row_count; row++) {
        ticks[row] = (double)row;
    }
    table->columns[table->column_count] = (bref_column){.values = ticks};
    bref_columns_assign(columns, table->column_count++, ROLE_TICK);
    bref_remark(assumptions, "The log has no time: each row is the next tick.");
    return BREF_OK;
}

/* A game that crashes leaves half a row. */
static void drop_unfinished_row(bref_columns *columns, bref_remarks *assumptions)
{
    bref_table *table = &columns->table;
    const size_t last = table->row_count - 1;
    bool unfinished = false;
    for (size_t k = 0; k < table->column_count && table->ends_in_mid_row && last > 1; k++) {
        bref_column *column = &table->columns[k];
        if (columns->roles[k] != ROLE_COUNT && !column->words && isnan(column->values[last])) {
            unfinished = true;
            column->damaged_line =
                column->damaged_line == table->lines[last] ? 0 : column->damaged_line;
        }
    }
    if (unfinished) {
        bref_remark(assumptions, "Line %d is cut short, and is left out.", table->lines[last]);
        table->row_count--;
    }
}

static bref_status settle_log(bref_columns *columns, bref_remarks *assumptions, bref_error *err)
{
    bref_table *table = &columns->table;
    const bref_column *id = columns->of[ROLE_ID];
    if (!has_position(columns) || table->column_count == BREF_TABLE_MAX_COLUMNS) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s:%d: a log needs the columns t (or tick), x and y; a range card needs "
                         "range and one of path, drop, hold, windage, speed and t. Name them in a "
                         "header, or with --columns",
                         table->path, bref_table_first_line(table));
    }
    keep_roles(columns, ROLE_X, ROLE_TIME);
    drop_unfinished_row(columns, assumptions);
    if (id && id->words && id->damaged_line) {
        BREF_TRY(number_words(table, &table->columns[id - table->columns], err));
    }
    return columns->of[ROLE_TIME] || columns->of[ROLE_TICK] ? BREF_OK
                                                            : add_ticks(columns, assumptions, err);
}

static void remark_on_unused(const bref_columns *columns, bref_remarks *assumptions)
{
    const bref_table *table = &columns->table;
    const size_t longest = 120;
    char list[200] = "";
    for (size_t k = 0; k < table->column_count && !strstr(list, "..."); k++) {
        if (columns->roles[k] == ROLE_COUNT && *table->columns[k].heading) {
            bref_append(list, sizeof list, "%s%.30s", *list ? ", " : "",
                        strlen(list) < longest ? table->columns[k].heading : "...");
        }
    }
    if (*list) {
        bref_remark(assumptions, "These columns are not judged: %s.", list);
    }
    if (table->skipped_line) {
        bref_remark(assumptions, "Lines of text among the rows are skipped, from line %d on.",
                    table->skipped_line);
    }
    if (table->footer_line) {
        bref_remark(assumptions, "The text from line %d on is a footer.", table->footer_line);
    }
}

bref_status bref_columns_of_results(const bref_source *source, bref_columns *out,
                                    bref_remarks *assumptions, bref_error *err)
{
    BREF_TRY(bref_columns_find(source, out, err));
    out->is_card = is_card(out);
    if (out->is_card) {
        settle_card(out);
    } else {
        if (!source->columns && !out->table.header_line) {
            bref_guess_log_columns(out, assumptions);
        }
        BREF_TRY(settle_log(out, assumptions, err));
    }
    remark_on_unused(out, assumptions);
    return BREF_OK;
}
