/* Reading a table: the choice of a layout, and the storing of its rows. */
#include "input/table.h"

#include "base/array.h"
#include "base/error.h"
#include "input/console.h"
#include "input/delimited.h"
#include "input/json_rows.h"
#include "input/roles.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The layout is judged from the first lines, and from ever more while they hold too few rows: an
 * editor's log has thousands of lines before the game starts. */
enum { FIRST_SAMPLE = 200, SAMPLE_GROWTH = 8, LONGEST_SAMPLE = 10000, ENOUGH_ROWS = 20 };

/* Messages here start after "NAME:". */
typedef struct loader {
    bref_table_options options;
    bref_lines *lines;
    bref_delimited *delimited;
    bref_console console;
    bref_layout *layout; /* of the one of those two that was chosen */
    bref_error json_fault;
    bref_table *table;
    bref_cell cells[BREF_TABLE_MAX_COLUMNS];
    size_t capacity, text_used, text_size;
} loader;

/* An id may look like a number in some rows alone. */
static bool keeps_words(const loader *l, size_t index)
{
    size_t rank = 0;
    return l->options.keeps_text || !l->layout->numeric[index] ||
           bref_role_of(&l->table->columns[index], &rank) == ROLE_ID;
}

static bool make_room(loader *l)
{
    bref_table *table = l->table;
    if (table->row_count < l->capacity) {
        return true;
    }
    int *lines =
        bref_array_reserve(table->lines, &l->capacity, table->row_count + 1, sizeof *lines);
    table->lines = lines ? lines : table->lines;
    bool made = lines != NULL;
    for (size_t k = 0; made && k < table->column_count; k++) {
        bref_column *column = &table->columns[k];
        double *values = realloc(column->values, l->capacity * sizeof *values);
        column->values = values ? values : column->values;
        made = values != NULL;
        if (made && (table->row_count > 0 ? column->words != NULL : keeps_words(l, k))) {
            uint32_t *words = realloc(column->words, l->capacity * sizeof *words);
            column->words = words ? words : column->words;
            made = words != NULL;
        }
    }
    return made;
}

/* A cell that repeats the one above it shares its text. */
static bool store_word(loader *l, bref_column *column, const char *text)
{
    bref_table *table = l->table;
    const size_t row = table->row_count;
    const size_t size = strlen(text) + 1;
    if (row > 0 && strcmp(text, bref_table_word(table, column, row - 1)) == 0) {
        column->words[row] = column->words[row - 1];
        return true;
    }
    char *all = l->text_used < INT32_MAX
                    ? bref_array_reserve(table->text, &l->text_size, l->text_used + size, 1)
                    : NULL;
    if (all) {
        table->text = all;
        memcpy(all + l->text_used, text, size);
        column->words[row] = (uint32_t)l->text_used;
        l->text_used += size;
    }
    return all != NULL;
}

/* The column takes its first cell's unit. A cell in another is converted, if it can be. */
static bool bring_to_unit(bref_column *column, bref_cell *cell)
{
    if (!*column->unit) {
        snprintf(column->unit, sizeof column->unit, "%s", cell->unit);
    }
    if (strcmp(cell->unit, column->unit) == 0 || bref_same_word(cell->unit, column->unit)) {
        return true;
    }
    const bref_dimension dimension = bref_unit_dimension(column->unit);
    bref_unit from;
    bref_unit to;
    if (!bref_unit_find(cell->unit, dimension, &from) ||
        !bref_unit_find(column->unit, dimension, &to)) {
        return false;
    }
    if (from.scale != to.scale || from.offset != to.offset) {
        cell->value = (cell->value * from.scale + from.offset - to.offset) / to.scale;
        column->least_rounding =
            fmax(column->least_rounding, pow(10, -cell->decimals) / 2 * from.scale / to.scale);
    }
    return true;
}

static double take_number(bref_column *column, bref_cell *cell, const char *text, int line)
{
    if (cell->kind != BREF_CELL_NUMBER || (cell->unit && !bring_to_unit(column, cell))) {
        if (cell->kind != BREF_CELL_EMPTY && !column->damaged_line) {
            column->damaged_line = line;
            snprintf(column->damage, sizeof column->damage, "%.*s", (int)strcspn(text, "\n"), text);
        }
        return NAN;
    }
    if (isinf(cell->value)) {
        column->holds_null = bref_same_word(text, "null");
    } else {
        column->ragged = column->ragged || (column->digits > 0 && cell->value != 0 &&
                                            cell->decimals != column->decimals);
        column->decimals = cell->decimals > column->decimals ? cell->decimals : column->decimals;
        column->digits = cell->digits > column->digits ? cell->digits : column->digits;
    }
    return cell->value;
}

