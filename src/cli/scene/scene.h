/* What `ballref scene` shares with its plots and with the report. */
#ifndef CLI_SCENE_SCENE_H
#define CLI_SCENE_SCENE_H

#include "cli/command.h"

enum { SCENE_TRACED_SHOTS = 24 };

extern const char *const HIT_TEST_NAMES[BREF_HIT_EXACT];

/* Builds the scene and compares its plays. Release the result whatever the outcome. */
bref_status scene_play_all(const bref_scenario *scenario, size_t traced,
                           bref_scene_comparison *result, bref_error *err);
void scene_release(bref_scene_comparison *result);

/* ---- In sheets.c. The caller frees each sheet. ---- */

/* The empty sheet, and its rows, so that it can stream. With SIZE_MAX for `most` they are for
 * programs, and lack the words that tables show. */
sheet *scene_event_sheet(void);
void scene_add_events(sheet *rows, const bref_outcome *outcome, size_t most, bool imperial);

sheet *scene_shot_sheet(const bref_outcome *outcome);
sheet *scene_test_sheet(const bref_scene_comparison *result);

/* The objects that have health or are gone. */
sheet *scene_fate_sheet(const bref_scene_comparison *result);
sheet *scene_material_sheet(void);

/* ---- In view.c ---- */

/* The side view. The caller frees its sheets. */
plot scene_view(const bref_scene_comparison *result, bool imperial);

/* ---- In study.c ---- */

typedef enum scene_study {
    STUDY_DEPTH,
    STUDY_EXIT,
    STUDY_RICOCHET,
    STUDY_TUNNELLING,
    STUDY_COUNT
} scene_study;

extern const char *const SCENE_STUDY_NAMES[STUDY_COUNT + 1]; /* ended by NULL */

/* Fills *rows, which the caller frees even on failure, and the style of its plot. */
bref_status scene_study_run(const bref_scene_comparison *result, scene_study study, sheet **rows,
                            plot_lines_style *style, bref_error *err);

#endif
