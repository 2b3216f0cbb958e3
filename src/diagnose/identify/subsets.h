/* Which few changes to a linear model leave the least residual for their cost: best-subset
 * regression, by a beam search on the normal equations. */
#ifndef BREF_DIAGNOSE_IDENTIFY_SUBSETS_H
#define BREF_DIAGNOSE_IDENTIFY_SUBSETS_H

#include "diagnose/identify/candidate.h"

enum { BREF_MOST_CHANGES = 3, BREF_MOST_SUBSETS = 24 };

/* A change takes over some slots: their columns go, and it brings an offset and its own. */
typedef struct bref_change {
    bref_slots slots;
    double cost;
    size_t offset;       /* the column that it adds to the residual; 0 for none */
    size_t first, count; /* its columns, whose coefficients are free */
} bref_change;

typedef struct bref_regression {
    size_t rows, column_count;
    const double *columns; /* one after another. The first is the residual */
    size_t present_count;  /* the model's own columns come next */
    const bref_slots *present_slots;
    size_t change_count;
    const bref_change *changes;
    size_t most_changes;
    double cost, most_cost;   /* of the model as it is, and of any subset */
    double least_mean_square; /* below which the linear model is not to be trusted */
    bool is_strict;           /* as for bref_merit_of() */
} bref_regression;

typedef struct bref_subset {
    size_t count, changes[BREF_MOST_CHANGES];
    bref_slots slots;
    double cost, mean_square, merit;

} bref_subset;

typedef struct bref_subsets {
    size_t count;
    bref_subset at[BREF_MOST_SUBSETS]; /* by rising merit */
    bref_subset
        closest; /* leaves the least, whatever it costs; it has no changes if there is none */
} bref_subsets;

/* Gives the best subsets of each size: out[0] has single changes. */
bref_status bref_best_subsets(const bref_regression *regression,
                              bref_subsets out[BREF_MOST_CHANGES], bref_error *err);

#endif
