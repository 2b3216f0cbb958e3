/* A track against the path that it should follow. */
#ifndef BREF_DIAGNOSE_LOG_VERDICT_H
#define BREF_DIAGNOSE_LOG_VERDICT_H

#include "diagnose/log/track.h"
#include "game/miss.h"

typedef struct bref_standard {
    const bref_path *path; /* the reference, or another log */
    const bref_sight *sight;
    bool by_time;
    double rounding; /* of the path itself (m) */
    bool is_flat;    /* windage is not judged */
} bref_standard;

/* A row as a point of a flight. Its velocity is the slope of the positions over `stride` rows. */
bref_view bref_track_view(const bref_track *track, const bref_sight *sight, size_t row,
                          size_t stride);

/* Over how many rows that slope is taken. */
size_t bref_track_view_stride(const bref_track *track);

bref_miss bref_standard_miss(const bref_standard *standard, const bref_view *point);

/* Fills in the check's rows, which it has room for, its worst miss and its lag, and adds the
 * reasons `miss` and `lag`. Its later rows count toward the lag. */
void bref_verdict_fill(const bref_standard *standard, const bref_track *track, bref_check *check);

#endif
