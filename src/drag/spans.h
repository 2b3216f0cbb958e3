/* A short cut through the drag table, for flights of which only the end is wanted.
 *
 * Steps have to end on knots, and most knots only record the rounding of the table's last digit.
 * A span is one cubic that stands for several cells. It is fitted so that a flight through all of
 * it takes the same time, goes as far and falls as far as through the cells. */
#ifndef BREF_DRAG_SPANS_H
#define BREF_DRAG_SPANS_H

#include "drag/curve.h"

/* A span holds while the other forces change the Mach number by at most this share of drag's. */
#define BREF_SPAN_OTHER_FORCES 0.1

/* A copy of the curve with spans that suit steps of this error (m), for one interpolation.
 * It borrows the table. Release it with free(); NULL without memory. */
bref_drag_curve *bref_drag_curve_with_spans(const bref_drag_curve *curve,
                                            bref_interpolation interpolation, double allowance);

#endif
