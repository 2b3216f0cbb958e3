/* A sweep's picture: a scatter of random shots, a heat map over two keys, or a curve along one. */
#include "output/plot.h"
#include "cli/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DOTS = 3000, MOST_ALONG = 2000, MOST_ACROSS = 120 };

struct sweep_picture {
    const sweep_job *job;
    const bref_row *nominal; /* NULL: a map or a curve */
    sweep_column shown;      /* in those */
    uint64_t every[2];       /* along each axis */
    sheet *rows;
};

static void copy_column(sheet *rows, const char *name, const sheet_column *column)
{
    sheet_add_column(rows, name, column->heading ? column->heading : column->name, column->kind);
}

static cli_exit choose_shown(const sweep_columns *columns, sweep_picture *picture)
{
    const sweep_job *job = picture->job;
    const char *name = cli_value(job->request, "show");

    name = name                                  ? name
           : bref_sweep_has(job->sweep, "model") ? "miss_m"
           : bref_sweep_has(job->sweep, "range") ? "path_m"
                                                 : "range_m";
    for (size_t i = columns->first_result; i < columns->count; i++) {
        const sheet_column *column = sheet_column_at(columns->rows, i);
        const size_t bare = strlen(column->name) - strlen(kind_suffix(column->kind));
        if (strcmp(column->name, name) == 0 ||
            (strlen(name) == bare && strncmp(column->name, name, bare) == 0)) {
            picture->shown = columns->items[i];
            copy_column(picture->rows, "shown", column);
            return EXIT_DONE;
        }
    }
    return cli_fail(EXIT_BAD_INPUT,
                    "--show: '%s' is not a column of this sweep's results, such as time_s", name);
}

static bool is_whole_grid(const sweep_job *job)
{
    const size_t count = job->plan.axis_count;
    bool whole = !job->table && count <= 2 && job->first_shard && job->last_shard;

    for (const bref_axis *axis = job->axes; axis < job->axes + count; axis++) {
        whole = whole && (axis->kind == BREF_AXIS_GRID || axis->kind == BREF_AXIS_LIST) &&
                (count == 1 || axis->count > 1);
    }
    return whole;
}

cli_exit picture_new(const sweep_job *job, const sweep_columns *columns, const bref_row *nominal,
                     sweep_picture **out)
{
    static const sheet_column dots[] = {{"range", "Beyond", KIND_OFFSET},
                                        {"path", "Above", KIND_OFFSET},
                                        {"windage", "Right of", KIND_OFFSET}};
    sweep_picture *picture = *out = must_have(calloc(1, sizeof *picture));

    *picture = (sweep_picture){job, nominal, {0}, {1, 1}, sheet_new(dots, nominal ? 3 : 0)};
    if (nominal) {
        return EXIT_DONE;
    }
    if (!is_whole_grid(job)) {
        return cli_fail(EXIT_BAD_INPUT, "--plot: it draws random shots or a file's, or else a "
                                        "whole grid over one or two keys that are numbers");
    }
    for (size_t i = 0; i < job->plan.axis_count; i++) {
        picture->every[i] =
            1 + (job->axes[i].count - 1) / (job->plan.axis_count == 1 ? MOST_ALONG : MOST_ACROSS);
        copy_column(picture->rows, i ? "second" : "first", sheet_column_at(columns->rows, i));
    }
    return choose_shown(columns, picture);
}

static void add_dots(sweep_picture *picture, const bref_sweep_block *block)
{
    const bref_row *nominal = picture->nominal;

    for (size_t i = 0; i < block->count && sheet_row_count(picture->rows) < MOST_DOTS; i++) {
        const bref_row *row = &block->results[i].row;
        if (block->results[i].status == BREF_OK) {
            sheet_add_all(picture->rows,
                          (const double[]){row->range - nominal->range, row->path - nominal->path,
                                           row->windage - nominal->windage},
                          3);
        }
    }
}

void picture_add(sweep_picture *picture, const bref_sweep_block *block)
{
    const uint64_t across = block->value_count == 2 ? picture->job->axes[1].count : 1;

    if (picture->nominal) {
        add_dots(picture, block);
        return;
    }
    for (size_t i = 0; i < block->count; i++) {
        const double *values = block->values + i * block->value_count;
        const uint64_t shot = block->first + i;
        if (shot / across % picture->every[0] == 0 && shot % across % picture->every[1] == 0) {
            sheet_add_all(picture->rows, values, block->value_count);
            sheet_add(picture->rows, column_number(&picture->shown, values, &block->results[i]));
        }
    }
}

/* Shots that end on the ground scatter in range, and the others in height. */
static int scattered_column(const sheet *dots)
{
    double sizes[2] = {0, 0};
    for (size_t cell = 0; cell < 2 * sheet_row_count(dots); cell++) {
        sizes[cell % 2] = fmax(sizes[cell % 2], fabs(sheet_number_at(dots, cell / 2, cell % 2)));
    }
    return sizes[0] > sizes[1] ? 1 : 2;
}

cli_exit picture_draw(const sweep_picture *picture, const bref_sweep_summary *summary)
{
    const sweep_job *job = picture->job;
    const cli_request *request = job->request;
    const sheet *rows = picture->rows;
    plot figure = plot_lines(rows, (plot_lines_style){.title = "Sweep",
                                                      .points = sheet_row_count(rows) < 50,
                                                      .imperial = request->imperial});

    if (picture->nominal) {
        const double cep = summary->cep.value;
        figure = (plot){"scatter",
                        request->imperial,
                        640,
                        660,
                        {{"DATA", .rows = rows},
                         {"UP", .number = scattered_column(rows)},
                         {"CEP", .number = isfinite(cep) ? cep : 0},
                         {"TARGET", .number = job->plan.hit_radius}}};
    } else if (job->plan.axis_count == 2) {
        const uint64_t across = 1 + (job->axes[1].count - 1) / picture->every[1];
        figure = (plot){"heat",
                        request->imperial,
                        0,
                        0,
                        {{"DATA", .rows = rows}, {"ACROSS", .number = (double)across}}};
    }
    fflush(stdout);
    return cli_draw(request, figure);
}

void picture_free(sweep_picture *picture)
{
    if (picture) {
        sheet_free(picture->rows);
    }
    free(picture);
}
