/* Fits a game's constant for each row of a weapon table. */
#include "cli/fit/fit.h"

#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About half a minute of fitting. */
enum { MOST_ROWS = 20000 };

static const sheet_column RESULTS[] = {{"value", "Value", KIND_NUMBER},
                                       {"max_miss", "Worst miss", KIND_LENGTH},
                                       {"holds_to", "Holds to", KIND_DISTANCE}};
static const sheet_column MODE = {"damping_mode", "Damping mode", KIND_TEXT};
static const sheet_column FAILURE = {"failure", NULL, KIND_TEXT};

typedef struct table_fit {
    const cli_request *request;
    const bref_shot_table *table;
    fit_choice choice;
    double within;
    bool *is_numeric; /* of each column */
    sheet *rows, *misses;
    json_t *warnings;
    bref_scenario *first_game; /* the first that was fitted, and its play */
    bref_play first_play;
    size_t failures;
} table_fit;

/* An id such as 007, or one too long for a double, stays text. */
static bool is_plain_number(const char *cell)
{
    json_t *number = json_loads(cell, JSON_DECODE_ANY, NULL);
    const bool plain = json_is_number(number) && strlen(cell) <= 15;

    json_decref(number);
    return plain;
}

static bool is_taken(const char *heading)
{
    static const char *const names[] = {"value", "max_miss_m", "holds_to_m", "damping_mode",
                                        "failure"};
    bool taken = false;

    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        taken = taken || strcmp(heading, names[i]) == 0;
    }
    return taken;
}

static void add_own_columns(table_fit *job)
{
    for (size_t i = 0; i < job->table->column_count; i++) {
        const char *heading = job->table->columns[i].heading;
        char *name = text_format("%s%s", is_taken(heading) ? "in_" : "", heading);

        job->is_numeric[i] = true;
        for (size_t row = 0; row < job->table->row_count && job->is_numeric[i]; row++) {
            job->is_numeric[i] = is_plain_number(bref_shot_table_cell(job->table, row, i));
        }
        sheet_add_column(job->rows, name, heading, job->is_numeric[i] ? KIND_NUMBER : KIND_TEXT);
        free(name);
    }
}

static void add_own_cells(const table_fit *job, size_t row)
{
    for (size_t i = 0; i < job->table->column_count; i++) {
        const char *cell = bref_shot_table_cell(job->table, row, i);
        if (job->is_numeric[i]) {
            sheet_add(job->rows, strtod(cell, NULL));
        } else {
            sheet_add_text(job->rows, cell);
        }
    }
}

/* A row that is out of reach, or blows up, gets a failure; bad input ends the table. */
static cli_exit fit_row(table_fit *job, size_t row)
{
    bref_scenario *game = must_have(bref_scenario_copy(job->request->scenario));
    double results[] = {NAN, NAN, NAN};
    bref_study *study = NULL;
    bref_play play = {.damping_mode = NULL};
    bref_error err;

    bref_status status = bref_shot_table_apply(job->table, row, game, &err);
    if (status != BREF_OK) {
        bref_scenario_free(game);
        return cli_report(status, &err);
    }
    status = bref_study_new(game, &study, &err);
    status = study ? fit_and_play(&study, 1, job->choice, game, &play, &err) : status;
    if (compare_done(status) && study) {
        results[0] = bref_scenario_number(game, job->choice.key);
        results[1] = play.max_miss;
        results[2] = study->by_time ? NAN : bref_study_holds_to(study, &play, job->within);
        compare_warn(job->warnings, &play, job->request->imperial);
        compare_add_point(job->misses, 0, (double)row + 1, play.max_miss);
    } else {
        cli_say("%s:%d: %s", job->table->name, job->table->lines[row], err.message);
        job->failures++;
    }
    add_own_cells(job, row);
    sheet_add_all(job->rows, results, 3);
    sheet_add_text(job->rows, play.damping_mode);
    sheet_add_text(job->rows, status == BREF_OK ? NULL : err.message);
    if (status == BREF_OK && !job->first_game) {
        job->first_game = game;
        job->first_play = play;
    } else {
        bref_scenario_free(game);
    }
    bref_study_free(study);
    return status == BREF_ERR_INPUT ? EXIT_BAD_INPUT : EXIT_DONE;
}

static void print_rows(const table_fit *job)
{
    const cli_request *request = job->request;

    if (request->format == FORMAT_JSON) {
        json_t *head = must_have(json_pack("{ss sf sO ss?}", "key", job->choice.key, "within_m",
                                           job->within, "warnings", job->warnings, "damping_field",
                                           job->first_play.damping_field));
        sheet_write_json(job->rows, stdout, head, "rows");
        json_decref(head);
        return;
    }
    cli_print_sheet(request, job->rows, "rows");
    if (request->format != FORMAT_CSV && job->first_game) {
        printf("\nThe value is %s, and holds as far as the miss stays within %s.\n",
               job->choice.key, spell_length(job->within, request->imperial).text);
        fit_print_method(job->choice.key, &job->first_play);
        if (job->first_play.damping_field && strcmp(job->choice.key, "game-damping") == 0) {
            printf("The field to set is %s.\n", job->first_play.damping_field);
        }
    }
}

static bool has_damping_mode(const bref_scenario *scenario)
{
    const bref_game_info *model = NULL;
    return bref_scenario_game(scenario, &model, NULL) == BREF_OK &&
           strncmp(model->name, "godot4", 6) == 0;
}

static cli_exit fit_rows(table_fit *job)
{
    cli_exit code = EXIT_DONE;

    add_own_columns(job);
    sheet_add_columns(job->rows, RESULTS, 3);
    sheet_add_column(job->rows, MODE.name,
                     has_damping_mode(job->request->scenario) ? MODE.heading : NULL, MODE.kind);
    sheet_add_columns(job->rows, &FAILURE, 1);
    for (size_t row = 0; row < job->table->row_count && code == EXIT_DONE; row++) {
        code = fit_row(job, row);
    }
    if (code != EXIT_DONE) {
        return code;
    }
    print_rows(job);
    fit_say_warnings(job->warnings);
    code =
        cli_draw(job->request,
                 plot_lines(job->misses, (plot_lines_style){.title = "Worst miss of each row's fit",
                                                            .log_y = true,
                                                            .points = true}));
    return code == EXIT_DONE && job->failures > 0 ? EXIT_CHECK_FAILED : code;
}

cli_exit fit_table(const cli_request *request, fit_target target, double within)
{
    static const sheet_column misses[] = {{"row", "Row", KIND_COUNT},
                                          {"max_miss", "Worst miss", KIND_OFFSET}};
    const bref_source source = {cli_value(request, "from"), NULL, cli_value(request, "columns")};
    bref_shot_table *table = NULL;
    bref_error err;
    cli_exit code = cli_report(bref_shot_table_read(&source, &table, &err), &err);

    if (table && table->row_count > MOST_ROWS) {
        code = cli_fail(EXIT_BAD_INPUT, "%s: the limit is %d rows", table->name, MOST_ROWS);
    } else if (table) {
        table_fit job = {request,
                         table,
                         fit_choose(request, target, false),
                         within,
                         must_have(calloc(table->column_count, sizeof(bool))),
                         sheet_new(NULL, 0),
                         SHEET_OF(misses),
                         .warnings = must_have(json_array())};
        if (*table->remark) {
            cli_say("%s", table->remark);
        }
        code = fit_rows(&job);
        free(job.is_numeric);
        sheet_free(job.rows);
        sheet_free(job.misses);
        json_decref(job.warnings);
        bref_scenario_free(job.first_game);
    }
    bref_shot_table_free(table);
    return code;
}
