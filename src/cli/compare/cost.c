/* How a model's error falls with its tick: at what cost, and where float32 stops it. */
#include "cli/compare/compare.h"

#include <math.h>

static const char *const STEPPERS[] = {"rk2", "rk4", "rkf45", "rkck", "rk8pd"};
static const double ERRORS[] = {1, 1e-2, 1e-4, 1e-6};
enum {
    STEPPER_COUNT = sizeof STEPPERS / sizeof *STEPPERS,
    ERROR_COUNT = sizeof ERRORS / sizeof *ERRORS
};

static const sheet_column COST_COLUMNS[] = {
    {"model", "Model", KIND_TEXT},    {"tick_rate", NULL, KIND_FREQUENCY},
    {"tolerance", NULL, KIND_LENGTH}, {"evaluations", "Evaluations of the forces", KIND_COUNT},
    {"time", "Time", KIND_TIME},      {"max_error", NULL, KIND_LENGTH},
    {"knots", NULL, KIND_FLAG}};

static sheet *cost_curves(const comparison *setup, sheet_column cost)
{
    sheet *curves = compare_curves(setup, cost, KIND_LENGTH);
    for (size_t i = 0; i < STEPPER_COUNT; i++) {
        compare_add_column(curves, text_format("GSL %s", STEPPERS[i]), KIND_LENGTH);
        compare_add_column(curves, text_format("GSL %s, no knots", STEPPERS[i]), KIND_LENGTH);
    }
    return curves;
}

typedef struct cost_plot {
    sheet *by_work, *by_time;
} cost_plot;

static void add_costs(const bref_cost_curve *curve, size_t series, bool knots, cost_plot drawn,
                      compare_part *part)
{
    const char *name = sheet_column_at(drawn.by_work, series + 1)->heading;

    for (const bref_cost *cost = curve->levels; cost < curve->levels + curve->count; cost++) {
        sheet_add_text(part->data, name);
        sheet_add_all(part->data,
                      (double[]){cost->tick_rate, cost->tolerance, (double)cost->evaluations,
                                 cost->seconds, cost->max_error, knots},
                      6);
        compare_add_point(drawn.by_work, series, (double)cost->evaluations, cost->max_error);
        compare_add_point(drawn.by_time, series, cost->seconds, cost->max_error);
    }
    sheet_add_text(part->table, name);
    for (size_t k = 0; k < ERROR_COUNT; k++) {
        const bref_cost *cheapest = bref_cost_cheapest(curve, ERRORS[k]);
        sheet_add(part->table, cheapest ? (double)cheapest->evaluations : NAN);
        sheet_add(part->table, cheapest ? ceil(1e6 * cheapest->seconds) : NAN);
    }
}

compare_part compare_costs(const comparison *setup)
{
    compare_part part =
        compare_part_new(text_format("Cost: the fewest evaluations of the forces for each error, "
                                     "and their time in microseconds"),
                         SHEET_OF(COST_COLUMNS));
    const cost_plot drawn = {cost_curves(setup, COST_COLUMNS[3]),
                             cost_curves(setup, COST_COLUMNS[4])};
    size_t series = 0;
    bref_cost_curve curve;

    part.table = sheet_new(COST_COLUMNS, 1);
    for (size_t k = 0; k < ERROR_COUNT; k++) {
        compare_add_column(part.table, text_format("For %s", spell_length(ERRORS[k], false).text),
                           KIND_COUNT);
        sheet_add_column(part.table, NULL, "us", KIND_COUNT);
    }
    for (size_t i = 0; i < setup->probed_count; i++) {
        compare_done(bref_study_cost(setup->study, setup->games[i], false, &curve, NULL));
        add_costs(&curve, series++, false, drawn, &part);
    }
    for (size_t i = 0; i < STEPPER_COUNT; i++) {
        bref_scenario_set(setup->exact_law, "stepper", STEPPERS[i], NULL);
        for (int knots = 1; knots >= 0; knots--) {
            compare_done(bref_study_cost(setup->study, setup->exact_law, knots, &curve, NULL));
            add_costs(&curve, series++, knots, drawn, &part);
        }
    }
    compare_remark(
        &part,
        text_format(
            "Error is the distance from the reference at the same time. "
            "Tick rates double from %g to %g Hz. GSL's steppers all run under "
            "its standard control, with steps that end on the knots of the forces, and without.",
            bref_study_rate(setup->study, 0), bref_study_rate(setup->study, BREF_COST_LEVELS - 1)));
    part.figure = (plot){"cost",
                         setup->imperial,
                         900,
                         (int)fmax(720, 46.0 * (double)setup->probed_count),
                         {{"WORK", .rows = drawn.by_work},
                          {"TIME", .rows = drawn.by_time},
                          {"GAMES", .number = (double)setup->probed_count}}};
    return part;
}

compare_part compare_floors(const comparison *setup)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"world_offset", NULL, KIND_DISTANCE},
                                           {"max_miss", NULL, KIND_LENGTH},
                                           {"tick_rate", "Tick rate", KIND_FREQUENCY}};
    const double own_offset = bref_scenario_number(setup->exact_law, "world-offset");
    const cli_quantities offsets = own_offset > 0 ? (cli_quantities){2, {0, own_offset}}
                                                  : (cli_quantities){4, {0, 1e3, 1e4, 1e5}};
    compare_part part = compare_part_new(
        text_format("Float32 floor: the least worst miss at any rate, by the muzzle's distance "
                    "from the origin"),
        SHEET_OF(columns));
    sheet *curves = sheet_new(&columns[3], 1);

    part.table = sheet_new(columns, 1);
    for (size_t k = 0; k < offsets.count; k++) {
        const double km = offsets.values[k] / 1e3;
        compare_add_column(part.table, text_format("%g km", km), KIND_LENGTH);
        sheet_add_column(part.table, NULL, "at", KIND_FREQUENCY);
        compare_add_column(curves, text_format("%s at %g km", setup->names[0], km), KIND_OFFSET);
    }
    for (size_t i = 0; i < setup->probed_count; i++) {
        sheet_add_text(part.table, setup->names[i]);
        for (size_t k = 0; k < offsets.count; k++) {
            bref_cost_curve curve;
            bref_cost best;
            compare_done(bref_study_float32(setup->study, setup->games[i], offsets.values[k],
                                            &curve, &best, NULL));
            const double cells[] = {offsets.values[k], best.max_miss, best.tick_rate};
            sheet_add_text(part.data, setup->names[i]);
            sheet_add_all(part.data, cells, 3);
            sheet_add_all(part.table, cells + 1, 2);
            for (size_t level = 0; i == 0 && level < curve.count; level++) {
                compare_add_point(curves, k, curve.levels[level].tick_rate,
                                  curve.levels[level].max_miss);
            }
        }
    }
    compare_remark(
        &part,
        text_format("Tick rates double up to %g Hz. A miss at that rate may still be falling.",
                    bref_study_rate(setup->study, BREF_COST_LEVELS - 1)));
    part.figure = plot_lines(
        curves, (plot_lines_style){.title = "Float32, by the distance from the world's origin",
                                   .y_label = "Worst miss",
                                   .log_x = true,
                                   .log_y = true,
                                   .points = true,
                                   .imperial = setup->imperial});
    return part;
}
