/* Setting a sweep up, and sharing its blocks among threads. */
#include "sweep/sweep.h"

#include "fast/threads.h"
#include "sweep/dispersion.h"
#include "sweep/moments.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* If this many shots, spread over the sweep, are all refused, the fault is the scenario's. */
enum { PROBES = 16 };

/* The nominal shot has no number. */
#define NOMINAL UINT64_MAX

static bref_status fly_one(const bref_sweep *sweep, uint64_t shot, bref_shot_result *out,
                           bref_error *err)
{
    bref_sweep_block *block = bref_sweep_block_new(sweep);

    if (!block) {
        return bref_fail_memory(err);
    }
    if (shot == NOMINAL) {
        bref_sweep_fly_nominal(sweep, block, err);
    } else {
        bref_sweep_fly(sweep, shot, 1, block, err);
    }
    *out = block->results[0];
    bref_sweep_block_free(block);
    return out->status;
}

static bref_status probe(const bref_sweep *sweep, bref_error *err)
{
    const uint64_t count = GSL_MIN(sweep->shot_count, PROBES);
    bref_shot_result result;

    for (uint64_t i = 1; i < count; i++) {
        if (fly_one(sweep, i * (sweep->shot_count - 1) / (count - 1), &result, NULL) !=
            BREF_ERR_INPUT) {
            return BREF_OK;
        }
    }
    return fly_one(sweep, 0, &result, err) == BREF_ERR_INPUT ? BREF_ERR_INPUT : BREF_OK;
}

static bref_status set_up(bref_sweep *sweep, const bref_scenario *scenario, bref_error *err)
{
    BREF_TRY(bref_sweep_lay_out(sweep, err));
    BREF_TRY(bref_sweep_map_keys(sweep, scenario, err));
    BREF_TRY(bref_sweep_make_variants(sweep, scenario, err));
    return probe(sweep, err);
}

bref_status bref_sweep_new(const bref_scenario *scenario, const bref_sweep_plan *plan,
                           bref_sweep **out, bref_error *err)
{
    if (!(*out = calloc(1, sizeof **out))) {
        return bref_fail_memory(err);
    }
    (*out)->plan = plan ? *plan : (bref_sweep_plan){0};
    const bref_status status = set_up(*out, scenario, err);
    if (status != BREF_OK) {
        bref_sweep_free(*out);
        *out = NULL;
    }
    return status;
}

void bref_sweep_free(bref_sweep *sweep)
{
    if (sweep) {
        for (size_t i = 0; i < sweep->variant_count; i++) {
            bref_batch_free(sweep->variants[i].shots);
            bref_batch_free(sweep->variants[i].aims);
        }
        free(sweep->variants);
        free(sweep->row_variants);
        free(sweep);
    }
}

bool bref_sweep_is_one_sample(const bref_sweep *sweep)
{
    for (size_t i = 0; i < sweep->plan.axis_count; i++) {
        if (!bref_axis_is_random(&sweep->inputs[i].axis)) {
            return false;
        }
    }
    return sweep->plan.table ? !sweep->random && sweep->table_variants == 1 : sweep->random;
}

bref_status bref_sweep_nominal(const bref_sweep *sweep, bref_shot_result *out, bref_error *err)
{
    return bref_sweep_is_one_sample(sweep)
               ? fly_one(sweep, NOMINAL, out, err)
               : bref_fail(err, BREF_ERR_INPUT, "a grid or a mix of words has no nominal shot");
}

bref_status bref_sweep_shot(const bref_sweep *sweep, uint64_t shot, bref_shot_result *out,
                            bref_error *err)
{
    return shot < sweep->shot_count
               ? fly_one(sweep, shot, out, err)
               : bref_fail(err, BREF_ERR_INPUT, "the sweep has no shot %" PRIu64, shot);
}

/* One call of bref_sweep_run(). */
typedef struct run {
    const bref_sweep *sweep;
    uint64_t first, end;
    bref_sweep_visitor visitor;
    atomic_uint_least64_t next_block;

    pthread_mutex_t lock; /* of the rest */
    pthread_cond_t taken;
    uint64_t next_shot; /* to be taken */
    bool stopped;
    bref_sweep_summary *summary;
    bref_moments moments;
    bref_dispersion *spread;
} run;

