/* A sweep's picture: a scatter of random shots, a heat map over two keys, or a curve along one. */
#include "output/plot.h"
#include "cli/sweep/sweep.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DOTS = 3000, MOST_ALONG = 2000, MOST_ACROSS = 120 };

struct sweep_picture {
    const sweep_plan *plan;
    const group *spread; /* NULL: a map or a curve */
    size_t shown;        /* the cell of a line that they show */
    uint64_t every[2];   /* along each axis */
    sheet *rows;
};

static void copy_column(sheet *rows, const char *name, const sheet_column *column)
{
    sheet_add_column(rows, name, column->heading ? column->heading : column->name, column->kind);
}

static cli_exit choose_shown(const cli_request *request, const sheet *columns,
                             sweep_picture *picture)
{
    const char *name = cli_value(request, "show");

    name = name                                         ? name
           : sweep_has(request, picture->plan, "model") ? "miss_m"
           : sweep_has(request, picture->plan, "range") ? "path_m"
                                                        : "range_m";
    for (size_t i = picture->plan->axis_count; i < sheet_column_count(columns); i++) {
        const sheet_column *column = sheet_column_at(columns, i);
        const size_t bare = strlen(column->name) - strlen(kind_suffix(column->kind));
        if (strcmp(column->name, name) == 0 ||
            (strlen(name) == bare && strncmp(column->name, name, bare) == 0)) {
            picture->shown = i;
            return EXIT_DONE;
        }
    }
    return cli_fail(EXIT_BAD_INPUT,
                    "--show: '%s' is not a column of this sweep's results, such as time_s", name);
}

cli_exit picture_new(const cli_request *request, const sweep_plan *plan, const sweep_totals *totals,
                     sweep_picture **out)
{
    static const sheet_column dots[] = {{"range", "Beyond", KIND_OFFSET},
                                        {"path", "Above", KIND_OFFSET},
                                        {"windage", "Right of", KIND_OFFSET}};
    sweep_picture *picture = *out = must_have(calloc(1, sizeof *picture));

    *picture =
        (sweep_picture){plan, totals->spread, 0, {1, 1}, sheet_new(dots, totals->spread ? 3 : 0)};
    if (picture->spread) {
        return EXIT_DONE;
    }
    for (size_t i = 0; i < plan->axis_count; i++) {
        if (i == 2 || plan->axes[i].kind > AXIS_LIST ||
            (plan->axis_count == 2 && plan->axes[i].count < 2) ||
            plan->end - plan->start < plan->total) {
            return cli_fail(EXIT_BAD_INPUT, "--plot: it draws random shots or a file's, or else a "
                                            "whole grid over one or two keys that are numbers");
        }
        picture->every[i] =
            1 + (plan->axes[i].count - 1) / (plan->axis_count == 1 ? MOST_ALONG : MOST_ACROSS);
        copy_column(picture->rows, i ? "second" : "first", sheet_column_at(totals->columns, i));
    }
    const cli_exit code = choose_shown(request, totals->columns, picture);
    copy_column(picture->rows, "shown", sheet_column_at(totals->columns, picture->shown));
    return code;
}

void picture_add(sweep_picture *picture, const sweep_block *block)
{
    const sweep_plan *plan = picture->plan;

    for (size_t i = 0;
         i < block->count && !(picture->spread && sheet_row_count(picture->rows) == MOST_DOTS);
         i++) {
        const double *line = block->lines + i * block->width;
        const uint64_t shot = block->start + i;
        if (picture->spread) {
            const bref_vec3 offset = group_offset(picture->spread, line + plan->axis_count);
            sheet_add_all(picture->rows, (const double[]){offset.x, offset.y, offset.z}, 3);
        } else if (shot / plan->axes[0].stride % picture->every[0] == 0 &&
                   shot % plan->axes[0].stride % picture->every[1] == 0) {
            sheet_add_all(picture->rows, line, plan->axis_count);
            sheet_add(picture->rows, line[picture->shown]);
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

cli_exit picture_draw(const sweep_picture *picture, const cli_request *request)
{
    const sheet *rows = picture->rows;
    plot figure = plot_lines(rows, (plot_lines_style){.title = "Sweep",
                                                      .points = sheet_row_count(rows) < 50,
                                                      .imperial = request->imperial});
    double radius = 0;
    bref_error err;

    if (picture->spread) {
        const double cep = group_cep(picture->spread).value;
        cli_quantity(request, "hit-radius", BREF_LENGTH, &radius);
        figure = (plot){"scatter",
                        request->imperial,
                        640,
                        660,
                        {{"DATA", .rows = rows},
                         {"UP", .number = scattered_column(rows)},
                         {"CEP", .number = isfinite(cep) ? cep : 0},
                         {"TARGET", .number = radius}}};
    } else if (picture->plan->axis_count == 2) {
        const uint64_t across = 1 + (picture->plan->axes[1].count - 1) / picture->every[1];
        figure = (plot){"heat",
                        request->imperial,
                        0,
                        0,
                        {{"DATA", .rows = rows}, {"ACROSS", .number = (double)across}}};
    }
    fflush(stdout);
    return cli_report(plot_draw(&figure, request->plot, &err), &err);
}

void picture_free(sweep_picture *picture)
{
    if (picture) {
        sheet_free(picture->rows);
    }
    free(picture);
}
