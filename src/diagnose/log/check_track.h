/* The check of one per-tick log. */
#ifndef BREF_DIAGNOSE_LOG_CHECK_TRACK_H
#define BREF_DIAGNOSE_LOG_CHECK_TRACK_H

#include "diagnose/check.h"
#include "diagnose/findings.h"
#include "diagnose/identify/replay.h"

typedef struct bref_track_check {
    bref_inquiry *inquiry;
    bref_track track;
    bref_suspects suspects;
    bref_replay replay;
    bref_explanation explanation;
    bool loosened; /* it fitted the start of the log far better than the whole */
} bref_track_check;

/* Fills in the explanation, and the result's rules, precision and residual. */
bref_status bref_diagnose_track(bref_track_check *job, bref_error *err);

#endif
