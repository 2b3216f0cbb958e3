/* A game through a series of tick rates: its cost, its float32 floor and its spread. */
#include "study/study.h"

#include "base/gsl_memory.h"

/* A flight shorter than this (s) is timed a second time, with the caches warm. */
#define BRIEF_FLIGHT 1e-4

/* Rounding has taken over once the miss has not fallen in this many doublings of the rate. */
enum { IDLE_LEVELS = 2 };

double bref_study_rate(const bref_study *study, int level)
{
    const bref_key_rule *key = &BREF_KEYS[KEY_TICK_RATE];
    const double coarsest = ceil(log2(8 / (60 * bref_study_end(study)->time)));
    return fmin(fmax(60 * exp2(coarsest + level), key->least), key->most);
}

static bref_cost cost_of(const bref_play *play, double tolerance)
{
    return (bref_cost){play->tick_rate, tolerance,     play->max_miss,
                       play->max_error, play->seconds, play->evaluations};
}

static bref_status add_timed_level(bref_study *study, const bref_scenario *game, double rate,
                                   double tolerance, bref_cost_curve *curve, bref_error *err)
{
    bref_play play;
    bref_status status = bref_study_play_at(study, game, rate, &play, err);
    const double first_time = play.seconds;

    if (status == BREF_OK && first_time < BRIEF_FLIGHT) {
        status = bref_study_play_at(study, game, rate, &play, err);
        play.seconds = fmin(play.seconds, first_time);
    }
    if (status == BREF_OK) {
        curve->levels[curve->count++] = cost_of(&play, tolerance);
    }
    return bref_study_tolerate(status);
}

/* The tolerance falls tenfold from level to level, from 1. */
static bref_status add_stepper_level(bref_study *study, const bref_scenario *game, int level,
                                     bool knots, bref_cost_curve *curve, bref_error *err)
{
    bref_integrator *integrator = &study->solver->integrator;
    const double tolerance = pow(10, -level);

    integrator->control = bref_gsl_can_allocate(0) ? gsl_odeiv2_control_y_new(tolerance, 0) : NULL;
    if (!integrator->control) {
        return bref_fail_memory(err);
    }
    integrator->ignores_discontinuities = !knots;
    const bref_status status = add_timed_level(study, game, 0, tolerance, curve, err);
    gsl_odeiv2_control_free(integrator->control);
    integrator->control = NULL;
    integrator->ignores_discontinuities = false;
    return status;
}

bref_status bref_study_cost(bref_study *study, const bref_scenario *game, bool knots,
                            bref_cost_curve *out, bref_error *err)
{
    const bref_scenario fired = bref_study_same_bore(game);

    out->count = 0;
    for (int level = 0; level < BREF_COST_LEVELS; level++) {
        BREF_TRY(bref_given(game, KEY_MODEL)
                     ? add_timed_level(study, &fired, bref_study_rate(study, level), NAN, out, err)
                     : add_stepper_level(study, &fired, level, knots, out, err));
    }
    return BREF_OK;
}

const bref_cost *bref_cost_cheapest(const bref_cost_curve *curve, double error)
{
    const bref_cost *cheapest = NULL;

    for (const bref_cost *cost = curve->levels; cost < curve->levels + curve->count; cost++) {
        if (cost->max_error <= error && (!cheapest || cost->evaluations < cheapest->evaluations)) {
            cheapest = cost;
        }
    }
    return cheapest;
}

bref_status bref_study_float32(bref_study *study, const bref_scenario *game, double offset,
                               bref_cost_curve *out, bref_cost *best, bref_error *err)
{
    bref_scenario fired = bref_study_same_bore(game);
    int best_level = 0;

    out->count = 0;
    *best = (bref_cost){.tick_rate = NAN, .max_miss = INFINITY};
    BREF_TRY(bref_scenario_set(&fired, "precision", "float32", err));
    BREF_TRY(bref_scenario_put(&fired, KEY_WORLD_OFFSET, offset, err));
    for (int level = 0; level < BREF_COST_LEVELS && level <= best_level + IDLE_LEVELS; level++) {
        bref_play play;
        const bref_status status =
            bref_study_play_at(study, &fired, bref_study_rate(study, level), &play, err);

        BREF_TRY(bref_study_tolerate(status));
        if (status == BREF_OK) {
            out->levels[out->count++] = cost_of(&play, NAN);
        }
        *best = play.max_miss < best->max_miss ? cost_of(&play, NAN) : *best;
        best_level = play.max_miss <= best->max_miss ? level : best_level;
        if (isnan(play.tick_rate)) { /* a formula is the same at every rate */
            break;
        }
    }
    return BREF_OK;
}

bref_status bref_study_spread(bref_study *study, const bref_scenario *game, const double rates[],
                              size_t count, bref_miss hits[], double *spread, bref_error *err)
{
    const bref_scenario fired = bref_study_same_bore(game);
    bool all_hit = true;
    bref_play play;

    *spread = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !isnan(play.tick_rate)) {
            BREF_TRY(bref_study_tolerate(bref_study_play_at(study, &fired, rates[i], &play, err)));
        }
        const bref_miss hit = hits[i] = play.misses[BREF_STUDY_POINTS - 1];
        all_hit = all_hit && !isnan(hit.size);
        for (const bref_miss *other = hits; other < hits + i; other++) {
            const bref_vec3 gap = {hit.along - other->along, hit.up - other->up,
                                   hit.right - other->right};
            *spread = fmax(*spread, vec3_norm(gap));
        }
    }
    *spread = all_hit ? *spread : NAN;
    return BREF_OK;
}
