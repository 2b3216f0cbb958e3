/* The report's sections about the cases, and their plots. */
#include "cli/report/page.h"
#include "cli/validate/suite.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Heights of plots, in points. */
enum { CURVE_HEIGHT = 390, PANEL_HEIGHT = 215, LINE_HEIGHT = 15, MARGIN_HEIGHT = 130 };

/* The overview has a line for each case, up to this many. */
enum { MOST_LINES = 1000 };

static plot overview_plot(const sheet *summary)
{
    const size_t lines = sheet_row_count(summary);
    return (plot){.script = "overview",
                  .height =
                      MARGIN_HEIGHT + LINE_HEIGHT * (lines < MOST_LINES ? (int)lines : MOST_LINES),
                  .variables = {{"DATA", .rows = summary}}};
}

/* Its sheets are new: plot_free_sheets() frees them. */
static plot case_plot(const suite_case *item, bool imperial)
{
    const bref_case *result = item->result;
    plot figure = {.script = "case",
                   .imperial = imperial,
                   .height = CURVE_HEIGHT + PANEL_HEIGHT * (int)((result->column_count + 1) / 2),
                   .variables = {{"DATA", .rows = case_rows(result)},
                                 {"TITLE", .text = *result->title ? result->title : item->name},
                                 {"CURVE_HEIGHT", .number = CURVE_HEIGHT},
                                 {"PANEL_HEIGHT", .number = PANEL_HEIGHT}}};
    if (result->has_curve) {
        const sheet_column columns[] = {
            {result->axis.name, NULL, column_kind(&result->axis)},
            {result->columns[0].name, NULL, column_kind(&result->columns[0])}};
        sheet *curve = SHEET_OF(columns);
        for (int i = 0; i < BREF_CASE_CURVE_POINTS; i++) {
            sheet_add_all(curve, (double[]){result->curve_at[i], result->curve[i]}, 2);
        }
        figure.variables[4] = (plot_variable){"CURVE", .rows = curve};
    }
    return figure;
}

cli_exit suite_draw(const cli_request *request, const suite *cases)
{
    const plot figure = cases->count == 1 ? case_plot(cases->cases, request->imperial)
                                          : overview_plot(suite_summary(cases, request->imperial));
    const cli_exit code = cli_draw(request, figure);
    plot_free_sheets(&figure);
    return code;
}

/* The first case that shares this one's origin. */
static size_t first_of_origin(const suite *cases, size_t index)
{
    size_t first = 0;
    while (strcmp(cases->cases[first].result->origin, cases->cases[index].result->origin) != 0) {
        first++;
    }
    return first;
}

static void add_origins(report *page, const suite *cases)
{
    static const sheet_column COLUMNS[] = {{"origin", "Origin", KIND_TEXT},
                                           {"kind", "Kind", KIND_TEXT},
                                           {"pass", "Pass", KIND_COUNT},
                                           {"known", "Known", KIND_COUNT},
                                           {"fail", "Fail", KIND_COUNT}};
    sheet *rows = SHEET_OF(COLUMNS);
    for (size_t first = 0; first < cases->count; first++) {
        const bref_case *result = cases->cases[first].result;
        if (first_of_origin(cases, first) != first) {
            continue;
        }
        double tally[BREF_CASE_FAIL + 1] = {0};
        for (size_t i = first; i < cases->count; i++) {
            const bref_case *other = cases->cases[i].result;
            tally[other->verdict] += strcmp(other->origin, result->origin) == 0;
        }
        sheet_add_text(rows, result->origin);
        sheet_add_text(rows, result->kind);
        sheet_add_all(rows, tally, BREF_CASE_FAIL + 1);
    }
    report_table(page, "origins", rows);
    sheet_free(rows);
}

