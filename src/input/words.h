/* Words as people type them. ASCII rules only, so that no locale changes a result. */
#ifndef BREF_INPUT_WORDS_H
#define BREF_INPUT_WORDS_H

#include "ballref.h"

static inline bool bref_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline char bref_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

/* Past blanks, the no-break spaces of UTF-8 and Latin-1 included. */
const char *bref_skip_blanks(const char *text);

/* Cuts the blanks off both ends, in place. */
char *bref_trim(char *text);

/* Equal but for letter case, and with '-', '_' and ' ' alike. */
bool bref_same_word(const char *a, const char *b);

/* The index-th word of a list; NULL past the last. */
typedef const char *bref_word_at(size_t index, const void *list);

/* For a NULL-ended array of strings. */
const char *bref_word_in_array(size_t index, const void *list);

/* The word of a list, which is not empty, that is fewest edits away. */
const char *bref_nearest_word(const char *word, bref_word_at *word_at, const void *list);

/* Finds `word` in the list, or fails with the choices. */
bref_status bref_choose_word(const char *word, bref_word_at *word_at, const void *list,
                             size_t *index, bref_error *err);

#endif
