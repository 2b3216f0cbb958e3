#include "input/words.h"

#include "base/error.h"

#include <string.h>

enum { LONGEST_WORD = 48 };

const char *bref_skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\xA0");
        if (strncmp(text, "\xC2\xA0", 2) == 0) {
            text += 2;
        } else if (strncmp(text, "\xE2\x80\xAF", 3) == 0) {
            text += 3;
        } else {
            return text;
        }
    }
}

char *bref_trim(char *text)
{
    char *start = text + (bref_skip_blanks(text) - text);
    size_t length = strlen(start);
    for (;;) {
        if (length >= 1 && strchr(" \t\r\n", start[length - 1])) {
            length -= 1;
        } else if (length >= 2 && strncmp(start + length - 2, "\xC2\xA0", 2) == 0) {
            length -= 2;
        } else {
            start[length] = '\0';
            return start;
        }
    }
}

static int folded(char c)
{
    return c == '_' || c == ' ' ? '-' : bref_lower(c);
}

bool bref_same_word(const char *a, const char *b)
{
    while (*a && folded(*a) == folded(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}

const char *bref_word_in_array(size_t index, const void *list)
{
    return ((const char *const *)list)[index];
}

/* Levenshtein's distance. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t length = strnlen(b, LONGEST_WORD);
    size_t costs[LONGEST_WORD + 1];

    for (size_t j = 0; j <= length; j++) {
        costs[j] = j;
    }
    for (size_t i = 0; a[i] && i < LONGEST_WORD; i++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (folded(a[i]) != folded(b[j - 1]));
            const size_t shifted = 1 + (costs[j] < costs[j - 1] ? costs[j] : costs[j - 1]);
            diagonal = costs[j];
            costs[j] = replaced < shifted ? replaced : shifted;
        }
    }
    return costs[length];
}

const char *bref_nearest_word(const char *word, bref_word_at *word_at, const void *list)
{
    const char *nearest = word_at(0, list);
    size_t least = SIZE_MAX;
    for (size_t i = 0; word_at(i, list); i++) {
        const char *candidate = word_at(i, list);
        /* "temp" and "muzzle-speed" are near "temperature" and "speed", whatever the count. */
        const bool part = strlen(word) > 2 && strlen(candidate) > 2 &&
                          (strstr(candidate, word) || strstr(word, candidate));
        const size_t edits = edit_distance(word, candidate);
        const size_t distance = part && edits > 2 ? 2 : edits;
        if (distance < least) {
            least = distance;
            nearest = candidate;
        }
    }
    return nearest;
}

bref_status bref_choose_word(const char *word, bref_word_at *word_at, const void *list,
                             size_t *index, bref_error *err)
{
    size_t count = 0;
    for (; word_at(count, list); count++) {
        if (bref_same_word(word, word_at(count, list))) {
            *index = count;
            return BREF_OK;
        }
    }
    bref_error_set(err, "%s", "");
    while (count-- > 0) {
        bref_error_prefix(err, "%s%s", count ? ", " : "", word_at(count, list));
    }
    bref_error_prefix(err, "'%.60s' is not one of ", word);
    return BREF_ERR_INPUT;
}
