#ifndef OUTPUT_GNUPLOT_H
#define OUTPUT_GNUPLOT_H

#include "ballref.h"

/* Runs the file `prelude`, plots/style.gp and plots/SCRIPT.gp, and saves what they draw. */
bref_status gnuplot_run(const char *prelude, const char *script, const char *target,
                        bref_error *err);

#endif
