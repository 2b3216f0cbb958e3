/* The plot of `run`: the trajectory with its two checks, or else the budget. */
#include "cli/run/run.h"

#include <math.h>

#define ROUNDING 1e-3 /* relative: less of a miss along the range would not show */
enum { SAMPLES = 401, WIDTH = 960, HEIGHT = 620 };

/* Where the published table puts each speed, and ours less that. */
static sheet *published_sheet(const bref_solver *solver, const bref_published_check *check,
                              sheet_column axis)
{
    const sheet_column columns[] = {axis,
                                    {"speed", "Speed", KIND_SPEED},
                                    {"difference", "Difference", KIND_POSITION},
                                    {"allowed", "Allowed", KIND_POSITION}};
    sheet *rows = SHEET_OF(columns);
    bref_row row;

    for (size_t i = 0; i < check->row_count; i++) {
        const bref_published_point *point = &check->points[i];
        if (bref_solver_row_at_time(solver, point->time, &row)) {
            const double at = axis.kind == KIND_TIME ? row.time : row.range - point->difference;
            sheet_add_all(rows, (const double[]){at, row.speed, point->difference, point->allowed},
                          4);
        }
    }
    return rows;
}

/* Whether a miss lies across the line of sight, as it does unless the flight is steep. */
static bool is_across(bref_miss miss)
{
    return miss.size <= (1 + ROUNDING) * hypot(miss.up, miss.right);
}

/* The game's path as far as it gets, and its miss at each of the reference's samples. */
static void add_tick_check(plot *figure, const bref_solver *solver, const run_result *result,
                           const bref_row samples[], sheet_column axis)
{
    const sheet_column columns[] = {axis,
                                    {"game_range", NULL, KIND_DISTANCE},
                                    {"game_path", NULL, KIND_OFFSET},
                                    {"game_windage", NULL, KIND_OFFSET},
                                    {"miss", "Whole", KIND_OFFSET},
                                    {"stepping", "Stepping", KIND_OFFSET},
                                    {"physics", "Physics", KIND_OFFSET},
                                    {"right", "Rightward", KIND_OFFSET}};
    sheet *rows = SHEET_OF(columns);
    bref_tick_miss misses[SAMPLES];
    size_t count = 0;
    bool is_signed = true;

    for (size_t i = 1; i < SAMPLES && result->tick_status == BREF_OK && samples[i].time > 0; i++) {
        if (bref_solver_tick_miss(solver, &samples[i], result->tick.by_time, &misses[count])) {
            is_signed = is_across(misses[count++].miss) && is_signed;
        }
    }
    for (const bref_tick_miss *at = misses; at < misses + count; at++) {
        sheet_add_all(rows,
                      (const double[]){axis.kind == KIND_TIME ? at->time : at->range, at->game.x,
                                       at->game.y, at->game.z},
                      4);
        sheet_add(rows, is_signed ? at->miss.up : at->miss.size);
        sheet_add(rows, is_signed ? at->stepping.up : at->stepping.size);
        sheet_add(rows, is_signed ? at->physics.up : at->physics.size);
        sheet_add(rows, at->miss.right);
    }
    plot_set(figure, (plot_variable){"TICK", .rows = rows});
    plot_set(figure, (plot_variable){"SIGNED", .number = is_signed});
    plot_set(figure,
             (plot_variable){"MODEL", .text = result->tick.model ? result->tick.model : ""});
    plot_set(figure, (plot_variable){"RATE", .number = result->tick.tick_rate});
}

static plot checks_figure(const bref_solver *solver, const run_result *result)
{
    const bref_trajectory *trajectory = result->trajectory;
    const double end = trajectory->rows[trajectory->row_count - 1].time;
    bref_row samples[SAMPLES];

    for (int i = 0; i < SAMPLES; i++) {
        bref_solver_row_at_time(solver, end * (i / (SAMPLES - 1.0)), &samples[i]);
    }
    plot figure = rows_figure("The reference and its two checks", trajectory, samples, SAMPLES);
    const sheet_column *first = sheet_column_at(figure.variables[0].rows, 0);
    const sheet_column axis = {first->kind == KIND_TIME ? "time" : "range", first->heading,
                               first->kind};

    figure.script = "run";
    figure.width = WIDTH;
    figure.height = HEIGHT;
    plot_set(&figure, (plot_variable){"PUBLISHED",
                                      .rows = published_sheet(solver, &result->published, axis)});
    add_tick_check(&figure, solver, result, samples, axis);
    return figure;
}

cli_exit run_draw(const cli_request *request, const bref_solver *solver, const run_result *result)
{
    const plot figure =
        result->budget
            ? (plot){"budget",
                     .variables = {{"DATA", .rows = run_budget_sheet(result, KIND_OFFSET)}}}
            : checks_figure(solver, result);
    const cli_exit code = cli_draw(request, figure);
    plot_free_sheets(&figure);
    return code;
}
