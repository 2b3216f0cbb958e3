/* The search for the cheapest hypothesis that explains the evidence down to its rounding. */
#ifndef BREF_DIAGNOSE_EXPLAIN_H
#define BREF_DIAGNOSE_EXPLAIN_H

#include "diagnose/ledger.h"

bref_status bref_explain(const bref_evidence_set *evidence, bref_explanation *out, bref_error *err);

#endif
