#include "core/drag_curve.h"

#include "base/gsl_memory.h"

#include <gsl/gsl_interp.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_STANDARD_TABLE = 128, STEFFEN_ARRAYS = 5 };

/* The cubic with the given values and slopes at both ends. */
static bref_drag_piece hermite_piece(const double mach[2], const double cd[2], double slope0,
                                     double slope1)
{
    const double width = mach[1] - mach[0];
    const double chord = (cd[1] - cd[0]) / width;
    return (bref_drag_piece){.cubic = {cd[0], slope0, (3 * chord - 2 * slope0 - slope1) / width,
                                       (slope0 + slope1 - 2 * chord) / (width * width)}};
}

static void fill_pieces(bref_drag_curve *curve, const gsl_interp *steffen)
{
    const double *mach = curve->mach;
    const double *cd = curve->cd;
    const size_t last = curve->count - 1;
    double slope = gsl_interp_eval_deriv(steffen, mach, cd, mach[0], NULL);

    for (size_t i = 0; i < last; i++) {
        const double next = gsl_interp_eval_deriv(steffen, mach, cd, mach[i + 1], NULL);
        const double chord = (cd[i + 1] - cd[i]) / (mach[i + 1] - mach[i]);
        curve->pieces[BREF_STEFFEN][i + 1] = hermite_piece(mach + i, cd + i, slope, next);
        curve->pieces[BREF_LINEAR][i + 1] = (bref_drag_piece){.cubic = {cd[i], chord}};
        slope = next;
    }
    for (int kind = BREF_STEFFEN; kind <= BREF_LINEAR; kind++) {
        bref_drag_piece *pieces = curve->pieces[kind];
        pieces[0] = (bref_drag_piece){.cubic = {cd[0]}};
        pieces[last + 1] = (bref_drag_piece){.cubic = {cd[last]}};
        for (size_t i = 0; i <= last + 1; i++) {
            pieces[i].start = i > 0 ? mach[i - 1] : 0;
            pieces[i].end = i <= last ? mach[i] : INFINITY;
        }
    }
}

bref_drag_curve *bref_drag_curve_new(const double *mach, const double *cd, size_t count)
{
    const size_t size = sizeof(bref_drag_curve) + 2 * count * sizeof(double) +
                        2 * (count + 1) * sizeof(bref_drag_piece);
    bref_drag_curve *curve = count >= 3 ? calloc(1, size) : NULL;
    gsl_interp *steffen = curve && bref_gsl_can_allocate(STEFFEN_ARRAYS * count)
                              ? gsl_interp_alloc(gsl_interp_steffen, count)
                              : NULL;
    if (!steffen) {
        free(curve);
        return NULL;
    }
    curve->count = count;
    curve->mach = memcpy(curve + 1, mach, count * sizeof *mach);
    curve->cd = memcpy(curve->mach + count, cd, count * sizeof *cd);
    curve->pieces[BREF_STEFFEN] = (bref_drag_piece *)(curve->cd + count);
    curve->pieces[BREF_LINEAR] = curve->pieces[BREF_STEFFEN] + count + 1;
    gsl_interp_init(steffen, mach, cd, count);
    fill_pieces(curve, steffen);
    gsl_interp_free(steffen);
    return curve;
}

bref_drag_curve *bref_drag_curve_of_family(bref_family family)
{
    const bref_drag_table *table = bref_drag_table_of(family);
    double mach[LONGEST_STANDARD_TABLE] = {0};
    double cd[LONGEST_STANDARD_TABLE] = {0};

    for (size_t i = 0; i < table->count; i++) {
        mach[i] = table->points[i].mach;
        cd[i] = table->points[i].cd;
    }
    return bref_drag_curve_new(mach, cd, table->count);
}