static void add_summary(report *page, const suite *cases)
{
    report_heading(page, "Summary");
    report_paragraph(page, "Of %zu cases, %zu pass, %zu are known disagreements and %zu fail.",
                     cases->count, cases->tally[BREF_CASE_PASS], cases->tally[BREF_CASE_KNOWN],
                     cases->tally[BREF_CASE_FAIL]);
    report_paragraph(
        page, "A case is a table from an outside source, with its inputs. It passes if ballref "
              "meets every cell within a tolerance that comes from the source's rounding and "
              "method. A known disagreement lies outside its tolerance by a stated amount, and "
              "fails if that amount changes. Differences are ballref minus the source.");
    add_origins(page, cases);
}

/* A new string that is safe in a link, and that the number makes unique. */
static char *file_name(const suite *cases, size_t index)
{
    char *name = text_format("case-%02zu-%.100s", index + 1, cases->cases[index].name);
    for (char *c = name; *c; c++) {
        *c = isalnum((unsigned char)*c) ? *c : (char)'-';
    }
    return name;
}

static void add_verdict_list(report *page, const suite *cases, bref_case_verdict verdict,
                             const char *heading)
{
    if (cases->tally[verdict] > 0) {
        report_heading(page, heading);
    }
    for (size_t i = 0; i < cases->count; i++) {
        const bref_case *result = cases->cases[i].result;
        if (result->verdict == verdict) {
            char *differences = case_differences(result, report_imperial(page));
            char *text = text_format("largest difference: %s. %s", differences, result->cause);
            char *anchor = file_name(cases, i);
            report_link(page, anchor, cases->cases[i].name, text);
            free(anchor);
            free(text);
            free(differences);
        }
    }
}

static void add_case(report *page, const suite *cases, size_t index, bool open)
{
    const suite_case *item = &cases->cases[index];
    const bref_case *result = item->result;
    char *name = file_name(cases, index);
    report_fold(page, name, item->name, verdict_word(result->verdict), result->title,
                open || result->verdict == BREF_CASE_FAIL);

    const plot figure = case_plot(item, report_imperial(page));
    report_figure(page, name, &figure,
                  "The source's points and ballref; below, each difference in its tolerance band.");
    plot_free_sheets(&figure);
    free(name);

    sheet *summary = case_summary(result, report_imperial(page));
    report_table(page, NULL, summary);
    sheet_free(summary);
    report_fact(page, "Known disagreement", result->cause);
    report_fact(page, "Tolerance", result->reason);
    report_fact(page, "Origin", result->origin);
    report_fact(page, "Kind", result->kind);
    report_fact(page, "Source", result->source);
    report_fact(page, "Note", result->note);
    report_end_fold(page);
}

static int folder_length(const char *name)
{
    const char *slash = strrchr(name, '/');
    return slash ? (int)(slash - name) : 0;
}

static void add_each_case(report *page, const suite *cases)
{
    report_heading(page, "Each case");
    report_paragraph(page, "Open a case for its plot, its worst cell in each column, the reason "
                           "for its tolerance and its source.");
    for (size_t i = 0; i < cases->count; i++) {
        const char *name = cases->cases[i].name;
        const char *previous = i > 0 ? cases->cases[i - 1].name : "";
        const int length = folder_length(name);
        const bool opens_folder = length > 0 && (length != folder_length(previous) ||
                                                 strncmp(name, previous, (size_t)length) != 0);
        if (opens_folder) {
            char *folder = text_format("%.*s", length, name);
            report_subheading(page, folder);
            free(folder);
        }
        add_case(page, cases, i, opens_folder || i == 0);
    }
}

void report_cases(report *page, const suite *cases)
{
    add_summary(page, cases);
    const plot overview = overview_plot(suite_summary(cases, report_imperial(page)));
    report_figure(page, "overview", &overview,
                  "Each case's worst difference as a share of its tolerance. Values past either "
                  "end of the axis are drawn at that end.");
    plot_free_sheets(&overview);
    add_verdict_list(page, cases, BREF_CASE_FAIL, "Failures");
    add_verdict_list(page, cases, BREF_CASE_KNOWN, "Known disagreements");
    add_each_case(page, cases);
}
