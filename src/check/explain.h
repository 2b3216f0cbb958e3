/* The search for the cheapest hypothesis that explains the evidence down to its rounding. */
#ifndef BREF_CHECK_EXPLAIN_H
#define BREF_CHECK_EXPLAIN_H

#include "check/evidence.h"

enum { BREF_MAX_RIVALS = 3 };

typedef struct bref_explanation {
    bool found; /* if not, `best` is what comes nearest for its cost */
    bref_trial best;
    size_t rival_count;
    bref_trial rivals[BREF_MAX_RIVALS]; /* as few causes, but other ones */
} bref_explanation;

bref_status bref_explain(const bref_evidence_set *evidence, bref_explanation *out, bref_error *err);

/* Whether another trial explains the evidence as well as the best. */
bool bref_trial_ties(const bref_evidence_set *evidence, const bref_explanation *explanation,
                     const bref_trial *trial);

#endif
