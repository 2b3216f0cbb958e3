/* Output files that replace their target only once they are whole:
 *
 *     output file;
 *     bref_status status = output_open(&file, path, &err);
 *     if (status == BREF_OK) {
 *         fputs("...", file.stream);
 *         status = output_finish(&file, &err);
 *     }
 *
 * "-" is standard output. Devices and pipes are written directly. `err` must not be NULL. */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "ballref.h"
#include "output/temporary.h"

#include <sys/stat.h>

typedef struct output {
    FILE *stream;
    char *name;       /* as given */
    char *target;     /* with links followed */
    temporary *draft; /* NULL if written directly */
} output;

/* On failure there is nothing to release. */
bref_status output_open(output *file, const char *path, bref_error *err);

/* Reports any failed write since the opening; otherwise puts the file in place. Releases it. */
bref_status output_finish(output *file, bref_error *err);

/* Releases the file and leaves the target as it was. */
void output_abandon(output *file);

/* Makes a folder and those above it, unless they are there. */
bref_status output_make_folder(const char *path, bref_error *err);

/* Whether two names lead to one file. */
bool same_inode(const struct stat *a, const struct stat *b);

#endif
