/* How a table is laid out, judged from its first lines. */
#ifndef BREF_INPUT_TABLE_LAYOUT_H
#define BREF_INPUT_TABLE_LAYOUT_H

#include "input/table_lines.h"

/* Lines count from 0. */
typedef struct bref_layout {
    char separator;
    size_t width;
    size_t first_row;
    size_t header; /* first_row if there is none */
    char marks[BREF_TABLE_MAX_COLUMNS];
    bref_column columns[BREF_TABLE_MAX_COLUMNS]; /* named, and otherwise empty */
} bref_layout;

/* `out` starts zeroed. False if the lines hold no row of numbers. */
bool bref_layout_find(char *const *lines, size_t count, bref_cells *cells, bref_layout *out);

#endif
