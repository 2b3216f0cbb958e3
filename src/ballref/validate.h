/* Validation cases.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_VALIDATE_H
#define BALLREF_VALIDATE_H

#include "core.h"

BREF_BEGIN_DECLS

typedef enum bref_case_verdict {
    BREF_CASE_PASS,
    BREF_CASE_KNOWN, /* outside its tolerance, by as much as the case says */
    BREF_CASE_FAIL
} bref_case_verdict;

/* What a case's table is, from the strongest kind of evidence down. */
typedef enum bref_case_evidence {
    BREF_CASE_PROVED,
    BREF_CASE_MEASURED,
    BREF_CASE_PUBLISHED,
    BREF_CASE_CALCULATOR,
    BREF_CASE_ENGINE /* tests a game model, and not the reference */
} bref_case_evidence;

/* As a case file spells it; NULL past the last. */
const char *bref_case_evidence_name(bref_case_evidence evidence);

/* One quantity of a published table. A cell that is empty, or was not reached, is NaN. */
typedef struct bref_case_column {
    const char *name;
    bref_dimension dimension;
    bref_case_verdict verdict;
    double *published, *computed, *allowed;
    size_t worst; /* the row whose difference is the greatest share of what is allowed */
    double share;
    double largest; /* of computed minus published, with its sign */
    double known;   /* what the case says that is; NaN without a known disagreement */
} bref_case_column;

enum { BREF_CASE_CURVE_POINTS = 101, BREF_CASE_FILES = 3 };

typedef struct bref_case {
    const char *title, *origin, *kind, *source, *note, *reason, *cause; /* empty if not given */
    const char *files[BREF_CASE_FILES]; /* those that were read, or NULL */
    bref_case_verdict verdict;
    size_t row_count, column_count;
    bref_case_column axis; /* says where each row is: only `published` is filled */
    bref_case_column *columns;
    bool has_curve; /* the first column from start to end; not where each row has its own inputs */
    double curve_at[BREF_CASE_CURVE_POINTS], curve[BREF_CASE_CURVE_POINTS];
    bref_case_evidence evidence;
    /* A model that the table must tell from the right one, or empty. The case fails unless that
     * model's worst difference, as a share of what is allowed, is above 1 and the case's own. */
    const char *wrong_model;
    double wrong_share; /* NaN without one; infinite if it does not reach a row */
} bref_case;

/* Reads a case file, flies it and judges it. The caller frees *out, which is NULL on failure. */
bref_status bref_solver_validate(bref_solver *solver, const char *path, bref_case **out,
                                 bref_error *err);
void bref_case_free(bref_case *result);

BREF_END_DECLS

#endif
