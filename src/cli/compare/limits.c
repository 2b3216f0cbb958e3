/* How a model's error falls with its tick: its order, its cost, and where float32 stops it. */
#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { COST_LEVELS = 10, FLOOR_LEVELS = 10, TIMINGS = 2 };

/* Rates double from one level to the next, and pass through 60 Hz. Level 0 has 8 to 16 ticks in the
 * flight. */
static double rate_at(const comparison *setup, int level)
{
    const double time = setup->study->points[BREF_STUDY_POINTS - 1].time;
    return fmin(fmax(60 * exp2(ceil(log2(8 / (60 * time))) + level), 0.1), 1e6);
}

compare_part compare_orders(const comparison *setup)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"textbook", "Textbook", KIND_COUNT},
                                           {"measured", "Measured, smooth drag", KIND_RATIO},
                                           {"measured_as_given", "This drag", KIND_RATIO}};
    compare_part part = compare_part_new(
        text_format("Order of convergence, from the positions at tick times"), SHEET_OF(columns));
    bref_order orders[LIST_MOST];
    size_t count = 0;
    bool has_dash = false;
    sheet *curves = part.curves[0] = sheet_new(&(sheet_column){"tick", "Tick", KIND_TIME}, 1);

    for (size_t i = 0; i < setup->probed_count; i++) {
        bref_scenario *game = compare_game(setup, setup->models[i]);
        bref_order *smooth = &orders[count];
        bref_order given;
        if (bref_study_order(setup->study, game, true, smooth, NULL) == BREF_OK &&
            bref_study_order(setup->study, game, false, &given, NULL) == BREF_OK &&
            given.textbook > 0) {
            sheet_add_text(part.data, setup->models[i]->name);
            sheet_add_all(part.data, (double[]){given.textbook, smooth->measured, given.measured},
                          3);
            compare_add_column(curves, text_format("%s", setup->models[i]->name), KIND_LENGTH);
            has_dash = has_dash || !isfinite(smooth->measured + given.measured);
            count++;
        }
        bref_scenario_free(game);
    }
    for (size_t level = 0; level < BREF_ORDER_LEVELS && count > 0; level++) {
        sheet_add(curves, orders[0].tick[level]);
        for (size_t i = 0; i < count; i++) {
            sheet_add(curves, orders[i].change[level]);
        }
    }
    compare_remark(
        &part,
        text_format("Smooth drag keeps the muzzle's Cd. The knots of a drag table "
                    "can lower an order above 2.%s",
                    has_dash ? " A dash is a scheme that is exact here, or that blows up." : ""));
    part.figure = plot_lines(curves, (plot_lines_style){.title = "Convergence on smooth drag",
                                                        .y_label = "Change on halving the tick",
                                                        .log_x = true,
                                                        .log_y = true,
                                                        .points = true,
                                                        .imperial = setup->imperial});
    return part;
}

static const char *const STEPPERS[] = {"rk2", "rk4", "rkf45", "rkck", "rk8pd"};
static const double ERRORS[] = {1, 1e-2, 1e-4, 1e-6};

/* A short run is timed again, with the caches warm. */
static bool play_timed(const comparison *setup, bref_scenario *game, double rate, bref_play *play)
{
    double least = INFINITY;
    for (int i = 0; i < TIMINGS && (i == 0 || least < 5e-5); i++) {
        if (!compare_play(setup, game, rate, play, NULL)) {
            return false;
        }
        least = fmin(least, play->seconds);
    }
    play->seconds = least;
    return true;
}

/* A game goes through tick rates, and the exact law through tolerances. */
static void add_costs(const comparison *setup, bref_scenario *game, size_t series,
                      compare_part *part)
{
    const char *name = sheet_column_at(part->curves[0], series + 1)->heading;
    const bool ticked = bref_scenario_has(game, "model");
    double evaluations[COUNT(ERRORS)] = {0};
    double seconds[COUNT(ERRORS)] = {0};

    for (int level = 0; level < COST_LEVELS; level++) {
        const double tolerance = pow(10, 1 - level);
        bref_play play;
        bref_scenario_set_number(game, "tolerance", tolerance, NULL);
        if (!play_timed(setup, game, ticked ? rate_at(setup, level) : 0, &play)) {
            continue;
        }
        const double count = (double)play.evaluations;
        sheet_add_text(part->data, name);
        sheet_add_all(part->data,
                      (double[]){play.tick_rate, ticked ? NAN : tolerance, count, play.seconds,
                                 play.max_error},
                      5);
        compare_add_point(part->curves[0], series, count, play.max_error);
        compare_add_point(part->curves[1], series, play.seconds, play.max_error);
        for (size_t k = 0; k < COUNT(ERRORS); k++) {
            if (play.max_error <= ERRORS[k] && (evaluations[k] == 0 || count < evaluations[k])) {
                evaluations[k] = count;
                seconds[k] = play.seconds;
            }
        }
    }
    sheet_add_text(part->table, name);
    for (size_t k = 0; k < COUNT(ERRORS); k++) {
        sheet_add(part->table, evaluations[k] > 0 ? evaluations[k] : NAN);
        sheet_add(part->table, evaluations[k] > 0 ? ceil(1e6 * seconds[k]) : NAN);
    }
}

static sheet *cost_curves(const comparison *setup, sheet_column cost)
{
    sheet *curves = sheet_new(&cost, 1);
    for (size_t i = 0; i < setup->probed_count; i++) {
        compare_add_column(curves, text_format("%s", setup->models[i]->name), KIND_LENGTH);
    }
    for (size_t i = 0; i < COUNT(STEPPERS); i++) {
        compare_add_column(curves, text_format("GSL %s", STEPPERS[i]), KIND_LENGTH);
    }
    return curves;
}

