/* A plot as text for gnuplot. Users' text stays text in all of it. */
#ifndef OUTPUT_PLOT_SCRIPT_H
#define OUTPUT_PLOT_SCRIPT_H

#include "output/plot.h"

typedef enum plot_medium {
    MEDIUM_TEXT,
    MEDIUM_SVG,
    MEDIUM_PNG,
    MEDIUM_PDF,
    MEDIUM_NONE
} plot_medium;

/* The terminal, the variables, plots/style.gp and the figure's own script. data[i] names the file
 * of the i-th variable's rows. With a NULL `picture` it draws on standard output. */
bref_status plot_write_script(const plot *figure, plot_medium medium, char *const data[],
                              const char *picture, FILE *out, bref_error *err);

/* CSV in the form that gnuplot reads. */
void plot_write_data(const sheet *rows, FILE *out);

#endif
