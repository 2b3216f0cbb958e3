/* The one reader of users' tables of numbers: drag curves, logs, range cards, lists of shots.
 * It finds the header, the separator and the decimal mark by itself. */
#ifndef BREF_INPUT_TABLE_H
#define BREF_INPUT_TABLE_H

#include "ballref.h"
#include "input/quantity.h"

enum {
    BREF_TABLE_MAX_LINES = 5000000,
    BREF_TABLE_MAX_CELLS = 30000000,
    BREF_TABLE_MAX_COLUMNS = 256,
    BREF_TABLE_MAX_LINE_BYTES = 16384,
    BREF_TABLE_HEAD_LINES = 1000 /* the layout is taken from these */
};

typedef struct bref_column {
    char heading[96]; /* as written; empty without a header */
    char name[96];    /* the heading without its unit */
    char unit[32];    /* from `range_m`, `Range (yd)`, `x [cm]` or a line of units; or empty */
    double *values;   /* as printed; NaN for an empty cell, dashes, "n/a" or text */
    int decimals;     /* the most places after the mark in any cell */
    int digits;       /* the most significant digits in any cell */
    bool ragged;      /* the cells differ in their places, so zeros at their ends are left out */
    int damaged_line; /* of the first cell that holds text; 0 if none does */
    char damage[40];  /* that text */
} bref_column;

typedef struct bref_table {
    char *path; /* for messages: "standard input" for "-" */
    size_t column_count, row_count;
    bref_column *columns; /* without those that have neither heading nor content */
    int *lines;           /* of each row, from 1 */
    int header_line;      /* 0 without a header */
    int footer_line;      /* where text below the last row starts; 0 without any */
    size_t preamble_count;
    char **preamble; /* every line above the header, as written: preamble[i] is line i + 1 */
} bref_table;

/* Reads at least one row; "-" is standard input. On failure there is nothing to release.
 * Text in a cell is no error here: call bref_table_require() for each column that is used. */
bref_status bref_table_read(const char *path, bref_table *out, bref_error *err);

/* The same, with the lines above `first_line` taken as empty. */
bref_status bref_table_read_from(const char *path, int first_line, bref_table *out,
                                 bref_error *err);
void bref_table_release(bref_table *table);

/* The first column of that name or heading, by bref_same_word(); NULL if there is none. */
const bref_column *bref_table_find(const bref_table *table, const char *name);

/* Fails, naming file, line and column, at a cell of text or, unless `gaps`, an empty one. */
bref_status bref_table_require(const bref_table *table, const bref_column *column, bool gaps,
                               bref_error *err);

/* The column's unit; fails, naming the column, if it has none or one of another dimension. */
bref_status bref_table_unit(const bref_table *table, const bref_column *column,
                            bref_dimension dimension, bref_unit *unit, bref_error *err);

/* Half a unit in the last place that the column prints of `value`, in the column's own unit.
 * It serves both fixed decimals and a fixed count of significant digits. */
double bref_column_rounding(const bref_column *column, double value);

#endif
