/* Setting a batch up, and sharing its shots among threads. */
#include "sweep/batch.h"

#include "fast/condition.h"
#include "fast/cpu.h"
#include "fast/threads.h"

#include <gsl/gsl_minmax.h>
#include <stdatomic.h>
#include <stdlib.h>

/* What spans are sized for where the scenario's own keys do not say: a rifle bullet. */
#define USUAL_DRAG_FACTOR 2e-3
#define USUAL_RANGE 1000.0

/* A key that is not listed here rebuilds everything, which is safe. */
static unsigned parts_of(bref_key_id key)
{
    switch (key) {
    case KEY_SPEED:
    case KEY_CHRONOGRAPH:
    case KEY_ELEVATION:
    case KEY_BEARING:
    case KEY_ZERO:
    case KEY_RANGE:
    case KEY_DURATION:
    case KEY_GROUND:
    case KEY_TOLERANCE:
        return 0;
    case KEY_BC:
    case KEY_CD:
    case KEY_AIR_FRICTION:
    case KEY_DAMPING:
    case KEY_MASS:
    case KEY_DIAMETER:
    case KEY_TWIST:
    case KEY_CL:
    case KEY_MAGNUS:
        return PART_DRAG;
    case KEY_WIND_SPEED:
    case KEY_WIND_FROM:
    case KEY_WIND_UP:
        return PART_WIND;
    case KEY_TICK_RATE:
    case KEY_GAME_DAMPING:
        return PART_GAME;
    default:
        return PART_WHOLE_MODEL;
    }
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
        batch->parts |= parts_of(key);
    }
    return BREF_OK;
}

static bref_status choose_lanes(bref_batch *batch, bref_error *err)
{
    static const struct {
        bref_lanes *lanes, *ticks;
    } builds[] = {
        [BREF_CPU_PORTABLE] = {bref_lanes_portable, bref_ticks_portable},
#ifdef __x86_64__
        [BREF_CPU_AVX2] = {bref_lanes_avx2, bref_ticks_avx2},
        [BREF_CPU_AVX512] = {bref_lanes_avx512, bref_ticks_avx512},
#endif
    };
    const bref_batch_options *options = &batch->options;
    const bref_cpu best = bref_cpu_best();

    if ((unsigned)options->cpu > (unsigned)best) {
        return bref_fail(err, BREF_ERR_INPUT, "cpu: this processor lacks those instructions");
    }
    if (!options->without_lanes && batch->scenario.stepper == BREF_RKCK) {
        const bref_cpu cpu = options->cpu == BREF_CPU_BEST ? best : options->cpu;
        batch->lanes = builds[cpu].lanes;
        batch->ticks = builds[cpu].ticks;
    }
    return BREF_OK;
}

/* They depend on the scenario alone, and not on the shots. */
static bref_spans *make_spans(const bref_batch *batch)
{
    const bref_scenario *given = batch->owned;
    const bref_drag drag = {.curve = bref_given(given, KEY_DRAG) ? given->curve : NULL,
                            .interpolation = given->drag_interpolation};
    const bool by_range = bref_given(&batch->scenario, KEY_RANGE);
    bref_model model;
    const bool whole = bref_model_build(given, &model, NULL) == BREF_OK;

    return bref_spans_new(
        &drag,
        (bref_usual_flight){given->tolerance / (by_range ? BREF_LEAST_CONDITION : 1),
                            whole ? model.drag.scale * model.air.muzzle.density : USUAL_DRAG_FACTOR,
                            bref_given(given, KEY_RANGE) ? given->range : USUAL_RANGE});
}

static bref_status set_up(bref_batch *batch, const bref_scenario *given, const char *const keys[],
                          size_t key_count, bref_error *err)
{
    bref_scenario *scenario = &batch->scenario;

    if (!(batch->owned = bref_scenario_copy(given))) {
        return bref_fail_memory(err);
    }
    *scenario = *batch->owned;
    BREF_TRY(take_keys(batch, keys, key_count, err));
    batch->has_game = bref_given(scenario, KEY_MODEL);
    BREF_TRY(bref_scenario_rule(scenario, &batch->rule, err));
    bref_scenario_clear(scenario, KEY_STEP);
    bref_scenario_clear(scenario, KEY_INTERVAL);
    batch->spans = make_spans(batch);
    return batch->spans ? choose_lanes(batch, err) : bref_fail_memory(err);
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
        free(batch->spans);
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
        worker->solver = (bref_solver){0};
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

/* One call of bref_batch_run(). */
typedef struct run {
    const bref_batch *batch;
    bref_shots shots;
    atomic_size_t next; /* the first shot that no thread has taken */
} run;

static bref_shots part_of_run(const run *job, size_t first, size_t count)
{
    const bref_shots *all = &job->shots;
    return (bref_shots){all->values + first * job->batch->key_count,
                        all->game_bores ? all->game_bores + first : NULL, count,
                        all->outcomes + first};
}

static void fly_chunks(int thread, void *context)
{
    run *job = context;
    bref_worker *worker = worker_new(job->batch);
    size_t first = 0;

    (void)thread;
    while ((first = atomic_fetch_add(&job->next, BREF_CHUNK)) < job->shots.count) {
        const bref_shots chunk =
            part_of_run(job, first, GSL_MIN(job->shots.count - first, BREF_CHUNK));
        if (worker) {
            bref_worker_fly_chunk(worker, &chunk);
        }
        for (size_t i = 0; !worker && i < chunk.count; i++) {
            chunk.outcomes[i].status = BREF_ERR_SYSTEM;
        }
    }
    worker_free(worker);
}

/* Messages cost time, so only one is worded, by flying its shot again. */
static void explain_failure(const run *job, size_t index, bref_error *err)
{
    bref_worker *worker = worker_new(job->batch);
    bref_shots shot = part_of_run(job, index, 1);

    shot.outcomes = &(bref_shot_result){0};
    bref_error_set(err, worker ? "out of reach" : "out of memory");
    if (worker) {
        bref_worker_fly(worker, &shot, 0, err);
    }
    worker_free(worker);
}

bref_status bref_batch_fly(const bref_batch *batch, const bref_shots *shots, bref_error *err)
{
    const size_t chunks = (shots->count + BREF_CHUNK - 1) / BREF_CHUNK;
    run job = {batch, *shots, 0};
    const bref_status status =
        chunks ? bref_run_threads(batch->options.threads, chunks, fly_chunks, &job, err) : BREF_OK;

    for (size_t i = 0; i < shots->count; i++) {
        if (status != BREF_OK) {
            shots->outcomes[i].status = status;
        } else if (shots->outcomes[i].status != BREF_OK) {
            if (err) {
                explain_failure(&job, i, err);
            }
            return shots->outcomes[i].status;
        }
    }
    return status;
}

bref_status bref_batch_run(const bref_batch *batch, const double values[], size_t count,
                           bref_shot_result outcomes[], bref_error *err)
{
    return bref_batch_fly(batch, &(bref_shots){values, NULL, count, outcomes}, err);
}
