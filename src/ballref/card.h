/* What is judged on a range card.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CARD_H
#define BALLREF_CARD_H

#include "core.h"

BREF_BEGIN_DECLS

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
