/* ballref fit --measured */
#include "cli/fit/measured.h"

#include "cli/fit/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A longer table is left to JSON and the plot. */
enum { MOST_ROWS_SHOWN = 100 };

static sheet *rows_of(const bref_calibration *fit)
{
    static const char *const USES[] = {"used", "noisy", "outlier", "late", "no-snr"};
    const quantity_kind kind = measured_kind(fit);
    const bool is_track = fit->reading == BREF_READING_HEIGHT;
    bool has_doubts = false;
    bool has_distances = false;

    for (size_t i = 0; i < fit->count; i++) {
        has_doubts = has_doubts || fit->points[i].use != BREF_ROW_USED;
        has_distances = has_distances || fit->points[i].reading == BREF_READING_DISTANCE;
    }
    const sheet_column columns[] = {
        fit->by_time ? (sheet_column){"time", "Time", KIND_TIME}
                     : (sheet_column){"range", "Range", is_track ? KIND_POSITION : KIND_DISTANCE},
        {"measured", "Measured", kind},
        {"fitted", "Fitted", kind},
        {"residual", is_track && !fit->by_time ? "Above the fitted path" : "Measured minus fitted",
         is_track ? KIND_OFFSET : kind},
        {"sd", NULL, is_track ? KIND_OFFSET : kind},
        {"weight", NULL, KIND_NUMBER},
        {"line", NULL, KIND_COUNT},
        {"reading", has_distances ? "Of" : NULL, KIND_TEXT},
        {"use", has_doubts ? "Use" : NULL, KIND_TEXT}};
    sheet *rows = SHEET_OF(columns);

    for (const bref_measurement *point = fit->points; point < fit->points + fit->count; point++) {
        sheet_add_all(rows,
                      (double[]){fit->by_time ? point->time : point->range, point->measured,
                                 point->fitted, point->residual, point->sd, point->weight,
                                 point->line},
                      7);
        sheet_add_text(rows, measured_name(point->reading));
        sheet_add_text(rows, USES[point->use]);
    }
    return rows;
}

static sheet *curve_of(const bref_calibration *fit)
{
    static const sheet_column COLUMNS[] = {{"mach", "Mach", KIND_RATIO},
                                           {"cd", "Cd", KIND_NUMBER},
                                           {"low_95", "Low", KIND_NUMBER},
                                           {"high_95", "High", KIND_NUMBER}};
    sheet *curve = SHEET_OF(COLUMNS);

    for (const bref_cd_estimate *at = fit->curve; at < fit->curve + fit->curve_count; at++) {
        sheet_add_all(curve, (double[]){at->mach, at->cd.value, at->cd.low, at->cd.high}, 4);
    }
    return curve;
}

/* NaN unless positions were measured. */
static double worst_miss(const bref_calibration *fit)
{
    const bool has_positions =
        fit->reading != BREF_READING_SPEED && fit->reading != BREF_READING_TIME;
    double worst = NAN;

    for (size_t i = 0; i < fit->count && has_positions; i++) {
        const bref_measurement *point = &fit->points[i];
        worst = fmax(worst, fabs(point->residual) * (fit->angular ? point->range : 1));
    }
    return worst;
}

static sheet *summary_of(const bref_calibration *fit)
{
    const bool is_bc = fit->drag_kind == BREF_CALIBRATE_BC;
    const struct {
        const char *name;
        quantity_kind kind;
        double value;
    } cells[] = {{"value", KIND_NUMBER, fit->value.value},
                 {"uncertainty", KIND_NUMBER, fit->value.sd},
                 {"low_95", KIND_NUMBER, fit->value.low},
                 {"high_95", KIND_NUMBER, fit->value.high},
                 {"speed", KIND_SPEED, fit->speed.value},
                 {"speed_uncertainty", KIND_SPEED, fit->speed.sd},
                 {is_bc ? "bc_per_mps" : "drag_per_mps", KIND_NUMBER, fit->drag_per_speed},
                 {"scatter", measured_kind(fit), fit->scatter},
                 {"from_rounding", KIND_FLAG, fit->from_rounding},
                 {"patterned", KIND_FLAG, fit->patterned},
                 {"max_miss", KIND_LENGTH, worst_miss(fit)},
                 {"speed_low_95", KIND_SPEED, fit->speed.low},
                 {"speed_high_95", KIND_SPEED, fit->speed.high},
                 {"drag", KIND_NUMBER, fit->drag.value},
                 {"drag_uncertainty", KIND_NUMBER, fit->drag.sd},
                 {"elevation", KIND_DEGREES, fit->elevation.value},
                 {"elevation_uncertainty", KIND_DEGREES, fit->elevation.sd},
                 {"release", KIND_TIME, isnan(fit->release.sd) ? NAN : fit->release.value},
                 {"release_uncertainty", KIND_TIME, fit->release.sd},
                 {"height", KIND_POSITION, isnan(fit->height.sd) ? NAN : fit->height.value},
                 {"height_uncertainty", KIND_POSITION, fit->height.sd}};
    static const sheet_column NAMES[] = {{"key", NULL, KIND_TEXT}, {"reading", NULL, KIND_TEXT}};
    sheet *summary = SHEET_OF(NAMES);

    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        sheet_add_column(summary, cells[i].name, NULL, cells[i].kind);
    }
    sheet_add_text(summary, bref_calibration_target_name(fit->target));
    sheet_add_text(summary, measured_name(fit->reading));
    for (size_t i = 0; i < sizeof cells / sizeof *cells; i++) {
        sheet_add(summary, cells[i].value);
    }
    return summary;
}

