/* The report's section on the tutorial's per-tick model: its ticks, its bands and its slips. */
#include "cli/report/games.h"

#include <math.h>
#include <stdlib.h>

static const report_comparison BY_RATE = {
    "tutorial-rates",
    {"tutorial"},
    compare_misses,
    "The miss does not go to zero with the tick: the bands' own error is left. Where a line dips, "
    "the two errors cancel.",
    {5, {30, 50, 120, 240, 1000}}};

static bref_status add_split(report *page, bref_error *err)
{
    static const sheet_column columns[] = {{"tick_rate", "Tick rate", KIND_FREQUENCY},
                                           {"stepping", "Stepping error", KIND_OFFSET},
                                           {"model", "Model error", KIND_OFFSET},
                                           {"up", "Together", KIND_OFFSET}};
    sheet *rows = SHEET_OF(columns);
    bref_scenario *shot = report_shot(NULL);
    bref_solver *solver = must_have(bref_solver_new());
    bref_status status = BREF_OK;

    for (size_t i = 0; i < BY_RATE.rates.count && status == BREF_OK; i++) {
        bref_trajectory *reference = NULL;
        bref_tick_check check = {0};
        bref_scenario_set_number(shot, "tick-rate", BY_RATE.rates.values[i], NULL);
        status = bref_solver_run(solver, shot, BREF_RUN_REFERENCE, &reference, err);
        status = reference ? bref_solver_check_tick(solver, shot, reference, &check, err) : status;
        sheet_add_all(rows,
                      (double[]){check.tick_rate, check.last.stepping.up, check.last.physics.up,
                                 check.last.miss.up},
                      4);
        bref_trajectory_free(reference);
    }
    report_paragraph(page,
                     "The height of the hit above the reference's at the last range, split in "
                     "two: the model against its own limit as the tick goes to zero, and that "
                     "limit against the reference.");
    report_table(page, "tutorial-split", rows);
    bref_solver_free(solver);
    bref_scenario_free(shot);
    sheet_free(rows);
    return status;
}

static const char *const FAMILIES[] = {"G1", "G2", "G5", "G6", "G7", "G8"};
enum { FAMILY_COUNT = sizeof FAMILIES / sizeof FAMILIES[0], MACH_COUNT = 661 };

typedef struct drag_curves {
    double mach[MACH_COUNT];
    double table[FAMILY_COUNT][MACH_COUNT], bands[FAMILY_COUNT][MACH_COUNT];
} drag_curves;

static void show_bands(report *page, const drag_curves *cd)
{
    static const sheet_column columns[] = {{"family", "Family", KIND_TEXT},
                                           {"mean", "Bands above the table, mean", KIND_PERCENT},
                                           {"worst", "Worst", KIND_PERCENT},
                                           {"worst_mach", "At Mach", KIND_RATIO}};
    sheet *gaps = SHEET_OF(columns);
    sheet *curves = sheet_new(&(sheet_column){"mach", "Mach", KIND_RATIO}, 1);

    for (size_t k = 0; k < FAMILY_COUNT; k++) {
        const bref_band_gap gap =
            bref_study_band_gap(cd->mach, MACH_COUNT, cd->table[k], cd->bands[k]);
        sheet_add_text(gaps, FAMILIES[k]);
        sheet_add_all(gaps, (double[]){gap.mean, gap.worst, gap.worst_mach}, 3);
        compare_add_column(curves, text_format("%s table", FAMILIES[k]), KIND_RATIO);
        compare_add_column(curves, text_format("%s bands", FAMILIES[k]), KIND_RATIO);
    }
    for (size_t i = 0; i < MACH_COUNT; i++) {
        sheet_add(curves, cd->mach[i]);
        for (size_t k = 0; k < FAMILY_COUNT; k++) {
            sheet_add_all(curves, (double[]){cd->table[k][i], cd->bands[k][i]}, 2);
        }
    }
    const plot figure = {"bands",
                         false,
                         800,
                         560,
                         {{"DATA", .rows = curves}, {"FAMILIES", .text = "G1 G2 G5 G6 G7 G8"}}};
    report_figure(page, "drag-bands", &figure,
                  "The Cd that the tutorial's power-law bands imply in ICAO air at sea level, and "
                  "the tables that the reference uses.");
    report_table(page, "drag-bands-gaps", gaps);
    sheet_free(curves);
    sheet_free(gaps);
}

static bref_status add_bands(report *page, bref_error *err)
{
    drag_curves *cd = must_have(calloc(1, sizeof *cd));
    bref_status status = BREF_OK;

    for (size_t i = 0; i < MACH_COUNT; i++) {
        cd->mach[i] = 0.2 + 0.005 * (double)i;
    }
    for (size_t k = 0; k < FAMILY_COUNT && status == BREF_OK; k++) {
        status =
            bref_study_drag(FAMILIES[k], cd->mach, MACH_COUNT, cd->table[k], cd->bands[k], err);
    }
    if (status == BREF_OK) {
        report_subheading(page, "Its drag bands against the tables");
        show_bands(page, cd);
    }
    free(cd);
    return status;
}

