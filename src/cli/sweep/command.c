#include "cli/sweep/sweep.h"

#include "cli/sweep/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MOST_MESSAGES = 5 };

/* Each thread formats the lines of its own blocks. */
typedef struct formatter {
    sweep_columns columns;
    FILE *stream; /* into `text` */
    char *text;
    size_t length;
} formatter;

typedef struct writer {
    sweep_job job;
    sweep_columns columns;
    bool with_lines, with_group;
    bref_shot_result nominal;
    sweep_picture *picture;
    formatter formatters[BREF_MAX_THREADS];
    progress bar;
    uint64_t shots, failures;
    unsigned notes;
    int write_error; /* an errno; it ends the sweep */
} writer;

static cli_exit prepare(writer *out)
{
    const sweep_job *job = &out->job;
    const bool plotted = job->request->plot;
    bref_error err;

    out->columns = columns_new(job);
    out->with_lines = !cli_value(job->request, "summary");
    out->with_group = bref_sweep_is_one_sample(job->sweep) && (!out->with_lines || plotted);
    if (job->plan.hit_radius > 0 && !out->with_group) {
        return cli_fail(EXIT_BAD_INPUT, "--hit-radius: it needs --summary or --plot, and random "
                                        "shots or a file's, without a grid or a mix of words");
    }
    if (cli_value(job->request, "show") && (!plotted || out->with_group)) {
        return cli_fail(EXIT_BAD_INPUT, "--show: it needs --plot, and a grid");
    }
    if (out->with_group && bref_sweep_nominal(job->sweep, &out->nominal, &err) != BREF_OK) {
        cli_say("there are no figures for the group, as the nominal shot fails: %s", err.message);
        out->with_group = false;
    }
    return plotted ? picture_new(job, &out->columns, out->with_group ? &out->nominal.row : NULL,
                                 &out->picture)
                   : EXIT_DONE;
}

static void format_block(const bref_sweep_block *block, void *context)
{
    writer *out = context;
    formatter *mine = &out->formatters[block->thread];

    if (!mine->stream) {
        mine->columns = columns_new(&out->job);
        mine->stream = must_have(open_memstream(&mine->text, &mine->length));
    }
    rewind(mine->stream);
    if (block->first == 0 && out->job.first_shard) {
        sheet_write_start(mine->columns.rows, mine->stream, cli_form(out->job.request));
    }
    columns_add_lines(&mine->columns, &out->job, block);
    sheet_move_rows(mine->columns.rows, mine->stream, cli_form(out->job.request),
                    block->first == 0);
    must_have(fflush(mine->stream) == 0 && !ferror(mine->stream) ? mine : NULL);
}

static void say_failure(writer *out, uint64_t shot)
{
    const bref_shot_table *table = out->job.table;
    bref_error err = {"out of memory"};

    bref_sweep_shot(out->job.sweep, shot, &(bref_shot_result){0}, &err);
    progress_clear(&out->bar);
    if (table) {
        cli_say("%s:%d: shot %" PRIu64 ": %s", table->name,
                table->lines[bref_sweep_table_row(out->job.sweep, shot)], shot + 1, err.message);
    } else {
        cli_say("shot %" PRIu64 ": %s", shot + 1, err.message);
    }
}

static bool take_block(const bref_sweep_block *block, void *context)
{
    writer *out = context;
    const formatter *made = &out->formatters[block->thread];

    if (out->with_lines &&
        (fwrite(made->text, 1, made->length, stdout) < made->length || fflush(stdout) != 0)) {
        out->write_error = errno;
    }
    if (out->picture) {
        picture_add(out->picture, block);
    }
    for (size_t i = 0; i < block->count; i++) {
        if (block->results[i].status == BREF_OK) {
            out->notes |= block->results[i].notes;
        } else if (out->failures++ < MOST_MESSAGES) {
            say_failure(out, block->first + i);
        }
    }
    out->shots += block->count;
    progress_show(&out->bar, (double)out->shots / (double)(out->job.end - out->job.first));
    return !out->write_error;
}

/* The headings go with the first block, so a sweep that cannot start writes nothing. */
static bref_status write_lines(writer *out, bref_sweep_summary *summary, bref_error *err)
{
    const sweep_job *job = &out->job;
    const bref_sweep_visitor visitor = {format_block, take_block, out};

    if (job->first_shard && job->end == 0) {
        sheet_write_start(out->columns.rows, stdout, cli_form(job->request));
    }
    progress_mark_interruption();
    const bref_status status =
        bref_sweep_run(job->sweep, job->first, job->end, &visitor, summary, err);
    if (job->last_shard && status == BREF_OK) {
        sheet_write_end(stdout, cli_form(job->request));
    }
    progress_pass_signals_on();
    return status;
}

static cli_exit perform(writer *out)
{
    const sweep_job *job = &out->job;
    bref_sweep_summary summary;
    bref_error err;

    out->bar = progress_start(out->with_lines);
    const bref_status status =
        out->with_lines
            ? write_lines(out, out->with_group ? &summary : NULL, &err)
            : bref_sweep_run(job->sweep, job->first, job->end,
                             &(bref_sweep_visitor){NULL, take_block, out}, &summary, &err);
    progress_clear(&out->bar);
    if (status != BREF_OK) {
        return cli_report(status, &err);
    }
    if (out->write_error) {
        errno = out->write_error; /* for the message about standard output */
        return EXIT_TROUBLE;
    }
    if (!out->with_lines) {
        summary_print(job->request, &out->columns, &summary, out->with_group);
    }
    cli_say_notes(out->notes);
    if (out->failures) {
        cli_say("%" PRIu64 " of %" PRIu64 " shots failed, and have no results", out->failures,
                out->shots);
    }
    if (out->picture && picture_draw(out->picture, &summary) != EXIT_DONE) {
        return EXIT_TROUBLE;
    }
    return out->failures ? EXIT_CHECK_FAILED : EXIT_DONE;
}

static cli_exit run_sweep(const cli_request *request)
{
    writer out = {0};
    cli_exit code = job_read(request, &out.job);

    code = code == EXIT_DONE ? prepare(&out) : code;
    code = code == EXIT_DONE ? perform(&out) : code;
    for (formatter *each = out.formatters; each < out.formatters + BREF_MAX_THREADS; each++) {
        if (each->stream) {
            fclose(each->stream);
            free(each->text);
            columns_release(&each->columns);
        }
    }
    picture_free(out.picture);
    columns_release(&out.columns);
    job_release(&out.job);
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
        {"columns", "LIST", OPTION_PLAIN,
         "what that table's columns are, such as MV=speed:fps,Model=drag"},
        {"shots", "N", OPTION_PLAIN, "random shots at each point of the grid (default 1000)"},
        {"seed", "N", OPTION_PLAIN, "of the random numbers (default 1)"},
        {"re-aim", NULL, OPTION_PLAIN, "solve the zero or target anew for each random shot"},
        {"summary", NULL, OPTION_PLAIN, "statistics instead of a line a shot"},
        {"hit-radius", "LENGTH", OPTION_PLAIN,
         "of a target about the nominal shot, for the hit probability"},
        {"show", "COLUMN", OPTION_PLAIN, "what the plot of a grid shows"},
        {"bound", NULL, OPTION_PLAIN, "give each shot its error bound"},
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
