#include "cli/rows.h"

static void list_models(const cli_request *request)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"evidence", "Evidence", KIND_TEXT},
                                           {"tick_rate", "Tick rate", KIND_FREQUENCY},
                                           {"rule", "Rule", KIND_TEXT}};
    static const char *const evidence[] = {
        [BREF_TEXTBOOK] = "by definition",
        [BREF_RECORDED] = "checked against the real engine",
        [BREF_READ_ONLY] = "only read, not run",
    };
    sheet *rows = SHEET_OF(columns);
    const bref_game_info *game = NULL;

    for (size_t i = 0; (game = bref_game_at(i)); i++) {
        sheet_add_text(rows, game->name);
        sheet_add_text(rows, evidence[game->evidence]);
        sheet_add(rows, game->tick_rate);
        sheet_add_text(rows, game->rule);
    }
    cli_print_sheet(request, rows, "models");
    sheet_free(rows);
}

static void print_log(const cli_request *request, const bref_trajectory *log)
{
    static const char *const names[] = {"t", "x", "y", "z", "vx", "vy", "vz"};
    const bool is_csv = request->format == FORMAT_DEFAULT || request->format == FORMAT_CSV;
    sheet *rows = sheet_new(NULL, 0);
    json_t *head = json_pack("{sf sf}", "elevation_rad", log->launch.elevation, "bearing_rad",
                             log->launch.bearing);

    /* The CSV is a log as a game would write it, with bare names. */
    for (int i = 0; i < 7; i++) {
        const quantity_kind kind = i == 0 ? KIND_TIME : i < 4 ? KIND_POSITION : KIND_SPEED;
        sheet_add_column(rows, i == 0 && !is_csv ? "time" : names[i], names[i],
                         is_csv ? KIND_NUMBER : kind);
    }
    if (is_csv) {
        sheet_stream_csv(rows, stdout);
    } else if (request->format == FORMAT_JSON) {
        sheet_stream_json(rows, stdout, head, "rows");
    }
    for (const bref_row *row = log->rows; row < log->rows + log->row_count && !ferror(stdout);
         row++) {
        const bref_vec3 r = row->position;
        const bref_vec3 v = row->velocity;
        sheet_add_all(rows, (const double[]){row->time, r.x, r.y, r.z, v.x, v.y, v.z}, 7);
    }
    if (request->format == FORMAT_TABLE) {
        sheet_write_table(rows, stdout, request->imperial);
    }
    sheet_free(rows);
    json_decref(head);
}

/* Where that is not plain from the command: the default, or a file, whose order shows a typing
 * error. */
static void say_model(const bref_scenario *scenario)
{
    const bref_game_info *model = NULL;
    size_t index = 0;

    bref_scenario_game(scenario, &model, NULL);
    while (bref_game_at(index) && bref_game_at(index) != model) {
        index++;
    }
    if (!bref_scenario_has(scenario, "model")) {
        cli_say("this is the model 'tutorial'; --model takes any of 'ballref tick --list'");
    } else if (model && !bref_game_at(index)) {
        cli_say("%s is %s", model->name, model->rule);
    }
}

static cli_exit tick(const cli_request *request)
{
    bref_trajectory *log = NULL;
    bref_error err;

    if (cli_value(request, "list")) {
        list_models(request);
        return EXIT_DONE;
    }
    bref_solver *solver = must_have(bref_solver_new());
    cli_exit code = cli_report(bref_solver_tick(solver, request->scenario, &log, &err), &err);
    bref_solver_free(solver);
    if (log) {
        print_log(request, log);
        say_model(request->scenario);
        cli_say_notes(log->notes);
        code = request->plot
                   ? rows_plot(request, "The game's own trajectory", log, log->rows, log->row_count)
                   : EXIT_DONE;
        code = code == EXIT_DONE && log->notes & BREF_NOTE_OUT_OF_REACH ? EXIT_CHECK_FAILED : code;
    }
    bref_trajectory_free(log);
    return code;
}

const cli_command TICK_COMMAND = {
    "tick",
    "[SCENARIO] --model NAME [--KEY VALUE]...",
    "a game model's own log, from tick 0",
    "ballref tick --list\n"
    "ballref tick --model physx --air-friction 0.001 --speed 400m/s --elevation 2deg --duration "
    "2s\n"
    "ballref tick --model euler --tick-rate 30Hz --drag G7 --bc 0.243 --speed 800m/s --zero 300m\n",
    (const cli_option[]){
        {"list", NULL, OPTION_PLAIN, "the models, and which were checked against a real engine"},
        {0}},
    true,
    tick,
};
