/* The columns of a log that has no names for them, told by their order and their values. */
#ifndef BREF_INPUT_UNNAMED_H
#define BREF_INPUT_UNNAMED_H

#include "input/columns.h"

/* Gives roles to columns that have none, and says so. */
void bref_guess_log_columns(bref_columns *columns, bref_remarks *assumptions);

#endif
