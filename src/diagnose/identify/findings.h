/* A conclusion in words and numbers. */
#ifndef BREF_DIAGNOSE_IDENTIFY_FINDINGS_H
#define BREF_DIAGNOSE_IDENTIFY_FINDINGS_H

#include "diagnose/identify/explain.h"

/* Adds the findings and conventions, each with its share of the worst row's miss, the stepping
 * error and the doubts. The solver holds the reference. */
void bref_findings_report(const bref_premises *premises, const bref_conclusion *conclusion,
                          bref_solver *solver, bref_check *check);

#endif
