/* A short cut through the drag table, for flights of which only the end is wanted.
 *
 * Steps have to end on knots, and most knots only record the rounding of the table's last digit.
 * A span is one cubic that stands for several cells. It is fitted so that a flight through all of
 * it takes the same time, goes as far and falls as far as through the cells. */
#ifndef BREF_FAST_SPANS_H
#define BREF_FAST_SPANS_H

#include "core/model.h"

/* A span holds while the other forces change the Mach number by at most this share of drag's. */
#define BREF_SPAN_OTHER_FORCES 0.1

typedef struct bref_piece_data {
    int64_t below; /* the index of the cell below; for the first, its own */
    /* Of the span from the top of that cell down; infinite without one. Over density times the
     * drag's scale, they are the time through it, times the airspeed, and the least local error (m)
     * that must be allowed to take it. */
    double span_length, span_error;
    double error_constant; /* see step4_in_piece(); 0 if unknown */
} bref_piece_data;

/* The curve's n cells, then the span from the top of cell i down as piece n + i. */
typedef struct bref_spans {
    bref_drag_piece *pieces;
    bref_piece_data *data;
    double smoothness;
} bref_spans;

/* The share of the tolerance for which to size the steps on this curve, which may be NULL. It is 1
 * for the standard tables. On a noisy curve the steps' errors are as large as their estimates, and
 * all of one sign, so each rough cell has to take its part of the tolerance. */
double bref_curve_smoothness(const bref_drag_curve *curve);

/* The flight that spans are sized for. Any other may take them, in more steps. */
typedef struct bref_usual_flight {
    double tolerance;
    double drag_factor; /* density times the drag's scale (1/m) */
    double range;
} bref_usual_flight;

/* Release it with free(); NULL without memory. */
bref_spans *bref_spans_new(const bref_drag *drag, bref_usual_flight usual);

#endif
