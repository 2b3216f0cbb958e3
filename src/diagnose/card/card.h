/* A range card or a published table, in SI. */
#ifndef BREF_DIAGNOSE_CARD_CARD_H
#define BREF_DIAGNOSE_CARD_CARD_H

#include "input/columns.h"

enum { BREF_MAX_CARD_ROWS = 100001 };

typedef enum bref_card_entry {
    CARD_PATH,
    CARD_DROP,
    CARD_WINDAGE,
    CARD_SPEED,
    CARD_TIME,
    CARD_ENTRIES
} bref_card_entry;

typedef struct bref_card_row {
    int line;
    double range, range_rounding;
    double value[CARD_ENTRIES], rounding[CARD_ENTRIES]; /* NaN where the card has none */
} bref_card_row;

typedef struct bref_card {
    size_t count;
    bref_card_row *rows; /* by rising range */
    bool has[CARD_ENTRIES];
} bref_card;

/* The caller frees out->rows in any case. */
bref_status bref_card_take(const bref_columns *columns, bref_card *out, bref_remarks *assumptions,
                           bref_error *err);

/* A row of a trajectory as the entries of a card. */
void bref_card_entries(const bref_row *row, double entries[CARD_ENTRIES]);

#endif
