/* The value of --vary. */
#include "cli/sweep/sweep.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define FORMS "KEY=FROM:TO:COUNT, KEY=A,B,C, KEY=normal(MEAN,SD) or KEY=uniform(FROM,TO)"

const bref_key *key_named(const char *name)
{
    const bref_key *key = NULL;
    for (size_t i = 0; (key = bref_key_at(i)) && strcmp(key->name, name) != 0; i++) {
    }
    return key;
}

static char *trimmed(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && strchr(" \t", text[length - 1]); length--) {
        text[length - 1] = '\0';
    }
    return text;
}

/* Cuts `text` at each `mark`. The caller frees the array. */
static char **split(char *text, char mark, uint64_t *count)
{
    char **parts = must_have(calloc(strlen(text) + 2, sizeof *parts));
    for (*count = 0; text; ++*count) {
        char *end = strchr(text, mark);
        if (end) {
            *end++ = '\0';
        }
        parts[*count] = trimmed(text);
        text = end;
    }
    return parts;
}

/* As the key itself reads it, limits included. NULL only checks the key's name. */
static cli_exit read_value(const char *name, const char *text, double *value)
{
    bref_scenario *blank = must_have(bref_scenario_new());
    bref_error err;
    const bref_status status = bref_scenario_set(blank, name, text, &err);

    *value = bref_scenario_number(blank, name);
    bref_scenario_free(blank);
    return status == BREF_OK ? EXIT_DONE : cli_fail(EXIT_BAD_INPUT, "--vary: %s", err.message);
}

/* A difference: 2C is 2 K here. */
static cli_exit read_deviation(const bref_key *key, const char *text, double *value)
{
    char *none = text_format("0%s", text + strspn(text, "0123456789.,+-eE"));
    double origin = 0;
    bref_error err;
    bref_status status = bref_quantity_parse(text, key->dimension, value, &err);

    if (status == BREF_OK && key->dimension == BREF_TEMPERATURE) {
        status = bref_quantity_parse(none, key->dimension, &origin, &err);
        *value -= origin;
    }
    free(none);
    return status == BREF_OK ? EXIT_DONE
                             : cli_fail(EXIT_BAD_INPUT, "--vary: %s: %s", key->name, err.message);
}

static cli_exit read_ends(char *const parts[], bref_axis *out)
{
    const cli_exit code = read_value(out->key, parts[0], &out->first);
    if (code != EXIT_DONE) {
        return code;
    }
    return out->kind == BREF_AXIS_NORMAL
               ? read_deviation(key_named(out->key), parts[1], &out->second)
               : read_value(out->key, parts[1], &out->second);
}

static cli_exit read_parts(char *const parts[], uint64_t count, bref_axis *out)
{
    const char *name = out->key;

    if (out->kind == BREF_AXIS_LIST || out->kind == BREF_AXIS_WORDS) {
        cli_exit code = EXIT_DONE;
        double *numbers = must_have(calloc(count, sizeof *numbers));
        const char **words = must_have(calloc(count, sizeof *words));
        out->numbers = numbers;
        out->words = words;
        for (out->count = 0; out->count < count && code == EXIT_DONE; out->count++) {
            words[out->count] = must_have(strdup(parts[out->count]));
            code = read_value(name, parts[out->count], &numbers[out->count]);
        }
        return code;
    }
    if (count != (out->kind == BREF_AXIS_GRID ? 3 : 2)) {
        return cli_fail(EXIT_BAD_INPUT, "--vary: %s: write " FORMS, name);
    }
    if (out->kind == BREF_AXIS_GRID) {
        out->count = parts[2][strspn(parts[2], "0123456789")] ? 0 : strtoull(parts[2], NULL, 10);
        if (out->count < 1 || out->count > BREF_MAX_SWEEP_SHOTS) {
            return cli_fail(EXIT_BAD_INPUT,
                            "--vary: %s: the count '%s' is not a whole number from 1 to %" PRIu64,
                            name, parts[2], BREF_MAX_SWEEP_SHOTS);
        }
    }
    return read_ends(parts, out);
}

/* Sets the axis's kind, and returns its values without any word and brackets round them. */
static char *unwrap(char *values, bref_axis *out)
{
    char *open = strchr(values, '(');
    const bool closed = open && values[strlen(values) - 1] == ')';
    const bool normal = strncasecmp(values, "normal", 6) == 0;

    if (!key_named(out->key)->numeric) {
        out->kind = BREF_AXIS_WORDS;
    } else if (closed && (normal || strncasecmp(values, "uniform", 7) == 0)) {
        out->kind = normal ? BREF_AXIS_NORMAL : BREF_AXIS_UNIFORM;
        values[strlen(values) - 1] = '\0';
        return open + 1;
    } else {
        const bool clock = strcmp(out->key, "wind-from") == 0 && strchr(values, ',');
        out->kind = (strchr(values, ':') && !clock) || open ? BREF_AXIS_GRID : BREF_AXIS_LIST;
    }
    return values;
}

static cli_exit parse(char *spec, bref_axis *out)
{
    char *values = strchr(spec, '=');
    uint64_t count = 0;
    double unused = 0;

    if (!values) {
        return cli_fail(EXIT_BAD_INPUT, "--vary: '%s' is not " FORMS, spec);
    }
    *values++ = '\0';
    for (char *letter = spec = trimmed(spec); *letter; letter++) {
        *letter = (char)(*letter == '_' || *letter == ' ' ? '-' : tolower((unsigned char)*letter));
    }
    if (read_value(spec, NULL, &unused) != EXIT_DONE || !key_named(spec)) {
        return EXIT_BAD_INPUT;
    }
    out->key = key_named(spec)->name;
    values = unwrap(trimmed(values), out);
    const bool semicolons = strchr(values, ';') || strcmp(out->key, "target") == 0;
    char **parts = split(values,
                         (char)(out->kind == BREF_AXIS_GRID ? ':'
                                : semicolons                ? ';'
                                                            : ','),
                         &count);
    const cli_exit code = read_parts(parts, count, out);
    free(parts);
    return code;
}

cli_exit axis_parse(const char *spec, bref_axis *out)
{
    char *copy = must_have(strdup(spec));
    *out = (bref_axis){.count = 1};
    const cli_exit code = parse(copy, out);
    free(copy);
    return code;
}

void axis_release(bref_axis *axis)
{
    for (uint64_t i = 0; axis->words && i < axis->count; i++) {
        free((void *)axis->words[i]);
    }
    free((void *)axis->words);
    free((void *)axis->numbers);
}