static bref_status store_row(loader *l, const bref_record *record, bref_error *err)
{
    bref_table *table = l->table;
    if (record->count > BREF_TABLE_MAX_COLUMNS) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d columns", BREF_TABLE_MAX_COLUMNS);
    }
    if (record->count > table->column_count) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: the row has %zu cells, but the table has %zu%s",
                         record->line, record->count, table->column_count,
                         l->delimited->separator == ',' ? " (is a comma part of a number?)" : "");
    }
    if ((table->row_count + 1) * table->column_count > BREF_TABLE_MAX_CELLS) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d cells", BREF_TABLE_MAX_CELLS);
    }
    bool stored = make_room(l);
    for (size_t k = 0; stored && k < table->column_count; k++) {
        bref_column *column = &table->columns[k];
        const char *text = bref_record_cell(record, k);
        column->values[table->row_count] = take_number(column, &l->cells[k], text, record->line);
        stored = !column->words || store_word(l, column, text);
    }
    if (!stored) {
        return bref_fail_memory(err);
    }
    table->lines[table->row_count++] = record->line;
    table->skipped_line = table->skipped_line ? table->skipped_line : table->footer_line;
    table->footer_line = 0;
    table->ends_in_mid_row = l->lines->unended;
    return BREF_OK;
}

static bref_status read_delimited(loader *l, bref_error *err)
{
    const bref_record *record = &l->delimited->record;
    int other_header = 0;
    for (;;) {
        BREF_TRY(bref_delimited_next(l->delimited, l->lines, err));
        if (!record->line) {
            return BREF_OK;
        }
        const bref_record_kind kind = bref_delimited_classify(l->delimited, l->cells);
        if (kind == BREF_RECORD_ROW && other_header) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%d: a table with other columns starts here: give each its own file",
                             other_header);
        }
        if (kind == BREF_RECORD_ROW) {
            BREF_TRY(store_row(l, record, err));
        } else if (kind != BREF_RECORD_BLANK && !l->table->footer_line) {
            l->table->footer_line = record->line;
        }
        other_header = kind == BREF_RECORD_OTHER_HEADER ? record->line : other_header;
    }
}

static bref_status read_console(loader *l, bref_error *err)
{
    const bref_record *record = &l->console.record;
    for (;;) {
        BREF_TRY(bref_console_next(&l->console, l->lines, err));
        l->table->footer_line = l->table->row_count ? l->console.text_line : 0;
        if (!record->line) {
            return BREF_OK;
        }
        bref_layout_read_cells(l->layout, record, l->cells);
        BREF_TRY(store_row(l, record, err));
    }
}

/* Whether a header promises a time or a position where the cells are not plain numbers. */
static bool hides_a_log(const bref_layout *layout)
{
    bool has_position = false;
    bool hides = false;
    for (size_t k = 0; k < layout->width; k++) {
        size_t rank = 0;
        const bref_role role = bref_role_of(&layout->columns[k], &rank);
        const bool is_place = role <= ROLE_VZ || bref_names_vector(layout->columns[k].name);
        has_position = has_position || (is_place && role != ROLE_SPEED);
        hides = hides || (!layout->numeric[k] && (is_place || k == 0) && role != ROLE_ID);
    }
    return has_position && hides;
}

static bool finds_more(const bref_console *reader, const bref_layout *delimited)
{
    const bref_layout *console = &reader->layout;
    bool has_names = false;
    for (size_t k = 1; k < console->width; k++) {
        has_names = has_names || *console->columns[k].heading;
    }
    /* Blanks and commas also part "t 0,1 x 2 y 3" into numbers, but into others, without names. */
    const bool parts_wrongly = (has_names || reader->scanned.decimal_commas) &&
                               !delimited->header_line &&
                               delimited->width > delimited->numeric_count;
    return console->numeric_count >= 2 &&
           (parts_wrongly ? 2 * console->sampled_rows * reader->part_count > delimited->sampled_rows
                          : console->sampled_rows * console->numeric_count >
                                delimited->sampled_rows * delimited->numeric_count);
}

static bref_status survey(loader *l, int last_line, bref_error *err)
{
    bref_layout *delimited = &l->delimited->layout;
    l->layout = &l->console.layout;
    if (l->console.all_are_rows) {
        return bref_console_survey(&l->console, l->lines, last_line, err);
    }
    BREF_TRY(bref_delimited_survey(l->delimited, l->lines, last_line, l->options.keeps_text, err));
    const bool is_plain =
        delimited->numeric_count == delimited->width && delimited->sampled_rows >= ENOUGH_ROWS;
    const bool is_named = delimited->header_line && delimited->numeric_count > 0 &&
                          (l->options.keeps_text || bref_layout_knows_columns(delimited));
    if (!is_plain && !(is_named && !hides_a_log(delimited))) {
        BREF_TRY(bref_console_survey(&l->console, l->lines, last_line, err));
        if (finds_more(&l->console, delimited)) {
            return BREF_OK;
        }
    }
    l->layout = delimited;
    return BREF_OK;
}

