/* The diagnosis of one shot of a log, as its verdict calls it. */
#ifndef BREF_DIAGNOSE_IDENTIFY_IDENTIFY_H
#define BREF_DIAGNOSE_IDENTIFY_IDENTIFY_H

#include "diagnose/check.h"
#include "diagnose/log/track.h"

typedef struct bref_diagnosis bref_diagnosis;

/* Before the verdict: fills in the check's rules, precision, residual and `explained`. If the
 * track's heading is not exact and the log is explained, turns it to the launch's own direction.
 * The caller frees *out in any case. */
bref_status bref_diagnosis_identify(bref_inquiry *inquiry, bref_track *track, bref_diagnosis **out,
                                    bref_error *err);

/* The velocity with which the log's shot left, for a scenario that does not state it. */
bref_vec3 bref_diagnosis_launch(const bref_diagnosis *d);

/* After the verdict: fills in the findings with their shares of the worst row's miss, the
 * remainder and the identified scenario. */
bref_status bref_diagnosis_name_causes(bref_diagnosis *d, bref_error *err);

void bref_diagnosis_free(bref_diagnosis *d);

#endif
