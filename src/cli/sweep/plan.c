/* From the options to the library's sweep, and this shard's part of it. */
#include "cli/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHARDS = 1000000 };

static cli_exit read_axes(sweep_job *job)
{
    const char *spec = NULL;
    bool random = false;

    while ((spec = cli_value_at(job->request, "vary", job->plan.axis_count))) {
        if (job->plan.axis_count == BREF_MAX_VARIED_KEYS) {
            return cli_fail(EXIT_BAD_INPUT, "--vary: at most %d keys can vary",
                            BREF_MAX_VARIED_KEYS);
        }
        bref_axis *axis = &job->axes[job->plan.axis_count++];
        if (axis_parse(spec, axis) != EXIT_DONE) {
            return EXIT_BAD_INPUT;
        }
        random = random || axis->kind == BREF_AXIS_NORMAL || axis->kind == BREF_AXIS_UNIFORM;
    }
    for (const char *const *option = (const char *[]){"shots", "re-aim", NULL}; *option; option++) {
        if (!random && cli_value(job->request, *option)) {
            return cli_fail(EXIT_BAD_INPUT,
                            "--%s: it is for random draws, and no --vary is normal() or uniform()",
                            *option);
        }
    }
    return EXIT_DONE;
}

static cli_exit read_table(sweep_job *job)
{
    const bref_source source = {cli_value(job->request, "from"), NULL,
                                cli_value(job->request, "columns")};
    bref_error err;

    if (!source.name && source.columns) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--columns: it names the columns of --from, which is missing");
    }
    if (!source.name) {
        return job->plan.axis_count
                   ? EXIT_DONE
                   : cli_fail(EXIT_BAD_INPUT,
                              "--vary or --from is missing, such as --vary speed=700m/s:900m/s:5");
    }
    const cli_exit code = cli_report(bref_shot_table_read(&source, &job->table, &err), &err);
    if (code == EXIT_DONE && *job->table->remark) {
        cli_say("%s", job->table->remark);
    }
    job->plan.table = job->table;
    return code;
}

static cli_exit read_settings(const cli_request *request, bref_sweep_plan *plan)
{
    static const char *const solvers[] = {"gsl", "lanes", NULL};
    static const char *const cpus[] = {"portable", "avx2", "avx512", NULL};
    uint64_t threads = 0;
    int solver = -1;
    int cpu = -1;

    if (cli_choice(request, "solver", solvers, &solver) != EXIT_DONE ||
        cli_choice(request, "cpu", cpus, &cpu) != EXIT_DONE ||
        cli_count(request, "threads", 1, BREF_MAX_THREADS, &threads) != EXIT_DONE ||
        cli_count(request, "shots", 1, BREF_MAX_SWEEP_SHOTS, &plan->draws) != EXIT_DONE ||
        cli_count(request, "seed", 0, UINT64_MAX, &plan->seed) != EXIT_DONE ||
        cli_quantity(request, "hit-radius", BREF_LENGTH, &plan->hit_radius) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    plan->re_aim = cli_value(request, "re-aim");
    plan->options = (bref_batch_options){solver == 0, cli_value(request, "bound") != NULL,
                                         (bref_cpu)(BREF_CPU_PORTABLE + cpu), (int)threads};
    return EXIT_DONE;
}

static cli_exit read_shard(const char *text, sweep_job *job)
{
    const uint64_t total = bref_sweep_shot_count(job->sweep);
    char *rest = NULL;
    const uint64_t index = strtoull(text, &rest, 10);
    const uint64_t count = *rest == '/' ? strtoull(rest + 1, &rest, 10) : 0;

    if (*rest || index < 1 || index > count || count > MOST_SHARDS) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--shard: '%s' is not I/N, with I from 1 to N and N at most %d", text,
                        MOST_SHARDS);
    }
    job->first = total * (index - 1) / count;
    job->end = total * index / count;
    job->first_shard = index == 1;
    job->last_shard = index == count;
    return EXIT_DONE;
}

cli_exit job_read(const cli_request *request, sweep_job *job)
{
    const char *shard = cli_value(request, "shard");
    bref_error err;

    *job = (sweep_job){.request = request, .plan = {.axes = job->axes, .seed = 1}};
    cli_exit code = read_axes(job);
    code = code == EXIT_DONE ? read_settings(request, &job->plan) : code;
    code = code == EXIT_DONE ? read_table(job) : code;
    if (code == EXIT_DONE) {
        code = cli_report(bref_sweep_new(request->scenario, &job->plan, &job->sweep, &err), &err);
    }
    return code == EXIT_DONE ? read_shard(shard ? shard : "1/1", job) : code;
}

void job_release(sweep_job *job)
{
    bref_sweep_free(job->sweep);
    bref_shot_table_free(job->table);
    for (size_t i = 0; i < job->plan.axis_count; i++) {
        axis_release(&job->axes[i]);
    }
}
