#include "input/table.h"

#include "base/array.h"
#include "base/error.h"
#include "input/table_cell.h"
#include "input/table_layout.h"
#include "input/words.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Messages here start after "PATH:". */
typedef struct reader {
    bref_lines lines;
    bref_cells cells;
    bref_layout layout;
    bref_cell row[BREF_TABLE_MAX_COLUMNS];
    size_t capacity;
    int first_line;
    bref_table *table;
} reader;

static bool make_room(reader *r)
{
    bref_table *table = r->table;
    if (table->row_count < r->capacity) {
        return true;
    }
    int *lines =
        bref_array_reserve(table->lines, &r->capacity, table->row_count + 1, sizeof *lines);
    if (!lines) {
        return false;
    }
    table->lines = lines;
    for (size_t k = 0; k < table->column_count; k++) {
        double *values = realloc(table->columns[k].values, r->capacity * sizeof *values);
        if (!values) {
            return false;
        }
        table->columns[k].values = values;
    }
    return true;
}

static bref_status store_row(reader *r, int line, bref_error *err)
{
    bref_table *table = r->table;
    if ((table->row_count + 1) * table->column_count > BREF_TABLE_MAX_CELLS) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d cells", BREF_TABLE_MAX_CELLS);
    }
    if (!make_room(r)) {
        return bref_fail_memory(err);
    }
    for (size_t k = 0; k < table->column_count; k++) {
        bref_column *column = &table->columns[k];
        bref_cell *cell = &r->row[k];
        if (cell->kind == BREF_CELL_TEXT && !column->damaged_line &&
            (*column->unit || table->row_count == 0)) {
            *cell = bref_cell_read_with_unit(r->cells.text[k], r->layout.marks[k], column);
        }
        column->values[table->row_count] = cell->kind == BREF_CELL_NUMBER ? cell->value : NAN;
        if (cell->kind == BREF_CELL_NUMBER) {
            column->ragged = column->ragged || (column->digits > 0 && cell->value != 0 &&
                                                cell->decimals != column->decimals);
            column->decimals =
                cell->decimals > column->decimals ? cell->decimals : column->decimals;
            column->digits = cell->digits > column->digits ? cell->digits : column->digits;
        } else if (cell->kind != BREF_CELL_EMPTY && !column->damaged_line) {
            column->damaged_line = line;
            snprintf(column->damage, sizeof column->damage, "%s", r->cells.text[k]);
        }
    }
    table->lines[table->row_count++] = line;
    return BREF_OK;
}

/* A printed table repeats its header on each page. */
static bool repeats_header(const reader *r, const char *text)
{
    for (size_t i = r->layout.header; i < r->layout.first_row; i++) {
        if (strcmp(text, r->table->preamble[i]) == 0) {
            return true;
        }
    }
    return false;
}

static bref_status take_line(reader *r, const char *text, int line, bref_error *err)
{
    bref_table *table = r->table;
    if (bref_comment_text(text)) {
        return BREF_OK;
    }
    bref_cells_split(&r->cells, text, r->layout.separator);
    bool numbers = false;
    bool words = r->cells.count > table->column_count;
    for (size_t k = 0; k < table->column_count; k++) {
        r->row[k] = bref_cell_read(bref_cells_at(&r->cells, k), r->layout.marks[k]);
        numbers = numbers || !isnan(r->row[k].value);
        words = words || r->row[k].kind == BREF_CELL_TEXT;
    }
    if (!numbers) {
        if (words && !table->footer_line && !repeats_header(r, text)) {
            table->footer_line = line;
        }
        return BREF_OK;
    }
    if (table->footer_line) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%d: text among the rows: remove the line, or start it with #",
                         table->footer_line);
    }
    if (r->cells.count > table->column_count) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: the row has %zu cells, but the table has %zu%s",
                         line, r->cells.count, table->column_count,
                         r->layout.separator == ',' ? " (is a comma part of a number?)" : "");
    }
    return store_row(r, line, err);
}

/* Unity and Godot print a vector as "(1.5, 2, 0)". In a line of numbers it becomes cells like the
 * others. */
static void open_vectors(char *line)
{
    if (!strchr(line, '(') || line[strspn(line, "0123456789+-.eE(),;|\t ")]) {
        return;
    }
    char separator = ' ';
    bool inside = false;
    for (const char *at = line; *at; at++) {
        inside = *at == '(' || (inside && *at != ')');
        if (!inside && strchr(",;|\t", *at) && (*at != ',' || separator == ' ')) {
            separator = *at;
        }
    }
    for (char *open = line; (open = strchr(open, '(')); open++) {
        char *close = strchr(open, ')');
        char *comma = strstr(open, ", ");
        if (!close || !comma || comma > close) {
            return;
        }
        for (; comma && comma < close; comma = strstr(comma + 1, ", ")) {
            *comma = separator;
        }
        *open = *close = ' ';
    }
}

static bref_status next_line(reader *r, char **line, bref_error *err)
{
    BREF_TRY(bref_lines_next(&r->lines, line, err));
    if (*line) {
        open_vectors(*line);
    }
    return BREF_OK;
}

