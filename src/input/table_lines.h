/* A table's file as lines, and a line as cells. */
#ifndef BREF_INPUT_TABLE_LINES_H
#define BREF_INPUT_TABLE_LINES_H

#include "input/table.h"

#include <csv.h>
#include <stdio.h>

typedef struct bref_lines {
    FILE *file;
    int number; /* of the last line handed out */
    size_t start, end;
    char buffer[4 * BREF_TABLE_MAX_LINE_BYTES + 1];
} bref_lines;

/* The next line, ended by LF, CRLF or CR; NULL past the last. It lasts until the next call. */
bref_status bref_lines_next(bref_lines *lines, char **line, bref_error *err);

/* Separators beside the literal ones. */
enum { BREF_SPLIT_BLANKS = ' ', BREF_SPLIT_WIDE_BLANKS = '_' /* two or more */ };

typedef struct bref_cells {
    struct csv_parser parser;
    size_t count; /* up to the last that is not blank; BREF_TABLE_MAX_COLUMNS + 1 if too many */
    size_t seen, used;
    const char *text[BREF_TABLE_MAX_COLUMNS];
    char store[2 * BREF_TABLE_MAX_LINE_BYTES];
    char scratch[BREF_TABLE_MAX_LINE_BYTES + 1];
} bref_cells;

void bref_cells_init(bref_cells *cells);
void bref_cells_release(bref_cells *cells);
void bref_cells_split(bref_cells *cells, const char *line, char separator);

/* Empty past the last. */
static inline const char *bref_cells_at(const bref_cells *cells, size_t index)
{
    return index < cells->count && index < BREF_TABLE_MAX_COLUMNS ? cells->text[index] : "";
}

/* The text after a leading '#' or "//"; NULL if the line is no comment. */
const char *bref_comment_text(const char *line);

#endif