static void add_to_summary(run *job, const bref_sweep_block *block, const bref_moments *moments)
{
    job->summary->shots += block->count;
    bref_moments_merge(&job->moments, moments);
    for (const bref_shot_result *shot = block->results; shot < block->results + block->count;
         shot++) {
        job->summary->failed += shot->status != BREF_OK;
        job->summary->in_lanes += shot->status == BREF_OK && shot->in_lanes;
        if (job->spread) {
            bref_dispersion_add(job->spread, shot);
        }
    }
}

/* Waits for the block's turn. Returns whether to go on. */
static bool hand_over(run *job, const bref_sweep_block *block, const bref_moments *moments)
{
    pthread_mutex_lock(&job->lock);
    while (job->next_shot != block->first && !job->stopped) {
        pthread_cond_wait(&job->taken, &job->lock);
    }
    if (!job->stopped) {
        if (job->summary) {
            add_to_summary(job, block, moments);
        }
        job->stopped = job->visitor.take && !job->visitor.take(block, job->visitor.context);
        job->next_shot += block->count;
    }
    const bool going = !job->stopped;
    pthread_cond_broadcast(&job->taken);
    pthread_mutex_unlock(&job->lock);
    return going;
}

/* A thread without memory for a block leaves the work to the others. */
static void fly_blocks(int thread, void *context)
{
    run *job = context;
    bref_sweep_block *block = bref_sweep_block_new(job->sweep);
    bref_moments moments = {0};

    for (bool going = block != NULL; going; going = hand_over(job, block, &moments)) {
        const uint64_t start = job->next_block++ * BREF_BLOCK_SHOTS;
        if (start >= job->end) {
            break;
        }
        const uint64_t first = GSL_MAX(start, job->first);
        block->thread = thread;
        bref_sweep_fly(job->sweep, first,
                       (size_t)(GSL_MIN(start + BREF_BLOCK_SHOTS, job->end) - first), block, NULL);
        if (job->summary) {
            bref_moments_of(block, &moments);
        }
        if (job->visitor.prepare) {
            job->visitor.prepare(block, job->visitor.context);
        }
    }
    bref_sweep_block_free(block);
}

static bref_status fly_all(run *job, bref_error *err)
{
    const uint64_t blocks = (job->end + BREF_BLOCK_SHOTS - 1) / BREF_BLOCK_SHOTS - job->next_block;
    bref_shot_result nominal;

    if (job->summary && bref_sweep_nominal(job->sweep, &nominal, NULL) == BREF_OK &&
        !(job->spread = bref_dispersion_new(&nominal.row, job->sweep->plan.hit_radius))) {
        return bref_fail_memory(err);
    }
    if (job->first < job->end) {
        BREF_TRY(bref_run_threads(job->sweep->plan.options.threads, blocks, fly_blocks, job, err));
    }
    if (job->summary) {
        bref_moments_summarize(&job->moments, job->summary);
    }
    if (job->spread) {
        bref_dispersion_summarize(job->spread, job->summary);
    }
    return job->next_shot == job->end || job->stopped ? BREF_OK : bref_fail_memory(err);
}

bref_status bref_sweep_run(const bref_sweep *sweep, uint64_t first, uint64_t end,
                           const bref_sweep_visitor *visitor, bref_sweep_summary *summary,
                           bref_error *err)
{
    const bref_sweep_estimate unknown = {NAN, NAN, NAN};
    run job = {.sweep = sweep,
               .first = first,
               .end = end,
               .visitor = visitor ? *visitor : (bref_sweep_visitor){0},
               .next_block = first / BREF_BLOCK_SHOTS,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .taken = PTHREAD_COND_INITIALIZER,
               .next_shot = first,
               .summary = summary};

    if (first > end || end > sweep->shot_count) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "shots %" PRIu64 " to %" PRIu64 " are not among the sweep's %" PRIu64,
                         first, end, sweep->shot_count);
    }
    if (summary) {
        *summary =
            (bref_sweep_summary){.group_size = unknown, .cep = unknown, .hit_probability = unknown};
    }
    const bref_status status = fly_all(&job, err);
    free(job.spread);
    pthread_cond_destroy(&job.taken);
    pthread_mutex_destroy(&job.lock);
    return status;
}