/* Conditions in which every slip has something to act on. */
static const char *const FIELD[][2] = {{"model", "tutorial"},      {"mass", "175gr"},
                                       {"diameter", "0.308in"},    {"length", "1.24in"},
                                       {"twist", "10in left"},     {"wind-speed", "4m/s"},
                                       {"wind-from", "3:00"},      {"altitude", "500m"},
                                       {"temperature", "15C"},     {"humidity", "50%"},
                                       {"latitude", "45deg"},      {"azimuth", "90deg"},
                                       {"world-heading", "90deg"}, {NULL, NULL}};

static const char *const SLIPS[][2] = {
    {"wind", "The wind's speed is used as an acceleration"},
    {"air", "The drag ignores the air's density"},
    {"spin-units", "Inches of spin drift are used as metres"},
    {"spin-sign", "The drift is to the right whatever the twist"},
    {"twist-units", "The stability takes the twist in inches, not calibres"},
    {"celsius", "The density for the stability divides by degrees Celsius"},
    {"vapour", "The vapour pressure is in hPa, and is used as Pa"},
    {"eotvos", "The Eotvos term is divided by g, in ft/s, applied twice and blind to the azimuth"},
    {"gravity", "Gravity is 9.81 m/s2 whatever the scenario's"},
    {"drift-axis",
     "The drifts go along the world's x, so they turn forward or left as the player turns"},
    {NULL, "The script as written"}};

static bref_status tabulate_slips(bref_study *study, bref_scenario *game, sheet *rows,
                                  bref_error *err)
{
    bref_play mended;
    bref_status status = bref_study_play(study, game, &mended, err);
    const bref_miss *base = &mended.misses[BREF_STUDY_POINTS - 1];

    for (size_t i = 0; i < sizeof SLIPS / sizeof SLIPS[0] && status == BREF_OK; i++) {
        bref_play play;
        bref_scenario_set(game, "model", SLIPS[i][0] ? "tutorial" : "tutorial-as-written", NULL);
        bref_scenario_set(game, "slips", SLIPS[i][0], NULL);
        status = bref_study_play(study, game, &play, err);
        const double up = play.misses[BREF_STUDY_POINTS - 1].up - base->up;
        const double right = play.misses[BREF_STUDY_POINTS - 1].right - base->right;
        sheet_add_text(rows, SLIPS[i][0] ? SLIPS[i][0] : "all");
        sheet_add_text(rows, SLIPS[i][1]);
        sheet_add_all(rows, (double[]){up, right, hypot(up, right)}, 3);
    }
    return status;
}

static bref_status add_slips(report *page, bref_error *err)
{
    static const sheet_column columns[] = {{"slip", "Slip", KIND_TEXT},
                                           {NULL, "What it does", KIND_TEXT},
                                           {"up", "Up", KIND_OFFSET},
                                           {"right", "Right", KIND_OFFSET},
                                           {"shift", "Shift", KIND_OFFSET}};
    sheet *rows = SHEET_OF(columns);
    bref_scenario *game = report_shot(FIELD);
    bref_study *study = NULL;
    bref_status status = bref_study_new(game, &study, err);

    status = study ? tabulate_slips(study, game, rows, err) : status;
    report_subheading(page, "What each slip costs");
    report_paragraph(page,
                     "Each slip is switched on alone, and the hit at the last range is set against "
                     "the mended model's. So that all of them act, the bullet is 175 gr, 0.308 by "
                     "1.24 in, from a 10 in left-hand twist. It is fired due east, along the "
                     "world's x, at 45 degrees "
                     "north and 500 m up, at 15 C and 50 %% humidity, in 4 m/s of wind from the "
                     "right.");
    report_table(page, "tutorial-slips", rows);
    bref_study_free(study);
    bref_scenario_free(game);
    sheet_free(rows);
    return status;
}

bref_status report_tutorial(report *page, bref_error *err)
{
    report_heading(page, "The tutorial's per-tick model");
    report_paragraph(
        page,
        "This is the design of a widely copied Unity ballistics script, with its slips "
        "mended. Every run is checked against it, at 50 Hz. The shot is %s.",
        REPORT_SHOT);
    report_subheading(page, "Miss against range at several tick rates");
    bref_status status = report_compare(page, &BY_RATE, err);
    status = status == BREF_OK ? add_split(page, err) : status;
    status = status == BREF_OK ? add_bands(page, err) : status;
    return status == BREF_OK ? add_slips(page, err) : status;
}
