/* Whether each column of a card is the reference's. */
#ifndef BREF_DIAGNOSE_CARD_VERDICT_H
#define BREF_DIAGNOSE_CARD_VERDICT_H

#include "diagnose/card/sample.h"

/* Fills in the check's rows, columns and reasons, from a sample of every row. `lag` is 0 for the
 * default. */
void bref_card_judge(const bref_card_sample *sample, double lag, bref_check *check);

/* A flight less another at a row, in those offsets that the card has there. */
bref_miss bref_card_miss(const bref_card_sample *sample, size_t index,
                         const bref_card_values *flight, const bref_card_values *other);

/* The card's leading cells at a row. */
bref_card_values bref_card_values_at(const bref_card_sample *sample, size_t index);

#endif
