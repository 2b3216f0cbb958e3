/* A drag law, known by its fine shape: the knots of a table, or the edges of bands. That shape
 * shows even beside a smooth force of any size. */
#ifndef BREF_DIAGNOSE_IDENTIFY_FINGERPRINT_H
#define BREF_DIAGNOSE_IDENTIFY_FINGERPRINT_H

#include "diagnose/identify/fit.h"

/* Adds the law whose shape the rows have, if that is not the scenario's and stands out from all
 * the others. The fitter holds BREF_FEW_ROWS at most. */
void bref_add_fingerprinted_law(bref_fitter *fitter, bref_candidate *known);

#endif
