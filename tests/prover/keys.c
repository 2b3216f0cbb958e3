#include "keys.h"

#include <stdio.h>
#include <string.h>

void keys_read(const char *path, keys *out)
{
    FILE *file = fopen(path, "r");
    char line[256];

    if (!file) {
        cannot("%s cannot be read", path);
    }
    *out = (keys){0};
    while (fgets(line, sizeof line, file) && line[0] != '[') {
        char rest = 0;
        if (line[0] == '\n' || line[0] == '#') {
            continue;
        }
        if (out->count == MOST_KEYS || sscanf(line, "%63s = %63s %c", out->list[out->count].name,
                                              out->list[out->count].value, &rest) != 2) {
            cannot("%s: this is not 'key = value': %s", path, line);
        }
        out->count++;
    }
    fclose(file);
}

const char *keys_word(keys *all, const char *name, const char *otherwise)
{
    for (size_t i = 0; i < all->count; i++) {
        if (strcmp(all->list[i].name, name) == 0) {
            all->list[i].used = true;
            return all->list[i].value;
        }
    }
    return otherwise;
}

series keys_number(keys *all, const char *name, const char *unit, const char *otherwise)
{
    const char *value = keys_word(all, name, NULL);
    char digits[KEY_SIZE];

    if (!value) {
        return otherwise ? decimal(otherwise) : NULL;
    }
    const size_t length = strspn(value, "+-.0123456789");
    if (strcmp(value + length, unit) != 0) {
        cannot("%s must be a decimal number%s%s", name, *unit ? " of " : "", unit);
    }
    snprintf(digits, sizeof digits, "%.*s", (int)length, value);
    return strcmp(unit, "deg") == 0 ? multiply(decimal(digits), divide(pi(), whole(180)))
                                    : decimal(digits);
}

bool keys_switch(keys *all, const char *name, const char *first, const char *second)
{
    const char *word = keys_word(all, name, first);

    if (strcmp(word, first) != 0 && strcmp(word, second) != 0) {
        cannot("%s must be %s or %s", name, first, second);
    }
    return strcmp(word, second) == 0;
}

void keys_require_all_used(const keys *all)
{
    for (size_t i = 0; i < all->count; i++) {
        if (!all->list[i].used) {
            cannot("the key '%s' is not covered here", all->list[i].name);
        }
    }
}
