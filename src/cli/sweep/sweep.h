/* The parts of `ballref sweep`: it reads a plan, and writes the library's blocks or their summary.
 */
#ifndef CLI_SWEEP_SWEEP_H
#define CLI_SWEEP_SWEEP_H

#include "ballref/sweep.h"
#include "cli/command.h"

/* ---- spec.c ---- */

/* From "speed=700m/s:900m/s:5" and the like. Release the axis whatever the outcome. */
cli_exit axis_parse(const char *spec, bref_axis *out);
void axis_release(bref_axis *axis);
const bref_key *key_named(const char *name);

/* ---- plan.c ---- */

typedef struct sweep_job {
    const cli_request *request;
    bref_axis axes[BREF_MAX_VARIED_KEYS];
    bref_shot_table *table;
    bref_sweep_plan plan;
    bref_sweep *sweep;
    uint64_t first, end; /* the shots of this shard */
    bool first_shard, last_shard;
} sweep_job;

/* Release the job whatever the outcome. */
cli_exit job_read(const cli_request *request, sweep_job *job);
void job_release(sweep_job *job);

/* ---- columns.c ---- */

typedef struct sweep_column {
    enum { FROM_VALUE, FROM_WORD, FROM_TABLE, FROM_RESULT } source;
    size_t place; /* among a shot's values or the table's columns, or the offset in its result */
} sweep_column;

/* Those of a line: the axes, the table's, then the results. */
typedef struct sweep_columns {
    sheet *rows; /* empty, but for lines that wait to be written */
    size_t count, first_result;
    sweep_column *items;
} sweep_columns;

sweep_columns columns_new(const sweep_job *job);
void columns_release(sweep_columns *columns);

/* The value of a numeric column, from a shot or from a statistic of shots. */
double column_number(const sweep_column *column, const double values[],
                     const bref_shot_result *result);

/* A line a shot, into `columns->rows`. A failed shot's results are empty. */
void columns_add_lines(const sweep_columns *columns, const sweep_job *job,
                       const bref_sweep_block *block);

/* ---- summary.c ---- */

void summary_print(const cli_request *request, const sweep_columns *columns,
                   const bref_sweep_summary *summary, bool with_group);

/* ---- plot.c ---- */

typedef struct sweep_picture sweep_picture;

/* A scatter about `nominal`, or with NULL a grid's picture. Refuses a sweep that has neither. */
cli_exit picture_new(const sweep_job *job, const sweep_columns *columns, const bref_row *nominal,
                     sweep_picture **out);
void picture_add(sweep_picture *picture, const bref_sweep_block *block);
cli_exit picture_draw(const sweep_picture *picture, const bref_sweep_summary *summary);
void picture_free(sweep_picture *picture);

#endif
