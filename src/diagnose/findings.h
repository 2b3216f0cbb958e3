/* A hypothesis in words and numbers. */
#ifndef BREF_DIAGNOSE_FINDINGS_H
#define BREF_DIAGNOSE_FINDINGS_H

#include "diagnose/explain.h"
#include "input/remarks.h"

/* What the findings need to know of a log or a card. */
typedef struct bref_witness {
    const bref_suspects *suspects;
    double elevation; /* of the explanation's launch, above the line of sight */
    bool aims_itself; /* that launch hits the zero or the target, by the explanation's physics */

    /* The hypothesis against the reference, at the worst row. */
    bref_miss (*miss_of)(const void *context, const bref_hypothesis *hypothesis);
    const void *context;
} bref_witness;

/* Fills in the findings, the conventions, the rule's own share, and the rivals as doubts. */
void bref_findings_fill(const bref_witness *witness, const bref_explanation *explanation,
                        bref_check *check);

/* Fills in every rule that explains a log as well as the best. It may put one of those in the
 * best's place: a rule under which the damping is a round number, or an engine with its cap. */
void bref_rules_fill(const bref_evidence_set *evidence, bref_explanation *explanation,
                     bref_check *check);

#endif
