/* What else people call the keys. */
#ifndef BREF_INPUT_KEY_SYNONYMS_H
#define BREF_INPUT_KEY_SYNONYMS_H

/* The key that means the same as `name`, as "speed" does for "Muzzle Velocity"; or NULL. */
const char *bref_key_meaning(const char *name);

#endif
