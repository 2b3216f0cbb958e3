#include "input/ini.h"

#include "base/array.h"
#include "base/error.h"
#include "input/words.h"

#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 16 << 20, MAX_VALUE = 1 << 16, LONGEST_SECTION = 48 };

/* inih reports no empty section, so each section line is followed by this key. */
#define SECTION_MARK "\1"

typedef struct parse {
    char *next;    /* the text that is still to read */
    char *pending; /* the part of this line that inih has not had yet */
    int line;
    bool runs_on;   /* `pending` continues the last value */
    bool mark_due;  /* inih has just had a section line */
    bool unhandled; /* inih has had a line and has not called back */
    const char *fault;
    bref_ini ini;
    size_t capacity;
} parse;

/* An entry's three strings share one block, which starts at its section. */
static bool make_entry(bref_ini_entry *entry, const bref_ini_entry *from, const char *more)
{
    const char *key = from->key ? from->key : "";
    char *block =
        malloc(strlen(from->section) + strlen(key) + strlen(from->value) + strlen(more) + 4);
    if (!block) {
        return false;
    }
    char *key_at = stpcpy(block, from->section) + 1;
    char *value_at = stpcpy(key_at, key) + 1;
    stpcpy(stpcpy(stpcpy(value_at, from->value), *more && *from->value ? " " : ""), more);
    *entry = (bref_ini_entry){block, from->key ? key_at : NULL, value_at, from->line};
    return true;
}

static int take_entry(void *user, const char *section, const char *key, const char *value)
{
    parse *state = user;
    bref_ini *ini = &state->ini;
    bref_ini_entry *entries =
        bref_array_reserve(ini->entries, &state->capacity, ini->count + 1, sizeof *entries);
    bool made = false;

    state->unhandled = false;
    ini->entries = entries ? entries : ini->entries;
    if (entries && state->runs_on) {
        const bref_ini_entry start = entries[ini->count - 1];
        made =
            strlen(start.value) < MAX_VALUE && make_entry(&entries[ini->count - 1], &start, value);
        free(made ? (void *)start.section : NULL);
    } else if (entries) {
        const bref_ini_entry entry = {section, strcmp(key, SECTION_MARK) ? key : NULL,
                                      bref_skip_blanks(value), state->line};
        made = make_entry(&entries[ini->count], &entry, "");
        ini->count += made;
    }
    state->fault = made ? NULL : "the value is too long (the limit is 64 KiB)";
    return made;
}

static void cut_comment(char *line)
{
    const char *equals = strchr(line, '=');
    const char *value = equals ? bref_skip_blanks(equals + 1) : NULL;
    const char *quote_end =
        value && (*value == '"' || *value == '\'') ? strchr(value + 1, *value) : NULL;

    for (char *c = line; *c; c++) {
        const bool quoted = quote_end && c > value && c < quote_end;
        if (!quoted && (*c == '#' || *c == ';') && (c == line || c[-1] == ' ' || c[-1] == '\t')) {
            *c = '\0';
            return;
        }
    }
}

static bool continues_value(const parse *state, const char *line, bool indented)
{
    const bref_ini_entry *last =
        state->ini.count ? &state->ini.entries[state->ini.count - 1] : NULL;
    const char *after_word = bref_skip_blanks(line + strcspn(line, " \t=:"));
    const bool starts_entry =
        *line == '[' || *after_word == '=' || (*after_word == ':' && !bref_is_digit(*line));
    return last && last->key && !starts_entry &&
           (indented || (*last->value && last->value[strlen(last->value) - 1] == ','));
}

/* Moves to the next line that holds more than a comment. */
static void advance(parse *state)
{
    while (!*state->pending && *state->next) {
        char *line = state->next;
        char *end = line + strcspn(line, "\r\n");
        state->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        state->line++;
        cut_comment(line);
        state->pending = bref_trim(line);
        state->runs_on = continues_value(state, state->pending, state->pending != line);
    }
}