compare_part compare_costs(const comparison *setup)
{
    static const sheet_column columns[] = {
        {"model", "Model", KIND_TEXT},    {"tick_rate", NULL, KIND_FREQUENCY},
        {"tolerance", NULL, KIND_LENGTH}, {"evaluations", "Evaluations of the forces", KIND_COUNT},
        {"time", "Time", KIND_TIME},      {"max_error", NULL, KIND_LENGTH}};
    compare_part part =
        compare_part_new(text_format("Cost: the fewest evaluations of the forces for each error, "
                                     "and their time in microseconds"),
                         SHEET_OF(columns));

    part.table = sheet_new(columns, 1);
    for (size_t k = 0; k < COUNT(ERRORS); k++) {
        compare_add_column(part.table, text_format("For %s", spell_length(ERRORS[k], false).text),
                           KIND_COUNT);
        sheet_add_column(part.table, NULL, "us", KIND_COUNT);
    }
    part.curves[0] = cost_curves(setup, columns[3]);
    part.curves[1] = cost_curves(setup, columns[4]);
    for (size_t i = 0; i < setup->probed_count + COUNT(STEPPERS); i++) {
        const bool is_game = i < setup->probed_count;
        bref_scenario *game = compare_same_bore(setup, is_game ? setup->models[i] : NULL);
        bref_scenario_set(game, "stepper", is_game ? NULL : STEPPERS[i - setup->probed_count],
                          NULL);
        add_costs(setup, game, i, &part);
        bref_scenario_free(game);
    }
    compare_remark(&part, text_format("Error is the distance from the reference at the same time. "
                                      "Tick rates double from %g to %g Hz; GSL's steppers choose "
                                      "their own steps.",
                                      rate_at(setup, 0), rate_at(setup, COST_LEVELS - 1)));
    const int height = 500 + 8 * (int)sheet_column_count(part.curves[0]);
    part.figure = (plot){"cost",
                         setup->imperial,
                         800,
                         height,
                         {{"WORK", .rows = part.curves[0]},
                          {"TIME", .rows = part.curves[1]},
                          {"HEIGHT", .number = height}}};
    return part;
}

/* Raises the rate until rounding has plainly taken over. `curves` may be NULL. */
static bref_play find_floor(const comparison *setup, bref_scenario *game, sheet *curves,
                            size_t series)
{
    bref_play best = {.tick_rate = NAN, .max_miss = INFINITY};
    int best_level = 0;

    for (int level = 0; level < FLOOR_LEVELS && level <= best_level + 2; level++) {
        bref_play play;
        compare_play(setup, game, rate_at(setup, level), &play, NULL);
        if (play.max_miss < best.max_miss) {
            best = play;
        }
        best_level = play.max_miss <= best.max_miss ? level : best_level;
        if (curves) {
            compare_add_point(curves, series, play.tick_rate, play.max_miss);
        }
        if (isnan(play.tick_rate)) {
            break;
        }
    }
    return best;
}

compare_part compare_floors(const comparison *setup)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"world_offset", NULL, KIND_DISTANCE},
                                           {"max_miss", NULL, KIND_LENGTH},
                                           {"tick_rate", "Tick rate", KIND_FREQUENCY}};
    const double own_offset = bref_scenario_number(setup->scenario, "world-offset");
    const quantity_list offsets = own_offset > 0 ? (quantity_list){2, {0, own_offset}}
                                                 : (quantity_list){4, {0, 1e3, 1e4, 1e5}};
    compare_part part = compare_part_new(
        text_format("Float32 floor: the least worst miss at any rate, by the muzzle's distance "
                    "from the origin"),
        SHEET_OF(columns));

    part.table = sheet_new(columns, 1);
    part.curves[0] = sheet_new(&columns[3], 1);
    for (size_t k = 0; k < offsets.count; k++) {
        const double km = offsets.values[k] / 1e3;
        compare_add_column(part.table, text_format("%g km", km), KIND_LENGTH);
        sheet_add_column(part.table, NULL, "at", KIND_FREQUENCY);
        compare_add_column(part.curves[0], text_format("%s at %g km", setup->models[0]->name, km),
                           KIND_OFFSET);
    }
    for (size_t i = 0; i < setup->probed_count; i++) {
        bref_scenario *game = compare_same_bore(setup, setup->models[i]);
        bref_scenario_set(game, "precision", "float32", NULL);
        sheet_add_text(part.table, setup->models[i]->name);
        for (size_t k = 0; k < offsets.count; k++) {
            bref_scenario_set_number(game, "world-offset", offsets.values[k], NULL);
            const bref_play best = find_floor(setup, game, i == 0 ? part.curves[0] : NULL, k);
            const double cells[] = {offsets.values[k], best.max_miss, best.tick_rate};
            sheet_add_text(part.data, setup->models[i]->name);
            sheet_add_all(part.data, cells, 3);
            sheet_add_all(part.table, cells + 1, 2);
        }
        bref_scenario_free(game);
    }
    compare_remark(
        &part,
        text_format("Tick rates double up to %g Hz. A miss at that rate may still be falling.",
                    rate_at(setup, FLOOR_LEVELS - 1)));
    part.figure =
        plot_lines(part.curves[0],
                   (plot_lines_style){.title = "Float32, by the distance from the world's origin",
                                      .y_label = "Worst miss",
                                      .log_x = true,
                                      .log_y = true,
                                      .points = true,
                                      .imperial = setup->imperial});
    return part;
}
