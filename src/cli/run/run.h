/* Everything that `ballref run` found, and the two ways to tell it. */
#ifndef CLI_RUN_RUN_H
#define CLI_RUN_RUN_H

#include "cli/rows.h"
#include "cli/run/shooter.h"

typedef struct run_result {
    bref_trajectory *trajectory;
    bref_published_check published;
    bref_tick_check tick;
    bref_status tick_status; /* a game may blow up where the reference does not */
    bref_error tick_error;
    bool has_reach, has_point_blank;
    bref_reach reach;
    bref_point_blank point_blank;
    bref_miss *budget; /* NULL, or BREF_EFFECT_COUNT runs of a value a row */
    shooter_columns shooter;
} run_result;

typedef struct effect_name {
    const char *name, *heading;
} effect_name;

extern const effect_name EFFECT_NAMES[BREF_EFFECT_COUNT];

const char *event_name(bref_event_kind kind);

/* The size of each effect against range, as `kind`. */
sheet *run_budget_sheet(const run_result *result, quantity_kind kind);

/* For --show. */
cli_exit run_show(const cli_request *request);

void run_print_table(const run_result *result, bool imperial);
void run_print_checks(const run_result *result, bool imperial, FILE *out);
void run_print_csv(const run_result *result);
void run_print_json(const run_result *result);

/* The solver has just made the tick check, unless there is a budget. */
cli_exit run_draw(const cli_request *request, const bref_solver *solver, const run_result *result);

#endif
