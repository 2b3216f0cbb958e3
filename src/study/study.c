#include "study/study.h"

#include "core/rows.h"
#include "game/miss.h"

#include <stdlib.h>

static void place_points(bref_study *study)
{
    const bref_solver *solver = study->solver;
    const bref_row *end = &study->trajectory->rows[study->trajectory->row_count - 1];
    const bref_view launch = bref_row_view(&solver->model.sight, study->trajectory->rows);
    const bref_view landing = bref_row_view(&solver->model.sight, end);
    size_t cursor = 0;

    study->ends_flat = bref_view_is_flat(&landing);
    study->is_flat = study->ends_flat && bref_view_is_flat(&launch);
    study->by_time =
        bref_miss_by_time(&solver->model.sight, study->trajectory->launch.velocity, end->velocity);
    for (size_t i = 0; i + 1 < BREF_STUDY_POINTS; i++) {
        const double share = (double)i / (BREF_STUDY_POINTS - 1);
        if (study->by_time || !study->is_flat) {
            bref_solver_row_at_time(solver, share * end->time, &study->points[i]);
        } else {
            bref_row_fill_at_range(&solver->model, &solver->path, share * end->range, &cursor,
                                   &study->points[i]);
        }
    }
    study->points[BREF_STUDY_POINTS - 1] = *end;
}

static bref_status fly_reference(bref_study *study, const bref_scenario *given, bref_error *err)
{
    bref_scenario *scenario = study->scenario = bref_scenario_copy(given);

    study->solver = bref_solver_new();
    if (!scenario || !study->solver) {
        return bref_fail_memory(err);
    }
    bref_scenario_clear(scenario, KEY_STEPPER);
    BREF_TRY(bref_scenario_put(scenario, KEY_TOLERANCE, BREF_KEYS[KEY_TOLERANCE].least, err));
    BREF_TRY(bref_solver_run(study->solver, scenario, BREF_RUN_REFERENCE, &study->trajectory, err));
    if (study->trajectory->notes & BREF_NOTE_OUT_OF_REACH) {
        bref_error_set(err, "out of reach: the reference itself does not get to the last row");
        bref_scenario_blame(scenario, KEY_RANGE, err);
        return BREF_ERR_OUT_OF_REACH;
    }
    place_points(study);
    return BREF_OK;
}

bref_status bref_study_new(const bref_scenario *scenario, bref_study **out, bref_error *err)
{
    *out = calloc(1, sizeof **out);
    const bref_status status = *out ? fly_reference(*out, scenario, err) : bref_fail_memory(err);
    if (status != BREF_OK) {
        bref_study_free(*out);
        *out = NULL;
    }
    return status;
}

void bref_study_free(bref_study *study)
{
    if (study) {
        bref_trajectory_free(study->trajectory);
        bref_solver_free(study->solver);
        bref_scenario_free(study->scenario);
        free(study);
    }
}

bref_status bref_study_game(const bref_scenario *variation, bref_game *game, bref_error *err)
{
    static const bref_rule plain = {{"the exact law", "", BREF_TEXTBOOK, 1}, .scheme = SCHEME_RK4};
    bref_model model;

    BREF_TRY(bref_model_build(variation, &model, err));
    return bref_given(variation, KEY_MODEL)
               ? bref_game_build(variation, &model, game, err)
               : bref_game_build_with(variation, &model, &plain, game, err);
}

double bref_study_place(const bref_study *study, const bref_row *row)
{
    return study->by_time ? row->time : row->range;
}

double bref_study_holds_to(const bref_study *study, const bref_play *play, double within)
{
    for (size_t i = 1; i < BREF_STUDY_POINTS; i++) {
        const double before = play->misses[i - 1].size;
        if (!(play->misses[i].size <= within)) {
            const double share = fmax(0, (within - before) / (play->misses[i].size - before));
            return (1 - share) * bref_study_place(study, &study->points[i - 1]) +
                   share * bref_study_place(study, &study->points[i]);
        }
    }
    return play->max_miss > within ? play->worst_at
                                   : bref_study_place(study, bref_study_end(study));
}

bref_scenario bref_study_same_bore(const bref_scenario *game)
{
    bref_scenario same = *game;
    bref_scenario_clear(&same, KEY_AIM_WITH);
    return same;
}
