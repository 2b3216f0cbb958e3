/* The two kinds of `ballref fit`. */
#ifndef CLI_FIT_FIT_H
#define CLI_FIT_FIT_H

#include "cli/command.h"

typedef enum fit_target { FIT_AIR_FRICTION, FIT_DAMPING, FIT_CLOSED_FORM, FIT_BC } fit_target;

/* A game's constant, against the scenario's reference. */
cli_exit fit_game(const cli_request *request, fit_target target);

/* A bc, against the file of --measured. */
cli_exit fit_measured(const cli_request *request);

#endif
