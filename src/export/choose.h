/* The search for the cheapest candidate: first in evaluations of the forces for each tick, then in
 * effects, then in points of the drag table. */
#ifndef BREF_EXPORT_CHOOSE_H
#define BREF_EXPORT_CHOOSE_H

#include "export/drag_table.h"

typedef struct bref_choice {
    bref_candidate candidate; /* its table, if it has one, is that of `fit` */
    size_t drag_points;
    double miss; /* if nothing meets the limit, that of the costliest steps tried */
    bref_drag_table_fit fit;
} bref_choice;

/* `schemes` has the bit 1 << scheme for each that may be taken. With `whole` false, it settles only
 * the scheme and the substeps. False if nothing is within the limit. */
bool bref_export_choose(bref_trials *trials, unsigned schemes, double limit, bool whole,
                        bref_choice *out);

#endif