/* A curve is a file for `drag` in every format but JSON. */
static void print_result(const cli_request *request, const bref_calibration *fit, const sheet *rows,
                         const sheet *curve)
{
    sheet *summary = summary_of(fit);

    if (request->format == FORMAT_JSON) {
        json_t *heads = sheet_to_json(summary);
        if (curve) {
            json_object_set_new(json_array_get(heads, 0), "curve", sheet_to_json(curve));
        }
        sheet_write_json(rows, stdout, json_array_get(heads, 0), "rows");
        json_decref(heads);
    } else if (request->format == FORMAT_CSV) {
        sheet_write_csv(curve ? curve : summary, stdout);
    } else if (curve) {
        measured_print_text(fit, "# ", request->imperial);
        sheet_write_csv(curve, stdout);
    } else {
        measured_print_text(fit, "", request->imperial);
        if (fit->count <= MOST_ROWS_SHOWN) {
            putchar('\n');
            sheet_write_table(rows, stdout, request->imperial);
        }
    }
    sheet_free(summary);
    fflush(stdout);
}

static cli_exit present(const cli_request *request, const bref_calibration *fit)
{
    const char *name = bref_calibration_target_name(fit->target);
    const quantity_kind kind = fit->target == BREF_CALIBRATE_SPEED ? KIND_SPEED : KIND_NUMBER;
    sheet *rows = rows_of(fit);
    sheet *curve = fit->curve ? curve_of(fit) : NULL;
    char *title = text_format("Residuals of %s = %s", name,
                              spell_quantity(fit->value.value, kind, request->imperial).text);
    const plot figure = {
        .script = curve ? "drag_curve" : "residuals",
        .imperial = request->imperial,
        .variables = {{"DATA", .rows = curve ? curve : rows}, {"TITLE", .text = title}}};

    print_result(request, fit, rows, curve);
    if (fit->patterned) {
        cli_say("the residuals follow a curve, so the interval is widened, and may still be too "
                "narrow: check the drag law, the air, the launch and the instrument");
    }
    const cli_exit code = cli_draw(request, figure);
    free(title);
    sheet_free(curve);
    sheet_free(rows);
    return code;
}

/* Takes a target's name, alone or joined to "speed" by a comma. */
static bool parse_targets(const char *text, bref_calibration_options *options)
{
    for (options->target = 0; options->target <= BREF_CALIBRATE_SPEED; options->target++) {
        const char *name = bref_calibration_target_name(options->target);
        char *after = text_format("%s,speed", name);
        char *before = text_format("speed,%s", name);
        options->with_speed = strcasecmp(text, after) == 0 || strcasecmp(text, before) == 0;
        free(after);
        free(before);
        if (options->with_speed || strcasecmp(text, name) == 0) {
            return true;
        }
    }
    return false;
}

cli_exit fit_measured(const cli_request *request)
{
    const char *targets = cli_value(request, "to");
    const bref_source table = {.name = cli_value(request, "measured"),
                               .columns = cli_value(request, "columns")};
    bref_calibration_options options = {.column = cli_value(request, "column")};
    bref_calibration *fit = NULL;
    bref_error err;

    if (!targets || !parse_targets(targets, &options)) {
        return cli_fail(EXIT_BAD_INPUT, "--to: with --measured, give bc, cd, air-friction, speed, "
                                        "drag-curve, or one with the speed, as in bc,speed");
    }
    if (!table.name) {
        return cli_fail(EXIT_BAD_INPUT, "--to %s: give --measured FILE", targets);
    }
    if (bref_scenario_has(request->scenario, "model")) {
        cli_say("model: it plays no part, since measurements are fitted with the reference");
    }
    const bref_status status = bref_calibrate(request->scenario, &table, options, &fit, &err);
    const cli_exit code = fit ? present(request, fit) : cli_report(status, &err);
    bref_calibration_free(fit);
    return code;
}
