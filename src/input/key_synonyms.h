/* What else people call the keys. */
#ifndef BREF_INPUT_KEY_SYNONYMS_H
#define BREF_INPUT_KEY_SYNONYMS_H

#include "ballref/core.h"

/* The index-th key's name; NULL past the last. It is a bref_word_at. */
const char *bref_key_name(size_t index, const void *unused);

/* The key that means the same as `name`, as "speed" does for "Muzzle Velocity"; or NULL. */
const char *bref_key_meaning(const char *name);

/* Fails for a name that is no key, and suggests one that means the same, or else one that is
 * nearly spelled so. */
bref_status bref_key_refuse_unknown(const char *name, bref_error *err);

#endif
