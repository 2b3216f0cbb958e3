/* Which shots a sweep has, and in what order. */
#include "cli/sweep/sweep.h"

#include <gsl/gsl_randist.h>
#include <gsl/gsl_statistics_double.h>
#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_REPEATS = 1000, MOST_SHARDS = 1000000 };

static cli_exit read_axes(const cli_request *request, sweep_plan *plan)
{
    const char *path = cli_value(request, "from");
    const char *spec = NULL;
    bref_error err;

    if (path && cli_report(bref_shot_list_read(path, &plan->file, &err), &err) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    while ((spec = cli_value_at(request, "vary", plan->axis_count))) {
        if (plan->axis_count + plan->file.key_count == BREF_MAX_VARIED_KEYS) {
            return cli_fail(EXIT_BAD_INPUT, "--vary: at most %d keys can vary",
                            BREF_MAX_VARIED_KEYS);
        }
        axis *varied = &plan->axes[plan->axis_count++];
        if (axis_parse(spec, varied) != EXIT_DONE) {
            return EXIT_BAD_INPUT;
        }
        plan->random = plan->random || axis_is_random(varied);
    }
    for (size_t i = 0; i < plan->file.key_count; i++) {
        plan->axes[plan->axis_count++] = (axis){
            .key = key_named(plan->file.keys[i]), .kind = AXIS_FILE, .count = plan->file.count};
    }
    for (size_t i = 0; i < plan->axis_count * plan->axis_count; i++) {
        const axis *one = &plan->axes[i / plan->axis_count];
        const axis *other = &plan->axes[i % plan->axis_count];
        if (one != other && one->key == other->key) {
            return cli_fail(EXIT_BAD_INPUT, "--vary: %s: it is varied twice", one->key->name);
        }
    }
    return plan->axis_count
               ? EXIT_DONE
               : cli_fail(EXIT_BAD_INPUT,
                          "--vary or --from is missing, such as --vary speed=700m/s:900m/s:5");
}

static cli_exit count_shots(sweep_plan *plan)
{
    plan->total = plan->repeats;
    for (size_t i = plan->axis_count; i-- > 0;) {
        axis *varied = &plan->axes[i];
        const bool shares_rows = varied->kind == AXIS_FILE && i + 1 < plan->axis_count;
        varied->stride = shares_rows ? varied[1].stride : plan->total;
        if (!shares_rows && varied->count > SWEEP_MOST_SHOTS / plan->total) {
            return cli_fail(EXIT_BAD_INPUT,
                            "--vary: that makes more than the limit of %" PRIu64 " shots",
                            SWEEP_MOST_SHOTS);
        }
        plan->total *= shares_rows ? 1 : varied->count;
    }
    return EXIT_DONE;
}

static cli_exit read_shard(const char *text, sweep_plan *plan)
{
    char *rest = NULL;
    const uint64_t index = strtoull(text, &rest, 10);
    const uint64_t count = *rest == '/' ? strtoull(rest + 1, &rest, 10) : 0;

    if (*rest || index < 1 || index > count || count > MOST_SHARDS) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--shard: '%s' is not I/N, with I from 1 to N and N at most %d", text,
                        MOST_SHARDS);
    }
    plan->start = plan->total * (index - 1) / count;
    plan->end = plan->total * index / count;
    plan->first_shard = index == 1;
    plan->last_shard = index == count;
    return EXIT_DONE;
}

cli_exit plan_read(const cli_request *request, sweep_plan *plan)
{
    const char *shard = cli_value(request, "shard");

    *plan = (sweep_plan){.seed = 1};
    if (read_axes(request, plan) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    plan->repeats = plan->random ? USUAL_REPEATS : 1;
    if (!plan->random && cli_value(request, "shots")) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--shots: it counts random draws, and no --vary is normal() or uniform()");
    }
    if (cli_count(request, "shots", 1, SWEEP_MOST_SHOTS, &plan->repeats) != EXIT_DONE ||
        cli_count(request, "seed", 0, UINT64_MAX, &plan->seed) != EXIT_DONE ||
        count_shots(plan) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    return read_shard(shard ? shard : "1/1", plan);
}

void plan_release(sweep_plan *plan)
{
    for (size_t i = 0; i < plan->axis_count; i++) {
        axis_release(&plan->axes[i]);
    }
    free(plan->file.values);
}

static const double *file_column(const sweep_plan *plan, size_t index)
{
    return plan->file.values + (index - (plan->axis_count - plan->file.key_count));
}

double axis_centre(const sweep_plan *plan, size_t index)
{
    const axis *varied = &plan->axes[index];
    if (varied->kind == AXIS_FILE) {
        return gsl_stats_mean(file_column(plan, index), plan->file.key_count, plan->file.count);
    }
    return varied->kind == AXIS_NORMAL ? varied->first : (varied->first + varied->second) / 2;
}

static double value_at(const sweep_plan *plan, size_t index, uint64_t place)
{
    const axis *varied = &plan->axes[index];

    switch (varied->kind) {
    case AXIS_GRID:
        return place == 0 ? varied->first
               : place + 1 == varied->count
                   ? varied->second
                   : varied->first + (varied->second - varied->first) * (double)place /
                                         (double)(varied->count - 1);
    case AXIS_LIST:
        return varied->numbers[place];
    case AXIS_FILE:
        return file_column(plan, index)[place * plan->file.key_count];
    default:
        return (double)place;
    }
}

static void fill_fixed(const sweep_plan *plan, size_t index, uint64_t start, size_t count,
                       size_t width, double cells[])
{
    const axis *varied = &plan->axes[index];
    uint64_t place = start / varied->stride % varied->count;
    uint64_t left = varied->stride - start % varied->stride;

    for (size_t line = 0; line < count; line++) {
        cells[line * width] = value_at(plan, index, place);
        if (--left == 0) {
            left = varied->stride;
            place = place + 1 == varied->count ? 0 : place + 1;
        }
    }
}

/* The generator keeps 32 bits of a seed. Within a sweep they differ for every block and axis; the
 * multiplier, 2^64 over the golden ratio, puts the sweeps of nearby seeds far apart. */
static void fill_random(const sweep_plan *plan, size_t index, uint64_t start, size_t count,
                        size_t width, double cells[])
{
    const axis *varied = &plan->axes[index];
    const uint64_t origin = ((plan->seed + 1) * UINT64_C(0x9E3779B97F4A7C15)) >> 32;
    const size_t skipped = start % SWEEP_BLOCK;
    gsl_rng *source = must_have(gsl_rng_alloc(gsl_rng_mt19937));

    gsl_rng_set(source, (origin + start / SWEEP_BLOCK * BREF_MAX_VARIED_KEYS + index) & UINT32_MAX);
    for (size_t draw = 0; draw < skipped + count; draw++) {
        const double value = varied->kind == AXIS_NORMAL
                                 ? varied->first + gsl_ran_gaussian_ziggurat(source, varied->second)
                                 : gsl_ran_flat(source, varied->first, varied->second);
        if (draw >= skipped) {
            cells[(draw - skipped) * width] = value;
        }
    }
    gsl_rng_free(source);
}

void plan_fill(const sweep_plan *plan, uint64_t start, size_t count, size_t width, double lines[])
{
    for (size_t i = 0; i < plan->axis_count; i++) {
        (axis_is_random(&plan->axes[i]) ? fill_random : fill_fixed)(plan, i, start, count, width,
                                                                    lines + i);
    }
}
