#include "cli/run/shooter.h"

#include <stdlib.h>

cli_exit shooter_read_options(const cli_request *request, shooter_columns *out)
{
    const cli_exit code = cli_quantity(request, "lead", BREF_SPEED, &out->target_speed);

    if (bref_scenario_has(request->scenario, "click")) {
        out->click = bref_scenario_number(request->scenario, "click");
    }
    return code == EXIT_DONE
               ? cli_quantity(request, "danger-space", BREF_LENGTH, &out->target_height)
               : code;
}

bref_status shooter_compute(const bref_scenario *scenario, const bref_trajectory *trajectory,
                            shooter_columns *columns, bref_error *err)
{
    if (columns->target_height == 0) {
        return BREF_OK;
    }
    columns->spaces = must_have(calloc(trajectory->row_count, sizeof *columns->spaces));
    return bref_trajectory_danger_spaces(trajectory, scenario, columns->target_height,
                                         columns->spaces, err);
}

void shooter_add_columns(sheet *rows, const shooter_columns *columns)
{
    if (columns->click > 0) {
        sheet_add_column(rows, "clicks_up", "Clicks up", KIND_COUNT);
        sheet_add_column(rows, "clicks_right", "Clicks right", KIND_COUNT);
    }
    if (columns->target_speed > 0) {
        sheet_add_column(rows, "lead", "Lead", KIND_OFFSET);
        sheet_add_column(rows, "lead", "Lead", KIND_MRAD);
        sheet_add_column(rows, NULL, "Lead", KIND_MOA);
    }
    if (columns->spaces) {
        sheet_add_column(rows, "danger_near", "Hits from", KIND_DISTANCE);
        sheet_add_column(rows, "danger_far", "Hits to", KIND_DISTANCE);
    }
}

void shooter_add(sheet *rows, const shooter_columns *columns, const bref_trajectory *trajectory,
                 size_t index)
{
    const bref_row *row = &trajectory->rows[index];

    if (columns->click > 0) {
        const bref_hold clicks = bref_row_clicks(row, columns->click);
        sheet_add_all(rows, (const double[]){clicks.up, clicks.right}, 2);
    }
    if (columns->target_speed > 0) {
        const bref_lead lead = bref_row_lead(row, columns->target_speed);
        sheet_add_all(rows, (const double[]){lead.distance, lead.angle, lead.angle}, 3);
    }
    if (columns->spaces) {
        sheet_add(rows, columns->spaces[index].near_range);
        sheet_add(rows, columns->spaces[index].far_range);
    }
}

void shooter_print_table(const shooter_columns *columns, const bref_trajectory *trajectory,
                         bool imperial)
{
    sheet *rows = sheet_new(&(sheet_column){"range", "Range", KIND_DISTANCE}, 1);

    shooter_add_columns(rows, columns);
    if (sheet_column_count(rows) > 1) {
        for (size_t i = 0; i < trajectory->row_count; i++) {
            sheet_add(rows, trajectory->rows[i].range);
            shooter_add(rows, columns, trajectory, i);
        }
        putchar('\n');
        sheet_write_table(rows, stdout, imperial);
    }
    sheet_free(rows);
}
