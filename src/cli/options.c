/* Not getopt_long(): it takes abbreviations, so a mistyped key could pass as another. */
#include "cli/options.h"

#include "output/guard.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LEAST_PLOT_SIZE = 200, MOST_PLOT_SIZE = 8000 }; /* points */
#define INCH 0.0254                                    /* m */

const cli_option COMMON_OPTIONS[] = {
    {"format", "table|csv|json", OPTION_PLAIN, "CSV and JSON are SI, with every digit"},
    {"units", "metric|imperial", OPTION_PLAIN, "of tables and plots (default metric)"},
    {"output", "FILE", OPTION_OUTPUT, "write the result there, once it is whole"},
    {"plot", "FILE", OPTION_OUTPUT, "draw the result: .svg, .png, .pdf, or - for the terminal"},
    {"plot-title", "TEXT", OPTION_PLAIN, "in place of the plot's own; '' for none"},
    {"plot-size", "WxH", OPTION_PLAIN, "in points (800x500), or as lengths (12cmx8cm)"},
    {"plot-source", NULL, OPTION_PLAIN, "leave the plot's gnuplot script and CSV data beside it"},
    {0},
};

static const cli_option *find_option(const cli_option *options, const char *name)
{
    while (options && options->name && strcmp(options->name, name) != 0) {
        options++;
    }
    return options && options->name ? options : NULL;
}

/* A key's own nearest name, unless one of the command's options is much like it. */
static cli_exit refuse_option(const cli_command *command, const char *name, const char *otherwise)
{
    const cli_option *const lists[] = {command->options, COMMON_OPTIONS};
    const char *nearest = NULL;

    for (size_t i = 0; i < 2; i++) {
        for (const cli_option *option = lists[i]; option && option->name; option++) {
            if (!nearest && bref_word_resembles(name, option->name)) {
                nearest = option->name;
            }
        }
    }
    if (nearest) {
        return cli_fail(EXIT_BAD_INPUT, "unknown option '--%s'; did you mean '--%s'?", name,
                        nearest);
    }
    return otherwise ? cli_fail(EXIT_BAD_INPUT, "%s", otherwise)
                     : cli_fail(EXIT_BAD_INPUT, "unknown option '--%s'; see 'ballref %s --help'",
                                name, command->name);
}

/* Takes the option at words[*at], and moves *at to its last word. */
static cli_exit take_option(const cli_command *command, int count, char **words, int *at,
                            cli_request *request, cli_key *key)
{
    char *name = words[*at] + 2;
    char *equals = strchr(name, '=');
    bref_error err;

    if (equals) {
        *equals = '\0';
    }
    const cli_option *option = find_option(command->options, name);
    option = option ? option : find_option(COMMON_OPTIONS, name);
    if (!option && (!command->takes_scenario ||
                    bref_scenario_set(request->scenario, name, NULL, &err) != BREF_OK)) {
        return refuse_option(command, name, command->takes_scenario ? err.message : NULL);
    }
    const bool is_flag = option && !option->argument;
    const bool has_next = *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0;
    if (is_flag ? equals != NULL : !equals && !has_next) {
        return cli_fail(EXIT_BAD_INPUT, "--%s: it %s", name,
                        is_flag ? "takes no value" : "needs a value");
    }
    const char *value = is_flag ? "" : equals ? equals + 1 : words[++*at];
    if (option) {
        request->settings[request->setting_count++] = (cli_setting){option, value};
    } else {
        *key = (cli_key){name, value};
    }
    return EXIT_DONE;
}

static cli_exit sort_words(const cli_command *command, int count, char **words,
                           cli_request *request, cli_key *keys)
{
    bool only_operands = false;
    cli_exit code = EXIT_DONE;

    /* It goes on past a bad option, to learn which outputs are named. */
    for (int at = 0; at < count; at++) {
        if (only_operands || strncmp(words[at], "--", 2) != 0) {
            words[request->operand_count++] = words[at];
        } else if (words[at][2] == '\0') {
            only_operands = true;
        } else {
            code = take_option(command, count, words, &at, request, keys) ? EXIT_BAD_INPUT : code;
            keys += keys->name != NULL;
        }
    }
    const bool only_options = strncmp(command->operands, "[--", 3) == 0;
    if (code == EXIT_DONE && only_options && request->operand_count > 0) {
        return cli_fail(EXIT_BAD_INPUT, "'%s': %s takes no file", words[0], command->name);
    }
    return code;
}

static void hint_at_table(const char *path, bref_status status, bref_error *err)
{
    const char *ending = strrchr(path, '.');
    if (status != BREF_OK && ending &&
        (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".tsv") == 0)) {
        const size_t used = strlen(err->message);
        snprintf(
            err->message + used, sizeof err->message - used,
            "\nThat file was read as the scenario. A table goes with an option, such as --log.");
    }
}

