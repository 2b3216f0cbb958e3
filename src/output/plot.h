/* Plots, drawn by gnuplot from the scripts in plots/. plots/style.gp runs before each. */
#ifndef OUTPUT_PLOT_H
#define OUTPUT_PLOT_H

#include "output/sheet.h"

/* Whether a target is "-" (the terminal) or ends in .svg, .png or .pdf. */
bool plot_target_ok(const char *target);

/* A variable of the script: {"TITLE", .text = ...}, {"LIMIT", .number = ...} or
 * {"DATA", .rows = ...}.
 *
 * A sheet DATA becomes the name of a CSV file with the sheet's header and SI values, so that a
 * script says `plot DATA using "range_m":"path_m"`. With it come DATA_rows, DATA_columns and, for
 * each column from 1, DATA_heading[i], DATA_unit[i], DATA_size[i] and DATA_zero[i]: the unit that
 * tables use, its size in SI, and where its scale starts. Columns without a name are left out.
 * plots/style.gp lists what every script gets besides. */
typedef struct plot_variable {
    const char *name;
    const char *text;
    const sheet *rows;
    double number;
} plot_variable;

enum { PLOT_MAX_VARIABLES = 32, PLOT_POINTS_AN_INCH = 120 /* in PDF */ };

typedef struct plot {
    const char *script; /* "lines" is plots/lines.gp */
    bool imperial;
    int width, height; /* in points of SVG; 0 is 800 by 500 */
    plot_variable variables[PLOT_MAX_VARIABLES];
} plot;

/* Adds a variable after the others. There must be room for it. */
void plot_set(plot *figure, plot_variable variable);

/* Frees the sheets among its variables. */
void plot_free_sheets(const plot *figure);

int plot_width(const plot *figure);
int plot_height(const plot *figure);

/* Replaces the target only with a whole plot. `err` must not be NULL. */
bref_status plot_draw(const plot *figure, const char *target, bref_error *err);

/* Writes TARGET.gp, which draws the same plot, and a TARGET.NAME.csv for each sheet that it reads.
 */
bref_status plot_save_source(const plot *figure, const char *target, bref_error *err);

typedef struct plot_lines_style {
    const char *title;
    const char *x_label; /* NULL: the first heading. The units are added */
    const char *y_label; /* NULL: the second heading */
    bool log_x, log_y;   /* a log axis shows sizes, without their sign */
    bool points;         /* mark each row */
    bool imperial;
    double level;       /* a limit to draw across the plot, in SI; 0 for none */
    bool named_at_ends; /* in place of a key, for up to PLOT_MOST_NAMED series */
} plot_lines_style;

enum { PLOT_MOST_NAMED = 52 };

/* The general plot: the first column is x, and each further one a series, named by its heading
 * and shown in the unit of the first series. A series is drawn on past its missing values. */
plot plot_lines(const sheet *rows, plot_lines_style style);

#endif
