/* Setting a batch up, and sharing its shots among threads. */
#include "fast/batch.h"

#include "core/condition.h"
#include "fast/cpu.h"
#include "fast/step_control.h"
#include "game/game.h"

#include <stdlib.h>
#include <string.h>

#ifdef _OPENMP
#include <omp.h>
#endif

static unsigned part_of(bref_key_id key)
{
    const char *group = BREF_KEYS[key].about.group;

    if (key == KEY_WIND_SPEED || key == KEY_WIND_FROM || key == KEY_WIND_UP) {
        return PART_WIND;
    }
    if (strcmp(group, "Projectile") == 0) {
        return PART_DRAG;
    }
    const bool sights = key == KEY_SIGHT_HEIGHT || key == KEY_INCLINE || key == KEY_CANT;
    return sights || strcmp(group, "Air") == 0 || strcmp(group, "Earth") == 0 ? PART_ALL : 0;
}

static bref_status take_keys(bref_batch *batch, const char *const keys[], size_t count,
                             bref_error *err)
{
    if (count > BREF_MAX_VARIED_KEYS) {
        return bref_fail(err, BREF_ERR_INPUT, "%zu keys vary, and the limit is %d", count,
                         BREF_MAX_VARIED_KEYS);
    }
    for (; batch->key_count < count; batch->key_count++) {
        bref_key_id key = 0;
        BREF_TRY(bref_key_find(keys[batch->key_count], &key, err));
        for (size_t i = 0; i < batch->key_count; i++) {
            if (batch->keys[i] == key) {
                return bref_fail(err, BREF_ERR_INPUT, "%s: it is varied twice",
                                 BREF_KEYS[key].about.name);
            }
        }
        /* Any value will do to refuse a rival key, or a key that is no number, now. */
        BREF_TRY(bref_scenario_put(&batch->scenario, key, BREF_KEYS[key].most, err));
        batch->keys[batch->key_count] = key;
        batch->parts |= part_of(key);
    }
    return BREF_OK;
}

static bref_status choose_lanes(bref_batch *batch, bref_error *err)
{
    static bref_lanes *const builds[] = {
        [BREF_CPU_PORTABLE] = bref_lanes_portable,
#ifdef __x86_64__
        [BREF_CPU_AVX2] = bref_lanes_avx2,
        [BREF_CPU_AVX512] = bref_lanes_avx512,
#endif
    };
    const bref_batch_options *options = &batch->options;
    const bref_cpu best = bref_cpu_best();

    if ((unsigned)options->cpu > (unsigned)best) {
        return bref_fail(err, BREF_ERR_INPUT, "cpu: this processor lacks those instructions");
    }
    if (!options->without_lanes && !options->bound && batch->scenario.stepper == BREF_RKCK) {
        batch->lanes = builds[options->cpu == BREF_CPU_BEST ? best : options->cpu];
    }
    return BREF_OK;
}

/* By the scenario's own keys; where they are missing, a rifle's. */
static bref_usual_flight usual_flight(const bref_scenario *given, bool by_range)
{
    bref_model model;
    const bool whole = bref_model_build(given, &model, NULL) == BREF_OK;

    return (bref_usual_flight){
        stride_allowance(given->tolerance / (by_range ? BREF_LEAST_LEVERAGE : 1)),
        whole ? model.drag.scale * model.air.muzzle.density : 2e-3,
        bref_given(given, KEY_RANGE) ? given->range : 1000};
}

static bref_status set_up(bref_batch *batch, const bref_scenario *given, const char *const keys[],
                          size_t key_count, bref_error *err)
{
    bref_scenario *scenario = &batch->scenario;

    if (!(batch->owned = bref_scenario_copy(given))) {
        return bref_fail_memory(err);
    }
    *scenario = *batch->owned;
    scenario->curve = NULL;
    BREF_TRY(take_keys(batch, keys, key_count, err));
    const bref_rule *rule = NULL;
    BREF_TRY(bref_game_rule(scenario, &rule, err)); /* a wrong name fails once, not in each shot */
    bref_scenario_clear(scenario, KEY_STEP);
    bref_scenario_clear(scenario, KEY_INTERVAL);
    if (given->curve) {
        scenario->curve =
            bref_drag_curve_with_spans(batch->owned->curve, given->drag_interpolation,
                                       usual_flight(given, bref_given(scenario, KEY_RANGE)));
    }
    return given->curve && !scenario->curve ? bref_fail_memory(err) : choose_lanes(batch, err);
}

bref_status bref_batch_new(const bref_scenario *scenario, const char *const keys[],
                           size_t key_count, bref_batch_options options, bref_batch **out,
                           bref_error *err)
{
    if (!(*out = calloc(1, sizeof **out))) {
        return bref_fail_memory(err);
    }
    (*out)->options = options;
    const bref_status status = set_up(*out, scenario, keys, key_count, err);
    if (status != BREF_OK) {
        bref_batch_free(*out);
        *out = NULL;
    }
    return status;
}

void bref_batch_free(bref_batch *batch)
{
    if (batch) {
        free(batch->scenario.curve);
        bref_scenario_free(batch->owned);
        free(batch);
    }
}

static bref_worker *worker_new(const bref_batch *batch)
{
    bref_worker *worker = malloc(sizeof *worker);
    if (worker) {
        worker->batch = batch;
        worker->scenario = batch->scenario;
        worker->solver = (bref_solver){.integrator.end_only = !batch->options.bound};
        worker->built = false;
    }
    return worker;
}

static void worker_free(bref_worker *worker)
{
    if (worker) {
        bref_solver_release(&worker->solver);
        free(worker);
    }
}

/* One thread's share. In a team, each takes the next chunk that is free. */
static void work(const bref_batch *batch, const double values[], size_t count,
                 bref_shot_result outcomes[])
{
    bref_worker *worker = worker_new(batch);

#pragma omp for schedule(dynamic)
    for (size_t first = 0; first < count; first += BREF_CHUNK) {
        const size_t size = GSL_MIN(count - first, BREF_CHUNK);
        if (worker) {
            bref_worker_fly_chunk(worker, values + first * batch->key_count, size,
                                  outcomes + first);
        }
        for (size_t i = first; !worker && i < first + size; i++) {
            outcomes[i].status = BREF_ERR_SYSTEM;
        }
    }
    worker_free(worker);
}

#ifdef _OPENMP
static int team_size(const bref_batch *batch, size_t count)
{
    const int wanted = batch->options.threads > 0 ? batch->options.threads : omp_get_max_threads();
    return (int)GSL_MIN((size_t)wanted, count / BREF_CHUNK + 1);
}
#endif

bref_status bref_batch_run(const bref_batch *batch, const double values[], size_t count,
                           bref_shot_result outcomes[], bref_error *err)
{
#pragma omp parallel num_threads(team_size(batch, count))
    work(batch, values, count, outcomes);

    for (size_t i = 0; i < count; i++) {
        if (outcomes[i].status != BREF_OK) {
            /* Messages cost time, so only this one is worded, by flying the shot again. */
            bref_worker *worker = err ? worker_new(batch) : NULL;
            bref_error_set(err, "out of memory");
            if (worker) {
                bref_worker_fly(worker, values + i * batch->key_count, &(bref_shot_result){0}, err);
            }
            worker_free(worker);
            return outcomes[i].status;
        }
    }
    return BREF_OK;
}
