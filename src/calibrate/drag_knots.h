/* A drag curve as a standard one times a factor, whose logarithm is linear between knots. */
#ifndef BREF_CALIBRATE_DRAG_KNOTS_H
#define BREF_CALIBRATE_DRAG_KNOTS_H

#include "core/drag_curve.h"

enum { BREF_MOST_KNOTS = 24, BREF_MOST_CURVE_POINTS = 128 };

/* The curve has the standard's own points. The knots are among them, the first and last too. */
typedef struct bref_drag_knots {
    size_t point_count, count;
    double mach[BREF_MOST_CURVE_POINTS], standard_cd[BREF_MOST_CURVE_POINTS];
    double knots[BREF_MOST_KNOTS];
} bref_drag_knots;

/* Over the fewest points, three at least, that span these Mach numbers. */
void bref_drag_knots_place(bref_family standard, double least_mach, double most_mach,
                           bref_drag_knots *out);

/* The knot below a point, and how far the point is toward the next, from 0 to 1. */
size_t bref_drag_knots_locate(const bref_drag_knots *curve, size_t point, double *share);

double bref_drag_knots_cd(const bref_drag_knots *curve, const double *log_factors, size_t point);

/* Of the log factor near a point, about the straight line between its knots. */
double bref_drag_knots_variance_between(const bref_drag_knots *curve, size_t point);

/* Fills count - 1 residuals, whose sd for real bullets is about 1. */
void bref_drag_knots_prior(const bref_drag_knots *curve, const double *log_factors,
                           double *residuals);

#endif
