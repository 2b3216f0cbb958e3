/* What the tick rate does to the point of impact, and the lowest rate that will do. */
#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>

static const quantity_list FRAME_RATES = {6, {30, 60, 90, 120, 144, 240}};

/* The greatest distance between two of the hits; NaN if one of them is missing. */
static double spread_of(const bref_miss hits[], size_t count)
{
    double spread = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(hits[i].size)) {
            return NAN;
        }
        for (size_t k = 0; k < i; k++) {
            spread = fmax(spread, hypot(hits[i].up - hits[k].up, hits[i].right - hits[k].right));
        }
    }
    return spread;
}

static void add_spread(const comparison *setup, size_t index, const quantity_list *rates,
                       compare_part *part)
{
    const double range = setup->study->points[BREF_STUDY_POINTS - 1].range;
    /* The sights do not change with the frame rate. */
    bref_scenario *game = compare_same_bore(setup, setup->models[index]);
    bref_miss hits[LIST_MOST];
    bref_play play;

    sheet_add_text(part->data, setup->models[index]->name);
    for (size_t i = 0; i < rates->count; i++) {
        if (i == 0 || !isnan(play.tick_rate)) { /* a formula is the same at every rate */
            compare_play(setup, game, rates->values[i], &play, NULL);
        }
        hits[i] = play.misses[BREF_STUDY_POINTS - 1];
        sheet_add(part->data, hits[i].up);
        if (index < setup->probed_count) {
            compare_add_point(part->curves[0], index, rates->values[i], hits[i].up);
        }
    }
    const double spread = spread_of(hits, rates->count);
    sheet_add(part->data, spread);
    sheet_add(part->data, setup->study->by_time ? NAN : atan(spread / range));
    bref_scenario_free(game);
}

static sheet *curves_by_rate(const comparison *setup, size_t count)
{
    sheet *curves = sheet_new(&(sheet_column){"tick_rate", "Tick rate", KIND_FREQUENCY}, 1);
    for (size_t i = 0; i < count; i++) {
        compare_add_column(curves, text_format("%s", setup->models[i]->name), KIND_OFFSET);
    }
    return curves;
}

compare_part compare_frame_rates(const comparison *setup)
{
    const quantity_list *rates = setup->rates.count > 1 ? &setup->rates : &FRAME_RATES;
    const double end = compare_place(setup->study, &setup->study->points[BREF_STUDY_POINTS - 1]);
    compare_part part = compare_part_new(
        text_format("Frame rate: the height of the hit above the reference's at %s, and its spread",
                    spell_quantity(end, compare_axis(setup->study).kind, setup->imperial).text),
        sheet_new(&(sheet_column){"model", "Model", KIND_TEXT}, 1));

    for (size_t i = 0; i < rates->count; i++) {
        char *name = text_format("up_%.9ghz", rates->values[i]);
        char *heading = text_format("%g fps", rates->values[i]);
        sheet_add_column(part.data, name, heading, KIND_OFFSET);
        free(name);
        free(heading);
    }
    sheet_add_column(part.data, "spread", "Spread", KIND_OFFSET);
    sheet_add_column(part.data, "spread", "Spread", KIND_MRAD);
    part.curves[0] = curves_by_rate(setup, setup->probed_count);
    for (size_t i = 0; i < setup->model_count; i++) {
        add_spread(setup, i, rates, &part);
    }
    part.figure =
        plot_lines(part.curves[0], (plot_lines_style){.title = "Point of impact against frame rate",
                                                      .y_label = "Height above the reference's",
                                                      .points = true,
                                                      .imperial = setup->imperial});
    return part;
}

static void name_cheapest(const comparison *setup, const bref_play *cheapest, compare_part *part)
{
    const spelling within = spell_length(setup->within, setup->imperial);

    json_object_set_new(part->facts, "within_m", json_of_number(setup->within));
    part->failed = !cheapest->about;
    if (part->failed) {
        json_object_set_new(part->facts, "cheapest", json_null());
        compare_remark(part, text_format("None of these stays within %s.", within.text));
        return;
    }
    json_object_set_new(part->facts, "cheapest",
                        json_pack("{ss so sI sf}", "model", cheapest->about->name, "tick_rate_hz",
                                  json_of_number(cheapest->tick_rate), "evaluations",
                                  (json_int_t)cheapest->evaluations, "max_miss_m",
                                  cheapest->max_miss));
    compare_remark(part, isnan(cheapest->tick_rate)
                             ? text_format("Cheapest within %s: %s, which needs no ticks.",
                                           within.text, cheapest->about->name)
                             : text_format("Cheapest within %s: %s at %g Hz, with %zu evaluations "
                                           "of the forces.",
                                           within.text, cheapest->about->name, cheapest->tick_rate,
                                           cheapest->evaluations));
}

/* The miss at rates round the answer. */
static void trace(const comparison *setup, size_t index, bref_scenario *game, double rate,
                  sheet *curves)
{
    for (int octave = -3; octave <= 1 && rate > 0; octave++) {
        bref_play play;
        compare_play(setup, game, ldexp(rate, octave), &play, NULL);
        compare_add_point(curves, index, play.tick_rate, play.max_miss);
    }
}

compare_part compare_within(const comparison *setup)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"meets", "Meets it", KIND_FLAG},
                                           {"tick_rate", "Lowest rate", KIND_FREQUENCY},
                                           {"evaluations", "Evaluations", KIND_COUNT},
                                           {"max_miss", "Worst miss", KIND_LENGTH}};
    bref_play cheapest = {.about = NULL};
    compare_part part = compare_part_new(
        text_format("Within %s: the lowest tick rate, or else the least miss at the rates tried",
                    spell_length(setup->within, setup->imperial).text),
        SHEET_OF(columns));

    part.curves[0] = curves_by_rate(setup, setup->probed_count);
    for (size_t i = 0; i < setup->model_count; i++) {
        bref_scenario *game = compare_game(setup, setup->models[i]);
        bref_play play = {.max_miss = INFINITY};
        const bref_status status =
            bref_study_lowest_rate(setup->study, game, setup->within, &play, NULL);
        const bool meets = status == BREF_OK && play.max_miss <= setup->within;

        sheet_add_text(part.data, setup->models[i]->name);
        sheet_add_all(part.data,
                      (double[]){meets, meets ? play.tick_rate : NAN,
                                 meets ? (double)play.evaluations : NAN, play.max_miss},
                      4);
        if (meets && (!cheapest.about || play.evaluations < cheapest.evaluations)) {
            cheapest = play;
        }
        if (i < setup->probed_count) {
            trace(setup, i, game, play.tick_rate, part.curves[0]);
        }
        bref_scenario_free(game);
    }
    name_cheapest(setup, &cheapest, &part);
    part.figure =
        plot_lines(part.curves[0], (plot_lines_style){.title = "Worst miss against tick rate",
                                                      .y_label = "Worst miss",
                                                      .log_x = true,
                                                      .log_y = true,
                                                      .points = true,
                                                      .imperial = setup->imperial,
                                                      .level = setup->within});
    return part;
}
