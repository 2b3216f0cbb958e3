#include "cli/check/check.h"

#include "output/plot.h"

#include <math.h>
#include <stdlib.h>

enum { PLOT_ROWS = 2000 };

static void add_misses(const bref_check *check, size_t place, size_t series, sheet *rows)
{
    const size_t stride = 1 + check->row_count / PLOT_ROWS;
    const bool by_time = sheet_column_at(rows, 0)->kind == KIND_TIME;

    for (size_t i = 0; i < check->row_count; i++) {
        const bref_check_row *row = &check->rows[i];
        if (i % stride && i != check->worst_row && i + 1 < check->row_count) {
            continue;
        }
        sheet_add(rows, by_time ? row->time : row->range);
        sheet_add(rows, check->within);
        if (series == 1) {
            sheet_add_all(rows, (const double[]){row->miss.up, row->miss.right}, 2);
        }
        for (size_t k = 0; k < series && series > 1; k++) {
            sheet_add(rows, k == place ? row->miss.size : NAN);
        }
    }
}

static cli_exit draw(const cli_request *request, const checked_log *logs, size_t count)
{
    const bool by_time = logs[0].check->by_time;
    sheet *rows = sheet_new(NULL, 0);
    bref_error err;

    sheet_add_column(rows, "at", by_time ? "Time" : "Range", by_time ? KIND_TIME : KIND_DISTANCE);
    sheet_add_column(rows, "allowed", "Allowed", KIND_OFFSET);
    if (count == 1) {
        sheet_add_column(rows, "up", "Above the reference", KIND_OFFSET);
        sheet_add_column(rows, "right", "Right of it", KIND_OFFSET);
    }
    for (size_t i = 0; i < count && count > 1; i++) {
        sheet_add_column(rows, "miss", logs[i].path, KIND_OFFSET);
    }
    for (size_t i = 0; i < count; i++) {
        add_misses(logs[i].check, i, count, rows);
    }
    const plot figure = {"check", request->imperial,
                         .variables = {{"DATA", .rows = rows}, {"SIGNED", .number = count == 1}}};
    const cli_exit code = cli_report(plot_draw(&figure, request->plot, &err), &err);
    sheet_free(rows);
    return code;
}

static cli_exit present(const cli_request *request, const checked_log *logs, size_t count)
{
    const char *junit = cli_value(request, "junit");
    bool pass = true;

    for (size_t i = 0; i < count; i++) {
        pass = pass && logs[i].check->pass;
        if (request->format <= FORMAT_TABLE && count > 1) {
            char *name = text_one_line(logs[i].path);
            printf("%s%s\n", i ? "\n" : "", name);
            free(name);
        }
        if (request->format != FORMAT_JSON) {
            check_print_text(logs[i].check, request->imperial,
                             request->format == FORMAT_CSV ? stderr : stdout);
        }
    }
    if (request->format == FORMAT_JSON) {
        check_print_json(logs, count);
    } else if (request->format == FORMAT_CSV) {
        check_print_csv(logs, count);
    }
    if ((junit && check_write_junit(logs, count, request->imperial, junit) != EXIT_DONE) ||
        (request->plot && draw(request, logs, count) != EXIT_DONE)) {
        return EXIT_TROUBLE;
    }
    return pass ? EXIT_DONE : EXIT_CHECK_FAILED;
}

static cli_exit check(const cli_request *request)
{
    bref_check_options options = {.columns = cli_value(request, "columns"),
                                  .axes = cli_value(request, "axes"),
                                  .origin = cli_value(request, "origin"),
                                  .published = cli_value(request, "published"),
                                  .published_columns = cli_value(request, "published-columns")};
    bref_error err;
    size_t count = 0;

    while (cli_value_at(request, "log", count)) {
        count++;
    }
    if (count == 0) {
        return cli_fail(EXIT_BAD_INPUT, "check needs --log FILE: a per-tick log or a range card");
    }
    checked_log *logs = must_have(calloc(count, sizeof *logs));
    cli_exit code = cli_quantity(request, "within", BREF_LENGTH, &options.within);
    for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
        logs[i].path = cli_value_at(request, "log", i);
        code = cli_report(
            bref_check_log(request->scenario, logs[i].path, &options, &logs[i].check, &err), &err);
    }
    code = code == EXIT_DONE ? present(request, logs, count) : code;
    for (size_t i = 0; i < count; i++) {
        bref_check_free(logs[i].check);
    }
    free(logs);
    return code;
}

const cli_command CHECK_COMMAND = {
    "check",
    "[SCENARIO] --log FILE [--KEY VALUE]...",
    "judge your own log or range card, and say what is wrong with it",
    "ballref check examples/unity-shot.ini --log examples/unity-shot.csv --axes unity --within "
    "5m\n",
    (const cli_option[]){
        {"log", "FILE", OPTION_INPUT,
         "a per-tick log or a range card; - is standard input; repeat it for more"},
        {"within", "LENGTH", OPTION_PLAIN, "the miss allowed (default 1cm)"},
        {"columns", "LIST", OPTION_PLAIN,
         "what the columns are, in order (t:ms,x:cm,-,y:cm) or by heading (Trajectory=path:in)"},
        {"axes", "AXES", OPTION_PLAIN,
         "unity, unreal, godot, source, z-up, y-down, or forward, up and right, such as x,z,-y"},
        {"origin", "X,Y,Z", OPTION_PLAIN, "the muzzle at time 0, if the first row is later"},
        {"published", "FILE", OPTION_INPUT, "a table to set beside the log and the reference"},
        {"published-columns", "LIST", OPTION_PLAIN, "as --columns, for that table"},
        {"junit", "FILE", OPTION_OUTPUT, "also write the verdicts as JUnit XML"},
        {0}},
    true,
    check,
};
