#ifndef BREF_STUDY_STUDY_H
#define BREF_STUDY_STUDY_H

#include "game/game.h"
#include "measure/solver.h"

static inline const bref_row *bref_study_end(const bref_study *study)
{
    return &study->points[BREF_STUDY_POINTS - 1];
}

/* The game of a variation on the study's scenario, which must outlive it. Without a `model`, only
 * its physics is of use. */
bref_status bref_study_game(const bref_scenario *variation, bref_game *game, bref_error *err);

/* A borrowing copy that is fired along the reference's bore. */
bref_scenario bref_study_same_bore(const bref_scenario *game);

/* A game that blows up, or cannot be aimed, at one setting may work at another: only a failure of
 * the system ends a series of plays. */
static inline bref_status bref_study_tolerate(bref_status status)
{
    return status == BREF_ERR_SYSTEM ? status : BREF_OK;
}

/* A play without its max_error, for a search. */
bref_status bref_study_play_for_miss(bref_study *study, const bref_scenario *game, bref_play *out,
                                     bref_error *err);

#endif
