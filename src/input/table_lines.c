#include "input/table_lines.h"

#include "base/error.h"
#include "input/words.h"

#include <errno.h>
#include <string.h>

/* Keeps a whole line of the greatest length in the buffer, with its end. */
static bref_status refill(bref_lines *lines, bref_error *err)
{
    const size_t left = lines->end - lines->start;
    if (left > BREF_TABLE_MAX_LINE_BYTES + 2 || feof(lines->file)) {
        return BREF_OK;
    }
    memmove(lines->buffer, lines->buffer + lines->start, left);
    lines->start = 0;
    lines->end =
        left + fread(lines->buffer + left, 1, sizeof lines->buffer - 1 - left, lines->file);
    lines->buffer[lines->end] = '\0';
    if (ferror(lines->file)) {
        return bref_fail(err, BREF_ERR_INPUT, " cannot be read: %s", strerror(errno));
    }
    if (memchr(lines->buffer, '\0', lines->end)) {
        return bref_fail(err, BREF_ERR_INPUT, " holds NUL bytes: save it as CSV text in UTF-8");
    }
    return BREF_OK;
}

bref_status bref_lines_next(bref_lines *lines, char **line, bref_error *err)
{
    *line = NULL;
    BREF_TRY(refill(lines, err));
    if (lines->start >= lines->end) {
        return BREF_OK;
    }
    char *text = lines->buffer + lines->start;
    const size_t length = strcspn(text, "\r\n");
    if (++lines->number > BREF_TABLE_MAX_LINES) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d lines", BREF_TABLE_MAX_LINES);
    }
    if (length > BREF_TABLE_MAX_LINE_BYTES) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: the line is longer than %d bytes", lines->number,
                         BREF_TABLE_MAX_LINE_BYTES);
    }
    lines->start += length + (text[length] != '\0') + (strncmp(text + length, "\r\n", 2) == 0);
    text[length] = '\0';
    *line = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
    return BREF_OK;
}

void bref_cells_init(bref_cells *cells)
{
    csv_init(&cells->parser, 0);
}

void bref_cells_release(bref_cells *cells)
{
    csv_free(&cells->parser);
}

static void take_cell(void *text, size_t length, void *context)
{
    bref_cells *cells = context;
    if (cells->seen < BREF_TABLE_MAX_COLUMNS) {
        char *copy = cells->store + cells->used;
        if (length > 0) {
            memcpy(copy, text, length);
        }
        copy[length] = '\0';
        cells->used += length + 1;
        cells->text[cells->seen++] = copy;
        cells->count = length > 0 ? cells->seen : cells->count;
    } else if (length > 0) {
        cells->count = BREF_TABLE_MAX_COLUMNS + 1;
    }
}

/* Turns each run of at least `least` blanks into a tab. A unit in brackets stays with its name. */
static const char *tabulate(const char *line, size_t least, char *out)
{
    char *end = out;
    bool quoted = false;
    for (line += strspn(line, " \t"); *line;) {
        const size_t run = quoted || (*line != ' ' && *line != '\t') ? 0 : strspn(line, " \t");
        if (run == 0) {
            quoted ^= *line == '"';
            *end++ = *line++;
            continue;
        }
        line += run;
        const bool unit = end > out && (*line == '(' || *line == '[') && end[-1] != ')' &&
                          end[-1] != ']' && !bref_is_digit(end[-1]);
        *end++ = run < least || unit ? ' ' : '\t';
    }
    *end = '\0';
    return out;
}

void bref_cells_split(bref_cells *cells, const char *line, char separator)
{
    if (separator == BREF_SPLIT_BLANKS || separator == BREF_SPLIT_WIDE_BLANKS) {
        line = tabulate(line, separator == BREF_SPLIT_BLANKS ? 1 : 2, cells->scratch);
        separator = '\t';
    }
    cells->count = cells->seen = cells->used = 0;
    csv_set_delim(&cells->parser, (unsigned char)separator);
    csv_parse(&cells->parser, line, strlen(line), take_cell, NULL, cells);
    csv_fini(&cells->parser, take_cell, NULL, cells);
}

/* Such as #N/A, #DIV/0! or ####, with more cells after it. */
static bool is_spreadsheet_error(const char *cell)
{
    const size_t length = strspn(cell, "#ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const char *end = cell + length + strspn(cell + length, "!?");
    const bool known = end > cell + length || strncmp(cell, "#N/A", 4) == 0 ||
                       (length > 2 && strspn(cell, "#") == length);
    end += *end == '"';
    return known && *end && strchr(",;\t", *end) && strpbrk(end, "123456789");
}

const char *bref_comment_text(const char *line)
{
    line += strspn(line, " \t\"");
    if (*line == '#' && !is_spreadsheet_error(line)) {
        return line + 1;
    }
    return line[0] == '/' && line[1] == '/' ? line + 2 : NULL;
}
