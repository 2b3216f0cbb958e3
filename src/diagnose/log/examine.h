/* The check of a log's shots: against the reference, or against another log's. */
#ifndef BREF_DIAGNOSE_LOG_EXAMINE_H
#define BREF_DIAGNOSE_LOG_EXAMINE_H

#include "diagnose/check.h"
#include "diagnose/log/log.h"
#include "diagnose/log/verdict.h"

/* These fill in `checks`, which has one for each shot of `log`. */
bref_status bref_check_shots(bref_inquiry *inquiry, const bref_log *log, bref_checks *checks,
                             bref_error *err);
bref_status bref_check_against(bref_inquiry *inquiry, const bref_log *log, const bref_log *other,
                               bref_checks *checks, bref_error *err);

/* ---- Their steps. Each writes to inquiry->check. ---- */

/* Builds the model. A scenario without drag gives way to *copy, which the caller frees. */
bref_status bref_inquiry_prepare(bref_inquiry *inquiry, bref_scenario **copy, bref_error *err);

/* A track of fewer than two rows is not finite, and its check is then complete. */
bref_status bref_shot_take(const bref_inquiry *inquiry, const bref_log *log, size_t index,
                           bref_track *track, bref_error *err);

/* Diagnoses it, and judges it by `other` or, if that is NULL, by the reference. */
bref_status bref_shot_examine(bref_inquiry *inquiry, bref_track *track, const bref_standard *other,
                              bref_error *err);

/* Settles the reasons by the findings, where the options ask for that. */
void bref_shot_conclude(const bref_track *track, bref_check *check);

bool bref_check_has_rule(const bref_check *check, const char *name);

#endif
