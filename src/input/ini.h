/* An INI file as a list of entries. */
#ifndef BREF_INPUT_INI_H
#define BREF_INPUT_INI_H

#include "ballref.h"

typedef struct bref_ini_entry {
    const char *section; /* empty above the first */
    const char *key;     /* NULL in the entry that opens a section */
    const char *value;
    int line, indent;
} bref_ini_entry;

typedef struct bref_ini {
    size_t count, capacity;
    bref_ini_entry *entries;
} bref_ini;

/* Comments start with ';' or '#', at the start of a line or after a blank. Quotes around a value
 * are dropped. A value runs on after a comma, and in indented lines. "-" is standard input.
 * Reading ends at a line "[rows]", as a table follows it. On failure there is nothing to release.
 */
bref_status bref_ini_read(const char *path, bref_ini *out, bref_error *err);
bool bref_ini_copy(const bref_ini *ini, bref_ini *out);
void bref_ini_release(bref_ini *ini);

#endif
