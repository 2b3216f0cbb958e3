/* What is left of each column of a card, once the findings are taken out. */
#ifndef BREF_DIAGNOSE_CARD_REMAINDER_H
#define BREF_DIAGNOSE_CARD_REMAINDER_H

#include "diagnose/card/fit.h"

/* Fills in the residual and the remainder, against whole->predicted. False if no more is left than
 * rounding and a right calculator's own steps. A column that failed is left over in any case if
 * nothing has been named for it. */
bool bref_card_measure_remainder(const bref_card_sample *whole, bref_check *check);

#endif
