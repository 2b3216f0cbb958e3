/* Reading the rows of a console's text. */
#include "input/console.h"

#include "base/error.h"
#include "input/words.h"

#include <string.h>

enum { MOST_JOINED_LINES = 100 };

static char last_mark(const char *line)
{
    const char *end = line + strlen(line);
    while (end > line && end[-1] == ' ') {
        end--;
    }
    return (char)(end > line ? end[-1] : '\0');
}

static int braces_opened(const char *line)
{
    int depth = 0;
    for (; (line = strpbrk(line, "{}")); line++) {
        depth += *line == '{' ? 1 : -1;
    }
    return depth;
}

/* Node breaks a long object over lines. An object that holds a list of rows is not joined. */
static bref_status join_object(bref_console *reader, bref_lines *lines, char *line, bref_error *err)
{
    size_t used = 0;
    int depth = 0;
    for (int count = 1; line && used + strlen(line) < sizeof reader->joined; count++) {
        used = (size_t)(stpcpy(reader->joined + used, line) - reader->joined);
        depth += braces_opened(line);
        if (depth <= 0 || count == MOST_JOINED_LINES) {
            break;
        }
        const bool opens_list = last_mark(line) == '[';
        BREF_TRY(bref_plain_line(lines, &line, err));
        if (line && opens_list && *bref_skip_blanks(line) == '{') {
            reader->scanned_line = lines->number;
            used = 0;
            depth = 0;
        }
    }
    return BREF_OK;
}

bref_status bref_console_scan(bref_console *reader, bref_lines *lines, bref_error *err)
{
    char *line = NULL;
    do {
        reader->scanned_line = 0;
        reader->scanned.count = 0;
        BREF_TRY(bref_plain_line(lines, &line, err));
    } while (line && (!line[strspn(line, " \t[]},")] || bref_comment_text(line)));
    if (!line) {
        return BREF_OK;
    }
    reader->scanned_line = lines->number;
    if (last_mark(line) == '{') {
        BREF_TRY(join_object(reader, lines, line, err));
        line = reader->joined;
    }
    bref_fields_scan(&reader->scanned, line);
    return BREF_OK;
}

/* Finds each column's field, in whatever order they come, and returns how many were found. */
static size_t match(const bref_console *reader, bref_row_part part, const bref_slice **values)
{
    const bref_fields *scanned = &reader->scanned;
    const uint32_t *keys = reader->keys + part.first;
    size_t found = 0;

    for (size_t k = 0; k < part.count; k++) {
        values[k] = NULL;
    }
    for (size_t i = 0; i < scanned->count; i++) {
        for (size_t tried = 0, k = found; tried < part.count; tried++, k++) {
            k = k < part.count ? k : 0;
            if (!values[k] && keys[k] == scanned->fields[i].key) {
                values[k] = &scanned->fields[i].value;
                found++;
                break;
            }
        }
    }
    return found;
}

/* Copies the scanned line into the record, if it is that part of a row. */
static bool take_part(bref_console *reader, size_t index)
{
    const bref_row_part part = reader->parts[index];
    const bref_slice *values[BREF_TABLE_MAX_COLUMNS];
    const size_t found = match(reader, part, values);

    /* In JSON a row may lack some fields, but a note among the rows lacks nearly all. */
    if (reader->all_are_rows
            ? 4 * found < part.count
            : found < part.count || (reader->scanned.count > found && !part.is_named)) {
        return false;
    }
    if (index == 0) {
        reader->used = 0;
        reader->record.line = reader->scanned_line;
    }
    for (size_t k = 0; k < part.count; k++) {
        char *copy = reader->store + reader->used;
        const bool fits = values[k] && reader->used + values[k]->length < sizeof reader->store;
        reader->record.cells[part.first + k] = fits ? copy : "";
        if (fits) {
            memcpy(copy, values[k]->start, values[k]->length);
            copy[values[k]->length] = '\0';
            reader->used += values[k]->length + 1;
        }
    }
    return true;
}

bref_status bref_console_next(bref_console *reader, bref_lines *lines, bref_error *err)
{
    reader->record.count = reader->layout.width;
    reader->text_line = 0;
    for (size_t part = 0; part < reader->part_count;) {
        BREF_TRY(bref_console_scan(reader, lines, err));
        if (!reader->scanned_line) {
            reader->record.line = 0;
            break;
        }
        if (take_part(reader, part)) {
            part++;
            continue;
        }
        reader->text_line = reader->text_line ? reader->text_line : reader->scanned_line;
        part = part > 0 && take_part(reader, 0) ? 1 : part;
    }
    return BREF_OK;
}
