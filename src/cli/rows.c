#include "cli/rows.h"

#include "output/plot.h"

#include <math.h>

typedef struct look {
    bool lofted;   /* offsets are too large for cm, and holds mean nothing */
    bool sideways; /* there is windage */
    bool advances; /* the range grows from row to row */
} look;

static look look_of(const bref_row *rows, size_t count)
{
    look shape = {.advances = count > 1};
    for (size_t i = 1; i < count; i++) {
        shape.advances =
            shape.advances &&
            rows[i].range > rows[i - 1].range + 1e-4 * fabs(rows[i].path - rows[i - 1].path);
        shape.lofted = shape.lofted || fabs(rows[i].path) > 200 ||
                       fabs(rows[i].path) > 1 + 0.2 * rows[i].range;
        shape.sideways = shape.sideways || fabs(rows[i].windage) > 1e-9;
    }
    shape.lofted = shape.lofted || !shape.advances;
    return shape;
}

void rows_add_columns(sheet *rows, const bref_trajectory *trajectory)
{
    const look shape = look_of(trajectory->rows, trajectory->row_count);
    const quantity_kind offset = shape.lofted ? KIND_POSITION : KIND_OFFSET;
    const bool side_holds = shape.sideways && !shape.lofted;
    const sheet_column columns[] = {
        {"range", "Range", KIND_DISTANCE},
        {"time", "Time", KIND_TIME},
        {"x", NULL, KIND_POSITION},
        {"y", NULL, KIND_POSITION},
        {"z", NULL, KIND_POSITION},
        {"vx", NULL, KIND_SPEED},
        {"vy", NULL, KIND_SPEED},
        {"vz", NULL, KIND_SPEED},
        {"path", "Path", offset},
        {"hold_up", shape.lofted ? NULL : "Hold", KIND_MRAD},
        {NULL, shape.lofted ? NULL : "Hold", KIND_MOA},
        {"drop", shape.lofted ? NULL : "Drop", offset},
        {"windage", "Windage", offset},
        {"hold_right", side_holds ? "Hold" : NULL, KIND_MRAD},
        {NULL, side_holds ? "Hold" : NULL, KIND_MOA},
        {"spin_drift", trajectory->stability > 0 ? "Spin" : NULL, offset},
        {"speed", "Speed", KIND_SPEED},
        {"mach", "Mach", KIND_RATIO},
        {"error", "Error", KIND_LENGTH},
    };

    sheet_add_columns(rows, columns, sizeof columns / sizeof *columns);
    if (trajectory->mass > 0) {
        sheet_add_column(rows, "energy", "Energy", KIND_ENERGY);
    }
    if (trajectory->round_earth) {
        sheet_add_column(rows, "altitude", "Altitude", KIND_POSITION);
        sheet_add_column(rows, "latitude", "Latitude", KIND_COORDINATE);
        sheet_add_column(rows, "longitude", "Longitude", KIND_COORDINATE);
    }
}

void rows_add(sheet *rows, const bref_trajectory *trajectory, const bref_row *row)
{
    const bref_vec3 r = row->position;
    const bref_vec3 v = row->velocity;
    const double up = bref_row_hold(row).up;
    const double right = bref_row_hold(row).right;
    const double values[] = {
        row->range, row->time,       r.x,        r.y,       r.z,       v.x,          v.y,
        v.z,        row->path,       up,         up,        row->drop, row->windage, right,
        right,      row->spin_drift, row->speed, row->mach, row->error};

    sheet_add_all(rows, values, sizeof values / sizeof *values);
    if (trajectory->mass > 0) {
        sheet_add(rows, trajectory->mass * row->speed * row->speed / 2);
    }
    if (trajectory->round_earth) {
        sheet_add_all(rows, (const double[]){row->altitude, row->latitude, row->longitude}, 3);
    }
}

static sheet *curve_of(const bref_row *rows, size_t count, look shape)
{
    const quantity_kind offset = shape.lofted ? KIND_POSITION : KIND_OFFSET;
    const sheet_column columns[] = {
        shape.advances ? (sheet_column){"range", "Range", KIND_DISTANCE}
                       : (sheet_column){"time", "Time", KIND_TIME},
        {"path", "Path", offset},
        {"windage", "Windage", offset},
        {"speed", "Speed", KIND_SPEED},
        {"along", "Range", offset},
    };
    sheet *curve = SHEET_OF(columns);

    for (const bref_row *row = rows; row < rows + count; row++) {
        sheet_add_all(curve,
                      (const double[]){shape.advances ? row->range : row->time, row->path,
                                       row->windage, row->speed, row->range},
                      5);
    }
    return curve;
}

plot rows_figure(const char *title, const bref_trajectory *trajectory, const bref_row *samples,
                 size_t sample_count)
{
    const look shape = look_of(samples, sample_count);
    sheet *curve = curve_of(samples, sample_count, shape);
    sheet *marks =
        curve_of(trajectory->rows, trajectory->row_count <= 130 ? trajectory->row_count : 1, shape);
    return (plot){"trajectory", .height = 620,
                  .variables = {{"CURVE", .rows = curve},
                                {"ROWS", .rows = marks},
                                {"TITLE", .text = title},
                                {"SIDEWAYS", .number = shape.sideways},
                                {"BY_TIME", .number = !shape.advances}}};
}

cli_exit rows_plot(const cli_request *request, const char *title, const bref_trajectory *trajectory,
                   const bref_row *samples, size_t sample_count)
{
    const plot figure = rows_figure(title, trajectory, samples, sample_count);
    const cli_exit code = cli_draw(request, figure);
    plot_free_sheets(&figure);
    return code;
}
