/* The report's sections on game models. */
#include "cli/report/games.h"

#include <stdlib.h>

const char REPORT_SHOT[] = "G7 0.243 at 800 m/s from a level bore, out to 1000 m";

bref_scenario *report_shot(const char *const more[][2])
{
    static const char *const shot[][2] = {{"drag", "G7"},     {"bc", "0.243"},  {"speed", "800m/s"},
                                          {"range", "1000m"}, {"step", "200m"}, {NULL, NULL}};
    const char *const(*const lists[])[2] = {shot, more};
    bref_scenario *scenario = must_have(bref_scenario_new());

    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; lists[k] && lists[k][i][0]; i++) {
            /* These are our own keys, so only memory can fail. */
            const bref_status status =
                bref_scenario_set(scenario, lists[k][i][0], lists[k][i][1], NULL);
            must_have(status == BREF_OK ? scenario : NULL);
        }
    }
    return scenario;
}

static void show_part(report *page, const report_comparison *what, const compare_part *part)
{
    char *table_name = text_format("%s-table", what->name);

    report_figure(page, what->name, &part->figure, "%s", what->caption);
    report_paragraph(page, "%s.", part->title);
    report_table(page, table_name, part->table ? part->table : part->data);
    for (size_t i = 0; i < json_array_size(part->remarks); i++) {
        report_paragraph(page, "%s", json_string_value(json_array_get(part->remarks, i)));
    }
    free(table_name);
}

bref_status report_compare(report *page, const report_comparison *what, bref_error *err)
{
    bref_scenario *scenario = report_shot(NULL);
    comparison setup;
    const bref_status status = compare_prepare(&setup, scenario, what->models, err);

    if (status == BREF_OK) {
        setup.rates = what->rates;
        setup.imperial = report_imperial(page);
        compare_part part = what->make(&setup);
        show_part(page, what, &part);
        compare_part_release(&part);
    }
    compare_release(&setup);
    bref_scenario_free(scenario);
    return status;
}

static const struct {
    const char *heading;
    report_comparison what;
} STEPPING[] = {
    {"Convergence",
     {"convergence",
      {"schemes"},
      compare_orders,
      "The slope of each line is the scheme's order; the grey guides have whole slopes. The knots "
      "of the drag table cost rk4 its fourth order.",
      {0}}},
    {"Error against cost",
     {"cost",
      {"schemes"},
      compare_costs,
      "The game schemes at fixed ticks, and GSL's explicit steppers under its standard control, "
      "with and without steps that end on knots. "
      "The times are those of the machine that made this report.",
      {0}}},
    {"Frame rate",
     {"frame-rate",
      {"schemes"},
      compare_frame_rates,
      "A game that steps once a frame hits another point at each frame rate. At this scale "
      "verlet, midpoint, heun and rk4 all lie on zero.",
      {0}}},
    {"Float32",
     {"float32",
      {"verlet", "schemes"},
      compare_floors,
      "More ticks mean more roundings, and each is coarser far from the world's origin.",
      {0}}},
    {"The engines side by side",
     {"engines",
      {"engines"},
      compare_misses,
      "Each engine at its default tick rate, with its default speed cap and damping, and given the "
      "reference's drag as a force. Engines with the same rule share a line. The presets unity, "
      "unreal, microgame and arma3 were read from source code or settings, and not run.",
      {0}}},
};

bref_status report_games(report *page, bref_error *err)
{
    bref_status status = BREF_OK;

    report_heading(page, "Integrators and engines");
    report_paragraph(
        page,
        "The shot is %s. Miss is the distance from the reference at the same range, "
        "and error the distance at the same time. 'ballref compare' gives the same for "
        "any other shot.",
        REPORT_SHOT);
    for (size_t i = 0; i < sizeof STEPPING / sizeof STEPPING[0] && status == BREF_OK; i++) {
        report_subheading(page, STEPPING[i].heading);
        status = report_compare(page, &STEPPING[i].what, err);
    }
    status = status == BREF_OK ? report_tutorial(page, err) : status;
    return status == BREF_OK ? report_formulas(page, err) : status;
}
