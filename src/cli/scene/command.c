#include "cli/scene/scene.h"

#include <math.h>
#include <stdlib.h>

enum { TABLE_EVENTS = 200, TABLE_SHOTS = 10, TABLE_FATES = 40 };

bref_status scene_play_all(const bref_scenario *scenario, size_t traced,
                           bref_scene_comparison *result, bref_error *err)
{
    bref_scene *scene = NULL;
    const bref_status status = bref_scene_new(scenario, &scene, err);

    *result = (bref_scene_comparison){0};
    return status == BREF_OK ? bref_scene_compare(scene, traced, result, err) : status;
}

void scene_release(bref_scene_comparison *result)
{
    bref_scene_comparison_release(result);
    bref_scene_free((bref_scene *)result->scene);
}

/* Frees the rows. */
static json_t *json_of_sheet(sheet *rows)
{
    json_t *array = sheet_to_json(rows);
    sheet_free(rows);
    return array;
}

static void print_data(const cli_request *request, const bref_scene_comparison *result,
                       const bref_outcome *shown)
{
    const bref_scene_info *about = bref_scene_about(result->scene);
    sheet *events = scene_event_sheet();
    json_t *head = NULL;

    if (request->format == FORMAT_CSV) {
        sheet_stream_csv(events, stdout);
    } else {
        head = json_pack("{ss sf s{ss sf ss so so so} so so}", "played_by",
                         shown == result->game ? "game" : "reference", "elevation_rad",
                         about->launch.elevation, "game", "model", about->model, "tick_rate_hz",
                         about->tick_rate, "hit_test", HIT_TEST_NAMES[about->hit_test], "tests",
                         json_of_sheet(scene_test_sheet(result)), "tunnel_share",
                         json_of_number(result->tunnelling.share), "tunnel_share_closed_form",
                         json_of_number(result->tunnelling.closed_form), "objects",
                         json_of_sheet(scene_fate_sheet(result)), "shots",
                         json_of_sheet(scene_shot_sheet(shown)));
        sheet_stream_json(events, stdout, must_have(head), "events");
    }
    scene_add_events(events, shown, SIZE_MAX, false);
    sheet_free(events);
    json_decref(head);
}

/* Frees the rows. */
static void print_table(sheet *rows, size_t most, const char *title, bool imperial)
{
    if (sheet_row_count(rows) > most) {
        printf("\n%s: %zu, listed by --format json\n", title, sheet_row_count(rows));
    } else if (sheet_row_count(rows) > 0) {
        printf("\n%s\n", title);
        sheet_write_table(rows, stdout, imperial);
    }
    sheet_free(rows);
}

static void print_comparison(const bref_scene_comparison *result, bool imperial)
{
    const bref_scene_info *about = bref_scene_about(result->scene);
    char *title = text_format("First hits of %s at %g Hz, against the reference's", about->model,
                              about->tick_rate);

    print_table(scene_test_sheet(result), BREF_HIT_EXACT, title, imperial);
    free(title);
    if (result->probe && !isnan(result->tunnelling.share)) {
        char *name = text_one_line(result->reference->objects[result->probe->struck].name);
        printf("The overlap test tunnels through %s in %.1f %% of tick phases (closed form: %.1f "
               "%%).\n",
               name, 100 * result->tunnelling.share, 100 * result->tunnelling.closed_form);
        free(name);
    }
}

static void print_text(const cli_request *request, const bref_scene_comparison *result,
                       const bref_outcome *shown)
{
    sheet *events = scene_event_sheet();

    scene_add_events(events, shown, TABLE_EVENTS, request->imperial);
    printf("Events of the %s%s\n", shown == result->game ? "game" : "reference",
           shown->event_count ? "" : ": none");
    if (shown->event_count > 0) {
        sheet_write_table(events, stdout, request->imperial);
    }
    if (shown->event_count > TABLE_EVENTS) {
        printf("and %zu more, listed by --format csv or json\n", shown->event_count - TABLE_EVENTS);
    }
    sheet_free(events);
    print_table(scene_shot_sheet(shown), TABLE_SHOTS, "Ends of the shots", request->imperial);
    print_table(scene_fate_sheet(result), TABLE_FATES, "Objects at the end", request->imperial);
    if (result->reference->shot_count + result->game->shot_count > 0) {
        print_comparison(result, request->imperial);
    }
}

static void say_heuristic(const bref_outcome *outcome)
{
    for (size_t i = 0; i < outcome->object_count; i++) {
        if (outcome->objects[i].material->ricochet >= BREF_RICOCHET_TUTORIAL) {
            cli_say("ricochet = tutorial is a game's heuristic, not physics");
            return;
        }
    }
}

static cli_exit show_scene(const cli_request *request, const bref_scene_comparison *result)
{
    const bref_outcome *shown = cli_value(request, "game") ? result->game : result->reference;

    if (request->format == FORMAT_CSV || request->format == FORMAT_JSON) {
        print_data(request, result, shown);
    } else {
        print_text(request, result, shown);
    }
    if (!request->plot) {
        return EXIT_DONE;
    }
    const plot view = scene_view(result, request->imperial);
    const cli_exit code = cli_draw(request, view);
    plot_free_sheets(&view);
    return code;
}

static cli_exit show_study(const cli_request *request, const bref_scene_comparison *result,
                           scene_study study)
{
    sheet *rows = NULL;
    plot_lines_style style;
    bref_error err;
    cli_exit code = cli_report(scene_study_run(result, study, &rows, &style, &err), &err);

    if (code == EXIT_DONE) {
        cli_print_sheet(request, rows, "rows");
        code = cli_draw(request, plot_lines(rows, style));
    }
    sheet_free(rows);
    return code;
}

static cli_exit scene(const cli_request *request)
{
    int study = STUDY_COUNT;
    bref_scene_comparison result;
    bref_error err;

    if (cli_value(request, "materials")) {
        sheet *rows = scene_material_sheet();
        cli_print_sheet(request, rows, "materials");
        sheet_free(rows);
        return EXIT_DONE;
    }
    if (cli_choice(request, "study", SCENE_STUDY_NAMES, &study) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    const size_t traced = request->plot ? SCENE_TRACED_SHOTS : 0;
    const bref_status status = scene_play_all(request->scenario, traced, &result, &err);
    cli_exit code = cli_report(status, &err);
    if (status == BREF_OK) {
        code = study < STUDY_COUNT ? show_study(request, &result, (scene_study)study)
                                   : show_scene(request, &result);
        cli_say_notes(bref_scene_about(result.scene)->notes);
        say_heuristic(result.reference);
    }
    scene_release(&result);
    return code;
}

const cli_command SCENE_COMMAND = {
    "scene",
    "SCENARIO [--KEY VALUE]...",
    "flight among walls, planks and bots",
    "ballref scene examples/scenes/layers.ini --plot layers.svg\n"
    "ballref scene examples/scenes/layers.ini --game --hit-test overlap --tick-rate 120Hz\n"
    "ballref scene examples/scenes/layers.ini --study tunnelling\n"
    "ballref scene --materials\n",
    (const cli_option[]){
        {"game", NULL, OPTION_PLAIN, "list the game's events in place of the reference's"},
        {"study", "depth|exit|ricochet|tunnelling", OPTION_PLAIN,
         "depth against speed, exit speed against thickness, the chance of a ricochet against "
         "angle, or tunnelling against tick rate and thickness"},
        {"materials", NULL, OPTION_PLAIN, "list the built-in materials"},
        {0}},
    true,
    scene,
};
