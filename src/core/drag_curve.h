/* Cd against Mach: the standard tables, and any table as one cubic between each two knots. */
#ifndef BREF_CORE_DRAG_CURVE_H
#define BREF_CORE_DRAG_CURVE_H

#include <gsl/gsl_poly.h>

typedef enum bref_family {
    BREF_G1,
    BREF_G2,
    BREF_G5,
    BREF_G6,
    BREF_G7,
    BREF_G8,
    BREF_GI,
    BREF_GS,
    BREF_RA4,
    BREF_FAMILY_COUNT
} bref_family;

typedef struct bref_drag_point {
    double mach, cd;
} bref_drag_point;

typedef struct bref_drag_table {
    const char *name;
    size_t count;
    const bref_drag_point *points;
} bref_drag_table;

const bref_drag_table *bref_drag_table_of(bref_family family);

typedef enum bref_interpolation { BREF_STEFFEN, BREF_LINEAR } bref_interpolation;

/* Cd = sum of cubic[i] (Mach - start)^i */
typedef struct bref_drag_piece {
    double start, cubic[4];
    double end; /* infinite for the last */
} bref_drag_piece;

static inline double bref_drag_piece_at(const bref_drag_piece *piece, double mach)
{
    return gsl_poly_eval(piece->cubic, 4, mach - piece->start);
}

typedef struct bref_drag_curve {
    size_t count;
    double *mach, *cd;
    /* For each interpolation, count + 1 pieces: piece i ends at mach[i]. The outer two keep the
     * table's end values. */
    bref_drag_piece *pieces[2];
} bref_drag_curve;

/* From three or more points with rising Mach. Release it with free(); NULL without memory. */
bref_drag_curve *bref_drag_curve_new(const double *mach, const double *cd, size_t count);
bref_drag_curve *bref_drag_curve_of_family(bref_family family);

#endif
