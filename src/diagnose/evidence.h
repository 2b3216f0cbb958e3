/* Figures from a user's file, and the fit of a hypothesis to them. */
#ifndef BREF_DIAGNOSE_EVIDENCE_H
#define BREF_DIAGNOSE_EVIDENCE_H

#include "diagnose/hypothesis.h"

typedef struct bref_figure {
    double value;
    double printing;   /* how far printing may have moved it; INFINITY if it is not to be used */
    double arithmetic; /* how far float32, or a calculator's own steps, may have */
} bref_figure;

/* What the digits show of the arithmetic. */
typedef enum bref_grain { GRAIN_COARSE, GRAIN_UNKNOWN, GRAIN_FINE } bref_grain;

typedef struct bref_evidence_set {
    const bref_suspects *suspects;
    size_t count;
    bref_figure *figures;
    double *predicted;
    bref_grain grain;
    /* Fills `predicted`; false if the flight fails. */
    bool (*predict)(const struct bref_evidence_set *evidence, const bref_hypothesis *hypothesis);
    void *context;
    double *allowance; /* the evaluations of the forces that a search may still spend */
} bref_evidence_set;

/* Makes room for `count` figures. Release it in any case. */
bref_status bref_evidence_allocate(bref_evidence_set *evidence, size_t count, bref_error *err);
void bref_evidence_release(bref_evidence_set *evidence);

typedef struct bref_trial {
    bref_hypothesis hypothesis;
    double cost;
    double misfit; /* the root of the mean square, in units of the rounding */
    /* The worst figure's gap over what rounding allows, in float32 and in float64. */
    double coarse, fine;
} bref_trial;

/* The fit's residuals near its end are about `residual` + `slope` x (change / bref_param_scale()).
 */
typedef struct bref_tangent {
    size_t count;
    bref_param params[PARAM_COUNT];
    double slope[PARAM_COUNT][PARAM_COUNT], residual[PARAM_COUNT];
    double floor; /* the sum of squares that no parameter can lower */
} bref_tangent;

/* Scores a hypothesis as it is, and leaves its figures in `predicted`. */
bref_trial bref_evidence_score(const bref_evidence_set *evidence,
                               const bref_hypothesis *hypothesis);

/* Fits its causes and what it implies, from its present values. `tangent` may be NULL. */
bref_trial bref_evidence_fit(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis,
                             bref_tangent *tangent);

/* Keeps only `causes` of a fitted hypothesis, and gives the misfit that the tangent foretells. */
double bref_tangent_restrict(const bref_evidence_set *evidence, const bref_tangent *tangent,
                             unsigned causes, bref_hypothesis *hypothesis);

#endif
