#ifndef TESTS_INPUT_RESULTS_H
#define TESTS_INPUT_RESULTS_H

#include "../support/support.h"

#include "input/columns.h"

typedef struct results {
    bref_columns columns;
    bref_remarks assumptions;
    bref_error err;
    bref_status status;
} results;

/* A log or a card read from memory, or the reason that it is not. `mapping` may be NULL. */
const results *try_results(const char *text, const char *mapping);

/* The same, failing the test if it is refused. */
const bref_columns *results_of(const char *text, const char *mapping);

/* The role's column has just these values, in SI if it names a unit. */
void assert_column(const bref_columns *columns, bref_role role, const double *values, size_t count);

#endif
