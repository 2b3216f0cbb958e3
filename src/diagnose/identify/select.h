/* The cheapest candidate that meets the rows' noise, and its rivals. What the screening proposes
 * is confirmed by replay. */
#ifndef BREF_DIAGNOSE_IDENTIFY_SELECT_H
#define BREF_DIAGNOSE_IDENTIFY_SELECT_H

#include "diagnose/identify/screen.h"

enum { BREF_MOST_EXPLANATIONS = 12 };

/* No game is explained by more than this cost: the rest would be curve fitting. */
#define BREF_GREATEST_COST 7.5

/* A rival within this of the best cost is as likely, and neither is named. */
#define BREF_TIE_MARGIN 0.08

/* A misfit of 100 sd stands well above the noise, and is still within the linear model's reach. */
#define BREF_LOOSE_MEAN_SQUARE 1e4

typedef struct bref_selection {
    bref_scored nearest; /* the best explanation, or else where the descent ended */
    size_t count;
    bref_scored explanations[BREF_MOST_EXPLANATIONS]; /* those that meet the noise, best first */
} bref_selection;

/* Descends from a candidate to the first explanation, changing only the open slots. */
bref_status bref_descend(bref_fitter *fitter, const bref_candidate *from, bref_slots open,
                         double most_cost, bref_selection *out, bref_error *err);

/* The same, and then on to the cheapest, and its rivals. */
bref_status bref_select(bref_fitter *fitter, const bref_candidate *from, bref_slots open,
                        double most_cost, bref_selection *out, bref_error *err);

/* Whether the data cannot tell an explanation from the best, cost aside. */
bool bref_fits_as_well(const bref_fitter *fitter, const bref_scored *other,
                       const bref_scored *best);

/* The first explanation that blames other causes than the best, fits as well, and costs at most
 * `margin` more; or NULL. */
const bref_scored *bref_selection_rival(const bref_fitter *fitter, const bref_selection *selection,
                                        double margin);

/* The causes of a candidate's faults, as bits. */
unsigned bref_candidate_causes(const bref_premises *premises, const bref_candidate *candidate);

#endif
