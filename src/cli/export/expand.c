#include "cli/export/export.h"

#include <string.h>

static const char NAME_LETTERS[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

static const json_t *value_of(const json_t *values, const char *name, size_t length)
{
    return json_object_getn(values, name, length);
}

/* Reads "feature" or "!feature" up to the mark `end`. Returns what follows that, or NULL if there
 * is no such condition here. */
static const char *read_condition(const char *text, char end, const json_t *values, bool *holds)
{
    const bool negated = *text == '!';
    const char *name = text + negated;
    const size_t length = strspn(name, NAME_LETTERS);
    const json_t *feature = value_of(values, name, length);

    *holds = json_is_true(feature) != negated;
    return json_is_boolean(feature) && name[length] == end ? name + length + 1 : NULL;
}

static void expand_line(const char *text, const char *end, const json_t *values, FILE *out)
{
    bool in_part = false;
    bool holds = true;

    while (text < end) {
        const char *part = *text == '{' ? read_condition(text + 1, ':', values, &holds) : NULL;
        if (part) {
            in_part = true;
            text = holds ? part : part + strcspn(part, "}\n");
        } else if (*text == '}' && in_part) {
            in_part = false;
            text++;
        } else if (*text == '$') {
            const size_t length = strspn(++text, NAME_LETTERS);
            const char *value = json_string_value(value_of(values, text, length));
            fputs(value ? value : "", out);
            text += length;
        } else {
            fputc(*text++, out);
        }
    }
    fputc('\n', out);
}

void export_expand(const char *text, const json_t *values, FILE *out)
{
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        bool wanted = *text != '%';
        bool holds = true;

        for (const char *rest = NULL;
             *text == '[' && (rest = read_condition(text + 1, ']', values, &holds));
             text = rest + (*rest == ' ')) {
            wanted = wanted && holds;
        }
        if (wanted) {
            expand_line(text, end, values, out);
        }
        text = end + (*end == '\n');
    }
}
