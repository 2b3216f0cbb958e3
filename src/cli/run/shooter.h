/* The columns that `run` adds for a shooter: clicks, lead and danger space. */
#ifndef CLI_RUN_SHOOTER_H
#define CLI_RUN_SHOOTER_H

#include "ballref/shooter.h"
#include "cli/command.h"
#include "output/sheet.h"

/* Each is 0 unless it was asked for. */
typedef struct shooter_columns {
    double click, target_speed, target_height;
    bref_danger_space *spaces; /* for each row; the caller frees it */
} shooter_columns;

cli_exit shooter_read_options(const cli_request *request, shooter_columns *out);
bref_status shooter_compute(const bref_scenario *scenario, const bref_trajectory *trajectory,
                            shooter_columns *columns, bref_error *err);

void shooter_add_columns(sheet *rows, const shooter_columns *columns);
void shooter_add(sheet *rows, const shooter_columns *columns, const bref_trajectory *trajectory,
                 size_t index);

/* As a table of its own, after an empty line; nothing if none was asked for. */
void shooter_print_table(const shooter_columns *columns, const bref_trajectory *trajectory,
                         bool imperial);

#endif
