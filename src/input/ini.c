#include "input/ini.h"

#include "base/array.h"
#include "base/error.h"
#include "input/source.h"
#include "input/words.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_BYTES = 16 << 20, MAX_VALUE = 1 << 16, LONGEST_SECTION = 46 };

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
    *entry = (bref_ini_entry){block, from->key ? key_at : NULL, value_at, from->line, from->indent};
    return true;
}

static bref_status add_entry(bref_ini *ini, bref_ini_entry entry, bref_error *err)
{
    bref_ini_entry *entries =
        bref_array_reserve(ini->entries, &ini->capacity, ini->count + 1, sizeof *entries);
    ini->entries = entries ? entries : ini->entries;
    if (!entries || !make_entry(&entries[ini->count], &entry, "")) {
        return bref_fail_memory(err);
    }
    ini->count++;
    return BREF_OK;
}

static bref_status extend_value(bref_ini_entry *entry, const char *more, bref_error *err)
{
    const bref_ini_entry start = *entry;
    if (!make_entry(entry, &start, more)) {
        return bref_fail_memory(err);
    }
    free((void *)start.section);
    return BREF_OK;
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

/* A line that lies deeper than its key may be prose, in which a colon starts no entry. */
static bool continues_value(const bref_ini_entry *last, const char *text, int indent)
{
    const char *after_word = bref_skip_blanks(text + strcspn(text, " \t=:"));
    const bool is_deeper = last && indent > last->indent;
    const bool starts_entry = *text == '[' || *after_word == '=' ||
                              (*after_word == ':' && !bref_is_digit(*text) && !is_deeper);
    return last && last->key && !starts_entry &&
           (indent > 0 || (*last->value && last->value[strlen(last->value) - 1] == ','));
}

static bref_status take_text(bref_ini *ini, char *text, int indent, int line, bref_error *err)
{
    bref_ini_entry *last = ini->count ? &ini->entries[ini->count - 1] : NULL;
    const bool runs_on = continues_value(last, text, indent);
    char *end = text + strcspn(text, *text == '[' ? "]" : "=:");

    if (strlen(text) + (runs_on ? strlen(last->value) : 0) > MAX_VALUE) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: the value is too long (the limit is %d KiB)",
                         line, MAX_VALUE >> 10);
    }
    if (runs_on) {
        return extend_value(last, text, err);
    }
    if (*text == '[' && (!*end || end[1] || end - text - 1 > LONGEST_SECTION)) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%d: a section line is [name], with at most %d characters in the name",
                         line, LONGEST_SECTION);
    }
    if (!*end) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%d: this is not 'key = value', a [section] or a comment (# ...)", line);
    }
    *end = '\0';
    return add_entry(ini,
                     *text == '[' ? (bref_ini_entry){text + 1, NULL, "", line, indent}
                                  : (bref_ini_entry){last ? last->section : "", bref_trim(text),
                                                     bref_skip_blanks(end + 1), line, indent},
                     err);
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

static bref_status read_entries(bref_lines *lines, bref_ini *ini, bref_error *err)
{
    const char *all = NULL;
    bool whole = false;
    BREF_TRY(bref_lines_peek(lines, MAX_BYTES, &all, &whole, err));
    if (!whole) {
        return bref_fail(err, BREF_ERR_INPUT, " it is larger than %d MiB", MAX_BYTES >> 20);
    }
    for (bool at_rows = false; !at_rows;) {
        char *line = NULL;
        BREF_TRY(bref_lines_next(lines, &line, err));
        if (!line) {
            break;
        }
        cut_comment(line);
        char *text = bref_trim(line);
        at_rows = bref_same_word(text, "[rows]");
        if (*text) {
            BREF_TRY(take_text(ini, text, (int)(text - line), lines->number, err));
        }
    }
    for (size_t i = 0; i < ini->count; i++) {
        drop_quotes(&ini->entries[i]);
    }
    return BREF_OK;
}

bref_status bref_ini_read(const char *path, bref_ini *out, bref_error *err)
{
    bref_lines *lines = NULL;
    bref_status status = bref_lines_open(&(bref_source){.name = path}, &lines, err);

    *out = (bref_ini){0};
    status = status == BREF_OK ? read_entries(lines, out, err) : status;
    bref_lines_close(lines);
    if (status != BREF_OK) {
        bref_error_prefix(err, "%s:", path);
        bref_ini_release(out);
    }
    return status;
}

bool bref_ini_copy(const bref_ini *ini, bref_ini *out)
{
    *out = (bref_ini){0};
    for (size_t i = 0; i < ini->count; i++) {
        if (add_entry(out, ini->entries[i], NULL) != BREF_OK) {
            bref_ini_release(out);
            return false;
        }
    }
    return true;
}

void bref_ini_release(bref_ini *ini)
{
    for (size_t i = 0; i < ini->count; i++) {
        free((void *)ini->entries[i].section);
    }
    free(ini->entries);
    *ini = (bref_ini){0};
}
