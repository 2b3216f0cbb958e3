/* The report's section on impacts. It plays the example scenes. */
#include "cli/report/report.h"
#include "cli/scene/scene.h"
#include "output/data_folder.h"

#include <math.h>
#include <stdlib.h>

static bref_status play_example(const char *name, const char *tick_rate,
                                bref_scene_comparison *result, bref_error *err)
{
    char *relative = text_format("examples/scenes/%s.ini", name);
    char *path = data_path(relative);
    bref_scenario *scenario = must_have(bref_scenario_new());
    bref_status status = bref_scenario_read(scenario, path, err);

    *result = (bref_scene_comparison){0};
    if (status == BREF_OK && tick_rate) {
        status = bref_scenario_set(scenario, "tick-rate", tick_rate, err);
    }
    status = status == BREF_OK ? scene_play_all(scenario, SCENE_TRACED_SHOTS, result, err) : status;
    bref_scenario_free(scenario);
    free(path);
    free(relative);
    return status;
}

static void add_view(report *page, const bref_scene_comparison *result, const char *name,
                     const char *caption)
{
    const plot view = scene_view(result, report_imperial(page));
    report_figure(page, name, &view, "%s", caption);
    plot_free_sheets(&view);
}

static bref_status add_study(report *page, const bref_scene_comparison *result, scene_study study,
                             const char *caption, bref_error *err)
{
    sheet *rows = NULL;
    plot_lines_style style;
    const bref_status status = scene_study_run(result, study, &rows, &style, err);

    if (status == BREF_OK) {
        char *name = text_format("impact-%s", SCENE_STUDY_NAMES[study]);
        style.imperial = report_imperial(page);
        const plot figure = plot_lines(rows, style);
        report_figure(page, name, &figure, "%s", caption);
        free(name);
    }
    sheet_free(rows);
    return status;
}

static bref_status add_penetration(report *page, const bref_scene_comparison *layers,
                                   bref_error *err)
{
    double worst = 0;
    bref_status status = bref_penetration_error(&bref_scene_about(layers->scene)->projectile,
                                                layers->impact_speed, &worst, err);

    report_subheading(page, "Through walls");
    report_paragraph(
        page,
        "A shot in a solid follows Poncelet's law, integrated by GSL. Over the built-in "
        "materials, the speed of the shot below half way to its full "
        "depth is within %.0e of the closed form's, relative. The materials' values "
        "are illustrative, not measured.",
        worst);
    add_view(page, layers, "impact-layers",
             "One shot through a fence and a partition, and into a house: "
             "examples/scenes/layers.ini. The two axes have different scales.");
    if (status == BREF_OK) {
        status = add_study(page, layers, STUDY_DEPTH,
                           "How deep the same round goes into each of those materials.", err);
    }
    return status != BREF_OK
               ? status
               : add_study(page, layers, STUDY_EXIT,
                           "The fence's pine. As written, the tutorial's formula speeds a bullet "
                           "up; mended, it is one Euler step of the law, and stops it too soon. "
                           "It also takes the path inside from the wall before, so at the first "
                           "hit the thickness has no effect: that is the level line.",
                           err);
}

static bref_status add_hit_tests(report *page, const bref_scene_comparison *layers, bref_error *err)
{
    const bref_scene_info *about = bref_scene_about(layers->scene);
    sheet *tests = scene_test_sheet(layers);

    report_subheading(page, "What a tick misses");
    report_paragraph(
        page,
        "The first hit of that shot in the game model '%s' at %g Hz, against the reference's. An "
        "overlap test passes the fence unseen in %.1f %% of 1000 tick phases; the "
        "closed form, 1 - thickness / (speed x tick), gives %.1f %%.",
        about->model, about->tick_rate, 100 * layers->tunnelling.share,
        100 * layers->tunnelling.closed_form);
    report_table(page, "impact-hit-tests", tests);
    report_paragraph(
        page, "The counts are of shots whose first hit is on the same object as the reference's, "
              "is missed, is on another object, or is one that the reference lacks.");
    sheet_free(tests);
    return add_study(page, layers, STUDY_TUNNELLING,
                     "The fence, and thicker walls in its place. A ray or a sphere cast passes "
                     "none of them.",
                     err);
}

static bref_status add_ricochets(report *page, bref_error *err)
{
    bref_scene_comparison burst;
    bref_status status = play_example("ricochet", NULL, &burst, err);

    if (status == BREF_OK) {
        report_subheading(page, "Off walls");
        add_view(page, &burst, "impact-burst",
                 "A burst that glances off the ground and passes through a sign: "
                 "examples/scenes/ricochet.ini. The game makes the same random draws.");
        status =
            add_study(page, &burst, STUDY_RICOCHET,
                      "The tutorial's rule, which is a game's heuristic and not physics.", err);
    }
    scene_release(&burst);
    return status;
}

static void add_loser(sheet *rows, const bref_outcome *outcome)
{
    const bref_object_record *first = NULL;
    for (size_t i = 0; i < outcome->object_count; i++) {
        const bref_object_record *object = &outcome->objects[i];
        first = object->gone_at < (first ? first->gone_at : INFINITY) ? object : first;
    }
    sheet_add_text(rows, first ? first->name : "neither");
    sheet_add(rows, first ? first->gone_at : NAN);
}

static bref_status add_duel(report *page, bref_error *err)
{
    static const char *const rates[] = {"20Hz", "30Hz", "60Hz", "120Hz"};
    static const sheet_column columns[] = {{"played_by", "Played by", KIND_TEXT},
                                           {"falls_first", "Falls first", KIND_TEXT},
                                           {"time", "Time", KIND_TIME}};
    sheet *rows = SHEET_OF(columns);
    bref_status status = BREF_OK;

    for (size_t i = 0; i < sizeof rates / sizeof rates[0] && status == BREF_OK; i++) {
        bref_scene_comparison duel;
        status = play_example("duel", rates[i], &duel, err);
        if (status == BREF_OK && i == 0) {
            sheet_add_text(rows, "reference");
            add_loser(rows, duel.reference);
        }
        if (status == BREF_OK) {
            sheet_add_text(rows, rates[i]);
            add_loser(rows, duel.game);
        }
        scene_release(&duel);
    }
    report_subheading(page, "Who wins");
    report_paragraph(page, "In examples/scenes/duel.ini a guard and a turret fire at each other. A "
                           "game rounds each delay between shots up to whole ticks.");
    report_table(page, "impact-duel", rows);
    sheet_free(rows);
    return status;
}

bref_status report_impacts(report *page, bref_error *err)
{
    bref_scene_comparison layers;
    bref_status status = play_example("layers", NULL, &layers, err);

    report_heading(page, "Impacts");
    status = status == BREF_OK ? add_penetration(page, &layers, err) : status;
    status = status == BREF_OK ? add_hit_tests(page, &layers, err) : status;
    scene_release(&layers);
    status = status == BREF_OK ? add_ricochets(page, err) : status;
    return status == BREF_OK ? add_duel(page, err) : status;
}
