/* The scenario at the top of a case file: lines of `key = value`, up to the first section. */
#ifndef PROVER_KEYS_H
#define PROVER_KEYS_H

#include "series.h"

enum { MOST_KEYS = 32, KEY_SIZE = 64 };

typedef struct keys {
    size_t count;
    struct {
        char name[KEY_SIZE], value[KEY_SIZE];
        bool used;
    } list[MOST_KEYS];
} keys;

void keys_read(const char *path, keys *out);

/* The key's value, or `otherwise` if it is not given. */
const char *keys_word(keys *all, const char *name, const char *otherwise);

/* The key's number, which must be followed by exactly this unit; "deg" gives radians. NULL if the
 * key is not given and `otherwise` is NULL. */
series keys_number(keys *all, const char *name, const char *unit, const char *otherwise);

/* Whether the key has the second of its two words, of which the first is the default. */
bool keys_switch(keys *all, const char *name, const char *first, const char *second);

/* A key that nothing asked for may be physics that the proof would leave out. */
void keys_require_all_used(const keys *all);

#endif