static bref_status find_layout(loader *l, bref_error *err)
{
    bref_lines_mark(l->lines);
    const int start = l->lines->number;
    for (int sample = FIRST_SAMPLE;; sample *= SAMPLE_GROWTH) {
        BREF_TRY(survey(l, start + sample, err));
        if (l->layout->sampled_rows >= ENOUGH_ROWS || sample > LONGEST_SAMPLE ||
            l->lines->farthest < start + sample) {
            break;
        }
    }
    if (l->layout->sampled_rows == 0) {
        return bref_fail(err, BREF_ERR_INPUT, "%s",
                         *l->json_fault.message ? l->json_fault.message : " no row of numbers");
    }
    return BREF_OK;
}

/* Moves to the first row, and keeps the first line of text above the header. */
static bref_status pass_titles(loader *l, bref_error *err)
{
    bref_table *table = l->table;
    bref_lines_rewind(l->lines);
    l->lines->rewinds = false;
    while (l->lines->number + 1 < l->layout->first_row) {
        char *line = NULL;
        BREF_TRY(bref_plain_line(l->lines, &line, err));
        if (line && !table->title_line && l->lines->number != table->header_line &&
            *bref_skip_blanks(line) && !bref_comment_text(line)) {
            snprintf(table->title, sizeof table->title, "%s", line);
            table->title_line = l->lines->number;
        }
    }
    return BREF_OK;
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
            free(column->words);
        }
    }
    table->column_count = kept;
}

/* Opens the source; or, if it is a JSON document, a text with a line for each of its rows. */
static bref_status open_lines(loader *l, const bref_source *source, bref_error *err)
{
    char *text = "";
    BREF_TRY(bref_lines_open(source, &l->lines, err));
    while (text && l->lines->number + 1 < l->options.first_line) {
        BREF_TRY(bref_lines_next(l->lines, &text, err));
    }
    BREF_TRY(bref_json_rows(l->lines, &text, &l->json_fault, err));
    if (!text) {
        return BREF_OK;
    }
    bref_lines_close(l->lines);
    l->console.all_are_rows = true;
    const bref_status status = bref_lines_open(&(bref_source){.text = text}, &l->lines, err);
    free(text);
    return status;
}

static bref_status load(loader *l, const bref_source *source, bref_error *err)
{
    static const char BY_ROW[] = " (a row a line)";
    const char *name = !source->name                                     ? "the table"
                       : !source->text && strcmp(source->name, "-") == 0 ? "standard input"
                                                                         : source->name;
    bref_table *table = l->table;
    if (!(table->path = malloc(strlen(name) + sizeof BY_ROW))) {
        return bref_fail_memory(err);
    }
    char *name_end = stpcpy(table->path, name);
    BREF_TRY(open_lines(l, source, err));
    stpcpy(name_end, l->console.all_are_rows ? BY_ROW : "");
    BREF_TRY(find_layout(l, err));

    table->header_line = l->layout->header_line;
    if (!(table->columns = calloc(l->layout->width + 1, sizeof *table->columns))) {
        return bref_fail_memory(err);
    }
    table->column_count = l->layout->width;
    memcpy(table->columns, l->layout->columns, table->column_count * sizeof *table->columns);
    BREF_TRY(pass_titles(l, err));
    BREF_TRY(l->layout == &l->console.layout ? read_console(l, err) : read_delimited(l, err));
    drop_unused_columns(table);
    return table->row_count && table->column_count
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, " no row of numbers");
}

bref_status bref_table_load(const bref_source *source, bref_table_options options, bref_table *out,
                            bref_error *err)
{
    *out = (bref_table){0};
    if (!source || (!source->name && !source->text)) {
        return bref_fail(err, BREF_ERR_INPUT, "a table needs a file's name, or its text");
    }
    loader *l = calloc(1, sizeof *l);
    if (!l) {
        return bref_fail_memory(err);
    }
    l->options = options;
    l->table = out;
    l->delimited = bref_delimited_new();
    const bref_status status = l->delimited ? load(l, source, err) : bref_fail_memory(err);
    bref_delimited_free(l->delimited);
    bref_lines_close(l->lines);
    free(l);
    if (status == BREF_ERR_INPUT) {
        bref_error_prefix(err, "%s:", out->path);
    }
    if (status != BREF_OK) {
        bref_table_release(out);
    }
    return status;
}
