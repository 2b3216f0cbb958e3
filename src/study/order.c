/* The order of convergence: the slope of log(change on halving the tick) against log(tick). */
#include "study/study.h"

#include "game/formula.h"
#include "input/tableau.h"

#include <gsl/gsl_fit.h>

/* Above the fourth order, rounding takes over too soon for more. */
enum { COARSEST_TICKS = 16, COARSEST_TICKS_OF_HIGH_ORDER = 2, LEVELS_FITTED = 4 };

/* As a share of the distance flown: about a thousand roundings. */
#define NOISE 2e-13

static bref_status textbook_order(const bref_rule *rule, int *order, bref_error *err)
{
    const bref_tableau *tableau = bref_rule_tableau(rule);

    *order = bref_rule_is_formula(rule) ? 0 : rule->scheme == SCHEME_VERLET ? 2 : 1;
    return tableau ? bref_tableau_order(tableau, order, err) : BREF_OK;
}

static double change_on_halving(const bref_game *game, const bref_state *start, double tick,
                                int ticks)
{
    bref_ticker coarse;
    bref_ticker fine;
    double greatest = 0;

    bref_ticker_start(&coarse, game, &game->model, start);
    bref_ticker_start(&fine, game, &game->model, start);
    for (int i = 0; i < ticks; i++) {
        bref_ticker_step(&coarse, tick);
        bref_ticker_step(&fine, tick / 2);
        bref_ticker_step(&fine, tick / 2);
        const double gap = vec3_distance(coarse.state.position, fine.state.position);
        if (!(gap < BREF_BLOWN_UP)) {
            return NAN;
        }
        greatest = fmax(greatest, gap);
    }
    return greatest;
}

/* Over the finest levels that rounding has not reached. */
static double slope_of(const bref_order *order, double noise)
{
    double x[LEVELS_FITTED];
    double y[LEVELS_FITTED];
    size_t count = 0;

    for (int i = BREF_ORDER_LEVELS - 1; i >= 0 && count < LEVELS_FITTED; i--) {
        if (order->change[i] > noise) {
            x[count] = log(order->tick[i]);
            y[count++] = log(order->change[i]);
        }
    }
    double slope = NAN;
    double unused[5];
    if (count >= 2) {
        gsl_fit_linear(x, 1, y, 1, count, &unused[0], &slope, &unused[1], &unused[2], &unused[3],
                       &unused[4]);
    }
    return slope;
}

bref_status bref_study_order(const bref_study *study, const bref_scenario *game, bool smooth,
                             bref_order *out, bref_error *err)
{
    const bref_state start = {{0, 0, 0}, study->trajectory->launch.velocity};
    double farthest = 0;
    bref_game built;

    BREF_TRY(bref_study_game(game, &built, err));
    built.rule.precision = BREF_FLOAT64;
    built.world_offset = 0;
    if (smooth) {
        built.model.drag =
            bref_drag_quadratic(bref_muzzle_air_friction(&built.model, vec3_norm(start.velocity)));
        built.model.wind.zones = built.model.wind.layers = NULL;
    }
    BREF_TRY(textbook_order(&built.rule, &out->textbook, err));
    for (int i = 0; i < BREF_ORDER_LEVELS; i++) {
        const int ticks = (out->textbook > 4 ? COARSEST_TICKS_OF_HIGH_ORDER : COARSEST_TICKS) << i;
        out->tick[i] = bref_study_end(study)->time / ticks;
        out->change[i] = out->textbook ? change_on_halving(&built, &start, out->tick[i], ticks) : 0;
    }
    for (size_t i = 0; i < BREF_STUDY_POINTS; i++) {
        farthest = fmax(farthest, vec3_norm(study->points[i].position));
    }
    out->measured = slope_of(out, NOISE * farthest);
    return BREF_OK;
}
