#ifndef BREF_INPUT_DRAG_FILE_H
#define BREF_INPUT_DRAG_FILE_H

#include "ballref/input.h"

enum { BREF_MAX_DRAG_POINTS = 5000 };

/* At least three points, with Mach >= 0 and strictly rising, and Cd > 0. */
typedef struct bref_drag_file {
    size_t count;
    double *mach, *cd;
    double mass, diameter, length; /* 0 where the file gives none */
} bref_drag_file;

/* On failure there is nothing to release. */
bref_status bref_drag_file_read(const bref_source *source, bref_drag_file *out, bref_error *err);
bref_status bref_drag_file_of_points(const double *mach, const double *cd, size_t count,
                                     bref_drag_file *out, bref_error *err);
void bref_drag_file_release(bref_drag_file *file);

#endif
