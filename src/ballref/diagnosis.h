/* Why a log or a range card differs from the reference.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_DIAGNOSIS_H
#define BALLREF_DIAGNOSIS_H

#include "game.h"

BREF_BEGIN_DECLS

enum { BREF_MAX_FINDINGS = 8, BREF_MAX_RULES = 40 };

typedef struct bref_finding {
    const char *cause;
    double value; /* SI; NaN if `words` says it */
    bref_dimension dimension;
    char words[96];
    char remark[160];
    bref_miss share; /* of the worst miss */
} bref_finding;

/* What no finding accounts for. */
typedef struct bref_remainder {
    char text[240]; /* empty if nothing is left */
} bref_remainder;

BREF_END_DECLS

#endif
