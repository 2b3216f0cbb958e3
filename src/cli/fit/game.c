/* Fits a game's constant to the reference, and shows how well it serves. */
#include "cli/fit/fit.h"

#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* m/s: Jolt's limit, which a new project of Godot's has. */
#define JOLT_CAP 500

/* A study for each muzzle speed. */
typedef struct rounds {
    size_t count;
    bref_study *studies[CLI_MOST_QUANTITIES];
} rounds;

typedef struct fitted {
    const char *key;
    bref_scenario *game;
    bref_play *plays; /* one for each round */
    double value, max_miss;
} fitted;

static cli_exit fly_rounds(const cli_request *request, rounds *out)
{
    cli_quantities speeds;
    cli_quantities ranges;
    bref_status status = BREF_OK;
    bref_error err;

    if (cli_quantity_list(request, "speeds", "speed", &speeds) != EXIT_DONE ||
        cli_quantity_list(request, "ranges", "range", &ranges) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    if (ranges.count > 0 && ranges.count != speeds.count) {
        return cli_fail(EXIT_BAD_INPUT, "--ranges: it has %zu values, and --speeds has %zu",
                        ranges.count, speeds.count);
    }
    for (size_t i = 0; (i == 0 || i < speeds.count) && status == BREF_OK; i++) {
        bref_scenario *scenario = must_have(bref_scenario_copy(request->scenario));
        if (speeds.count > 0) {
            bref_scenario_set_number(scenario, "speed", speeds.values[i], NULL);
        }
        if (ranges.count > 0) {
            status = bref_scenario_set_number(scenario, "range", ranges.values[i], &err);
        }
        status = status == BREF_OK ? bref_study_new(scenario, &out->studies[out->count++], &err)
                                   : status;
        bref_scenario_free(scenario);
    }
    return cli_report(status, &err);
}

static bref_status fit_key(const cli_request *request, const rounds *shots, fit_choice choice,
                           fitted *out, bref_error *err)
{
    *out = (fitted){choice.key, must_have(bref_scenario_copy(request->scenario)),
                    must_have(calloc(CLI_MOST_QUANTITIES, sizeof(bref_play))), NAN, 0};
    const bref_status status =
        fit_and_play(shots->studies, shots->count, choice, out->game, out->plays, err);

    out->value = status == BREF_OK ? bref_scenario_number(out->game, choice.key) : NAN;
    for (size_t i = 0; i < shots->count; i++) {
        out->max_miss = fmax(out->max_miss, out->plays[i].max_miss);
    }
    return status;
}

typedef struct verdict {
    quantity_kind axis; /* a distance, or a time */
    double within;
    double holds_to; /* for every round */
    bool holds_throughout;
    sheet *shots;
    json_t *warnings;
} verdict;

static verdict judge(const cli_request *request, const rounds *shots, const fitted *fit,
                     double within)
{
    const sheet_column axis = compare_axis(shots->studies[0]);
    const sheet_column columns[] = {{"speed", "Speed", KIND_SPEED},
                                    axis,
                                    {"reference_elevation", "Reference's bore", KIND_MRAD},
                                    {"elevation", "Game's bore", KIND_MRAD},
                                    {"max_miss", "Worst miss", KIND_LENGTH},
                                    {"worst_at", "at", axis.kind},
                                    {"holds_to", "Holds to", axis.kind}};
    verdict out = {axis.kind, within, NAN, true, SHEET_OF(columns), must_have(json_array())};
    double farthest = 0;
    double fastest = 0;

    for (size_t i = 0; i < shots->count; i++) {
        const bref_study *study = shots->studies[i];
        const bref_play *play = &fit->plays[i];
        const double end = compare_end(study);
        const double holds_to = bref_study_holds_to(study, play, within);
        sheet_add_all(out.shots,
                      (double[]){play->launch.speed, end, study->trajectory->launch.elevation,
                                 play->launch.elevation, play->max_miss, play->worst_at, holds_to},
                      7);
        out.holds_to = fmin(out.holds_to, holds_to < end ? holds_to : NAN);
        farthest = fmax(farthest, end);
        compare_warn(out.warnings, play, request->imperial);
        fastest = fmax(fastest, play->launch.speed);
    }
    if (fit->plays->about && strcmp(fit->plays->about->name, "godot4") == 0 && fastest > JOLT_CAP) {
        json_array_append_new(
            out.warnings, json_string("new Godot projects use Jolt, which caps a body at 500 m/s: "
                                      "raise physics/jolt_physics_3d/limits/max_linear_velocity, "
                                      "or fit with --model godot4jolt."));
    }
    out.holds_throughout = isnan(out.holds_to);
    out.holds_to = fmin(out.holds_to, farthest);
    return out;
}

static json_t *json_of_fit(const fitted *fit)
{
    const bref_play *play = &fit->plays[0];
    return must_have(json_pack("{ss so so so so}", "key", fit->key, "value",
                               json_of_number(fit->value), "max_miss_m",
                               json_of_number(fit->max_miss), "model",
                               json_of_text(play->about ? play->about->name : NULL), "tick_rate_hz",
                               json_of_number(play->tick_rate)));
}

static void print_json(const fitted fits[2], const verdict *result)
{
    json_t *head = json_of_fit(fits);

    json_object_set_new(head, "within_m", json_of_number(result->within));
    json_object_set_new(head, result->axis == KIND_TIME ? "holds_to_s" : "holds_to_m",
                        json_of_number(result->holds_to));
    if (fits->plays->damping_field) {
        json_object_set_new(head, "setting",
                            json_pack("{ss sf ss? sf}", "field", fits->plays->damping_field,
                                      "value", fits->plays->damping, "mode",
                                      fits->plays->damping_mode, "added_by_engine",
                                      fits->plays->added_damping));
    }
    json_object_set(head, "warnings", result->warnings);
    if (!isnan(fits[1].value)) {
        json_object_set_new(head, "other_form", json_of_fit(&fits[1]));
    }
    sheet_write_json(result->shots, stdout, head, "shots");
    json_decref(head);
}

static void print_csv(const fitted *fit, const verdict *result)
{
    const sheet_column columns[] = {{"key", NULL, KIND_TEXT},
                                    {"value", NULL, KIND_NUMBER},
                                    {"max_miss", NULL, KIND_LENGTH},
                                    {"within", NULL, KIND_LENGTH},
                                    {"holds_to", NULL, result->axis}};
    sheet *row = SHEET_OF(columns);

    sheet_add_text(row, fit->key);
    sheet_add_all(row, (double[]){fit->value, fit->max_miss, result->within, result->holds_to}, 4);
    sheet_write_csv(row, stdout);
    sheet_free(row);
}

/* An engine's own damping spoils any constant unless the body is set up as the fit had it. */
static void print_setting(const bref_play *play)
{
    if (play->damping_mode && play->added_damping != 0) {
        printf("Set %s to %.6g, with linear_damp_mode %s, which adds the project's %g; or to %.6g, "
               "with Replace.\n",
               play->damping_field, play->damping, play->damping_mode, play->added_damping,
               play->damping + play->added_damping);
    } else if (play->damping_mode) {
        printf("Set %s to %.6g, and linear_damp_mode to %s.\n", play->damping_field, play->damping,
               play->damping_mode);
    } else if (play->damping_field) {
        printf("Set %s to %.6g.\n", play->damping_field, play->damping);
    }
}

static void print_text(const cli_request *request, const fitted fits[2], const verdict *result)
{
    const bool imperial = request->imperial;
    const bool replaces = bref_scenario_has(fits->game, "extra-damping") &&
                          !bref_scenario_has(request->scenario, "extra-damping");

    printf("%s = %.6g\n%s\n", fits->key, fits->value, replaces ? "extra-damping = 0\n" : "");
    fit_print_method(fits->key, fits->plays);
    print_setting(fits->plays);
    printf("The worst miss is %s. It stays within %s %s %s.\n",
           spell_length(fits->max_miss, imperial).text, spell_length(result->within, imperial).text,
           result->holds_throughout ? "all the way to" : "up to",
           spell_quantity(result->holds_to, result->axis, imperial).text);
    if (fits[1].plays && !isnan(fits[1].value)) {
        printf("%s does %s: %s, with %s = %.6g.\n", fits[1].plays[0].about->name,
               fits[1].max_miss < fits->max_miss ? "better" : "no better",
               spell_length(fits[1].max_miss, imperial).text, fits[1].key, fits[1].value);
    }
    putchar('\n');
    sheet_write_table(result->shots, stdout, imperial);
}

/* Where the flight is steep, a game that is long lies below a rising path and above a falling one.
 */
static double height_of(const bref_study *study, size_t point, const bref_miss *miss)
{
    const bool falls = point > 0 && study->points[point].path < study->points[point - 1].path;
    return miss->up + (study->by_time ? 0 : falls ? miss->along : -miss->along);
}

static cli_exit draw(const cli_request *request, const rounds *shots, const fitted *fit)
{
    const sheet_column axis = compare_axis(shots->studies[0]);
    sheet *curves = sheet_new(&axis, 1);
    char *title = text_format("Residual of %s = %.6g", fit->key, fit->value);
    bool sideways = false;

    for (size_t i = 0; i < shots->count; i++) {
        const double right = fit->plays[i].misses[BREF_STUDY_POINTS - 1].right;
        sideways = sideways || fabs(right) > fit->max_miss / 100;
    }
    const size_t ways = sideways ? 2 : 1;
    for (size_t k = 0; k < ways * shots->count; k++) {
        const spelling speed =
            spell_quantity(fit->plays[k / ways].launch.speed, KIND_SPEED, request->imperial);
        compare_add_column(curves, text_format("%s, %s", speed.text, k % ways ? "right" : "up"),
                           KIND_OFFSET);
    }
    for (size_t k = 0; k < ways * shots->count; k++) {
        const bref_study *study = shots->studies[k / ways];
        for (size_t i = 0; i < BREF_STUDY_POINTS; i++) {
            const bref_miss *miss = &fit->plays[k / ways].misses[i];
            compare_add_point(curves, k, bref_study_place(study, &study->points[i]),
                              k % ways ? miss->right : height_of(study, i, miss));
        }
    }
    const plot_lines_style style = {.title = title,
                                    .y_label = sideways ? "Game minus reference"
                                                        : "Game above the reference",
                                    .imperial = request->imperial};
    const cli_exit code = cli_draw(request, plot_lines(curves, style));
    free(title);
    sheet_free(curves);
    return code;
}

static cli_exit present(const cli_request *request, const rounds *shots, const fitted fits[2],
                        double within)
{
    const verdict result = judge(request, shots, fits, within);

    if (request->format == FORMAT_JSON) {
        print_json(fits, &result);
    } else if (request->format == FORMAT_CSV) {
        print_csv(fits, &result);
    } else {
        print_text(request, fits, &result);
    }
    fit_say_warnings(result.warnings);
    sheet_free(result.shots);
    json_decref(result.warnings);
    return request->plot ? draw(request, shots, fits) : EXIT_DONE;
}

cli_exit fit_game(const cli_request *request, fit_target target, double within)
{
    fitted fits[2] = {{.value = NAN}, {.value = NAN}};
    rounds shots = {0};
    bref_error err;
    cli_exit code = fly_rounds(request, &shots);

    if (code == EXIT_DONE) {
        code = cli_report(fit_key(request, &shots, fit_choose(request, target, false), fits, &err),
                          &err);
    }
    if (code == EXIT_DONE && target == FIT_CLOSED_FORM) { /* its value is NaN if it fails */
        fit_key(request, &shots, fit_choose(request, target, true), &fits[1], &err);
    }
    code = code == EXIT_DONE ? present(request, &shots, fits, within) : code;
    for (int i = 0; i < 2; i++) {
        bref_scenario_free(fits[i].game);
        free(fits[i].plays);
    }
    for (size_t i = 0; i < shots.count; i++) {
        bref_study_free(shots.studies[i]);
    }
    return code;
}
