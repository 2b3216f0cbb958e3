/* The search for the cheapest hypothesis that explains the evidence down to its rounding. */
#ifndef BREF_CHECK_EXPLAIN_H
#define BREF_CHECK_EXPLAIN_H

#include "check/ledger.h"

bref_status bref_explain(const bref_evidence_set *evidence, bref_explanation *out, bref_error *err);

#endif
