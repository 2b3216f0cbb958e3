/* The result of `check` for programs: JSON, CSV and JUnit XML. */
#include "cli/check/check.h"

#include "cli/check/card.h"
#include "cli/check/explanation.h"
#include "output/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *json_of_remarks(const bref_remarks *remarks)
{
    json_t *list = json_array();
    for (size_t i = 0; i < remarks->count; i++) {
        json_array_append_new(list, json_of_text(remarks->text[i]));
    }
    return list;
}

static json_t *json_of_reasons(unsigned reasons)
{
    json_t *list = json_array();
    for (unsigned reason = 1; reason <= reasons; reason <<= 1) {
        if (reasons & reason) {
            json_array_append_new(list, json_string(bref_reason_name(reason)));
        }
    }
    return list;
}

static json_t *json_of_row(const bref_check *check, size_t index)
{
    if (index >= check->row_count) {
        return json_null();
    }
    const bref_check_row *row = &check->rows[index];
    return json_pack("{si so so}", "line", row->line, "range_m", json_of_number(row->range),
                     "time_s", json_of_number(row->time));
}

static json_t *json_of_line(int line)
{
    return line ? json_integer(line) : json_null();
}

static json_t *json_of_log(const bref_check *check)
{
    const bref_log_verdict *log = &check->log;
    return json_pack(
        "{so so so sf so so sb so so}", "shot", json_of_text(*log->shot ? log->shot : NULL),
        "parts_at", json_of_row(check, log->parting_row), "lag", json_of_number(log->lag),
        "lag_allowed", log->lag_allowed, "coverage", json_of_number(log->coverage), "heading_rad",
        json_of_number(log->heading), "bearing_judged", log->bearing_is_judged, "impact_line",
        json_of_line(log->impact_line), "not_finite_line", json_of_line(log->not_finite_line));
}

static json_t *json_of_check(const checked_log *log)
{
    const bref_check *check = log->check;
    const bref_check_row *worst = &check->rows[check->worst_row];
    json_t *out =
        json_pack("{so ss sb so sf so so so s{so so}}", "log", json_of_text(log->path), "kind",
                  check->is_card ? "card" : "ticks", "pass", check->pass, "reasons",
                  json_of_reasons(check->reasons), "within_m", check->within, "max_miss_m",
                  json_of_number(worst->miss.size), "max_error_m", json_of_number(check->max_error),
                  "worst", json_of_row(check, check->worst_row), "span", "from",
                  json_of_row(check, 0), "to", json_of_row(check, check->row_count - 1));

    json_object_update_new(out, explanation_json(check));
    json_object_update_new(out, check->is_card ? card_json(check) : json_of_log(check));
    json_object_set_new(out, "next_step", json_of_text(log->next_step));
    json_object_set_new(out, "doubts", json_of_remarks(&check->doubts));
    json_object_set_new(out, "assumptions", json_of_remarks(&check->assumptions));
    if (check->comparison_count) {
        sheet *rows = card_comparison_sheet(check);
        json_object_set_new(out, "published", sheet_to_json(rows));
        sheet_free(rows);
    }
    return must_have(out);
}

void check_print_json(const checked_log *logs, size_t count)
{
    json_t *list = json_array();
    bool pass = true;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(list, json_of_check(&logs[i]));
        pass = pass && logs[i].check->pass;
    }
    json_t *all = must_have(json_pack("{sb so}", "pass", pass, "logs", list));
    json_write(count == 1 ? json_array_get(list, 0) : all, stdout);
    json_decref(all);
}

void check_print_csv(const checked_log *logs, size_t count)
{
    static const sheet_column columns[] = {
        {"log", NULL, KIND_TEXT},       {"line", NULL, KIND_COUNT},  {"time", NULL, KIND_TIME},
        {"range", NULL, KIND_DISTANCE}, {"miss", NULL, KIND_OFFSET}, {"up", NULL, KIND_OFFSET},
        {"right", NULL, KIND_OFFSET},   {"error", NULL, KIND_OFFSET}};
    sheet *rows = SHEET_OF(columns);

    sheet_stream_csv(rows, stdout);
    for (const checked_log *log = logs; log < logs + count; log++) {
        for (size_t i = 0; i < log->check->row_count && !ferror(stdout); i++) {
            const bref_check_row *row = &log->check->rows[i];
            sheet_add_text(rows, log->name);
            sheet_add_all(rows,
                          (const double[]){row->line, row->time, row->range, row->miss.size,
                                           row->miss.up, row->miss.right, row->error},
                          7);
        }
    }
    sheet_free(rows);
}

static void write_test_case(const checked_log *log, bool imperial, FILE *out)
{
    const char *element = log->check->pass ? "system-out" : "failure";
    char *report = NULL;
    size_t size = 0;
    FILE *text = must_have(open_memstream(&report, &size));

    check_print_text(log, imperial, text);
    fclose(text);
    fputs("  <testcase classname=\"ballref.check\" name=\"", out);
    text_write_xml(out, log->name);
    fprintf(out, "\">\n    <%s", element);
    if (!log->check->pass) {
        char *verdict = check_verdict(log->check, imperial);
        fputs(" message=\"", out);
        text_write_xml(out, verdict);
        fputc('"', out);
        free(verdict);
    }
    fputc('>', out);
    char *rest = NULL;
    for (char *line = strtok_r(must_have(report), "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        text_write_xml(out, line);
        fputc('\n', out);
    }
    fprintf(out, "</%s>\n  </testcase>\n", element);
    free(report);
}

cli_exit check_write_junit(const checked_log *logs, size_t count, bool imperial, const char *path)
{
    size_t failures = 0;
    bref_error err;
    output file;

    if (cli_report(output_open(&file, path, &err), &err) != EXIT_DONE) {
        return EXIT_TROUBLE;
    }
    for (size_t i = 0; i < count; i++) {
        failures += !logs[i].check->pass;
    }
    fprintf(file.stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<testsuite name=\"ballref check\" tests=\"%zu\" failures=\"%zu\">\n",
            count, failures);
    for (size_t i = 0; i < count; i++) {
        write_test_case(&logs[i], imperial, file.stream);
    }
    fputs("</testsuite>\n", file.stream);
    return cli_report(output_finish(&file, &err), &err);
}
