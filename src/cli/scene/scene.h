/* What `ballref scene` shares with its plots and with the report. */
#ifndef CLI_SCENE_SCENE_H
#define CLI_SCENE_SCENE_H

#include "cli/command.h"
#include "output/plot.h"

enum { SCENE_TRACED_SHOTS = 24 };

extern const char *const HIT_TEST_NAMES[BREF_HIT_EXACT];

/* A scene, played by the reference and by its game with each hit test. */
typedef struct scene_result {
    bref_scene *scene;
    bref_outcome *reference;
    bref_outcome *game; /* with the scenario's own test */
    bref_hit_errors errors[BREF_HIT_EXACT];
    const bref_shot_record *probe; /* the first shot that hits anything, or NULL */
    bref_tunnelling tunnelling;    /* of that shot */
} scene_result;

/* Release the result whatever the outcome. */
bref_status scene_play_all(const bref_scenario *scenario, size_t traced, scene_result *result,
                           bref_error *err);
void scene_release(scene_result *result);

/* ---- In sheets.c. The caller frees each sheet. ---- */

/* The empty sheet, and its rows, so that it can stream. With SIZE_MAX for `most` they are for
 * programs, and lack the words that tables show. */
sheet *scene_event_sheet(void);
void scene_add_events(sheet *rows, const bref_outcome *outcome, size_t most, bool imperial);

sheet *scene_shot_sheet(const bref_outcome *outcome);
sheet *scene_test_sheet(const scene_result *result);

/* The objects that have health or are gone. */
sheet *scene_fate_sheet(const scene_result *result);
sheet *scene_material_sheet(void);

/* ---- In view.c ---- */

typedef struct scene_view {
    plot figure;
    sheet *sheets[5];
} scene_view;

scene_view scene_view_new(const scene_result *result, bool imperial);
void scene_view_free(scene_view *view);

/* ---- In study.c ---- */

typedef enum scene_study {
    STUDY_DEPTH,
    STUDY_EXIT,
    STUDY_RICOCHET,
    STUDY_TUNNELLING,
    STUDY_COUNT
} scene_study;

extern const char *const SCENE_STUDY_NAMES[STUDY_COUNT];

/* Fills *rows, which the caller frees even on failure, and the style of its plot. */
bref_status scene_study_run(const scene_result *result, scene_study study, sheet **rows,
                            plot_lines_style *style, bref_error *err);

#endif
