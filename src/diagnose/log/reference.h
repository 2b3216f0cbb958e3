/* The reference's flight beside a log's. */
#ifndef BREF_DIAGNOSE_LOG_REFERENCE_H
#define BREF_DIAGNOSE_LOG_REFERENCE_H

#include "diagnose/check.h"
#include "diagnose/log/verdict.h"

/* A log must reach this share of the flight that it stands for. */
#define BREF_LEAST_COVERAGE 0.9

/* Before the diagnosis: sets the solver's launch, and the track's start and heading. */
bref_status bref_reference_start(bref_inquiry *inquiry, bref_track *track, bref_error *err);

/* After it: flies the reference as far as the log goes, and judges the log's coverage. `fitted`
 * serves for what the scenario does not state of the launch. */
bref_status bref_reference_finish(bref_inquiry *inquiry, bref_track *track, bref_vec3 fitted,
                                  bref_standard *out, bref_error *err);

#endif
