/* Finding which lines of a console's text are rows: those of the pattern with the most numbers. */
#include "input/console.h"

#include "base/error.h"
#include "input/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_PATTERNS = 128, HEADER_REACH = 12 };

/* The lines that have the same fields. */
typedef struct pattern {
    uint32_t keys;   /* their sum */
    uint32_t values; /* a hash of the first line's */
    bool varies;     /* as a stack trace does not */
    int count, numbers, first_line;
} pattern;

typedef struct census {
    size_t count;
    pattern patterns[MOST_PATTERNS];
} census;

static void count_line(census *all, const bref_console *reader)
{
    pattern line = {.count = 1, .first_line = reader->scanned_line};
    for (size_t i = 0; i < reader->scanned.count; i++) {
        const bref_line_field *field = &reader->scanned.fields[i];
        line.keys += field->key;
        line.values = bref_hash_text(line.values, field->value.start, field->value.length);
        line.numbers += !field->is_word;
    }
    pattern *rarest = all->patterns;
    for (pattern *known = all->patterns; known < all->patterns + all->count; known++) {
        if (known->keys == line.keys) {
            known->count++;
            known->varies = known->varies || known->values != line.values;
            return;
        }
        rarest = known->count < rarest->count ? known : rarest;
    }
    *(all->count < MOST_PATTERNS ? &all->patterns[all->count++] : rarest) = line;
}

static int by_first_line(const void *a, const void *b)
{
    return ((const pattern *)a)->first_line - ((const pattern *)b)->first_line;
}

static int weight_of(const pattern *lines)
{
    return lines->varies ? lines->count * lines->numbers : 0;
}

/* Counts the patterns, in the order in which they first come, and finds the weightiest. */
static bref_status take_census(bref_console *reader, bref_lines *lines, int last_line, census *all,
                               pattern *chief, bref_error *err)
{
    all->count = 0;
    *chief = (pattern){0};
    bref_lines_rewind(lines);
    do {
        BREF_TRY(bref_console_scan(reader, lines, err));
        if (reader->scanned.count > 0) {
            count_line(all, reader);
        }
    } while (reader->scanned_line && lines->number < last_line);
    qsort(all->patterns, all->count, sizeof *all->patterns, by_first_line);
    for (size_t i = 0; i < all->count; i++) {
        *chief = weight_of(&all->patterns[i]) > weight_of(chief) ? all->patterns[i] : *chief;
    }
    return BREF_OK;
}

static bool has_key(const bref_console *reader, size_t columns, uint32_t key)
{
    for (size_t k = 0; k < columns; k++) {
        if (reader->keys[k] == key) {
            return true;
        }
    }
    return false;
}

static bool is_named(const bref_line_field *field)
{
    return field->name.length > 0 || field->parent.length > 0;
}

/* Gives a column to each field of the scanned line that has none yet. */
static void add_columns(bref_console *reader, bref_column *named)
{
    const bref_fields *scanned = &reader->scanned;
    bref_layout *layout = &reader->layout;
    const size_t first = layout->width;

    bref_console_name_columns(scanned, named);
    for (size_t i = 0; i < scanned->count && layout->width < BREF_TABLE_MAX_COLUMNS; i++) {
        if (!has_key(reader, first, scanned->fields[i].key)) {
            reader->keys[layout->width] = scanned->fields[i].key;
            layout->numeric[layout->width] = !scanned->fields[i].is_word;
            layout->numeric_count += !scanned->fields[i].is_word;
            layout->columns[layout->width++] = named[i];
        }
    }
    if (reader->all_are_rows) {
        reader->parts[0].count = layout->width;
        reader->part_count = 1;
    } else if (layout->width > first) {
        reader->parts[reader->part_count++] =
            (bref_row_part){first, layout->width - first, is_named(scanned->fields)};
    }
    layout->first_row = layout->first_row ? layout->first_row : reader->scanned_line;
}

/* A line is part of the row if it comes as often as the chief one, give or take the sample's end.
 */
static bool is_part_of_row(const pattern *lines, const pattern *chief)
{
    return lines->keys == chief->keys ||
           (lines->varies && chief->count > 2 && abs(lines->count - chief->count) <= 1);
}

static bref_status choose_parts(bref_console *reader, bref_lines *lines, const census *all,
                                const pattern *chief, bref_error *err)
{
    bref_column *named = malloc(BREF_TABLE_MAX_COLUMNS * sizeof *named);
    bref_status status = named ? BREF_OK : bref_fail_memory(err);

    bref_lines_rewind(lines);
    reader->scanned_line = 0;
    for (size_t i = 0; i < all->count && reader->part_count < BREF_MAX_ROW_LINES; i++) {
        const pattern *next = &all->patterns[i];
        while (status == BREF_OK && reader->scanned_line < next->first_line) {
            status = bref_console_scan(reader, lines, err);
        }
        if (status == BREF_OK && (reader->all_are_rows || is_part_of_row(next, chief))) {
            add_columns(reader, named);
        }
    }
    free(named);
    return status;
}

static bref_status find_header(bref_layout *layout, bref_lines *lines, bref_error *err)
{
    for (bref_lines_rewind(lines); lines->number + 1 < layout->first_row;) {
        char *line = NULL;
        BREF_TRY(bref_plain_line(lines, &line, err));
        if (lines->number + HEADER_REACH >= layout->first_row &&
            bref_console_take_header(layout, line)) {
            layout->header_line = lines->number;
        }
    }
    return BREF_OK;
}

static bref_status sample_rows(bref_console *reader, bref_lines *lines, int last_line,
                               bref_error *err)
{
    bref_cell cells[BREF_TABLE_MAX_COLUMNS];
    for (bref_lines_rewind(lines); lines->number < last_line;) {
        BREF_TRY(bref_console_next(reader, lines, err));
        if (!reader->record.line) {
            break;
        }
        bref_layout_read_cells(&reader->layout, &reader->record, cells);
        bref_layout_sample(&reader->layout, cells);
    }
    bref_layout_share_marks(&reader->layout);
    return BREF_OK;
}

bref_status bref_console_survey(bref_console *reader, bref_lines *lines, int last_line,
                                bref_error *err)
{
    census all;
    pattern with_points;
    pattern chief;

    memset(&reader->layout, 0, sizeof reader->layout);
    reader->part_count = 0;
    reader->scanned.decimal_commas = false;
    BREF_TRY(take_census(reader, lines, last_line, &all, &with_points, err));
    reader->scanned.decimal_commas = !reader->all_are_rows;
    BREF_TRY(take_census(reader, lines, last_line, &all, &chief, err));
    /* Commas mark decimals if that makes more lines alike, or as many with fewer numbers. */
    if (chief.count < with_points.count || chief.numbers < 2 ||
        (chief.count == with_points.count && chief.numbers == with_points.numbers)) {
        reader->scanned.decimal_commas = false;
        BREF_TRY(take_census(reader, lines, last_line, &all, &chief, err));
    }
    if (chief.count == 0 && !reader->all_are_rows) {
        return BREF_OK;
    }
    BREF_TRY(choose_parts(reader, lines, &all, &chief, err));
    BREF_TRY(find_header(&reader->layout, lines, err));
    return reader->part_count ? sample_rows(reader, lines, last_line, err) : BREF_OK;
}
