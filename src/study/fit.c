/* The constant with the least worst miss. The search is in its strength: its effect over that of a
 * first guess, so 0 is no drag at all. */
#include "study/study.h"

#include "base/search.h"
#include "game/formula.h"

/* A game that fails or falls short scores this times (1 + strength), which points to less drag. */
#define FAILED 1e12
#define PRECISION 1e-7 /* of the value, which is printed to six digits */
#define WEAKEST 1e-7
#define STRONGEST 1e7

typedef struct fit_search {
    bref_study *const *studies;
    size_t count;
    bref_scenario game;
    bref_key_id key;
    double guess;
    bool has_damping_mode;
    bool out_of_memory;
} fit_search;

static double value_of(const fit_search *search, double strength)
{
    return search->key == KEY_BC ? search->guess / strength : search->guess * strength;
}

static double worst_miss(double strength, void *context)
{
    fit_search *search = context;
    bref_status status =
        bref_scenario_put(&search->game, search->key, value_of(search, strength), NULL);
    double worst = 0;

    for (size_t i = 0; i < search->count && status == BREF_OK && worst < FAILED; i++) {
        bref_play play;
        status = bref_study_play_for_miss(search->studies[i], &search->game, &play, NULL);
        worst = fmax(worst, play.max_miss);
    }
    search->out_of_memory = search->out_of_memory || status == BREF_ERR_SYSTEM;
    return status == BREF_OK && worst < FAILED ? worst : FAILED * (1 + strength);
}

/* The constant that slows the game about as the reference is slowed, half way. */
static bref_status guess(fit_search *search, bref_error *err)
{
    const bref_study *study = search->studies[0];
    const bref_model *model = &study->solver->model;
    const double speed = fmax(study->points[BREF_STUDY_POINTS / 2].speed, 1);
    const double slowing = bref_muzzle_air_friction(model, speed) * speed + model->damping;
    const double rate = slowing != 0 ? slowing : 0.01 / bref_study_end(study)->time;
    bref_game game;

    BREF_TRY(bref_scenario_put(&search->game, search->key, search->key == KEY_BC ? 1 : 0, err));
    BREF_TRY(bref_study_game(&search->game, &game, err));
    if (game.rule.scheme == SCHEME_HITSCAN) {
        return bref_refuse(&search->game, KEY_MODEL, err, "hitscan has no drag to fit");
    }
    if (search->key == KEY_BC && game.model.drag.bc == 0) {
        return bref_refuse(&search->game, KEY_DRAG, err,
                           "a bc needs a drag family, and no air-friction or game-damping in its "
                           "place");
    }
    search->has_damping_mode = game.rule.has_damping_mode;
    search->guess = search->key == KEY_GAME_DAMPING ? rate
                    : search->key == KEY_AIR_FRICTION
                        ? fabs(rate) / speed
                        : bref_muzzle_air_friction(&game.model, speed) * speed / fabs(rate);
    return BREF_OK;
}

static bref_sample sample_at(fit_search *search, double strength)
{
    return (bref_sample){strength, worst_miss(strength, search)};
}

static bref_sample minimise(fit_search *search)
{
    bref_sample low = sample_at(search, 0.5);
    bref_sample best = sample_at(search, 1);
    bref_sample high = sample_at(search, 2);

    while (high.y < best.y && high.y < low.y && high.x < STRONGEST) {
        low = best;
        best = high;
        high = sample_at(search, 2 * high.x);
    }
    while (low.y <= best.y && low.x > 0) {
        high = best;
        best = low;
        low = sample_at(search, low.x > WEAKEST ? low.x / 4 : 0);
    }
    bref_find_minimum(worst_miss, search, low, high, PRECISION * best.x, 0, &best);
    return low.y <= best.y ? low : best;
}

/* Where air-friction is the scenario's own law and no stand-in, a game-damping displaces it. */
static void clear_stand_ins(bref_scenario *game, bref_key_id key)
{
    bref_scenario_clear(game, KEY_GAME_DAMPING);
    if (key != KEY_AIR_FRICTION && bref_given(game, KEY_DRAG) &&
        game->drag != BREF_DRAG_QUADRATIC) {
        bref_scenario_clear(game, KEY_AIR_FRICTION);
    }
}

bref_status bref_study_fit(bref_study *const studies[], size_t count, bref_scenario *game,
                           const char *key, bref_error *err)
{
    bref_key_id id = KEY_BC;

    BREF_TRY(bref_key_find(key, &id, err));
    if (count == 0 || (id != KEY_AIR_FRICTION && id != KEY_GAME_DAMPING && id != KEY_BC)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "a fit takes one or more studies, and air-friction, game-damping or bc");
    }
    clear_stand_ins(game, id);
    fit_search search = {.studies = studies, .count = count, .game = *game, .key = id};
    /* Rounding noise would hide the minimum. */
    BREF_TRY(bref_scenario_set(&search.game, "precision", "float64", err));
    BREF_TRY(guess(&search, err));

    bref_sample best = minimise(&search);
    if (best.x == 0 && search.has_damping_mode && !bref_given(game, KEY_EXTRA_DAMPING)) {
        BREF_TRY(bref_scenario_put(game, KEY_EXTRA_DAMPING, 0, err));
        BREF_TRY(bref_scenario_put(&search.game, KEY_EXTRA_DAMPING, 0, err));
        best = minimise(&search);
    }
    if (search.out_of_memory) {
        return bref_fail_memory(err);
    }
    if (best.y < FAILED) {
        return bref_scenario_put(game, id, value_of(&search, best.x) + 0.0, err);
    }
    BREF_TRY(bref_scenario_put(&search.game, id, value_of(&search, 1e-2), err));
    for (size_t i = 0; i < count; i++) { /* for the cause, if it is a failure */
        bref_play play;
        BREF_TRY(bref_study_play(studies[i], &search.game, &play, err));
    }
    return bref_fail(err, BREF_ERR_OUT_OF_REACH,
                     "out of reach: at no value of %s does the game get to the last row", key);
}
