/* The user's word on a table's columns, as --columns gives it: "t:ms,x:cm,-,-y:cm" by position, or
 * "Drop=-path:in" by heading. */
#ifndef BREF_INPUT_MAPPING_H
#define BREF_INPUT_MAPPING_H

#include "input/table.h"

typedef struct bref_mapping {
    bool settled[BREF_TABLE_MAX_COLUMNS];      /* the mapping speaks of it */
    char meanings[BREF_TABLE_MAX_COLUMNS][48]; /* a role or a key; empty for a column to skip */
} bref_mapping;

/* Applies the units and signs to the table, and leaves the meanings to the caller. `text` may be
 * NULL. A mapping by position settles all columns. */
bref_status bref_mapping_apply(const char *text, bref_table *table, bref_mapping *out,
                               bref_error *err);

#endif
