/* The kinds of `ballref fit`. */
#ifndef CLI_FIT_FIT_H
#define CLI_FIT_FIT_H

#include "cli/command.h"

typedef enum fit_target { FIT_AIR_FRICTION, FIT_DAMPING, FIT_CLOSED_FORM, FIT_BC } fit_target;

/* What is fitted: a key of the game, once another key has been set. */
typedef struct fit_choice {
    const char *key;
    const char *setting, *setting_value; /* the value may be NULL: then nothing is set */
} fit_choice;

/* For a closed form, the `other` is the one that the scenario does not name. */
fit_choice fit_choose(const cli_request *request, fit_target target, bool other);

/* Fits the choice in `game`, and plays the result beside each study. */
bref_status fit_and_play(bref_study *const studies[], size_t count, fit_choice choice,
                         bref_scenario *game, bref_play plays[], bref_error *err);

/* Says what the constant is, and how it was fitted. */
void fit_print_method(const char *key, const bref_play *play);

void fit_say_warnings(const json_t *warnings);

/* A game's constant, against the scenario's reference or against each row of --from. */
cli_exit fit_game(const cli_request *request, fit_target target, double within);
cli_exit fit_table(const cli_request *request, fit_target target, double within);

/* A round's own figures, against the file of --measured. */
cli_exit fit_measured(const cli_request *request);

#endif
