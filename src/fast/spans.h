/* A short cut through the drag table, for flights of which only the end is wanted.
 *
 * Steps have to end on knots, and most knots only record the rounding of the table's last digit.
 * A span is one cubic that stands for several cells. It is fitted so that a flight through all of
 * it takes the same time, goes as far and falls as far as through the cells. */
#ifndef BREF_FAST_SPANS_H
#define BREF_FAST_SPANS_H

#include "core/drag_curve.h"

/* A span holds while the other forces change the Mach number by at most this share of drag's. */
#define BREF_SPAN_OTHER_FORCES 0.1

/* The flight that spans are sized for. Any other may take them, in more steps. */
typedef struct bref_usual_flight {
    double allowance; /* for a step's error (m) */
    double thickness; /* density times the drag's scale (1/m) */
    double range;
} bref_usual_flight;

/* A copy of the curve with spans, and each piece's ease, for one interpolation. It borrows the
 * table. Release it with free(); NULL without memory. */
bref_drag_curve *bref_drag_curve_with_spans(const bref_drag_curve *curve,
                                            bref_interpolation interpolation,
                                            bref_usual_flight usual);

#endif
