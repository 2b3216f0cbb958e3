/* The search for the causes that account for a card. */
#ifndef BREF_DIAGNOSE_CARD_SEARCH_H
#define BREF_DIAGNOSE_CARD_SEARCH_H

#include "diagnose/card/fit.h"

enum { BREF_MAX_ANSWERS = 8 };

/* A hypothesis that scores this much worse than another is 12 times less likely. Nearer than that,
 * the card does not decide between them. */
#define BREF_CARD_TIE 5.0

typedef struct bref_card_answers {
    size_t count;                                /* one or more */
    bref_card_hypothesis list[BREF_MAX_ANSWERS]; /* the likeliest first */
    unsigned stages;                             /* whose columns each of them meets */
} bref_card_answers;

bool bref_card_has_cause(const bref_card_hypothesis *hypothesis, const bref_card_cause *cause);

/* `start` holds what the scenario leaves open, if anything. */
void bref_card_search(bref_card_sample *sample, const bref_card_hypothesis *start,
                      bref_card_answers *out);

#endif
