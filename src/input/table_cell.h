/* One cell of a table: a printed number, or a heading. */
#ifndef BREF_INPUT_TABLE_CELL_H
#define BREF_INPUT_TABLE_CELL_H

#include "input/table.h"

typedef enum bref_cell_kind {
    BREF_CELL_EMPTY,
    BREF_CELL_NUMBER,
    BREF_CELL_TEXT,
    BREF_CELL_AMBIGUOUS /* "1,234" where the decimal mark is unknown */
} bref_cell_kind;

typedef struct bref_cell {
    bref_cell_kind kind;
    double value;
    int decimals, digits;
    char proven_mark; /* '.' or ',' if the cell can be read in no other way; else 0 */
} bref_cell;

/* `mark` settles "1,234" and "1.234": '.', ',' or 0 for unknown. */
bref_cell bref_cell_read(const char *text, char mark);

/* A cell such as "100 yd". Its unit must be the column's, and becomes that if there is none. */
bref_cell bref_cell_read_with_unit(const char *text, char mark, bref_column *column);

/* Whether the text, brackets aside, is a unit of any dimension. */
bool bref_cell_is_unit(const char *text);

/* Fills in heading, name and unit. `unit` is the cell in a line of units, or empty. */
void bref_column_name(bref_column *column, const char *heading, const char *unit);

#endif
