/* A trajectory's rows as a sheet, and as a plot. */
#ifndef CLI_ROWS_H
#define CLI_ROWS_H

#include "cli/command.h"
#include "output/sheet.h"

/* Adds the columns that suit the trajectory; rows_add() then fills them. */
void rows_add_columns(sheet *rows, const bref_trajectory *trajectory);
void rows_add(sheet *rows, const bref_trajectory *trajectory, const bref_row *row);

/* Path, windage and speed at `samples`, with the trajectory's own rows marked. The caller frees
 * the figure's sheets, of which the curve is the first variable. */
plot rows_figure(const char *title, const bref_trajectory *trajectory, const bref_row *samples,
                 size_t sample_count);
cli_exit rows_plot(const cli_request *request, const char *title, const bref_trajectory *trajectory,
                   const bref_row *samples, size_t sample_count);

#endif
