/* Files that do not outlive the program, even if SIGINT, SIGTERM, SIGHUP or SIGPIPE ends it. */
#ifndef OUTPUT_TEMPORARY_H
#define OUTPUT_TEMPORARY_H

#include <stdio.h>

typedef struct temporary {
    FILE *stream; /* for reading and writing; whoever closes it sets this to NULL */
    char *path;
    struct temporary *next;
} temporary;

/* In `folder`, or with NULL in the system's folder for such files. NULL, with errno, on failure. */
temporary *temporary_new(const char *folder);

/* Closes and removes the file, if it is still there. Accepts NULL. */
void temporary_free(temporary *file);

#endif
