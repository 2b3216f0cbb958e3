/* The report's section on how far the closed forms hold. */
#include "cli/report/games.h"

#include <math.h>

enum { RANGE_STEP = 100, LONGEST_RANGE = 1600 };
enum { RANGE, MACH, FIRST_FORM, FORM_COUNT = 2 };

static const double CLOSE_ENOUGH = 0.01; /* m */

/* A model, and the key of its constant. */
static const char *const FORMS[FORM_COUNT][2] = {{"closed-form", "game-damping"},
                                                 {"closed-form-log", "air-friction"}};

static bref_status add_form(bref_study *study, const char *const form[2], sheet *rows,
                            bref_error *err)
{
    bref_scenario *game = report_shot((const char *const[][2]){{"model", form[0]}, {NULL, NULL}});
    bref_play play = {.max_miss = NAN};
    bref_status status = bref_study_fit(&study, 1, game, form[1], err);

    status = status == BREF_OK ? bref_study_play(study, game, &play, err) : status;
    sheet_add(rows, bref_scenario_number(game, form[1]));
    sheet_add(rows, play.max_miss);
    bref_scenario_free(game);
    return status;
}

static bref_status add_range(double range, sheet *rows, bref_error *err)
{
    bref_scenario *shot = report_shot(NULL);
    bref_study *study = NULL;

    bref_scenario_set_number(shot, "range", range, NULL);
    bref_status status = bref_study_new(shot, &study, err);
    if (study) {
        sheet_add(rows, range);
        sheet_add(rows, study->points[BREF_STUDY_POINTS - 1].mach);
    }
    for (size_t k = 0; k < FORM_COUNT && status == BREF_OK; k++) {
        status = add_form(study, FORMS[k], rows, err);
    }
    bref_study_free(study);
    bref_scenario_free(shot);
    return status;
}

static double miss_at(const sheet *rows, size_t row, size_t form)
{
    return sheet_number_at(rows, row, FIRST_FORM + 2 * form + 1);
}

static void say_how_far(report *page, const sheet *rows, size_t form)
{
    const bool imperial = report_imperial(page);
    const size_t last = sheet_row_count(rows) - 1;
    size_t row = 0;

    while (row < last && miss_at(rows, row + 1, form) <= CLOSE_ENOUGH) {
        row++;
    }
    report_paragraph(
        page, "%s can be fitted to 1 cm out to %s, which is Mach %.2f. Out to %s it misses by %s.",
        FORMS[form][0],
        spell_quantity(sheet_number_at(rows, row, RANGE), KIND_DISTANCE, imperial).text,
        sheet_number_at(rows, row, MACH),
        spell_quantity(sheet_number_at(rows, last, RANGE), KIND_DISTANCE, imperial).text,
        spell_length(miss_at(rows, last, form), imperial).text);
}

static void show(report *page, const sheet *rows)
{
    sheet *curves = sheet_new(&(sheet_column){"mach", "Mach at the last range", KIND_RATIO}, 1);

    report_heading(page, "Where the closed forms hold");
    report_paragraph(page,
                     "The round is G7 0.243 at 800 m/s, from a level bore. For each range, each "
                     "form gets the constant with the least worst miss up to there. One constant "
                     "gives a smooth law of drag, and cannot follow the fall of Cd around Mach 1.");
    for (size_t k = 0; k < FORM_COUNT; k++) {
        say_how_far(page, rows, k);
        compare_add_column(curves, text_format("%s", FORMS[k][0]), KIND_OFFSET);
    }
    for (size_t i = 0; i < sheet_row_count(rows); i++) {
        sheet_add_all(
            curves,
            (double[]){sheet_number_at(rows, i, MACH), miss_at(rows, i, 0), miss_at(rows, i, 1)},
            3);
    }
    const plot figure =
        plot_lines(curves, (plot_lines_style){.title = "The closed forms at their best",
                                              .y_label = "Worst miss",
                                              .log_y = true,
                                              .points = true,
                                              .imperial = report_imperial(page),
                                              .level = CLOSE_ENOUGH});
    report_figure(
        page, "closed-forms", &figure,
        "A point for each range of the table: the shortest is on the right. Both forms "
        "leave the limit as the shot nears the transonic range, from Mach 1.2 down to 0.8.");
    report_table(page, "closed-forms-table", rows);
    sheet_free(curves);
}

bref_status report_formulas(report *page, bref_error *err)
{
    static const sheet_column columns[] = {{"range", "Range", KIND_DISTANCE},
                                           {"mach", "Mach there", KIND_RATIO},
                                           {"closed_form_d", "closed-form: d (1/s)", KIND_NUMBER},
                                           {"closed_form_miss", "Worst miss", KIND_LENGTH},
                                           {"log_form_k", "closed-form-log: k (1/m)", KIND_NUMBER},
                                           {"log_form_miss", "Worst miss", KIND_LENGTH}};
    sheet *rows = SHEET_OF(columns);
    bref_status status = BREF_OK;

    for (int range = RANGE_STEP; range <= LONGEST_RANGE && status == BREF_OK; range += RANGE_STEP) {
        status = add_range(range, rows, err);
    }
    if (status == BREF_OK) {
        show(page, rows);
    }
    sheet_free(rows);
    return status;
}
