/* How well a set of causes accounts for a card. */
#ifndef BREF_DIAGNOSE_CARD_FIT_H
#define BREF_DIAGNOSE_CARD_FIT_H

#include "diagnose/card/sample.h"

/* The most rows that a sample for fitting may have. */
enum { BREF_FIT_ROWS = 24 };

/* The stage at which a quantity's leading column is fitted; 0 if it is not. */
unsigned bref_card_stage_of(const bref_card_sample *sample, bref_card_quantity quantity);

/* How far a right calculator's cell may be from a prediction. */
double bref_card_cell_limit(const bref_card_sample *sample, bref_card_quantity quantity,
                            size_t index, double rounding);

/* Whether it allows the calculator coarse steps or digits. */
bool bref_card_is_coarse(const bref_card_hypothesis *hypothesis);

/* Fits the hypothesis's numbers and conventions to the columns of sample->stages. */
void bref_card_fit(bref_card_sample *sample, bref_card_hypothesis *hypothesis);

static inline double bref_card_score(const bref_card_hypothesis *hypothesis)
{
    return hypothesis->misfit + hypothesis->complexity;
}

#endif
