/* A user's own Runge-Kutta method. */
#ifndef BREF_INPUT_TABLEAU_H
#define BREF_INPUT_TABLEAU_H

#include "ballref/game.h"
#include "input/tick_rules.h"

/* One block, which free() releases. It points into itself. */
typedef struct bref_tableau_file {
    bref_game_info about; /* its name is the path */
    bref_tableau tableau;
    char summary[128];
    char path[];
} bref_tableau_file;

/* A line "c | a a ..." for each stage, then "| b b ...". *out is NULL on failure. */
bref_status bref_tableau_read(const char *path, bref_tableau_file **out, bref_error *err);

/* NULL without memory. */
bref_tableau_file *bref_tableau_copy(const bref_tableau_file *file);

/* The highest order, up to 10, whose conditions all hold; 0 if the weights do not add up to 1. */
bref_status bref_tableau_order(const bref_tableau *tableau, int *order, bref_error *err);

#endif
