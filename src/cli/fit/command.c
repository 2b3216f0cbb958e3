#include "cli/fit/fit.h"

#include <strings.h>

#define USUAL_WITHIN 0.01 /* m */

static const char *const TARGETS[] = {"air-friction", "damping", "closed-form", "bc", NULL};

/* The first of these options that is given, or NULL. */
static const char *first_given(const cli_request *request, const char *const *options)
{
    while (*options && !cli_value(request, *options)) {
        options++;
    }
    return *options;
}

static cli_exit refuse_any(const cli_request *request, const char *const options[], const char *why)
{
    const char *given = first_given(request, options);
    return given ? cli_fail(EXIT_BAD_INPUT, "--%s: %s", given, why) : EXIT_DONE;
}

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

static cli_exit check_game_options(const cli_request *request, int target)
{
    const bool from_table = cli_value(request, "from") != NULL;

    if (refuse_any(request, OPTIONS("column"), "it goes with --measured") != EXIT_DONE ||
        (target != FIT_BC &&
         refuse_any(request, OPTIONS("family"), "it goes with --to bc") != EXIT_DONE) ||
        (from_table ? refuse_any(request, OPTIONS("speeds", "ranges"), "it does not go with --from")
                    : refuse_any(request, OPTIONS("columns"),
                                 "it goes with --from or --measured")) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    if (target == FIT_BC && !from_table && !bref_scenario_has(request->scenario, "bc") &&
        !cli_value(request, "family")) {
        return cli_fail(
            EXIT_BAD_INPUT,
            "--to bc: give --measured FILE, or a reference round and the --family to fit to it");
    }
    return EXIT_DONE;
}

static cli_exit fit(const cli_request *request)
{
    const char *name = cli_value(request, "to");
    double within = USUAL_WITHIN;
    int target = 0;

    if (cli_value(request, "measured")) {
        const cli_exit code =
            refuse_any(request, OPTIONS("speeds", "ranges", "within", "family", "from"),
                       "it does not go with --measured");
        return code == EXIT_DONE ? fit_measured(request) : code;
    }
    while (name && TARGETS[target] && strcasecmp(name, TARGETS[target]) != 0) {
        target++;
    }
    if (!name || !TARGETS[target]) {
        return name
                   ? cli_fail(EXIT_BAD_INPUT,
                              "--to: '%s' is not air-friction, damping, closed-form or bc; speed, "
                              "cd and drag-curve need --measured FILE",
                              name)
                   : cli_fail(EXIT_BAD_INPUT,
                              "--to: it is missing: give air-friction, damping, closed-form or bc");
    }
    if (check_game_options(request, target) != EXIT_DONE ||
        cli_quantity(request, "within", BREF_LENGTH, &within) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    return (cli_value(request, "from") ? fit_table : fit_game)(request, (fit_target)target, within);
}

const cli_command FIT_COMMAND = {
    "fit",
    "[SCENARIO] --to PARAMETER [--KEY VALUE]...",
    "the constant to type into a game, or a round's figures from measurements",
    "ballref fit --to air-friction --drag G7 --bc 0.243 --speed 800m/s --range 600m\n"
    "ballref fit --to damping --model unity --drag G1 --bc 0.165 --speed 360m/s --zero 25m --range "
    "100m --aim-with model\n"
    "ballref fit --to air-friction --drag G7 --bc 0.151 --speeds 750m/s,870m/s --ranges 300m,500m\n"
    "ballref fit --to air-friction --model unity --from examples/weapons.csv\n"
    "ballref fit --to bc --drag G1 --measured examples/measured-speeds.csv\n",
    (const cli_option[]){
        {"to", "PARAMETER", OPTION_PLAIN,
         "air-friction, damping, closed-form or bc; with --measured: bc, cd, air-friction, speed "
         "or drag-curve"},
        {"from", "TABLE", OPTION_INPUT, "a constant for each row of a weapon table"},
        {"speeds", "LIST", OPTION_PLAIN, "one constant for several muzzle speeds: 750m/s,870m/s"},
        {"ranges", "LIST", OPTION_PLAIN, "a range for each of those speeds"},
        {"within", "LENGTH", OPTION_PLAIN,
         "say how far out the miss stays below this (default 1cm)"},
        {"family", "NAME", OPTION_PLAIN, "of the fitted bc, if not the scenario's own drag"},
        {"measured", "FILE", OPTION_INPUT, "fit to a table of measured speeds, times or heights"},
        {"column", "HEADING", OPTION_PLAIN, "of that table, if it has several of them"},
        {"columns", "LIST", OPTION_PLAIN, "what each column of a table is: range:m,speed:m/s"},
        {0},
    },
    true,
    fit,
};
