/* Which column of a user's table holds what. */
#ifndef BREF_INPUT_COLUMNS_H
#define BREF_INPUT_COLUMNS_H

#include "input/remarks.h"
#include "input/table.h"

typedef enum bref_role {
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_VX,
    ROLE_VY,
    ROLE_VZ,
    ROLE_TICK,
    ROLE_TIME,
    ROLE_RANGE,
    ROLE_PATH,
    ROLE_DROP,
    ROLE_HOLD, /* the path as a correction: positive where the shot is low */
    ROLE_WINDAGE,
    ROLE_SPEED,
    ROLE_COUNT
} bref_role;

typedef struct bref_columns {
    bref_table table;
    const bref_column *of[ROLE_COUNT]; /* NULL where there is none */
    bool is_card;
} bref_columns;

/* Reads the table and gives its columns their roles: by `mapping`, which may be NULL, and by their
 * headings. Release out->table in any case. */
bref_status bref_columns_read(const char *path, const char *mapping, bref_columns *out,
                              bref_remarks *assumptions, bref_error *err);

/* Whether its values are float32 numbers, as far as their digits show. */
bool bref_column_could_be_float32(const bref_column *column, size_t count);

#endif
