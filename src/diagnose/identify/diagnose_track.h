/* The diagnosis of one per-tick log. */
#ifndef BREF_DIAGNOSE_IDENTIFY_DIAGNOSE_TRACK_H
#define BREF_DIAGNOSE_IDENTIFY_DIAGNOSE_TRACK_H

#include "diagnose/findings.h"
#include "diagnose/identify/identify.h"
#include "diagnose/identify/replay.h"

struct bref_diagnosis {
    bref_inquiry *inquiry;
    bref_track *track;
    bref_suspects suspects;
    bref_replay replay;
    bref_explanation explanation;
    bool loosened; /* it fitted the start of the log far better than the whole */
    const bref_judge *judge;
};

/* Fills in the explanation, and the result's rules, precision and residual. */
bref_status bref_diagnose_track(bref_diagnosis *job, bref_error *err);

#endif
