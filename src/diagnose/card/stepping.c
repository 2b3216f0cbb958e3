#include "diagnose/card/stepping.h"

/* The scenario's shot by a game's scheme, aimed by that scheme; NULL if it cannot be played. */
static bref_trajectory *play(bref_card_flight *flight, const bref_scenario *scenario,
                             const char *scheme, double step)
{
    const bref_card *card = flight->card;
    bref_scenario *game = bref_scenario_copy(scenario);
    bref_trajectory *ticks = NULL;

    for (bref_key_id key = KEY_MODEL; game && key < BREF_KEY_COUNT; key++) {
        bref_scenario_clear(game, key);
    }
    if (game && bref_scenario_set(game, "model", scheme, NULL) == BREF_OK &&
        bref_scenario_put(game, KEY_TICK_RATE, 1 / step, NULL) == BREF_OK &&
        bref_scenario_put(game, KEY_RANGE, card->rows[card->row_count - 1].range, NULL) ==
            BREF_OK) {
        bref_solver_tick(flight->solver, game, &ticks, NULL);
    }
    bref_scenario_free(game);
    if (ticks && ticks->row_count < 2) {
        bref_trajectory_free(ticks);
        return NULL;
    }
    return ticks;
}

/* At a row of the card, on the chord from tick *tick or a later one. */
static bref_card_values between_ticks(const bref_card_flight *flight, const bref_trajectory *ticks,
                                      size_t row, size_t *tick)
{
    const double range = flight->card->rows[row].range;

    while (*tick + 2 < ticks->row_count && ticks->rows[*tick + 1].range < range) {
        ++*tick;
    }
    const bref_row *before = &ticks->rows[*tick];
    const double share = (range - before->range) / (before[1].range - before->range);
    const bref_card_values after = bref_card_values_of(flight, before + 1);
    bref_card_values values = bref_card_values_of(flight, before);
    for (bref_card_quantity quantity = 0; quantity < CARD_QUANTITIES; quantity++) {
        values.of[quantity] += share * (after.of[quantity] - values.of[quantity]);
    }
    return values;
}

/* The error of a first-order scheme goes with its step, so two short steps measure it for all. */
void bref_card_measure_stepping(bref_card_sample *sample, const char *scheme,
                                bref_card_values *effect)
{
    const double step = sample->reference_rows[sample->count - 1].time / 500;
    bref_card_flight *flight = &sample->flight;
    bref_trajectory *fine = play(flight, sample->facts.scenario, scheme, step);
    bref_trajectory *coarse = play(flight, sample->facts.scenario, scheme, 2 * step);
    size_t fine_tick = 0;
    size_t coarse_tick = 0;

    for (size_t i = 0; fine && coarse && i < sample->count; i++) {
        const bref_card_values base = between_ticks(flight, fine, sample->rows[i], &fine_tick);
        const bref_card_values doubled =
            between_ticks(flight, coarse, sample->rows[i], &coarse_tick);
        effect[i] = bref_card_difference(1 / step, &doubled, &base);
    }
    bref_trajectory_free(fine);
    bref_trajectory_free(coarse);
}
