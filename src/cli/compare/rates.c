/* What the tick rate does to the point of impact, and the lowest rate that will do. */
#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>

static const cli_quantities FRAME_RATES = {6, {30, 60, 90, 120, 144, 240}};
static const sheet_column TICK_RATE = {"tick_rate", "Tick rate", KIND_FREQUENCY};

static bool ends_steeply(const bref_study *study)
{
    return !study->by_time && !study->ends_flat;
}

static void add_spread(const comparison *setup, size_t index, const cli_quantities *rates,
                       sheet *curves, sheet *data)
{
    bref_miss hits[CLI_MOST_QUANTITIES];
    double spread = NAN;

    compare_done(bref_study_spread(setup->study, setup->games[index], rates->values, rates->count,
                                   hits, &spread, NULL));
    sheet_add_text(data, setup->names[index]);
    for (size_t i = 0; i < rates->count; i++) {
        const double offset = ends_steeply(setup->study) ? hits[i].along : hits[i].up;
        sheet_add(data, offset);
        if (index < setup->probed_count) {
            compare_add_point(curves, index, rates->values[i], offset);
        }
    }
    sheet_add(data, spread);
    sheet_add(data, setup->study->by_time ? NAN : atan(spread / compare_end(setup->study)));
}

compare_part compare_frame_rates(const comparison *setup)
{
    const cli_quantities *rates = setup->rates.count > 1 ? &setup->rates : &FRAME_RATES;
    const bool steep = ends_steeply(setup->study);
    sheet *curves = compare_curves(setup, TICK_RATE, KIND_OFFSET);
    compare_part part = compare_part_new(
        text_format("Frame rate: the %s the reference's at %s, and its spread",
                    steep ? "distance of the hit beyond" : "height of the hit above",
                    spell_quantity(compare_end(setup->study), compare_axis(setup->study).kind,
                                   setup->imperial)
                        .text),
        sheet_new(&(sheet_column){"model", "Model", KIND_TEXT}, 1));

    for (size_t i = 0; i < rates->count; i++) {
        char *name = text_format("%s_%.9ghz", steep ? "along" : "up", rates->values[i]);
        char *heading = text_format("%g fps", rates->values[i]);
        sheet_add_column(part.data, name, heading, KIND_OFFSET);
        free(name);
        free(heading);
    }
    sheet_add_column(part.data, "spread", "Spread", KIND_OFFSET);
    sheet_add_column(part.data, "spread", "Spread", KIND_MRAD);
    for (size_t i = 0; i < setup->model_count; i++) {
        add_spread(setup, i, rates, curves, part.data);
    }
    part.figure =
        plot_lines(curves, (plot_lines_style){.title = "Point of impact against frame rate",
                                              .y_label = steep ? "Distance beyond the reference's"
                                                               : "Height above the reference's",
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
static void trace(const comparison *setup, size_t index, double rate, sheet *curves)
{
    for (int octave = -3; octave <= 1 && rate > 0; octave++) {
        bref_play play;
        compare_done(bref_study_play_at(setup->study, setup->games[index], ldexp(rate, octave),
                                        &play, NULL));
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

    sheet *curves = compare_curves(setup, TICK_RATE, KIND_OFFSET);

    for (size_t i = 0; i < setup->model_count; i++) {
        bref_play play = {.max_miss = INFINITY};
        const bool meets = compare_done(bref_study_lowest_rate(setup->study, setup->games[i],
                                                               setup->within, &play, NULL)) &&
                           play.max_miss <= setup->within;

        sheet_add_text(part.data, setup->names[i]);
        sheet_add_all(part.data,
                      (double[]){meets, meets ? play.tick_rate : NAN,
                                 meets ? (double)play.evaluations : NAN, play.max_miss},
                      4);
        if (meets && (!cheapest.about || play.evaluations < cheapest.evaluations)) {
            cheapest = play;
        }
        if (i < setup->probed_count) {
            trace(setup, i, play.tick_rate, curves);
        }
    }
    name_cheapest(setup, &cheapest, &part);
    part.figure = plot_lines(curves, (plot_lines_style){.title = "Worst miss against tick rate",
                                                        .y_label = "Worst miss",
                                                        .log_x = true,
                                                        .log_y = true,
                                                        .points = true,
                                                        .imperial = setup->imperial,
                                                        .level = setup->within});
    return part;
}
