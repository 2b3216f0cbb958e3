/* The report's opening. Every figure in it comes from the cases as they ran. */
#include "cli/report/page.h"
#include "cli/validate/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { CLAIM_HEIGHT = 520 };

static const char *const SHOWN_BY[] = {
    [BREF_CASE_PROVED] = "Enclosures in ball arithmetic, by a program that shares no code with the "
                         "library. They show that these shots' equations are solved to within the "
                         "error that ballref states.",
    [BREF_CASE_MEASURED] = "Real projectiles. Where a constant is unknown it is fitted on the "
                           "first part of the flight, and the rest is predicted. Each case names a "
                           "wrong model that fails it.",
    [BREF_CASE_PUBLISHED] = "Standards, NASA's check cases and makers' tables. They show that the "
                            "air, the Earth and the drag laws are the standard ones.",
    [BREF_CASE_CALCULATOR] = "Recorded runs. They show that ballref means by each input what "
                             "others do, and where others take short cuts.",
    [BREF_CASE_ENGINE] = "Recorded from physics engines and games. They test the presets that "
                         "imitate them, and say nothing of the reference."};

/* NULL unless it is there, and is one flight. */
static const bref_case *find_case(const suite *cases, const char *name)
{
    for (size_t i = 0; i < cases->count; i++) {
        if (strcmp(cases->cases[i].name, name) == 0 && cases->cases[i].result->has_curve) {
            return cases->cases[i].result;
        }
    }
    return NULL;
}

/* The tolerance of both cases is one unit in the last printed digit. */
static void add_claim(report *page, const bref_case *g1, const bref_case *g7)
{
    const bool imperial = report_imperial(page);
    const plot figure = {.script = "claim",
                         .imperial = imperial,
                         .height = CLAIM_HEIGHT,
                         .variables = {{"G1", .rows = case_rows(g1)},
                                       {"G7", .rows = case_rows(g7)},
                                       {"G1_CURVE", .rows = case_curve(g1)},
                                       {"G7_CURVE", .rows = case_curve(g7)}}};
    double worst = 0;

    for (size_t i = 0; i < g1->column_count + g7->column_count; i++) {
        worst = fmax(worst, i < g1->column_count ? g1->columns[i].share
                                                 : g7->columns[i - g1->column_count].share);
    }
    report_heading(page, g1->verdict == BREF_CASE_PASS && g7->verdict == BREF_CASE_PASS
                             ? "The standard G1 and G7 tables are met to their last digit"
                             : "The standard G1 and G7 tables are NOT met to their last digit");
    report_figure(page, "claim", &figure,
                  "JBM's calculator and ballref, with nothing fitted. Left: %s. Right: %s. The "
                  "worst difference in any cell is %.2f of its last printed digit; rounding alone "
                  "gives up to 0.5.",
                  g1->title, g7->title, worst);
    plot_free_sheets(&figure);
}

static void add_evidence(report *page, const suite *cases, bool is_whole_suite)
{
    sheet *kinds = suite_evidence(cases);
    char *counts = suite_counts(cases, " ");

    report_heading(page, "The evidence");
    report_table(page, "evidence", kinds);
    report_paragraph(page,
                     "%s A case is a table with its inputs. It passes if ballref meets every cell "
                     "within a tolerance that comes from the source's rounding, noise and method. "
                     "A known disagreement lies outside its tolerance by a stated amount, and "
                     "fails if that amount changes.",
                     counts);
    for (bref_case_evidence kind = 0; is_whole_suite && kind <= BREF_CASE_ENGINE; kind++) {
        report_fact(page, evidence_title(kind),
                    tally_total(cases->tally_of[kind]) > 0 ? SHOWN_BY[kind] : "");
    }
    free(counts);
    sheet_free(kinds);
}

static void add_limits(report *page)
{
    report_heading(page, "What this does not show");
    report_fact(page, "Your projectile",
                "ballref solves a point mass. A real bullet yaws, and follows a standard drag law "
                "only roughly: radar's speeds are predicted to about a percent, and the other "
                "measured flights less well. None of their sources states its air, and none "
                "measures a bullet's drop or "
                "drift.");
    report_fact(page, "Every shot",
                "A proof covers the shots that were proved. For any other, the error bound is a "
                "tested estimate.");
    report_fact(page, "First-hand tables",
                "The measured and published tables and the calculators' runs are copies. Each case "
                "names the one that it was taken from.");
}

void report_claim(report *page, const suite *cases, bool is_whole_suite)
{
    const bref_case *g1 = find_case(cases, "jbm/g1-calm-2000yd");
    const bref_case *g7 = find_case(cases, "jbm/g7-calm-1000m");

    if (is_whole_suite && g1 && g7) {
        add_claim(page, g1, g7);
    }
    add_evidence(page, cases, is_whole_suite);
    if (is_whole_suite) {
        add_limits(page);
        report_place_contents(page);
    }
}
