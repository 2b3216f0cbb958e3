/* Not getopt_long(): it takes abbreviations, so a mistyped key could pass as another. */
#include "cli/options.h"

#include "output/output.h"
#include "output/plot.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

enum { FORMAT, UNITS, PLOT, OUTPUT };

const cli_option COMMON_OPTIONS[] = {
    [FORMAT] = {"format", "table|csv|json", OPTION_PLAIN, "CSV and JSON are SI, with every digit"},
    [UNITS] = {"units", "metric|imperial", OPTION_PLAIN, "of tables and plots (default metric)"},
    [PLOT] = {"plot", "FILE", OPTION_OUTPUT,
              "draw the result: .svg, .png, .pdf, or - for the terminal"},
    [OUTPUT] = {"output", "FILE", OPTION_OUTPUT, "write the result there, once it is whole"},
    {0},
};

/* A scenario key that was given as an option. */
typedef struct key_setting {
    char *name;
    const char *value;
} key_setting;

static const cli_option *find_option(const cli_option *options, const char *name)
{
    while (options && options->name && strcmp(options->name, name) != 0) {
        options++;
    }
    return options && options->name ? options : NULL;
}

static const char *common_value(const cli_request *request, int which)
{
    const char *value = NULL;
    for (size_t i = 0; i < request->setting_count; i++) {
        value = request->settings[i].option == &COMMON_OPTIONS[which] ? request->settings[i].value
                                                                      : value;
    }
    return value;
}

const char *options_output(const cli_request *request)
{
    const char *path = common_value(request, OUTPUT);
    return path && strcmp(path, "-") != 0 ? path : NULL;
}

bool options_is_slip(const char *typed, const char *name)
{
    while (*typed && tolower((unsigned char)*typed) == *name) {
        typed++;
        name++;
    }
    const char *typed_rest = typed + (*typed != '\0');
    const char *name_rest = name + (*name != '\0');
    const bool swapped = *typed_rest && *name_rest && *typed == *name_rest &&
                         *name == *typed_rest && strcmp(typed + 2, name + 2) == 0;
    return swapped || strcmp(typed_rest, name_rest) == 0 || strcmp(typed_rest, name) == 0 ||
           strcmp(typed, name_rest) == 0;
}

/* A key's own nearest name, unless one of the command's options is much like it. */
static cli_exit refuse_option(const cli_command *command, const char *name, const char *otherwise)
{
    const cli_option *const lists[] = {command->options, COMMON_OPTIONS};
    const char *nearest = NULL;

    for (size_t i = 0; i < 2; i++) {
        for (const cli_option *option = lists[i]; option && option->name; option++) {
            if (options_is_slip(name, option->name) ||
                (!nearest && strncasecmp(option->name, name, 3) == 0)) {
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
                            cli_request *request, key_setting *key)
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
        *key = (key_setting){name, value};
    }
    return EXIT_DONE;
}

static cli_exit sort_words(const cli_command *command, int count, char **words,
                           cli_request *request, key_setting *keys)
{
    bool only_operands = false;
    cli_exit code = EXIT_DONE;

    for (int at = 0; at < count && code == EXIT_DONE; at++) {
        if (only_operands || strncmp(words[at], "--", 2) != 0) {
            words[request->operand_count++] = words[at];
        } else if (words[at][2] == '\0') {
            only_operands = true;
        } else {
            code = take_option(command, count, words, &at, request, keys);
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

static cli_exit read_scenario(const cli_request *request, const key_setting *keys)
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

static cli_exit read_common(cli_request *request)
{
    static const char *const formats[] = {"", "table", "csv", "json"};
    const char *format = common_value(request, FORMAT);
    const char *units = common_value(request, UNITS);

    for (cli_format i = FORMAT_TABLE; format && i <= FORMAT_JSON; i++) {
        request->format = strcasecmp(format, formats[i]) == 0 ? i : request->format;
    }
    if (format && request->format == FORMAT_DEFAULT) {
        return cli_fail(EXIT_BAD_INPUT, "--format: '%s' is not table, csv or json", format);
    }
    request->imperial = units && strcasecmp(units, "imperial") == 0;
    if (units && !request->imperial && strcasecmp(units, "metric") != 0) {
        return cli_fail(EXIT_BAD_INPUT, "--units: '%s' is not metric or imperial", units);
    }
    request->plot = common_value(request, PLOT);
    if (request->plot && !plot_target_ok(request->plot)) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--plot: '%s' does not end in .svg, .png or .pdf, and is not -",
                        request->plot);
    }
    return EXIT_DONE;
}

/* The file's own name, with its folder in *folder; NULL if there is no such folder. */
static const char *split_path(const char *path, struct stat *folder)
{
    const char *slash = strrchr(path, '/');
    char *start = must_have(slash ? strndup(path, (size_t)(slash - path) + 1) : strdup("."));
    const bool found = stat(start, folder) == 0;
    free(start);
    return !found ? NULL : slash ? slash + 1 : path;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    if (!b || strcmp(a, "-") == 0) {
        return false;
    }
    if (stat(a, &first) != 0) {
        const char *name = split_path(a, &first);
        const char *other = split_path(b, &second);
        return name && other && strcmp(name, other) == 0 && same_inode(&first, &second);
    }
    const bool known = strcmp(b, "-") == 0 ? fstat(0, &second) == 0 : stat(b, &second) == 0;
    return known && S_ISREG(first.st_mode) && same_inode(&first, &second);
}

static cli_exit protect_inputs(const cli_request *request)
{
    const cli_setting *const end = request->settings + request->setting_count;
    for (const cli_setting *written = request->settings; written < end; written++) {
        bool clash = false;
        if (written->option->kind != OPTION_OUTPUT) {
            continue;
        }
        for (const cli_setting *other = request->settings; other < end; other++) {
            clash =
                clash || (other->option != written->option && other->option->kind != OPTION_PLAIN &&
                          same_file(written->value, other->value));
        }
        for (size_t i = 0; i < request->operand_count + 2; i++) {
            clash =
                clash || same_file(written->value, i < 2 ? bref_scenario_file(request->scenario, i)
                                                         : request->operands[i - 2]);
        }
        if (clash) {
            return cli_fail(EXIT_BAD_INPUT,
                            "--%s: '%s' is also an input or another output, and is not overwritten",
                            written->option->name, written->value);
        }
    }
    return EXIT_DONE;
}

cli_exit options_parse(const cli_command *command, int count, char **words, cli_request *request)
{
    key_setting *keys = must_have(calloc((size_t)count + 1, sizeof *keys));

    *request = (cli_request){.scenario = must_have(bref_scenario_new()),
                             .operands = words,
                             .settings = must_have(calloc((size_t)count + 1, sizeof(cli_setting)))};
    cli_exit code = sort_words(command, count, words, request, keys);
    code = code == EXIT_DONE ? read_common(request) : code;
    code = code == EXIT_DONE && command->takes_scenario ? read_scenario(request, keys) : code;
    free(keys);
    return code == EXIT_DONE ? protect_inputs(request) : code;
}

void options_release(cli_request *request)
{
    bref_scenario_free(request->scenario);
    free(request->settings);
}
