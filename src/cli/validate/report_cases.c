/* The report's sections about the cases, and their plots. */
#include "cli/report/page.h"
#include "cli/validate/suite.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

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
        plot_set(&figure, (plot_variable){"CURVE", .rows = case_curve(result)});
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

static void add_wrong_model(report *page, const bref_case *result)
{
    if (*result->wrong_model) {
        char *text = isinf(result->wrong_share)
                         ? text_format("%s does not reach every row.", result->wrong_model)
                         : text_format("%s is off by %.3g times the tolerance.",
                                       result->wrong_model, result->wrong_share);
        report_fact(page, "Wrong model", text);
        free(text);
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
    add_wrong_model(page, result);
    report_fact(page, "Origin", result->origin);
    report_fact(page, "Kind", result->kind);
    report_fact(page, "Source", result->source);
    report_fact(page, "Note", result->note);
    report_end_fold(page);
}

static void add_each_case(report *page, const suite *cases)
{
    report_heading(page, "Each case");
    report_paragraph(page, "Open a case for its plot, its worst cell in each column, the reason "
                           "for its tolerance and its source. Differences are ballref minus the "
                           "source.");
    for (bref_case_evidence kind = 0; kind <= BREF_CASE_ENGINE; kind++) {
        bool is_first = true;
        for (size_t i = 0; i < cases->count; i++) {
            if (cases->cases[i].result->evidence != kind) {
                continue;
            }
            if (is_first) {
                report_subheading(page, evidence_title(kind));
            }
            add_case(page, cases, i, is_first);
            is_first = false;
        }
    }
}

void report_cases(report *page, const suite *cases)
{
    const plot overview = overview_plot(suite_summary(cases, report_imperial(page)));

    add_verdict_list(page, cases, BREF_CASE_FAIL, "Failures");
    add_verdict_list(page, cases, BREF_CASE_KNOWN, "Known disagreements");
    add_each_case(page, cases);
    report_subheading(page, "All at once");
    report_figure(page, "overview", &overview,
                  "Each case's worst difference as a share of its tolerance. Values past either "
                  "end of the axis are drawn at that end.");
    plot_free_sheets(&overview);
}
