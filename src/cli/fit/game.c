/* Fits a game's constant to the reference, and shows how well it serves. */
#include "cli/fit/fit.h"

#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A study for each muzzle speed. */
typedef struct rounds {
    size_t count;
    bref_study *studies[LIST_MOST];
} rounds;

typedef struct fitted {
    const char *key;
    bref_scenario *game;
    bref_play *plays; /* one for each round */
    double value, max_miss;
} fitted;

static cli_exit fly_rounds(const cli_request *request, rounds *out)
{
    quantity_list speeds;
    quantity_list ranges;
    bref_status status = BREF_OK;
    bref_error err;

    if (list_read(request, "speeds", "speed", &speeds) != EXIT_DONE ||
        list_read(request, "ranges", "range", &ranges) != EXIT_DONE) {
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

/* Sets the game's key `choice` to `chosen`, unless that is NULL, and then fits `key`. */
static bref_status fit_key(const cli_request *request, const rounds *shots, const char *choice,
                           const char *chosen, const char *key, fitted *out, bref_error *err)
{
    *out = (fitted){key, must_have(bref_scenario_copy(request->scenario)),
                    must_have(calloc(LIST_MOST, sizeof(bref_play))), NAN, 0};
    bref_status status = chosen ? bref_scenario_set(out->game, choice, chosen, err) : BREF_OK;

    status = status == BREF_OK ? bref_study_fit(shots->studies, shots->count, out->game, key, err)
                               : status;
    out->value = bref_scenario_number(out->game, key);
    for (size_t i = 0; i < shots->count && status == BREF_OK; i++) {
        status = bref_study_play(shots->studies[i], out->game, &out->plays[i], err);
        out->max_miss = fmax(out->max_miss, out->plays[i].max_miss);
    }
    return status;
}

static bool names_logarithmic_form(const cli_request *request, const rounds *shots)
{
    bref_play play = {.about = NULL};
    if (bref_scenario_has(request->scenario, "model")) {
        bref_study_play(shots->studies[0], request->scenario, &play, NULL);
    }
    return play.about && strcasecmp(play.about->name, "closed-form-log") == 0;
}

/* For a closed form, fits[1] is the other closed form; its value is NaN if there is none. */
static bref_status fit_all(const cli_request *request, fit_target target, const rounds *shots,
                           fitted fits[2], bref_error *err)
{
    static const char *const keys[] = {
        [FIT_AIR_FRICTION] = "air-friction", [FIT_DAMPING] = "game-damping", [FIT_BC] = "bc"};

    if (target != FIT_CLOSED_FORM) {
        return fit_key(request, shots, "drag", cli_value(request, "family"), keys[target], fits,
                       err);
    }
    const int logarithmic = names_logarithmic_form(request, shots);
    static const char *const forms[][2] = {{"closed-form", "game-damping"},
                                           {"closed-form-log", "air-friction"}};
    const char *const *other = forms[!logarithmic];
    if (fit_key(request, shots, "model", other[0], other[1], &fits[1], err) != BREF_OK) {
        fits[1].value = NAN;
    }
    return fit_key(request, shots, "model", forms[logarithmic][0], forms[logarithmic][1], fits,
                   err);
}

/* Where the miss first passes `within`; NaN if it never does. */
static double first_excess(const bref_study *study, const bref_play *play, double within)
{
    for (size_t i = 1; i < BREF_STUDY_POINTS; i++) {
        const double before = play->misses[i - 1].size;
        if (!(play->misses[i].size <= within)) {
            const double share = fmax(0, (within - before) / (play->misses[i].size - before));
            return (1 - share) * compare_place(study, &study->points[i - 1]) +
                   share * compare_place(study, &study->points[i]);
        }
    }
    return play->max_miss > within ? play->worst_at : NAN;
}

typedef struct verdict {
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
    verdict out = {within, NAN, true, SHEET_OF(columns), must_have(json_array())};
    double farthest = 0;

    for (size_t i = 0; i < shots->count; i++) {
        const bref_study *study = shots->studies[i];
        const bref_play *play = &fit->plays[i];
        const double end = compare_place(study, &study->points[BREF_STUDY_POINTS - 1]);
        const double excess = first_excess(study, play, within);
        sheet_add_all(out.shots,
                      (double[]){play->launch.speed, end, study->trajectory->launch.elevation,
                                 play->launch.elevation, play->max_miss, play->worst_at,
                                 fmin(excess, end)},
                      7);
        out.holds_to = fmin(out.holds_to, excess);
        farthest = fmax(farthest, end);
        compare_warn(out.warnings, play, request->imperial);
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

static void print_json(const rounds *shots, const fitted fits[2], const verdict *result)
{
    json_t *head = json_of_fit(fits);

    json_object_set_new(head, "within_m", json_of_number(result->within));
    json_object_set_new(head, shots->studies[0]->by_time ? "holds_to_s" : "holds_to_m",
                        json_of_number(result->holds_to));
    json_object_set(head, "warnings", result->warnings);
    if (!isnan(fits[1].value)) {
        json_object_set_new(head, "other_form", json_of_fit(&fits[1]));
    }
    sheet_write_json(result->shots, stdout, head, "shots");
    json_decref(head);
}

static void print_csv(const rounds *shots, const fitted *fit, const verdict *result)
{
    const sheet_column columns[] = {{"key", NULL, KIND_TEXT},
                                    {"value", NULL, KIND_NUMBER},
                                    {"max_miss", NULL, KIND_LENGTH},
                                    {"within", NULL, KIND_LENGTH},
                                    {"holds_to", NULL, compare_axis(shots->studies[0]).kind}};
    sheet *row = SHEET_OF(columns);

    sheet_add_text(row, fit->key);
    sheet_add_all(row, (double[]){fit->value, fit->max_miss, result->within, result->holds_to}, 4);
    sheet_write_csv(row, stdout);
    sheet_free(row);
}

/* What the game is to do with the constant. A closed form's rule says that itself. */
static void print_use(const fitted *fit)
{
    const bref_game_info *model = fit->plays[0].about;

    if (model && isnan(model->tick_rate)) {
        return;
    }
    if (strcmp(fit->key, "air-friction") == 0) {
        puts("It is k, in 1/m, of the drag: acceleration = -k * speed * velocity.");
    } else if (strcmp(fit->key, "game-damping") == 0) {
        puts("It is the body's linear damping, to be used with no other drag.");
    }
}

static void print_text(const cli_request *request, const rounds *shots, const fitted fits[2],
                       const verdict *result)
{
    const bool imperial = request->imperial;
    const bref_play *play = &fits->plays[0];

    printf("%s = %.6g\n\n", fits->key, fits->value);
    print_use(fits);
    if (!play->about) {
        puts(
            "Fitted with the law integrated exactly; --model fits it under a game's own stepping.");
    } else if (isnan(play->tick_rate)) {
        printf("Fitted for %s: %s.\n", play->about->name, play->about->rule);
    } else {
        printf("Fitted for %s at %g Hz: %s.\n", play->about->name, play->tick_rate,
               play->about->rule);
    }
    printf("The worst miss is %s. It stays within %s %s %s.\n",
           spell_length(fits->max_miss, imperial).text, spell_length(result->within, imperial).text,
           result->holds_throughout ? "all the way to" : "up to",
           spell_quantity(result->holds_to, compare_axis(shots->studies[0]).kind, imperial).text);
    if (fits[1].plays && !isnan(fits[1].value)) {
        printf("%s does %s: %s, with %s = %.6g.\n", fits[1].plays[0].about->name,
               fits[1].max_miss < fits->max_miss ? "better" : "no better",
               spell_length(fits[1].max_miss, imperial).text, fits[1].key, fits[1].value);
    }
    putchar('\n');
    sheet_write_table(result->shots, stdout, imperial);
}

static cli_exit draw(const cli_request *request, const rounds *shots, const fitted *fit)
{
    const sheet_column axis = compare_axis(shots->studies[0]);
    sheet *curves = sheet_new(&axis, 1);
    char *title = text_format("Residual of %s = %.6g", fit->key, fit->value);
    bool sideways = false;
    bref_error err;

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
            compare_add_point(curves, k, compare_place(study, &study->points[i]),
                              k % ways ? miss->right : miss->up);
        }
    }
    const plot_lines_style style = {.title = title,
                                    .y_label = sideways ? "Game minus reference"
                                                        : "Game above the reference",
                                    .imperial = request->imperial};
    const bref_status status = plot_draw_lines(curves, style, request->plot, &err);
    free(title);
    sheet_free(curves);
    return cli_report(status, &err);
}

static cli_exit present(const cli_request *request, const rounds *shots, const fitted fits[2],
                        double within)
{
    const verdict result = judge(request, shots, fits, within);

    if (request->format == FORMAT_JSON) {
        print_json(shots, fits, &result);
    } else if (request->format == FORMAT_CSV) {
        print_csv(shots, fits, &result);
    } else {
        print_text(request, shots, fits, &result);
    }
    for (size_t i = 0; i < json_array_size(result.warnings); i++) {
        cli_say("%s", json_string_value(json_array_get(result.warnings, i)));
    }
    sheet_free(result.shots);
    json_decref(result.warnings);
    fflush(stdout);
    return request->plot ? draw(request, shots, fits) : EXIT_DONE;
}

cli_exit fit_game(const cli_request *request, fit_target target)
{
    fitted fits[2] = {{.value = NAN}, {.value = NAN}};
    rounds shots = {0};
    double within = 0.01;
    bref_error err;

    cli_exit code = cli_quantity(request, "within", BREF_LENGTH, &within);
    code = code == EXIT_DONE ? fly_rounds(request, &shots) : code;
    code =
        code == EXIT_DONE ? cli_report(fit_all(request, target, &shots, fits, &err), &err) : code;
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
