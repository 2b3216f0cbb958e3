#include "cli/fit/fit.h"

#include <strings.h>

static const char *const TARGETS[] = {[FIT_AIR_FRICTION] = "air-friction",
                                      [FIT_DAMPING] = "damping",
                                      [FIT_CLOSED_FORM] = "closed-form",
                                      [FIT_BC] = "bc"};

/* The first of these options that is given, or NULL. */
static const char *first_given(const cli_request *request, const char *const *options)
{
    while (*options && !cli_value(request, *options)) {
        options++;
    }
    return *options;
}

static cli_exit fit_to(const cli_request *request, fit_target target)
{
    if (target != FIT_BC && cli_value(request, "family")) {
        return cli_fail(EXIT_BAD_INPUT, "--family: it goes with --to bc");
    }
    if (target == FIT_BC && !bref_scenario_has(request->scenario, "bc") &&
        !cli_value(request, "family")) {
        return cli_fail(
            EXIT_BAD_INPUT,
            "--to bc: give --measured FILE, or a reference round and the --family to fit to it");
    }
    return fit_game(request, target);
}

static cli_exit fit(const cli_request *request)
{
    static const char *const only_game[] = {"speeds", "ranges", "within", "family", NULL};
    static const char *const only_measured[] = {"column", "columns", NULL};
    const char *name = cli_value(request, "to");

    if (cli_value(request, "measured")) {
        return first_given(request, only_game)
                   ? cli_fail(EXIT_BAD_INPUT, "--%s: it does not go with --measured",
                              first_given(request, only_game))
                   : fit_measured(request);
    }
    if (first_given(request, only_measured)) {
        return cli_fail(EXIT_BAD_INPUT, "--%s: it goes with --measured",
                        first_given(request, only_measured));
    }

    for (fit_target target = 0; name && target <= FIT_BC; target++) {
        if (strcasecmp(name, TARGETS[target]) == 0) {
            return fit_to(request, target);
        }
    }
    return name ? cli_fail(EXIT_BAD_INPUT,
                           "--to: '%s' is not air-friction, damping, closed-form or bc; speed, cd "
                           "and drag-curve need --measured FILE",
                           name)
                : cli_fail(EXIT_BAD_INPUT,
                           "--to: it is missing: give air-friction, damping, closed-form or bc");
}

const cli_command FIT_COMMAND = {
    "fit",
    "[SCENARIO] --to PARAMETER [--KEY VALUE]...",
    "the constant to type into a game, or drag and speed from measurements",
    "ballref fit --to air-friction --drag G7 --bc 0.243 --speed 800m/s --range 600m\n"
    "ballref fit --to damping --model unity --drag G1 --bc 0.165 --speed 360m/s --zero 25m --range "
    "100m --aim-with model\n"
    "ballref fit --to air-friction --drag G7 --bc 0.151 --speeds 750m/s,870m/s --ranges 300m,500m\n"
    "ballref fit --to bc --drag G1 --measured examples/measured-speeds.csv\n",
    (const cli_option[]){
        {"to", "PARAMETER", OPTION_PLAIN,
         "air-friction, damping, closed-form or bc; with --measured: bc, cd, air-friction, speed "
         "or drag-curve"},
        {"speeds", "LIST", OPTION_PLAIN, "one constant for several muzzle speeds: 750m/s,870m/s"},
        {"ranges", "LIST", OPTION_PLAIN, "a range for each of those speeds"},
        {"within", "LENGTH", OPTION_PLAIN,
         "say how far out the miss stays below this (default 1cm)"},
        {"family", "NAME", OPTION_PLAIN, "of the fitted bc, if not the scenario's own drag"},
        {"measured", "FILE", OPTION_INPUT,
         "fit to a table of measured speeds, drops, times or heights"},
        {"column", "HEADING", OPTION_PLAIN, "of that table, if it has several of them"},
        {"columns", "LIST", OPTION_PLAIN, "what each column of that table is: range:m,speed:m/s"},
        {0},
    },
    true,
    fit,
};