/* Hands inih a line. A long one goes in parts, as inih's continuation lines. */
static char *next_line(char *buffer, int size, void *user)
{
    parse *state = user;
    if (state->unhandled && !state->fault) {
        state->fault = "this is not 'key = value', a [section] or a comment (# ...)";
    }
    if (state->fault) {
        return NULL;
    }
    if (state->mark_due) {
        state->mark_due = false;
        stpcpy(buffer, SECTION_MARK "=");
        return buffer;
    }
    state->runs_on = true;
    advance(state);
    const char *text = state->pending;
    size_t length = strnlen(text, (size_t)size - 4);
    while (length > 0 && text[length] != '\0' && text[length] != ' ') {
        length--;
    }
    state->mark_due = *text == '[' && !state->runs_on;
    state->unhandled = !state->mark_due;
    if (bref_same_word(text, "[rows]")) {
        *state->next = '\0';
    }
    if (state->mark_due &&
        !(length <= LONGEST_SECTION && strchr(text, ']') == text + strlen(text) - 1)) {
        state->fault = "a section line is [name], with at most 46 characters in the name";
    } else if (length == 0 && *text) {
        state->fault = "a word is longer than 190 characters";
    }
    snprintf(buffer, (size_t)size, "%s%.*s", state->runs_on ? " " : "", (int)length, text);
    state->pending = bref_trim(state->pending + length);
    return length && !state->fault ? buffer : NULL;
}

static void drop_quotes(bref_ini_entry *entry)
{
    char *value = (char *)entry->value;
    const size_t length = strlen(value);
    if ((*value == '"' || *value == '\'') && strchr(value + 1, *value) == value + length - 1) {
        value[length - 1] = '\0';
        entry->value++;
    }
}

static bref_status read_text(const char *path, char *text, bref_error *err)
{
    bref_on_read(path);
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
    const size_t size = file ? fread(text, 1, MAX_BYTES + 1, file) : 0;
    const int cause = !file || ferror(file) ? errno : 0;

    if (file && file != stdin) {
        fclose(file);
    }
    text[size] = '\0';
    if (cause) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: cannot read it: %s", path, strerror(cause));
    }
    if (strlen(text) != size) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it holds NUL bytes: save it as UTF-8 text",
                         path);
    }
    return size > MAX_BYTES ? bref_fail(err, BREF_ERR_INPUT, "%s: it is larger than 16 MiB", path)
                            : BREF_OK;
}

bref_status bref_ini_read(const char *path, bref_ini *out, bref_error *err)
{
    char *text = malloc(MAX_BYTES + 2);
    bref_status status = text ? read_text(path, text, err) : bref_fail_memory(err);

    *out = (bref_ini){0};
    if (status == BREF_OK) {
        parse state = {.next = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0),
                       .pending = text + strlen(text)};
        ini_parse_stream(next_line, &state, take_entry, &state);
        *out = state.ini;
        for (size_t i = 0; i < out->count; i++) {
            drop_quotes(&out->entries[i]);
        }
        if (state.fault) {
            status = bref_fail(err, BREF_ERR_INPUT, "%s:%d: %s", path, state.line, state.fault);
            bref_ini_release(out);
        }
    }
    free(text);
    return status;
}

bool bref_ini_copy(const bref_ini *ini, bref_ini *out)
{
    *out = (bref_ini){0, calloc(ini->count + 1, sizeof *out->entries)};
    while (out->entries && out->count < ini->count &&
           make_entry(&out->entries[out->count], &ini->entries[out->count], "")) {
        out->count++;
    }
    const bool whole = out->entries && out->count == ini->count;
    if (!whole) {
        bref_ini_release(out);
    }
    return whole;
}

void bref_ini_release(bref_ini *ini)
{
    for (size_t i = 0; ini->entries && i < ini->count; i++) {
        free((void *)ini->entries[i].section);
    }
    free(ini->entries);
    *ini = (bref_ini){0};
}
