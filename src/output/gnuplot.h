#ifndef OUTPUT_GNUPLOT_H
#define OUTPUT_GNUPLOT_H

#include "ballref.h"

#include <stdio.h>

/* Runs a script file, and copies what it draws to `picture`. Nothing else starts gnuplot. */
bref_status gnuplot_run(const char *script, FILE *picture, bref_error *err);

#endif
