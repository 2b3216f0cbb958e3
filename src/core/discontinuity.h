/* Ending steps where the regime changes. A step keeps one regime, so one that ran past an edge
 * would carry an error that its own estimate cannot see. */
#ifndef BREF_CORE_DISCONTINUITY_H
#define BREF_CORE_DISCONTINUITY_H

#include "core/path.h"

/* A step that has been taken and not yet accepted. */
typedef struct bref_attempt {
    const bref_node *from;
    bref_node *to;
    const bref_readings *before, *after;
    int aim_gauge,
        aim_side;    /* the edge that it was meant to end on; side is -1 or +1, 0 for none */
    double harmless; /* an error in velocity that does not matter (m/s) */
    bool crossed;    /* it stands, and the regime has changed... */
    double slip;     /* ...this error in velocity early or late */
} bref_attempt;

/* Predicts the time to the next knot of the drag table, and the side on which it lies; INFINITY if
 * the Mach number is not heading for one steadily. */
double bref_edges_time_to_knot(const bref_regime *regime, const bref_readings *now, int *side);

/* Judges a step. If it may stand, moves the regime over any edge at its end, sets to->leaving and
 * returns true. If not, gives the step to take instead, and its aim; the regime may then have
 * changed at the step's start. */
bool bref_edges_settle(bref_regime *regime, bref_attempt *attempt, double *retry);

#endif
