#include "cli/sweep/sweep.h"

#include "cli/sweep/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

#ifdef _OPENMP
#include <omp.h>
#else
#define omp_get_max_threads() 1
#endif

enum { USUAL_MOST_THREADS = 64, MOST_THREADS = 256, MOST_MESSAGES = 5, BLOCKS_A_ROUND = 1 << 14 };

typedef struct sweep {
    const cli_request *request;
    sweep_plan plan;
    uint64_t threads;
    bool summary;
    sweep_flyer *flyer;
    sweep_picture *picture;
    sweep_totals totals;
    unsigned notes;
    int messages;
    atomic_int write_error; /* an errno; it ends the sweep */
    progress bar;
} sweep;

/* The place of an option's value among its words, or 0 if it is not given; -1 after a message. */
static int choice(const cli_request *request, const char *option, const char *const words[],
                  const char *choices)
{
    const char *text = cli_value(request, option);
    for (int i = 1; text && words[i - 1]; i++) {
        if (strcasecmp(text, words[i - 1]) == 0) {
            return i;
        }
    }
    return text ? (cli_say("--%s: '%s' is not %s", option, text, choices), -1) : 0;
}

static cli_exit make_flyer(sweep *job)
{
    const cli_request *request = job->request;
    const int solver =
        choice(request, "solver", (const char *[]){"gsl", "lanes", NULL}, "gsl or lanes");
    const int cpu = choice(request, "cpu", (const char *[]){"portable", "avx2", "avx512", NULL},
                           "portable, avx2 or avx512");

    job->threads = (uint64_t)(omp_get_max_threads() < USUAL_MOST_THREADS ? omp_get_max_threads()
                                                                         : USUAL_MOST_THREADS);
    if (solver < 0 || cpu < 0 ||
        cli_count(request, "threads", 1, MOST_THREADS, &job->threads) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    /* The threads are ours, so that they share the writing of numbers too. */
    const bref_batch_options options = {solver == 1, cli_value(request, "bound") != NULL,
                                        (bref_cpu)cpu, 1};
    return flyer_new(request, &job->plan, options, &job->flyer);
}

static void fly_shots(const sweep *job, uint64_t start, size_t count, sweep_block *block)
{
    block->start = start;
    block->count = count;
    plan_fill(&job->plan, start, count, block->width, block->lines);
    flyer_fly(job->flyer, block);
}

/* A fault of the scenario itself fails every shot: refuse it before anything is written. */
static cli_exit try_scenario(const sweep *job, sweep_block *block)
{
    const uint64_t probes = job->plan.total < 16 ? job->plan.total : 16;

    for (uint64_t i = probes; i-- > 0;) {
        fly_shots(job, i + 1 == probes ? job->plan.total - 1 : i * (job->plan.total / probes), 1,
                  block);
        if (block->status != BREF_ERR_INPUT) {
            return EXIT_DONE;
        }
    }
    return cli_report(block->status, &block->error);
}

static cli_exit centre_group(sweep *job, sweep_block *block)
{
    const sweep_plan *plan = &job->plan;
    bool one_population = true;
    double radius = 0;

    for (size_t i = 0; i < plan->axis_count; i++) {
        one_population = one_population && (plan->random ? axis_is_random(&plan->axes[i])
                                                         : plan->axes[i].kind == AXIS_FILE);
        block->lines[i] = axis_centre(plan, i);
    }
    if (cli_quantity(job->request, "hit-radius", BREF_LENGTH, &radius) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    if (radius > 0 && !(one_population && (job->summary || job->request->plot))) {
        return cli_fail(EXIT_BAD_INPUT, "--hit-radius: it needs --summary or --plot, and random "
                                        "shots or a file's, without a grid");
    }
    if (one_population && (job->summary || job->request->plot)) {
        flyer_fly(job->flyer, block);
        if (block->status != BREF_OK) {
            cli_say("there are no figures for the group, as the nominal shot fails: %s",
                    block->error.message);
        } else {
            job->totals.spread = group_new(block->lines + plan->axis_count, radius);
        }
    }
    return EXIT_DONE;
}

static cli_exit prepare(sweep *job)
{
    cli_exit code = plan_read(job->request, &job->plan);
    code = code == EXIT_DONE ? make_flyer(job) : code;
    if (code != EXIT_DONE) {
        return code;
    }
    sweep_block block = block_new(job->flyer);
    job->totals.columns = sweep_sheet(job->request, &job->plan);
    code = try_scenario(job, &block);
    code = code == EXIT_DONE ? centre_group(job, &block) : code;
    block_release(&block);
    return code == EXIT_DONE && job->request->plot
               ? picture_new(job->request, &job->plan, &job->totals, &job->picture)
               : code;
}

/* What one thread makes of a block. */
typedef struct part {
    sweep_block block;
    moments sums;
    sheet *rows;
    FILE *stream; /* into `text` */
    char *text;
    size_t length;
} part;

static void make_part(const sweep *job, uint64_t index, part *out)
{
    const uint64_t start =
        index * SWEEP_BLOCK > job->plan.start ? index * SWEEP_BLOCK : job->plan.start;
    const uint64_t end =
        (index + 1) * SWEEP_BLOCK < job->plan.end ? (index + 1) * SWEEP_BLOCK : job->plan.end;

    fly_shots(job, start, (size_t)(end - start), &out->block);
    if (job->summary) {
        moments_of(&out->block, job->plan.axis_count, &out->sums);
        return;
    }
    rewind(out->stream);
    sweep_add_lines(out->rows, &job->plan, &out->block);
    sheet_move_rows(out->rows, out->stream, cli_form(job->request), start == 0);
    must_have(fflush(out->stream) == 0 && !ferror(out->stream) ? out : NULL);
}

/* Called for one block at a time, in order. */
static void take_part(sweep *job, const part *made)
{
    const sweep_block *block = &made->block;
    sweep_totals *totals = &job->totals;

    if (job->summary) {
        moments_merge(&totals->all, &made->sums, block->width);
    } else if (fwrite(made->text, 1, made->length, stdout) < made->length || fflush(stdout) != 0) {
        job->write_error = errno;
    }
    for (size_t i = 0; totals->spread && i < block->count; i++) {
        group_add(totals->spread, block->lines + i * block->width + job->plan.axis_count);
    }
    if (job->picture) {
        picture_add(job->picture, block);
    }
    if (block->failures && job->messages++ < MOST_MESSAGES) {
        progress_clear(&job->bar);
        cli_say("shot %" PRIu64 ": %s", block->first_failure + 1, block->error.message);
    }
    totals->shots += block->count;
    totals->failures += block->failures;
    totals->in_lanes += block->in_lanes;
    job->notes |= block->notes;
    progress_show(&job->bar, (double)totals->shots / (double)(job->plan.end - job->plan.start));
}

/* One thread's share of the blocks from `first` to before `end`. */
static void work(sweep *job, uint64_t first, uint64_t end)
{
    part mine = {.block = block_new(job->flyer), .rows = sweep_sheet(job->request, &job->plan)};

    mine.stream = must_have(open_memstream(&mine.text, &mine.length));
#pragma omp for ordered schedule(dynamic)
    for (uint64_t index = first; index < end; index++) {
        if (!job->write_error) {
            make_part(job, index, &mine);
        }
#pragma omp ordered
        if (!job->write_error) {
            take_part(job, &mine);
        }
    }
    fclose(mine.stream);
    free(mine.text);
    sheet_free(mine.rows);
    block_release(&mine.block);
}

static void fly_all(sweep *job)
{
    const sweep_plan *plan = &job->plan;
    const uint64_t end = plan->end > plan->start ? (plan->end - 1) / SWEEP_BLOCK + 1 : 0;

    job->bar = progress_start(!job->summary);
    for (uint64_t first = plan->start / SWEEP_BLOCK; first < end && !job->write_error;
         first += BLOCKS_A_ROUND) {
        const uint64_t count = end - first < BLOCKS_A_ROUND ? end - first : BLOCKS_A_ROUND;
#pragma omp parallel num_threads((int)(count < job->threads ? count : job->threads))
        work(job, first, first + count);
    }
    progress_clear(&job->bar);
}

static cli_exit perform(sweep *job)
{
    const sheet_form form = cli_form(job->request);

    if (job->summary) {
        fly_all(job);
        summary_print(job->request, &job->totals);
    } else {
        progress_mark_interruption();
        if (job->plan.first_shard) {
            sheet_write_start(job->totals.columns, stdout, form);
        }
        fflush(stdout);
        fly_all(job);
        if (job->plan.last_shard) {
            sheet_write_end(stdout, form);
        }
        progress_pass_signals_on();
    }
    if (job->write_error) {
        errno = job->write_error; /* for the message about standard output */
        return EXIT_TROUBLE;
    }
    cli_say_notes(job->notes);
    if (job->totals.failures) {
        cli_say("%" PRIu64 " of %" PRIu64 " shots failed, and have no results",
                job->totals.failures, job->totals.shots);
    }
    if (job->picture && picture_draw(job->picture, job->request) != EXIT_DONE) {
        return EXIT_TROUBLE;
    }
    return job->totals.failures ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static cli_exit run_sweep(const cli_request *request)
{
    sweep job = {.request = request, .summary = cli_value(request, "summary") != NULL};
    cli_exit code = prepare(&job);

    code = code == EXIT_DONE ? perform(&job) : code;
    picture_free(job.picture);
    free(job.totals.spread);
    sheet_free(job.totals.columns);
    flyer_free(job.flyer);
    plan_release(&job.plan);
    return code;
}

const cli_command SWEEP_COMMAND = {
    "sweep",
    "[SCENARIO] --vary SPEC... [--KEY VALUE]...",
    "grids and Monte Carlo",
    "ballref sweep --drag G7 --bc 0.243 --range 1000m --vary speed=700m/s:900m/s:5\n"
    "ballref sweep --drag G7 --bc 0.243 --zero 100m --range 800m --vary "
    "'speed=normal(800m/s,4m/s)' --summary\n"
    "ballref sweep --drag G7 --bc 0.243 --speed 800m/s --range 500m --vary model=euler,verlet "
    "--vary tick-rate=30Hz,60Hz\n",
    (const cli_option[]){
        {"vary", "SPEC", OPTION_PLAIN,
         "KEY=FROM:TO:COUNT, KEY=A,B,C, KEY=normal(MEAN,SD) or KEY=uniform(FROM,TO); repeat it"},
        {"from", "FILE", OPTION_INPUT,
         "a table of shots: a column a key, with its unit in the heading"},
        {"shots", "N", OPTION_PLAIN, "random shots at each point of the grid (default 1000)"},
        {"seed", "N", OPTION_PLAIN, "of the random numbers (default 1)"},
        {"re-aim", NULL, OPTION_PLAIN, "solve the zero or target anew for each random shot"},
        {"summary", NULL, OPTION_PLAIN, "statistics instead of a line a shot"},
        {"hit-radius", "LENGTH", OPTION_PLAIN,
         "of a target about the nominal shot, for the hit probability"},
        {"show", "COLUMN", OPTION_PLAIN, "what the plot of a grid shows"},
        {"bound", NULL, OPTION_PLAIN, "give each shot its error bound, which is much slower"},
        {"solver", "NAME", OPTION_PLAIN,
         "lanes (default; what they cannot take goes to GSL) or gsl"},
        {"cpu", "NAME", OPTION_PLAIN,
         "instructions of the lanes: portable, avx2 or avx512 (default: the best)"},
        {"threads", "N", OPTION_PLAIN,
         "default: one a core, up to 64; the output does not depend on it"},
        {"shard", "I/N", OPTION_PLAIN,
         "only piece I, from 1 to N; the pieces join to the whole output"},
        {0},
    },
    true,
    run_sweep,
};
