/* What is judged on a range card.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CARD_H
#define BALLREF_CARD_H

#include "core.h"

BREF_BEGIN_DECLS

/* The worst cell of a column, against some flight. */
typedef struct bref_card_gap {
    double size;  /* the card minus the flight: in m, or as a share of a speed, time or energy */
    double range; /* of that cell */
    bool matters; /* it is more than is allowed for */
} bref_card_gap;

typedef struct bref_card_column {
    char heading[96];
    const char *quantity;  /* "path", "drop", "windage", "speed", "time", "energy" and so on */
    bool is_offset;        /* its gaps are lengths, even where its cells are angles */
    bool is_sideways;      /* ...to the right, not upward */
    double allowed;        /* beyond the printed rounding, in the unit of its gaps */
    bref_card_gap verdict; /* against the reference; it matters if the column fails */
    bref_card_gap left;    /* against the findings; it matters if they do not explain the column */
    double factor;         /* NaN, unless what is left is one factor on every cell */
} bref_card_column;

enum { BREF_MAX_CARD_COLUMNS = 24 };

typedef struct bref_card_verdict {
    bool aims_each_row; /* a table of elevation against range */
    size_t column_count;
    bref_card_column columns[BREF_MAX_CARD_COLUMNS];
} bref_card_verdict;

/* Path, windage and speed at a published range; NaN where there is none. */
typedef struct bref_card_figures {
    double path, windage, speed;
} bref_card_figures;

typedef struct bref_published_comparison {
    double range;
    bref_card_figures log, reference, published;
} bref_published_comparison;

BREF_END_DECLS

#endif
