/* Test vectors for other people's solvers: each effect alone, and mirrored.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_VECTORS_H
#define BALLREF_VECTORS_H

#include "core.h"

BREF_BEGIN_DECLS

/* A member that is zero or NULL takes its default. */
typedef struct bref_vector_options {
    double within;                        /* the greatest tolerance of any case: 1 cm */
    const char *drag_interpolation, *air; /* values of those keys: steffen, layered */
} bref_vector_options;

typedef struct bref_vector {
    const char *name, *drag;
    const char *baseline; /* the earlier case that lacks just this effect, or NULL */
    const char *mirror;   /* the case with the effect the other way, or NULL */
    bref_scenario *scenario;
    bref_trajectory *flight; /* with its bound */
    double effect;    /* from the baseline's last row to this one's; NaN without a baseline */
    double tolerance; /* the miss allowed in each row */
    const char *drag_interpolation, *air;
    char file_stem[64]; /* where a proved case keeps its name */
} bref_vector;

typedef struct bref_vectors {
    bref_vector_options options; /* with the defaults filled in */
    size_t count;
    bref_vector *cases;
} bref_vectors;

/* Flies every case. `options` may be NULL. The caller frees *out, which is NULL on failure. */
bref_status bref_solver_vectors(bref_solver *solver, const bref_vector_options *options,
                                bref_vectors **out, bref_error *err);

/* The same for the cases in `folder`, the installed validation/proved. Their rows hold the proved
 * figures: range, time, position, velocity and what follows from them. `within` may be 0. */
bref_status bref_solver_proved_vectors(bref_solver *solver, const char *folder, double within,
                                       bref_vectors **out, bref_error *err);
void bref_vectors_free(bref_vectors *vectors);

typedef struct bref_convention {
    const char *name, *text;
} bref_convention;

/* The frame, signs and equations of the cases, in words; NULL past the last. */
const bref_convention *bref_convention_at(size_t index);

BREF_END_DECLS

#endif