static cli_exit read_scenario(const cli_request *request, const cli_key *keys)
{
    bref_error err;
    bref_status status = BREF_OK;

    if (request->operand_count > 1) {
        return cli_fail(EXIT_BAD_INPUT,
                        "'%s' and '%s': there is one scenario file at most; put quotes round a "
                        "value that has a blank in it",
                        request->operands[0], request->operands[1]);
    }
    if (request->operand_count == 1) {
        status = bref_scenario_read(request->scenario, request->operands[0], &err);
        hint_at_table(request->operands[0], status, &err);
    }
    /* A bad key is named first: in `--speed 800 m/s` the fault is not the file "m/s". */
    bref_scenario *target = status == BREF_OK ? request->scenario : must_have(bref_scenario_new());
    bref_status key_status = BREF_OK;
    bref_error key_err;
    for (; keys->name && key_status == BREF_OK; keys++) {
        key_status = bref_scenario_set(target, keys->name, keys->value, &key_err);
    }
    bref_scenario_free(status == BREF_OK ? NULL : target);
    return key_status != BREF_OK ? cli_report(key_status, &key_err) : cli_report(status, &err);
}

/* In points; 0 unless the text is a number of them, or a length, within the limits. */
static int plot_side(const char *text)
{
    double size = 0;
    if (bref_quantity_parse(text, BREF_NUMBER, &size, NULL) != BREF_OK &&
        bref_quantity_parse(text, BREF_LENGTH, &size, NULL) == BREF_OK) {
        size *= PLOT_POINTS_AN_INCH / INCH;
    }
    return size >= LEAST_PLOT_SIZE && size <= MOST_PLOT_SIZE ? (int)lround(size) : 0;
}

static cli_exit read_plot_size(cli_request *request, const char *text)
{
    const size_t split = strcspn(text, "xX,");
    char *width = must_have(strndup(text, split));

    request->plot_width = plot_side(width);
    request->plot_height = text[split] ? plot_side(text + split + 1) : 0;
    free(width);
    return request->plot_width && request->plot_height
               ? EXIT_DONE
               : cli_fail(EXIT_BAD_INPUT,
                          "--plot-size: '%s' is not a size such as 800x500 or 12cmx8cm, with sides "
                          "of %d to %d points (%d to an inch)",
                          text, LEAST_PLOT_SIZE, MOST_PLOT_SIZE, PLOT_POINTS_AN_INCH);
}

static cli_exit read_plot(cli_request *request)
{
    const char *size = cli_value(request, "plot-size");
    const char *target = request->plot = cli_value(request, "plot");

    if (target && !plot_target_ok(target)) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--plot: '%s' does not end in .svg, .png or .pdf, and is not -", target);
    }
    if (!target && (size || cli_value(request, "plot-title"))) {
        return cli_fail(EXIT_BAD_INPUT, "--plot-%s: it needs --plot", size ? "size" : "title");
    }
    if (cli_value(request, "plot-source") && (!target || strcmp(target, "-") == 0)) {
        return cli_fail(EXIT_BAD_INPUT, "--plot-source: it needs --plot with a file");
    }
    return size ? read_plot_size(request, size) : EXIT_DONE;
}

static cli_exit read_common(cli_request *request)
{
    int format = -1;
    int units = 0;

    if (cli_choice(request, "format", (const char *[]){"table", "csv", "json", NULL}, &format) ||
        cli_choice(request, "units", (const char *[]){"metric", "imperial", NULL}, &units)) {
        return EXIT_BAD_INPUT;
    }
    request->format = (cli_format)(FORMAT_TABLE + format);
    request->imperial = units == 1;
    return read_plot(request);
}

/* The guard learns of every file as it is read. These are known sooner, so that a clash is refused
 * before the work, and even if the work would never get to them. */
static void note_inputs(const cli_request *request)
{
    for (size_t i = 0; i < request->operand_count; i++) {
        guard_note(request->operands[i], USE_READ);
    }
    for (size_t i = 0; i < request->setting_count; i++) {
        if (request->settings[i].option->kind == OPTION_INPUT) {
            guard_note(request->settings[i].value, USE_READ);
        }
    }
}

static cli_exit reserve_outputs(const cli_request *request)
{
    bref_error err;
    for (size_t i = 0; i < request->setting_count; i++) {
        const cli_setting *setting = &request->settings[i];
        if (setting->option->kind == OPTION_OUTPUT &&
            setting->value == cli_value(request, setting->option->name) &&
            guard_claim(setting->value, USE_RESERVED, &err) != BREF_OK) {
            return cli_fail(EXIT_BAD_INPUT, "--%s: %s", setting->option->name, err.message);
        }
    }
    return EXIT_DONE;
}

cli_exit options_parse(const cli_command *command, int count, char **words, cli_request *request)
{
    cli_key *keys = must_have(calloc((size_t)count + 1, sizeof *keys));

    *request = (cli_request){.scenario = must_have(bref_scenario_new()),
                             .operands = words,
                             .keys = keys,
                             .settings = must_have(calloc((size_t)count + 1, sizeof(cli_setting)))};
    cli_exit code = sort_words(command, count, words, request, keys);
    note_inputs(request);
    code = code == EXIT_DONE ? read_common(request) : code;
    code = code == EXIT_DONE && command->takes_scenario ? read_scenario(request, keys) : code;
    if (code == EXIT_DONE && bref_game_unused_key(request->scenario)) {
        cli_say("%s cannot act on the scenario's model", bref_game_unused_key(request->scenario));
    }
    return code == EXIT_DONE ? reserve_outputs(request) : code;
}

void options_release(cli_request *request)
{
    bref_scenario_free(request->scenario);
    free(request->settings);
    free(request->keys);
}
