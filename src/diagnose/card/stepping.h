/* What a first-order scheme does to a card. */
#ifndef BREF_DIAGNOSE_CARD_STEPPING_H
#define BREF_DIAGNOSE_CARD_STEPPING_H

#include "diagnose/card/sample.h"

/* Puts in `effect` what the scheme adds to each row of the sample, for each second of its step. */
void bref_card_measure_stepping(bref_card_sample *sample, const char *scheme,
                                bref_card_values *effect);

#endif