/* Holds the first lines as the preamble, until the layout says where that ends. */
static bref_status read_head(reader *r, bref_error *err)
{
    bref_table *table = r->table;
    table->preamble = calloc(BREF_TABLE_HEAD_LINES, sizeof *table->preamble);
    if (!table->preamble) {
        return bref_fail_memory(err);
    }
    while (table->preamble_count < BREF_TABLE_HEAD_LINES) {
        char *line = NULL;
        BREF_TRY(next_line(r, &line, err));
        if (!line) {
            break;
        }
        const char *kept = r->lines.number < r->first_line ? "" : line;
        if (!(table->preamble[table->preamble_count++] = strdup(kept))) {
            return bref_fail_memory(err);
        }
    }
    if (!bref_layout_find(table->preamble, table->preamble_count, &r->cells, &r->layout)) {
        return bref_fail(err, BREF_ERR_INPUT, " no row of numbers%s",
                         table->preamble_count < BREF_TABLE_HEAD_LINES ? "" : " near its start");
    }
    if (r->layout.width > BREF_TABLE_MAX_COLUMNS) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d columns", BREF_TABLE_MAX_COLUMNS);
    }
    table->header_line = r->layout.header < r->layout.first_row ? (int)r->layout.header + 1 : 0;
    table->columns = bref_array_copy(r->layout.columns, r->layout.width * sizeof *table->columns);
    table->column_count = table->columns ? r->layout.width : 0;
    return table->columns ? BREF_OK : bref_fail_memory(err);
}

static void cut_preamble(bref_table *table, size_t count)
{
    while (table->preamble_count > count) {
        free(table->preamble[--table->preamble_count]);
    }
}

static void drop_unused_columns(bref_table *table)
{
    size_t kept = 0;
    for (size_t k = 0; k < table->column_count; k++) {
        const bref_column *column = &table->columns[k];
        bool used = *column->heading || column->damaged_line;
        for (size_t i = 0; i < table->row_count && !used; i++) {
            used = !isnan(column->values[i]);
        }
        if (used) {
            table->columns[kept++] = *column;
        } else {
            free(column->values);
        }
    }
    table->column_count = kept;
}

static bref_status read_rows(reader *r, bref_error *err)
{
    bref_table *table = r->table;
    BREF_TRY(read_head(r, err));
    for (size_t i = r->layout.first_row; i < table->preamble_count; i++) {
        BREF_TRY(take_line(r, table->preamble[i], (int)i + 1, err));
    }
    for (;;) {
        char *line = NULL;
        BREF_TRY(next_line(r, &line, err));
        if (!line) {
            break;
        }
        BREF_TRY(take_line(r, line, r->lines.number, err));
    }
    cut_preamble(table, r->layout.header);
    drop_unused_columns(table);
    return table->row_count ? BREF_OK : bref_fail(err, BREF_ERR_INPUT, " no row of numbers");
}

static bref_status read_file(FILE *file, int first_line, bref_table *table, bref_error *err)
{
    reader *r = table->path ? calloc(1, sizeof *r) : NULL;
    if (!r) {
        return bref_fail_memory(err);
    }
    r->lines.file = file;
    r->first_line = first_line;
    r->table = table;
    bref_cells_init(&r->cells);
    const bref_status status = read_rows(r, err);
    bref_cells_release(&r->cells);
    free(r);
    if (status == BREF_ERR_INPUT) {
        bref_error_prefix(err, "%s:", table->path);
    }
    return status;
}

bref_status bref_table_read(const char *path, bref_table *out, bref_error *err)
{
    return bref_table_read_from(path, 1, out, err);
}

bref_status bref_table_read_from(const char *path, int first_line, bref_table *out, bref_error *err)
{
    *out = (bref_table){0};
    const bool piped = strcmp(path, "-") == 0;
    bref_on_read(path);
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: %s", path, strerror(errno));
    }
    out->path = strdup(piped ? "standard input" : path);
    const bref_status status = read_file(file, first_line, out, err);
    if (!piped) {
        fclose(file);
    }
    if (status != BREF_OK) {
        bref_table_release(out);
    }
    return status;
}

void bref_table_release(bref_table *table)
{
    for (size_t k = 0; k < table->column_count; k++) {
        free(table->columns[k].values);
    }
    cut_preamble(table, 0);
    free(table->preamble);
    free(table->columns);
    free(table->lines);
    free(table->path);
    *table = (bref_table){0};
}

const bref_column *bref_table_find(const bref_table *table, const char *name)
{
    for (size_t k = 0; k < table->column_count; k++) {
        const bref_column *column = &table->columns[k];
        if (bref_same_word(column->name, name) || bref_same_word(column->heading, name)) {
            return column;
        }
    }
    return NULL;
}

static bref_status blame(const bref_table *table, const bref_column *column, int line,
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

bref_status bref_table_require(const bref_table *table, const bref_column *column, bool gaps,
                               bref_error *err)
{
    if (column->damaged_line) {
        const bool ambiguous = bref_cell_read(column->damage, 0).kind == BREF_CELL_AMBIGUOUS;
        bref_error_set(err, "'%s' is %s", column->damage,
                       ambiguous ? "ambiguous: its comma may mark decimals or thousands; write a "
                                   "decimal point, or no mark"
                                 : "not a number");
        return blame(table, column, column->damaged_line, err);
    }
    for (size_t i = 0; i < table->row_count && !gaps; i++) {
        if (isnan(column->values[i])) {
            bref_error_set(err, "the number is missing");
            return blame(table, column, table->lines[i], err);
        }
    }
    return BREF_OK;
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
    return blame(table, column, table->header_line ? table->header_line : table->lines[0], err);
}

double bref_column_rounding(const bref_column *column, double value)
{
    const double by_digits =
        value == 0 ? -INFINITY : floor(log10(fabs(value))) + 1 - column->digits;
    return pow(10, fmax(-column->decimals, by_digits)) / 2;
}
