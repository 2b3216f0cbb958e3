/* A case on its way from the file to the verdict: rows.c and terms.c read it, fly.c computes its
 * rows, and judge.c runs the three. */
#ifndef BREF_VALIDATE_CASE_H
#define BREF_VALIDATE_CASE_H

#include "input/scenario.h"
#include "input/table.h"
#include "validate/observable.h"

enum { BREF_CASE_MAX_COLUMNS = 32, BREF_CASE_MAX_ROWS = 100001, BREF_CASE_MAX_FLIGHTS = 2000 };

/* The sections whose entries are scenario keys. */
#define BREF_DOUBTS_SECTION "tolerance inputs"
#define BREF_BASELINE_SECTION "case baseline"
#define BREF_WRONG_SECTION "case wrong"

/* A column of the table: a published quantity, or an input that changes from row to row. */
typedef struct bref_printed {
    const bref_column *column;
    bref_unit unit;
    const bref_observable *observable;
    bref_key_id key; /* of an input */
} bref_printed;

typedef struct bref_case_work {
    bref_case result; /* first, so that it leads back to the rest */
    bref_scenario *scenario;
    const char *rows_file, *ignored, *evidence;
    char wrong_model[256];
    bref_table table;
    bref_printed axis; /* range or time; its observable is NULL for rows at the muzzle */
    size_t input_count;
    bref_printed inputs[BREF_CASE_MAX_COLUMNS], outputs[BREF_CASE_MAX_COLUMNS];
    bref_case_column columns[BREF_CASE_MAX_COLUMNS];
    double bound_factors[BREF_CASE_MAX_COLUMNS]; /* the error bounds that a column is allowed */
    bool uses_bounds;
    double *bounds; /* of each row */
    double *cells;  /* the one block that holds every column's arrays */
} bref_case_work;

static inline double bref_printed_at(const bref_printed *printed, size_t row)
{
    return printed->column->values[row] * printed->unit.scale + printed->unit.offset;
}

/* In this order: the words of [case] and the like, the table, then what each cell is allowed. */
bref_status bref_case_read_words(bref_case_work *work, bref_error *err);
bref_status bref_case_read_rows(bref_case_work *work, bref_error *err);
bref_status bref_case_read_amounts(bref_case_work *work, bref_error *err);

/* Keys that are set on top of the case's scenario: one entry, a whole section, or with {0} none. */
typedef struct bref_case_change {
    const bref_ini_entry *entry;
    const char *section;
} bref_case_change;

/* Fills `values`, column after column. Without a change it also fills the result's curve and the
 * rows' bounds. */
bref_status bref_case_fly(bref_solver *solver, bref_case_work *work, bref_case_change change,
                          double *values, bref_error *err);

#endif
