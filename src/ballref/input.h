/* Users' units and words, and their tables, from a file or from memory.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_INPUT_H
#define BALLREF_INPUT_H

#include "core.h"

BREF_BEGIN_DECLS

/* SI = number x scale + offset */
typedef struct bref_unit {
    double scale, offset;
} bref_unit;

/* Looks up a spelling such as "ft/s", "Yards" or "degF". */
bool bref_unit_find(const char *spelling, bref_dimension dimension, bref_unit *unit);

/* Whether `typed` is `word` but for a slip of the keys, or is the start of it. */
bool bref_word_resembles(const char *typed, const char *word);

/* A log, range card, drag curve or list of shots, in any layout that the manual lists. */
typedef struct bref_source {
    const char *name;    /* the file ("-" is standard input); with `text`, a name for messages */
    const char *text;    /* NULL, or the table itself, which is then not read from a file */
    const char *columns; /* NULL, or what each column is: "t:ms,x:cm,y:cm", "Drop=-path:in" */
} bref_source;

/* Sets the key `drag` to a table of Cd against Mach. */
bref_status bref_scenario_read_drag(bref_scenario *scenario, const bref_source *source,
                                    bref_error *err);

/* The same from 3 to 5000 points, in the order of their Mach numbers. They are copied. */
bref_status bref_scenario_set_drag(bref_scenario *scenario, const double mach[], const double cd[],
                                   size_t count, bref_error *err);

typedef struct bref_shot_column {
    const char *heading;   /* as written */
    const char *key;       /* the key that it sets; NULL if it sets none, as a name or an id */
    const double *numbers; /* the key's value in each row, in SI; NULL if its values are words */
} bref_shot_column;

/* A shot in each row: an ammunition table, a chronograph's series. */
typedef struct bref_shot_table {
    const char *name; /* of the source, for messages */
    size_t row_count, column_count;
    const bref_shot_column *columns;
    const int *lines;   /* of each row, from 1 */
    const char *remark; /* names the columns that set no key and the lines skipped; or empty */
} bref_shot_table;

/* The caller frees *out, which is NULL on failure. */
bref_status bref_shot_table_read(const bref_source *source, bref_shot_table **out, bref_error *err);
void bref_shot_table_free(bref_shot_table *table);

/* Any cell as written. It lasts as long as the table. */
const char *bref_shot_table_cell(const bref_shot_table *table, size_t row, size_t column);

/* Sets the keys of one row. A refusal names the row's line. */
bref_status bref_shot_table_apply(const bref_shot_table *table, size_t row, bref_scenario *scenario,
                                  bref_error *err);

BREF_END_DECLS

#endif
