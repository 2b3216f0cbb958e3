/* Cd against Mach, as a polynomial between each two knots of a standard table. */
#ifndef PROVER_DRAG_H
#define PROVER_DRAG_H

#include "series.h"

enum { MOST_KNOTS = 128 };

typedef struct drag_table {
    int count; /* of knots; piece i lies between knots i and i + 1 */
    series mach[MOST_KNOTS], cd[MOST_KNOTS];
    series cubic[MOST_KNOTS][4]; /* in powers of Mach less the piece's first knot */
} drag_table;

/* Reads one family from the file of tables, and joins its knots by straight lines or by Steffen's
 * monotone cubics. */
void drag_table_read(const char *path, const char *family, bool linear, drag_table *out);

/* A piece's polynomial, wherever `mach` is. */
series drag_piece_at(const drag_table *table, int piece, series mach);

#endif
