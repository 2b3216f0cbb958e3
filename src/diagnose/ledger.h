/* The hypotheses that were tried, and which of them is best. */
#ifndef BREF_DIAGNOSE_LEDGER_H
#define BREF_DIAGNOSE_LEDGER_H

#include "diagnose/evidence.h"

enum { BREF_MAX_RIVALS = 3, BREF_MAX_ACCEPTED = 256 };

typedef struct bref_explanation {
    bool found; /* if not, `best` is what comes nearest for its cost */
    bref_trial best;
    size_t rival_count;
    bref_trial rivals[BREF_MAX_RIVALS]; /* as few causes, but other ones */
} bref_explanation;

typedef struct bref_ledger {
    const bref_evidence_set *evidence;
    size_t accepted_count;
    bref_trial accepted[BREF_MAX_ACCEPTED];
    const bref_trial *best; /* NULL, or one of those */
    bool unproven;          /* the best has changed since it was simplified */
    bref_trial nearest;     /* of all that were fitted, by merit */
} bref_ledger;

/* The ledger must be all zeros. */
void bref_ledger_start(bref_ledger *ledger, const bref_evidence_set *evidence);
void bref_ledger_close(const bref_ledger *ledger, bref_explanation *out);

/* Fits a hypothesis, and enters it if it explains the evidence. */
bref_trial bref_ledger_try(bref_ledger *ledger, const bref_hypothesis *hypothesis);

/* The greatest cost that is still worth trying; negative once the allowance is spent. */
double bref_ledger_budget(const bref_ledger *ledger);

/* Makes each part of the best explanation show that it is needed. */
void bref_ledger_simplify(bref_ledger *ledger);

/* Lower is better. Short of an explanation, a cause is worth its place if it cuts the misfit
 * fivefold. */
double bref_merit(double cost, double misfit);

/* Whether a trial leans on float32's rounding, of which the digits give no proof. */
bool bref_trial_is_loose(const bref_evidence_set *evidence, const bref_trial *trial);

/* Whether another trial explains the evidence as well as the best. */
bool bref_trial_ties(const bref_evidence_set *evidence, const bref_explanation *explanation,
                     const bref_trial *trial);

#endif
