/* The lowest whole tick rate at which a game stays within a given miss. */
#include "study/study.h"

#include "base/search.h"

/* In the reference's time of flight. From the first on, a miss shrinks as its order says, or it is
 * model error or rounding. */
enum { SETTLED_TICKS = 1000, MOST_TICKS = 200000 };

typedef struct rate_search {
    bref_study *study;
    const bref_scenario *game;
    double within;
    double failing, passing; /* the rates nearest to the answer so far */
    bref_play *best;
    bref_status status;
    bref_error *err;
} rate_search;

static double miss_at(rate_search *search, double rate)
{
    bref_play play;

    if (bref_study_play_at(search->study, search->game, rate, &play, search->err) ==
        BREF_ERR_SYSTEM) {
        search->status = BREF_ERR_SYSTEM;
    }
    const bool passes = play.max_miss <= search->within;
    *(passes ? &search->passing : &search->failing) = rate;
    if (passes || play.max_miss <= search->best->max_miss) {
        *search->best = play;
    }
    return play.max_miss;
}

/* For a first-order game this is a straight line in the rate. */
static double margin(const rate_search *search, double miss)
{
    return search->within / fmax(miss, search->within / 1e6) - 1;
}

static double margin_at(double rate, void *context)
{
    rate_search *search = context;
    const double whole = fmin(fmax(round(rate), search->failing + 1), search->passing - 1);
    return whole > search->failing ? margin(search, miss_at(search, whole)) : 0;
}

bref_status bref_study_lowest_rate(bref_study *study, const bref_scenario *game, double within,
                                   bref_play *out, bref_error *err)
{
    const double time = bref_study_end(study)->time;
    const double highest = fmin(BREF_KEYS[KEY_TICK_RATE].most, MOST_TICKS / time);
    rate_search search = {study, game, within, 0, INFINITY, out, BREF_OK, err};
    bref_game built;

    BREF_TRY(bref_study_game(game, &built, err));
    if (bref_rule_is_formula(&built.rule) || !bref_given(game, KEY_MODEL)) {
        return bref_study_play(study, game, out, err);
    }
    out->max_miss = INFINITY;
    bref_sample before = {0, INFINITY};
    bref_sample now = {1, miss_at(&search, 1)};
    while (now.y > within && 2 * now.x <= highest && search.status == BREF_OK) {
        /* A first-order miss has as much left to lose as it lost in the last doubling. */
        if (now.x * time >= SETTLED_TICKS && !(now.y - 4 * (before.y - now.y) <= within)) {
            break;
        }
        before = now;
        now = (bref_sample){2 * now.x, miss_at(&search, 2 * now.x)};
    }
    if (now.y <= within) {
        bref_find_root(margin_at, &search, (bref_sample){before.x, margin(&search, before.y)},
                       (bref_sample){now.x, margin(&search, now.y)}, 0, 0, &now);
        while (search.passing - search.failing > 1) {
            miss_at(&search, round((search.passing + search.failing) / 2));
        }
    }
    return search.status;
}
