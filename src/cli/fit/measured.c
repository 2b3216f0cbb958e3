/* Shows a bc that was fitted to measurements. */
#include "cli/fit/fit.h"

#include "output/plot.h"

#include <math.h>
#include <stdlib.h>

/* A longer table is left to JSON and the plot. */
enum { MOST_ROWS_SHOWN = 100 };

static const struct {
    const char *name, *words;
    quantity_kind kind;
} READINGS[] = {
    [BREF_READING_SPEED] = {"speed", "speed", KIND_SPEED},
    [BREF_READING_PATH] = {"path", "height above the line of sight", KIND_OFFSET},
    [BREF_READING_DROP] = {"drop", "height above the bore line", KIND_OFFSET},
    [BREF_READING_TIME] = {"time", "time of flight", KIND_TIME},
};

static quantity_kind kind_of(const bref_bc_fit *fit)
{
    return fit->angular ? KIND_MRAD : READINGS[fit->reading].kind;
}

static sheet *rows_of(const bref_bc_fit *fit)
{
    const sheet_column columns[] = {{"range", "Range", KIND_DISTANCE},
                                    {"measured", "Measured", kind_of(fit)},
                                    {"fitted", "Fitted", kind_of(fit)},
                                    {"residual", "Measured minus fitted", kind_of(fit)},
                                    {"sd", NULL, kind_of(fit)}};
    sheet *rows = SHEET_OF(columns);

    for (const bref_measurement *point = fit->points; point < fit->points + fit->count; point++) {
        sheet_add_all(rows,
                      (double[]){point->range, point->measured, point->fitted,
                                 point->measured - point->fitted, point->sd},
                      5);
    }
    return rows;
}

/* NaN unless positions were measured. */
static double worst_miss(const bref_bc_fit *fit)
{
    const bool has_positions = READINGS[fit->reading].kind == KIND_OFFSET;
    double worst = NAN;

    for (size_t i = 0; i < fit->count && has_positions; i++) {
        const bref_measurement *point = &fit->points[i];
        worst =
            fmax(worst, fabs(point->measured - point->fitted) * (fit->angular ? point->range : 1));
    }
    return worst;
}

static sheet *summary_of(const bref_bc_fit *fit)
{
    const sheet_column columns[] = {
        {"key", NULL, KIND_TEXT},           {"reading", NULL, KIND_TEXT},
        {"value", NULL, KIND_NUMBER},       {"uncertainty", NULL, KIND_NUMBER},
        {"low_95", NULL, KIND_NUMBER},      {"high_95", NULL, KIND_NUMBER},
        {"speed", NULL, KIND_SPEED},        {"speed_uncertainty", NULL, KIND_SPEED},
        {"bc_per_mps", NULL, KIND_NUMBER},  {"scatter", NULL, kind_of(fit)},
        {"from_rounding", NULL, KIND_FLAG}, {"patterned", NULL, KIND_FLAG},
        {"max_miss", NULL, KIND_LENGTH}};
    sheet *summary = SHEET_OF(columns);

    sheet_add_text(summary, "bc");
    sheet_add_text(summary, READINGS[fit->reading].name);
    sheet_add_all(summary,
                  (double[]){fit->bc, fit->bc_sd, fit->low, fit->high, fit->speed, fit->speed_sd,
                             fit->bc_per_speed, fit->scatter, fit->from_rounding, fit->patterned,
                             worst_miss(fit)},
                  11);
    return summary;
}

static void print_text(const bref_bc_fit *fit, const sheet *rows, bool imperial)
{
    const shown_unit unit = kind_unit(kind_of(fit), imperial);
    const shown_unit speed = kind_unit(KIND_SPEED, imperial);

    printf("bc = %.5g\n\nIts standard uncertainty is %.2g, and its 95 %% interval %.5g to %.5g.\n",
           fit->bc, fit->bc_sd, fit->low, fit->high);
    printf("Fitted to %zu row%s of %s, with a scatter of %.2g %s%s.\n", fit->count,
           fit->count == 1 ? "" : "s", READINGS[fit->reading].words, fit->scatter / unit.size,
           unit.name,
           fit->from_rounding ? ", which is only their rounding"
           : fit->grows       ? ", growing with range"
                              : "");
    if (isnan(fit->speed_sd)) {
        printf("The given speed is taken as exact: 1 %s more would move the bc by %+.2g.\n",
               speed.name, fit->bc_per_speed * speed.size);
    } else {
        printf("The muzzle speed was fitted too: %s, with an uncertainty of %.2g %s.\n",
               spell_quantity(fit->speed, KIND_SPEED, imperial).text, fit->speed_sd / speed.size,
               speed.name);
    }
    if (fit->count <= MOST_ROWS_SHOWN) {
        putchar('\n');
        sheet_write_table(rows, stdout, imperial);
    }
}

static cli_exit present(const cli_request *request, const bref_bc_fit *fit)
{
    sheet *rows = rows_of(fit);
    sheet *summary = summary_of(fit);
    char *title = text_format("Residuals of bc = %.5g", fit->bc);
    const plot figure = {
        "residuals", request->imperial, 0, 0, {{"DATA", .rows = rows}, {"TITLE", .text = title}}};
    bref_error err;

    if (request->format == FORMAT_JSON) {
        json_t *head = sheet_to_json(summary);
        sheet_write_json(rows, stdout, json_array_get(head, 0), "rows");
        json_decref(head);
    } else if (request->format == FORMAT_CSV) {
        sheet_write_csv(summary, stdout);
    } else {
        print_text(fit, rows, request->imperial);
    }
    if (fit->patterned) {
        cli_say("the residuals follow a curve, so the bc is less sure than its interval says: "
                "check the drag family, the air and the launch");
    }
    fflush(stdout);
    const bref_status status = request->plot ? plot_draw(&figure, request->plot, &err) : BREF_OK;
    free(title);
    sheet_free(summary);
    sheet_free(rows);
    return cli_report(status, &err);
}

cli_exit fit_measured(const cli_request *request)
{
    bref_bc_fit *fit = NULL;
    bref_error err;
    const bref_status status = bref_bc_fit_file(request->scenario, cli_value(request, "measured"),
                                                cli_value(request, "column"), &fit, &err);
    const cli_exit code = fit ? present(request, fit) : cli_report(status, &err);

    bref_bc_fit_free(fit);
    return code;
}
