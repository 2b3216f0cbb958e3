#include "cli/command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
    fflush(stdout);
    fputs("ballref: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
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
