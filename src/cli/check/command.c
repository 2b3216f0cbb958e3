#include "cli/check/check.h"

#include "cli/check/explanation.h"
#include "output/output.h"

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

enum { TWO_PANELS_HIGH = 760 };

static cli_exit draw(const cli_request *request, const checked_log *logs, size_t count)
{
    const bool by_time = logs[0].check->by_time;
    sheet *rows = sheet_new(NULL, 0);

    sheet_add_column(rows, "at", by_time ? "Time" : "Range", by_time ? KIND_TIME : KIND_DISTANCE);
    sheet_add_column(rows, "allowed", "Allowed", KIND_OFFSET);
    if (count == 1) {
        sheet_add_column(rows, "up", "Above the reference", KIND_OFFSET);
        sheet_add_column(rows, "right", "Right of it", KIND_OFFSET);
    }
    for (size_t i = 0; i < count && count > 1; i++) {
        sheet_add_column(rows, "miss", logs[i].name, KIND_OFFSET);
    }
    for (size_t i = 0; i < count; i++) {
        add_misses(logs[i].check, i, count, rows);
    }
    /* Several logs' remainders would only hide each other. */
    sheet *remainder = explanation_remainder_sheet(logs[0].check);
    const bool has_remainder = count == 1 && logs[0].check->remainder.point_count > 0;
    plot figure = {"check", request->imperial, .height = has_remainder ? TWO_PANELS_HIGH : 0,
                   .variables = {{"DATA", .rows = rows},
                                 {"SIGNED", .number = count == 1},
                                 {"BY_TIME", .number = by_time}}};
    if (has_remainder) {
        plot_set(&figure, (plot_variable){"REMAINDER", .rows = remainder});
    }
    const cli_exit code = cli_draw(request, figure);
    sheet_free(remainder);
    sheet_free(rows);
    return code;
}

static cli_exit save_scenario(const checked_log *logs, size_t count, const char *path)
{
    const bref_check *check = logs[0].check;
    bref_error err;
    output file;

    if (count > 1) {
        cli_say("--save-scenario: of %zu shots, the first is saved", count);
    }
    if (!check->identified_text) {
        return cli_fail(check->is_card ? EXIT_BAD_INPUT : EXIT_CHECK_FAILED,
                        "--save-scenario: %s, so %s is left as it was",
                        check->is_card ? "a card has no ticks" : "no scenario replays the log",
                        path);
    }
    bref_status status = output_open(&file, path, &err);
    if (status == BREF_OK) {
        fputs(check->identified_text, file.stream);
        status = output_finish(&file, &err);
    }
    return cli_report(status, &err);
}

static void print_results(const cli_request *request, const checked_log *logs, size_t count)
{
    FILE *out = request->format == FORMAT_CSV ? stderr : stdout;

    if (request->format == FORMAT_JSON) {
        check_print_json(logs, count);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        if (count > 1) {
            char *name = text_one_line(logs[i].name);
            fprintf(out, "%s%s\n", i ? "\n" : "", name);
            free(name);
        }
        check_print_text(&logs[i], request->imperial, out);
    }
    if (request->format == FORMAT_CSV) {
        check_print_csv(logs, count);
    }
}

static cli_exit graver(cli_exit a, cli_exit b)
{
    return a > b ? a : b;
}

static cli_exit present(const cli_request *request, const checked_log *logs, size_t count)
{
    const char *junit = cli_value(request, "junit");
    const char *saved = cli_value(request, "save-scenario");
    cli_exit code = EXIT_DONE;

    print_results(request, logs, count);
    for (size_t i = 0; i < count; i++) {
        code = logs[i].check->pass ? code : EXIT_CHECK_FAILED;
    }
    if (junit) {
        code = graver(code, check_write_junit(logs, count, request->imperial, junit));
    }
    if (saved) {
        code = graver(code, save_scenario(logs, count, saved));
    }
    return request->plot ? graver(code, draw(request, logs, count)) : code;
}

/* Lists the shots of every file, and presents them. */
static cli_exit present_files(const cli_request *request, bref_checks *const *files,
                              size_t file_count)
{
    size_t count = 0;

    for (size_t i = 0; i < file_count; i++) {
        count += files[i]->count;
    }
    checked_log *logs = must_have(calloc(count, sizeof *logs));
    checked_log *log = logs;
    for (size_t i = 0; i < file_count; i++) {
        const char *path = cli_value_at(request, "log", i);
        for (size_t k = 0; k < files[i]->count; k++) {
            const bref_check *check = files[i]->shots[k];
            *log++ = (checked_log){
                path,
                text_format(files[i]->count > 1 ? "%s, shot %s" : "%s", path, check->log.shot),
                check, check_next_step(request, check)};
        }
    }
    const cli_exit code = present(request, logs, count);
    for (size_t i = 0; i < count; i++) {
        free(logs[i].name);
        free(logs[i].next_step);
    }
    free(logs);
    return code;
}

