/* ballref validate */
#include "cli/report/page.h"
#include "cli/validate/suite.h"
#include "output/data_folder.h"
#include "output/output.h"

#include <stdlib.h>
#include <unistd.h>

enum { MOST_CASES_LISTED = 20 };

static cli_exit run_cases(const cli_request *request, suite *cases)
{
    bref_solver *solver = must_have(bref_solver_new());
    cli_exit outcome = EXIT_DONE;
    if (request->operand_count == 0) {
        char *folder = data_path("validation");
        outcome = access(folder, R_OK) == 0
                      ? suite_add(cases, solver, folder)
                      : cli_fail(EXIT_TROUBLE,
                                 "cannot find the cases in %s. BALLREF_DATA can name "
                                 "the folder that holds validation/",
                                 folder);
        free(folder);
    }
    for (size_t i = 0; i < request->operand_count && outcome == EXIT_DONE; i++) {
        outcome = suite_add(cases, solver, request->operands[i]);
    }
    bref_solver_free(solver);
    return outcome;
}

static json_t *json_of_case(const bref_case *result)
{
    sheet *columns = case_summary(result, false);
    json_t *json =
        json_pack("{so so so so so so so}", "title", json_of_text(result->title), "source",
                  json_of_text(result->source), "note", json_of_text(result->note), "reason",
                  json_of_text(result->reason), "cause", json_of_text(result->cause), "wrong_model",
                  json_of_text(result->wrong_model), "columns", sheet_to_json(columns));
    sheet_free(columns);
    return must_have(json);
}

static void print_json(const suite *cases, const sheet *summary)
{
    json_t *list = sheet_to_json(summary);
    for (size_t i = 0; i < cases->count; i++) {
        json_t *more = json_of_case(cases->cases[i].result);
        json_object_update(json_array_get(list, i), more);
        json_decref(more);
    }
    const size_t *tally = cases->tally;
    sheet *kinds = suite_evidence(cases);
    json_t *document = must_have(
        json_pack("{sb si si si so so}", "pass", tally[BREF_CASE_FAIL] == 0, "passed",
                  (int)tally[BREF_CASE_PASS], "known", (int)tally[BREF_CASE_KNOWN], "failed",
                  (int)tally[BREF_CASE_FAIL], "evidence", sheet_to_json(kinds), "cases", list));
    sheet_free(kinds);
    json_write(document, stdout);
    json_decref(document);
}

static void print_verdict_list(const suite *cases, bref_case_verdict verdict, const char *heading,
                               bool imperial)
{
    if (cases->tally[verdict] > 0) {
        printf("\n%s, with their largest differences:\n", heading);
    }
    for (size_t i = 0; i < cases->count; i++) {
        const bref_case *result = cases->cases[i].result;
        if (result->verdict == verdict) {
            char *differences = case_differences(result, imperial);
            char *text =
                text_format("%s: %s. %s", cases->cases[i].name, differences, result->cause);
            text_write_wrapped(stdout, text);
            free(text);
            free(differences);
        }
    }
}

static void print_each_case(const suite *cases, const sheet *summary, bool imperial)
{
    sheet_write_table(summary, stdout, imperial);
    if (cases->count == 1) {
        sheet *columns = case_summary(cases->cases[0].result, imperial);
        putchar('\n');
        sheet_write_table(columns, stdout, imperial);
        sheet_free(columns);
    }
    puts("\nEach line is the cell that uses most of its tolerance: ballref minus the source.");
    print_verdict_list(cases, BREF_CASE_KNOWN, "Known disagreements", imperial);
}

static void print_table(const cli_request *request, const suite *cases, const sheet *summary)
{
    if (cases->count <= MOST_CASES_LISTED || cli_value(request, "each")) {
        print_each_case(cases, summary, request->imperial);
    } else {
        sheet *kinds = suite_evidence(cases);
        sheet_write_table(kinds, stdout, request->imperial);
        sheet_free(kinds);
        puts("\n--each lists every case, and the cause of each known disagreement.");
    }
    print_verdict_list(cases, BREF_CASE_FAIL, "Failures", request->imperial);
    char *counts = suite_counts(cases, "\n");
    printf("\n%s\n", counts);
    free(counts);
}

static void print_results(const cli_request *request, const suite *cases)
{
    sheet *summary = suite_summary(cases, request->imperial);
    if (request->format == FORMAT_JSON) {
        print_json(cases, summary);
    } else if (request->format == FORMAT_CSV) {
        sheet_write_csv(summary, stdout);
    } else {
        print_table(request, cases, summary);
    }
    sheet_free(summary);
    fflush(stdout);
}

/* The studies after the cases belong to the whole suite, not to a user's own cases. */
static cli_exit write_report(const cli_request *request, const suite *cases, const char *folder)
{
    static bref_status (*const STUDIES[])(report *, bref_error *) = {report_earth, report_games,
                                                                     report_impacts};
    bref_error err;
    bref_status status = output_take_folder(folder, REPORT_MARK, &err);
    if (status != BREF_OK) {
        return cli_report(status, &err);
    }
    report *page = report_new(folder, request->imperial);
    report_claim(page, cases, request->operand_count == 0);
    report_cases(page, cases);
    for (size_t i = 0; i < sizeof STUDIES / sizeof STUDIES[0]; i++) {
        if (status == BREF_OK && request->operand_count == 0) {
            status = STUDIES[i](page, &err);
        }
    }
    const cli_exit outcome = report_finish(page);
    return status == BREF_OK ? outcome
                             : cli_fail(EXIT_TROUBLE, "the report is incomplete: %s", err.message);
}

static cli_exit show_results(const cli_request *request, const suite *cases)
{
    const char *folder = cli_value(request, "out");
    print_results(request, cases);
    cli_exit outcome = folder ? write_report(request, cases, folder) : EXIT_DONE;
    if (request->plot && outcome == EXIT_DONE) {
        outcome = suite_draw(request, cases);
    }
    return outcome == EXIT_DONE && cases->tally[BREF_CASE_FAIL] > 0 ? EXIT_CHECK_FAILED : outcome;
}

static cli_exit run(const cli_request *request)
{
    suite cases = {0};
    cli_exit outcome = run_cases(request, &cases);
    if (outcome == EXIT_DONE) {
        outcome = show_results(request, &cases);
    }
    suite_release(&cases);
    return outcome;
}

static const cli_option OPTIONS[] = {
    {"out", "DIR", OPTION_PLAIN, "write a report there: index.html, SVG plots and their CSV data"},
    {"each", NULL, OPTION_PLAIN, "list every case, even of more than 20"},
    {0},
};

const cli_command VALIDATE_COMMAND = {
    .name = "validate",
    .operands = "[PATH...]",
    .summary = "meet proved, measured and published tables: those that come with ballref, or yours",
    .examples = "ballref validate\n"
                "ballref validate --out report\n"
                "ballref validate --units imperial --plot cases.svg\n",
    .options = OPTIONS,
    .run = run,
};
