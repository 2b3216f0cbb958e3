/* One of the core's smooth pieces, as the coefficients that fast/equations.h takes. */
#ifndef BREF_FAST_PIECE_H
#define BREF_FAST_PIECE_H

#include "core/forces.h"
#include "fast/air_series.h"

typedef struct bref_held_piece {
    bref_air_series air;
    double scale, extra_power, bc_slope; /* of the drag: see general_forces */
    bref_forces core;                    /* its interval of the Mach number is not used */
} bref_held_piece;

/* The series about the last muzzle, which the next shot is likely to share. */
typedef struct bref_air_cache {
    bref_air_layer layer;
    bref_air_series series;
} bref_air_cache;

/* In the muzzle's layer of the air, and the first interval of the other event functions. Without
 * `watching` it has no intervals. */
void bref_piece_start(bref_held_piece *piece, const bref_model *model, bref_air_cache *cache,
                      bool watching);

/* To the next interval below (-1) or above (+1), or to that of a value. */
void bref_piece_cross(bref_held_piece *piece, bref_event_function function, int side);
void bref_piece_follow(bref_held_piece *piece, bref_event_function function, double value);

void bref_piece_centre_air(bref_held_piece *piece, double height);

/* Whether it lies past either end of the standard atmosphere. */
static inline bool bref_piece_left_atmosphere(const bref_held_piece *piece)
{
    const bref_interval *layer = &piece->core.interval[BY_ALTITUDE];
    return layer->count && (layer->index == 0 || layer->index == layer->count);
}

#endif