/* A share is written as 5% or as 0.05. */
static cli_exit read_lag(const cli_request *request, double *lag)
{
    const char *text = cli_value(request, "lag");
    const bool is_bare = text && bref_quantity_parse(text, BREF_NUMBER, lag, NULL) == BREF_OK;

    if (is_bare && *lag > 1) {
        return cli_fail(EXIT_BAD_INPUT, "--lag: '%s' needs its unit, as in 5%%", text);
    }
    return cli_quantity(request, "lag", is_bare ? BREF_NUMBER : BREF_FRACTION, lag);
}

static cli_exit read_options(const cli_request *request, bref_check_options *options)
{
    const char *heading = cli_value(request, "heading");
    int fail_on = BREF_FAIL_ON_MISS;
    bref_error err;

    *options = (bref_check_options){.columns = cli_value(request, "columns"),
                                    .axes = cli_value(request, "axes"),
                                    .origin = cli_value(request, "origin"),
                                    .published = cli_value(request, "published"),
                                    .published_columns = cli_value(request, "published-columns"),
                                    .has_heading = heading != NULL};
    if (heading && bref_quantity_parse(heading, BREF_ANGLE, &options->heading, &err) != BREF_OK) {
        return cli_fail(EXIT_BAD_INPUT, "--heading: %s", err.message);
    }
    if (options->published_columns && !options->published) {
        return cli_fail(EXIT_BAD_INPUT, "--published-columns: it needs --published");
    }
    if (cli_quantity(request, "within", BREF_LENGTH, &options->within) ||
        cli_quantity(request, "length-unit", BREF_LENGTH, &options->length_unit) ||
        read_lag(request, &options->lag) ||
        cli_choice(request, "fail-on", (const char *[]){"miss", "findings", NULL}, &fail_on)) {
        return EXIT_BAD_INPUT;
    }
    options->fail_on = (bref_fail_on)fail_on;
    return EXIT_DONE;
}

static cli_exit check(const cli_request *request)
{
    const bref_source other = {.name = cli_value(request, "against")};
    bref_check_options options;
    bref_error err;
    size_t count = 0;

    while (cli_value_at(request, "log", count)) {
        count++;
    }
    if (count == 0) {
        return cli_fail(EXIT_BAD_INPUT, "check needs --log FILE: a per-tick log or a range card");
    }
    bref_checks **files = must_have(calloc(count, sizeof(bref_checks *)));
    cli_exit code = read_options(request, &options);
    options.against = other.name ? &other : NULL;
    for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
        const bref_source log = {.name = cli_value_at(request, "log", i)};
        code =
            cli_report(bref_check_source(request->scenario, &log, &options, &files[i], &err), &err);
    }
    code = code == EXIT_DONE ? present_files(request, files, count) : code;
    for (size_t i = 0; i < count; i++) {
        bref_checks_free(files[i]);
    }
    free((void *)files);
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
        {"lag", "SHARE", OPTION_PLAIN,
         "how far ahead or behind a log may be (default 5%), or a card's speeds and times off "
         "(1%)"},
        {"fail-on", "WHAT", OPTION_PLAIN,
         "miss (default), or findings, which accepts the game's own stepping"},
        {"against", "FILE", OPTION_INPUT, "judge by this other log, such as the server's"},
        {"columns", "LIST", OPTION_PLAIN,
         "what the columns are, in order (t:ms,x:cm,-,y:cm) or by heading (Trajectory=path:in)"},
        {"axes", "AXES", OPTION_PLAIN,
         "unity, unreal, godot, roblox, source, z-up, y-down, or forward, up and right, such as "
         "x,z,-y"},
        {"heading", "ANGLE", OPTION_PLAIN, "downrange, clockwise from the forward axis"},
        {"length-unit", "LENGTH", OPTION_PLAIN, "what 1 is in the log: 1cm, or 0.28m for studs"},
        {"origin", "X,Y,Z", OPTION_PLAIN, "the muzzle at time 0, if the first row is later"},
        {"published", "FILE", OPTION_INPUT, "a table to set beside the log and the reference"},
        {"published-columns", "LIST", OPTION_PLAIN, "as --columns, for that table"},
        {"save-scenario", "FILE", OPTION_OUTPUT,
         "write the scenario with which tick replays the log"},
        {"junit", "FILE", OPTION_OUTPUT, "also write the verdicts as JUnit XML"},
        {0}},
    true,
    check,
};
