#include "input/list.h"

#include "input/words.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static bool ends_item(const char *start, const char *c)
{
    const bool in_number = c > start && bref_is_digit(c[-1]) && *c == ',' && bref_is_digit(c[1]);
    return *c == '\0' || *c == ';' || (*c == ',' && !in_number);
}

bool bref_list_next(const char **list, char item[BREF_ITEM_SIZE])
{
    const char *start = bref_skip_blanks(*list);
    const char *end = start;
    const int room = BREF_ITEM_SIZE - (int)sizeof "...";

    while (!ends_item(start, end)) {
        end++;
    }
    const bool fits = end - start <= room;
    snprintf(item, BREF_ITEM_SIZE, "%.*s%s", fits ? (int)(end - start) : room, start,
             fits ? "" : "...");
    bref_trim(item);
    *list = end + (*end != '\0');
    return *start != '\0';
}

char *bref_item_cut(char *item, const char *word)
{
    const size_t length = strlen(word);
    for (char *c = item; *c; c++) {
        if (*c == ' ' && strncasecmp(c + 1, word, length) == 0 &&
            (c[1 + length] == ' ' || c[1 + length] == '\0')) {
            *c = '\0';
            return c + 1 + length;
        }
    }
    return NULL;
}
