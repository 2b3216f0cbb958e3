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

#endif
