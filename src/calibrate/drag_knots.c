/* The prior is that of a smoothing spline: the factor's slope wanders as a Wiener process in Mach.
 * Its sizes are wide enough for the band to hold the other standard curves
 * (tests/calibrate/drag_curve.c). */
#include "calibrate/drag_knots.h"

#include <math.h>

#define SLOPE_SD 0.5      /* of the log factor, for each unit of Mach */
#define SLOPE_WANDER 0.4  /* its sd's growth over one unit of Mach */
#define TRANSONIC_GAIN 60 /* both are this much greater at the drag rise, where shapes differ */
#define RISE_MACH 0.95
#define RISE_WIDTH 0.17

static double wander_gain(double mach)
{
    return 1 + TRANSONIC_GAIN * exp(-pow((mach - RISE_MACH) / RISE_WIDTH, 2));
}

/* Knots are evenly spread in this, so five times as dense at the drag rise. */
static double stretched(double mach)
{
    return mach + 4 * RISE_WIDTH * erf((mach - RISE_MACH) / RISE_WIDTH);
}

void bref_drag_knots_place(bref_family standard, double least_mach, double most_mach,
                           bref_drag_knots *out)
{
    const bref_drag_table *table = bref_drag_table_of(standard);
    size_t first = 0;

    while (first + 3 < table->count && table->points[first + 1].mach <= least_mach) {
        first++;
    }
    size_t last = first + 2;
    while (last + 1 < table->count && table->points[last].mach < most_mach) {
        last++;
    }
    const double spacing =
        (stretched(table->points[last].mach) - stretched(table->points[first].mach)) /
        (BREF_MOST_KNOTS - 2);

    *out = (bref_drag_knots){0};
    for (size_t i = first; i <= last; i++) {
        const double mach = out->mach[out->point_count] = table->points[i].mach;
        out->standard_cd[out->point_count++] = table->points[i].cd;
        if (i == first || i == last ||
            stretched(mach) - stretched(out->knots[out->count - 1]) >= spacing) {
            out->knots[out->count++] = mach;
        }
    }
}

size_t bref_drag_knots_locate(const bref_drag_knots *curve, size_t point, double *share)
{
    const double mach = curve->mach[point];
    size_t below = 0;

    while (below + 2 < curve->count && curve->knots[below + 1] <= mach) {
        below++;
    }
    *share = (mach - curve->knots[below]) / (curve->knots[below + 1] - curve->knots[below]);
    return below;
}

double bref_drag_knots_cd(const bref_drag_knots *curve, const double *log_factors, size_t point)
{
    double share = 0;
    const double *pair = log_factors + bref_drag_knots_locate(curve, point, &share);
    return curve->standard_cd[point] * exp((1 - share) * pair[0] + share * pair[1]);
}

/* The mean of wander^2 h^3 (s (1 - s))^2 / 3 over a span h, at shares s of it. */
double bref_drag_knots_variance_between(const bref_drag_knots *curve, size_t point)
{
    double share = 0;
    const double *pair = curve->knots + bref_drag_knots_locate(curve, point, &share);
    const double wander = SLOPE_WANDER * wander_gain(curve->mach[point]);
    return wander * wander * pow(pair[1] - pair[0], 3) / 90;
}

void bref_drag_knots_prior(const bref_drag_knots *curve, const double *log_factors,
                           double *residuals)
{
    const double *knots = curve->knots;
    double slope = 0;

    for (size_t i = curve->count - 1; i > 0; i--) {
        const double slope_above = slope;
        const double sd = i + 1 == curve->count
                              ? SLOPE_SD
                              : SLOPE_WANDER * sqrt((knots[i + 1] - knots[i - 1]) / 2);
        slope = (log_factors[i] - log_factors[i - 1]) / (knots[i] - knots[i - 1]);
        residuals[i - 1] = (slope - slope_above) / (sd * wander_gain(knots[i]));
    }
}
