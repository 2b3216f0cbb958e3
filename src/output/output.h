/* Output files that replace their target only once they are whole:
 *
 *     output file;
 *     bref_status status = output_open(&file, path, &err);
 *     if (status == BREF_OK) {
 *         fputs("...", file.stream);
 *         status = output_finish(&file, &err);
 *     }
 *
 * "-" is standard output. Devices and pipes are written directly. A file that this run reads, or
 * has written, is refused with BREF_ERR_INPUT. `err` must not be NULL. */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include "ballref.h"
#include "output/temporary.h"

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

/* Finishes the file if `status`, that of making its contents, is BREF_OK; else abandons it. */
bref_status output_close(output *file, bref_status status, bref_error *err);

/* Makes a folder ready for a report whose index.html has `mark` near its start. An earlier index
 * gives way to a notice, since its plots are about to change. Without one, no file that is in the
 * folder will be replaced, and someone else's index.html is refused here. */
bref_status output_take_folder(const char *folder, const char *mark, bref_error *err);

/* Whether an ordinary file has `mark` in its first 500 bytes. */
bool file_opens_with(const char *path, const char *mark);

#endif
