/* A hypothesis, played on a log's own clock by the game's rules. */
#ifndef BREF_DIAGNOSE_IDENTIFY_REPLAY_H
#define BREF_DIAGNOSE_IDENTIFY_REPLAY_H

#include "diagnose/evidence.h"
#include "diagnose/log/track.h"
#include "measure/solver.h"

typedef struct bref_replay {
    const bref_suspects *suspects;
    const bref_track *track;
    bref_solver *solver;       /* lends its integrator and first spare path */
    double elevation, bearing; /* the scenario's */
    bref_grain grain;
    bool sketch; /* for a long log: predict with long steps, and extrapolate to its tick */
    double allowance;
    size_t row_count;
    size_t *rows; /* those of the track that are evidence, BREF_CHANNELS figures each */
    bref_evidence_set evidence;
} bref_replay;

/* Takes up to `most` of the rows before `end` as evidence. Release it in any case. */
bref_status bref_replay_sample(bref_replay *replay, size_t end, size_t most, bref_error *err);
void bref_replay_release(bref_replay *replay);

/* The `predict` of that evidence. */
bool bref_replay_predict(const bref_evidence_set *evidence, const bref_hypothesis *hypothesis);

bref_vec3 bref_replay_launch(const bref_replay *replay, const bref_hypothesis *hypothesis);

/* Where and when the hypothesis reaches `range` along the line of sight. If that is NaN or never
 * reached: where it is at the row's time. */
bref_vec3 bref_replay_reach(const bref_replay *replay, const bref_hypothesis *hypothesis,
                            size_t row, double range, double *time);

#endif
