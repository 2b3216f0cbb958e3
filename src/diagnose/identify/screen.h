/* Reads the forces from the rows: every term of the table is a column of a linear model of the
 * innovations, and the few that leave the least are proposed. This is sparse identification
 * (Brunton, Proctor and Kutz, PNAS 113, 2016), with the filter in the place of differencing. */
#ifndef BREF_DIAGNOSE_IDENTIFY_SCREEN_H
#define BREF_DIAGNOSE_IDENTIFY_SCREEN_H

#include "diagnose/identify/fit.h"

enum { BREF_MOST_PROPOSALS = 9 };

typedef struct bref_screen_limits {
    bref_slots open; /* may change */
    size_t most_changes;
    double most_cost, most_mean_square;
    const bref_setting *barred; /* NULL, or a term and variant that may not be added */
} bref_screen_limits;

typedef struct bref_proposals {
    size_t count;
    bref_candidate at[BREF_MOST_PROPOSALS];
} bref_proposals;

/* Through the fitter's loose filter. */
bref_status bref_screen(bref_fitter *fitter, const bref_candidate *from,
                        const bref_screen_limits *limits, bref_proposals *out, bref_error *err);

#endif
