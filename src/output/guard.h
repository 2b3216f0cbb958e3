/* The files that this run has read or will write, so that none is written over. The library
 * reports each read through bref_on_read(), and output.c asks here before each write. Links lead
 * to their file. Devices and pipes are not guarded. */
#ifndef OUTPUT_GUARD_H
#define OUTPUT_GUARD_H

#include "ballref.h"

/* A file can be claimed only for a use that comes later here than the one that it has. */
typedef enum file_use {
    USE_NONE,
    USE_RESERVED, /* an option names it as an output */
    USE_WRITTEN,
    USE_FOREIGN, /* someone else's file, in a folder that is written to */
    USE_READ
} file_use;

/* Records a use, unless the file has a later one. Threads may call it. */
void guard_note(const char *path, file_use use);

/* Records USE_RESERVED or USE_WRITTEN, or refuses. USE_NONE only refuses files that are not ours
 * to write. */
bref_status guard_claim(const char *path, file_use use, bref_error *err);

/* A new string: the file that a write to `path` reaches, whether or not it exists yet. */
char *path_resolved(const char *path) __attribute__((returns_nonnull));

#endif
