#include "cli/command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static _Thread_local bref_error last_said;

const char *cli_value_at(const cli_request *request, const char *option, size_t index)
{
    for (size_t i = 0; i < request->setting_count; i++) {
        if (strcmp(request->settings[i].option->name, option) == 0 && index-- == 0) {
            return request->settings[i].value;
        }
    }
    return NULL;
}

const char *cli_value(const cli_request *request, const char *option)
{
    const char *last = NULL;
    for (size_t i = 0; cli_value_at(request, option, i); i++) {
        last = cli_value_at(request, option, i);
    }
    return last;
}

cli_exit cli_quantity(const cli_request *request, const char *option, bref_dimension dimension,
                      double *value)
{
    const char *text = cli_value(request, option);
    bref_error err;

    if (text && bref_quantity_parse(text, dimension, value, &err) != BREF_OK) {
        return cli_fail(EXIT_BAD_INPUT, "--%s: %s", option, err.message);
    }
    return !text || *value > 0
               ? EXIT_DONE
               : cli_fail(EXIT_BAD_INPUT, "--%s: '%s' is not above zero", option, text);
}

cli_exit cli_count(const cli_request *request, const char *option, uint64_t least, uint64_t most,
                   uint64_t *value)
{
    const char *text = cli_value(request, option);
    if (!text) {
        return EXIT_DONE;
    }
    errno = 0;
    const uint64_t number = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || errno || number < least || number > most) {
        return cli_fail(EXIT_BAD_INPUT,
                        "--%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, option,
                        text, least, most);
    }
    *value = number;
    return EXIT_DONE;
}

cli_exit cli_choice(const cli_request *request, const char *option, const char *const words[],
                    int *place)
{
    const char *text = cli_value(request, option);
    char choices[256] = "";

    for (int i = 0; text && words[i]; i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *place = i;
            return EXIT_DONE;
        }
        const size_t used = strlen(choices);
        snprintf(choices + used, sizeof choices - used, "%s%s",
                 i == 0         ? ""
                 : words[i + 1] ? ", "
                                : " or ",
                 words[i]);
    }
    return text ? cli_fail(EXIT_BAD_INPUT, "--%s: '%s' is not %s", option, text, choices)
                : EXIT_DONE;
}

char **cli_list(const cli_request *request, const char *option)
{
    size_t size = 1; /* bounds both the items and their bytes */
    for (size_t i = 0; cli_value_at(request, option, i); i++) {
        size += strlen(cli_value_at(request, option, i)) + 1;
    }
    char **items = must_have(calloc(size, sizeof *items + 1));
    char **item = items;
    char *text = (char *)(items + size);
    const char *rest = NULL;

    for (size_t i = 0; (rest = cli_value_at(request, option, i)); i++) {
        do {
            rest += strspn(rest, " ");
            size_t length = strcspn(rest, ",");
            *item++ = memcpy(text, rest, length);
            rest += length;
            while (length > 0 && text[length - 1] == ' ') {
                text[--length] = '\0';
            }
            text += length + 1;
        } while (*rest++ == ',');
    }
    return items;
}

cli_exit cli_quantity_list(const cli_request *request, const char *option, const char *key,
                           cli_quantities *out)
{
    bref_scenario *parser = must_have(bref_scenario_new());
    char **items = cli_list(request, option);
    cli_exit code = EXIT_DONE;
    bref_error err;

    for (out->count = 0; items[out->count] && code == EXIT_DONE;) {
        if (out->count == CLI_MOST_QUANTITIES) {
            code = cli_fail(EXIT_BAD_INPUT, "--%s: the limit is %d values", option,
                            CLI_MOST_QUANTITIES);
        } else if (bref_scenario_set(parser, key, items[out->count], &err) != BREF_OK) {
            code = cli_fail(EXIT_BAD_INPUT, "--%s: %s", option, err.message);
        } else {
            out->values[out->count++] = bref_scenario_number(parser, key);
        }
    }
    free(items);
    bref_scenario_free(parser);
    return code;
}

cli_exit cli_draw(const cli_request *request, plot figure)
{
    bref_error err;

    if (!request->plot) {
        return EXIT_DONE;
    }
    figure.imperial = request->imperial;
    if (cli_value(request, "plot-title")) {
        plot_set(&figure, (plot_variable){"PLOT_TITLE", .text = cli_value(request, "plot-title")});
    }
    figure.width = request->plot_width ? request->plot_width : figure.width;
    figure.height = request->plot_height ? request->plot_height : figure.height;
    fflush(stdout);
    const bref_status status = cli_value(request, "plot-source")
                                   ? plot_save_source(&figure, request->plot, &err)
                                   : BREF_OK;
    return cli_report(status == BREF_OK ? plot_draw(&figure, request->plot, &err) : status, &err);
}

sheet_form cli_form(const cli_request *request)
{
    return request->format == FORMAT_JSON  ? FORM_JSON
           : request->format == FORMAT_CSV ? FORM_CSV
           : request->imperial             ? FORM_IMPERIAL_TABLE
                                           : FORM_TABLE;
}

void cli_print_sheet(const cli_request *request, const sheet *rows, const char *key)
{
    if (request->format == FORMAT_JSON) {
        sheet_write_json(rows, stdout, NULL, key);
    } else if (request->format == FORMAT_CSV) {
        sheet_write_csv(rows, stdout);
    } else {
        sheet_write_table(rows, stdout, request->imperial);
    }
}

void cli_say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = text_vformat(format, arguments);
    va_end(arguments);
    fflush(stdout);
    fprintf(stderr, "ballref: %s\n", message);
    snprintf(last_said.message, sizeof last_said.message, "%s", message);
    free(message);
}

const char *cli_last_message(void)
{
    return last_said.message;
}

cli_exit cli_report(bref_status status, const bref_error *err)
{
    if (status == BREF_OK) {
        return EXIT_DONE;
    }
    return cli_fail(status == BREF_ERR_INPUT          ? EXIT_BAD_INPUT
                    : status == BREF_ERR_OUT_OF_REACH ? EXIT_CHECK_FAILED
                                                      : EXIT_TROUBLE,
                    "%s", err->message);
}

void cli_say_notes(unsigned notes)
{
    for (unsigned bit = 1; bit <= notes; bit <<= 1) {
        if (notes & bit) {
            cli_say("%s", bref_note_text((bref_note)bit));
        }
    }
}
