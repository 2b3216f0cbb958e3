#include "input/source.h"

#include "base/array.h"
#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK = 1 << 16, MOST_KEPT_BYTES = 32 << 20 };

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

bref_status bref_lines_open(const bref_source *source, bref_lines **out, bref_error *err)
{
    bref_lines *lines = calloc(1, sizeof *lines);
    *out = NULL;
    if (!lines || !(lines->buffer = strdup(source->text ? source->text : ""))) {
        free(lines);
        return bref_fail_memory(err);
    }
    lines->end = strlen(lines->buffer);
    if (!source->text) {
        bref_on_read(source->name);
        lines->file = strcmp(source->name, "-") == 0 ? stdin : fopen(source->name, "rb");
        if (!lines->file) {
            bref_error_set(err, " cannot read it: %s", strerror(errno));
            bref_lines_close(lines);
            return BREF_ERR_INPUT;
        }
    }
    *out = lines;
    return BREF_OK;
}

void bref_lines_close(bref_lines *lines)
{
    if (lines) {
        if (lines->file && lines->file != stdin) {
            fclose(lines->file);
        }
        free(lines->buffer);
        free(lines);
    }
}

static bool has_more(const bref_lines *lines)
{
    return lines->file && !feof(lines->file);
}

static bref_status read_more(bref_lines *lines, bref_error *err)
{
    if (lines->rewinds && lines->end > MOST_KEPT_BYTES) {
        return bref_fail(err, BREF_ERR_INPUT, " no table starts in its first %d MiB",
                         MOST_KEPT_BYTES >> 20);
    }
    if (!lines->rewinds) {
        lines->end -= lines->start;
        memmove(lines->buffer, lines->buffer + lines->start, lines->end);
        lines->start = 0;
    }
    char *buffer = bref_array_reserve(lines->buffer, &lines->size, lines->end + CHUNK + 1, 1);
    if (!buffer) {
        return bref_fail_memory(err);
    }
    lines->buffer = buffer;
    char *fresh = buffer + lines->end;
    const size_t count = fread(fresh, 1, CHUNK, lines->file);
    fresh[count] = '\0';
    lines->end += count;
    if (ferror(lines->file)) {
        return bref_fail(err, BREF_ERR_INPUT, " cannot read it: %s", strerror(errno));
    }
    return strlen(fresh) == count
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, " it holds NUL bytes: save it as UTF-8 text");
}

bref_status bref_lines_next(bref_lines *lines, char **line, bref_error *err)
{
    size_t length = strcspn(lines->buffer + lines->start, "\r\n");
    *line = NULL;
    /* A CR at the buffer's end may be half of a CRLF. */
    while (lines->start + length + 1 >= lines->end && length <= BREF_MAX_LINE_BYTES &&
           has_more(lines)) {
        BREF_TRY(read_more(lines, err));
        length = strcspn(lines->buffer + lines->start, "\r\n");
    }
    if (lines->start == lines->end) {
        return BREF_OK;
    }
    if (++lines->number > BREF_MAX_LINES) {
        return bref_fail(err, BREF_ERR_INPUT, " more than %d lines", BREF_MAX_LINES);
    }
    if (length > BREF_MAX_LINE_BYTES) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: the line is longer than %d KiB", lines->number,
                         BREF_MAX_LINE_BYTES >> 10);
    }
    lines->farthest = lines->number > lines->farthest ? lines->number : lines->farthest;
    const char *text = lines->buffer + lines->start;
    memcpy(lines->line, text, length);
    lines->line[length] = '\0';
    lines->unended = text[length] == '\0';
    lines->start += length + !lines->unended + (text[length] == '\r' && text[length + 1] == '\n');
    *line = lines->line + (strncmp(lines->line, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    return BREF_OK;
}

void bref_lines_mark(bref_lines *lines)
{
    lines->rewinds = true;
    lines->first = lines->start;
    lines->skipped = lines->number;
}

void bref_lines_rewind(bref_lines *lines)
{
    lines->start = lines->first;
    lines->number = lines->skipped;
}

bref_status bref_lines_peek(bref_lines *lines, size_t limit, const char **text, bool *whole,
                            bref_error *err)
{
    while (lines->end - lines->start <= limit && has_more(lines)) {
        BREF_TRY(read_more(lines, err));
    }
    const char *rest = lines->buffer + lines->start;
    *text = rest + (strncmp(rest, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0);
    *whole = lines->end - lines->start <= limit;
    return BREF_OK;
}

char *bref_path_beside(const char *beside, const char *name)
{
    const char *slash = beside && *name != '/' ? strrchr(beside, '/') : NULL;
    const size_t folder = slash ? (size_t)(slash - beside) + 1 : 0;
    char *path = malloc(folder + strlen(name) + 1);
    if (path) {
        stpcpy(stpncpy(path, slash ? beside : "", folder), name);
    }
    return path;
}
