/* Each model's order of convergence. */
#include "cli/compare/compare.h"

#include <math.h>

compare_part compare_orders(const comparison *setup)
{
    static const sheet_column columns[] = {{"model", "Model", KIND_TEXT},
                                           {"textbook", "Textbook", KIND_COUNT},
                                           {"measured", "Measured, smooth drag", KIND_RATIO},
                                           {"measured_as_given", "This drag", KIND_RATIO}};
    static const sheet_column tick = {"tick", "Tick", KIND_TIME};
    compare_part part = compare_part_new(
        text_format("Order of convergence, from the positions at tick times"), SHEET_OF(columns));
    sheet *smooth_curves = compare_curves(setup, tick, KIND_LENGTH);
    sheet *given_curves = compare_curves(setup, tick, KIND_LENGTH);
    sheet *textbook = sheet_new(&columns[1], 1);
    bool has_dash = false;

    for (size_t i = 0; i < setup->probed_count; i++) {
        bref_order smooth;
        bref_order given;
        const bool has_order =
            compare_done(bref_study_order(setup->study, setup->games[i], true, &smooth, NULL)) &&
            compare_done(bref_study_order(setup->study, setup->games[i], false, &given, NULL)) &&
            given.textbook > 0;

        sheet_add(textbook, has_order ? given.textbook : 0);
        if (!has_order) {
            continue;
        }
        sheet_add_text(part.data, setup->names[i]);
        sheet_add_all(part.data, (double[]){given.textbook, smooth.measured, given.measured}, 3);
        has_dash = has_dash || !isfinite(smooth.measured + given.measured);
        for (size_t level = 0; level < BREF_ORDER_LEVELS; level++) {
            compare_add_point(smooth_curves, i, smooth.tick[level], smooth.change[level]);
            compare_add_point(given_curves, i, given.tick[level], given.change[level]);
        }
    }
    compare_remark(
        &part,
        text_format("Smooth drag keeps the muzzle's Cd. The knots of a drag table "
                    "can lower an order above 2.%s",
                    has_dash ? " A dash is a scheme that is exact here, or that blows up." : ""));
    part.figure = (plot){"order",
                         setup->imperial,
                         800,
                         500 + 6 * (int)setup->probed_count,
                         {{"SMOOTH", .rows = smooth_curves},
                          {"GIVEN", .rows = given_curves},
                          {"ORDERS", .rows = textbook}}};
    return part;
}
