/* The ways in which `check` writes its results. */
#ifndef CLI_CHECK_CHECK_H
#define CLI_CHECK_CHECK_H

#include "cli/command.h"
#include "output/sheet.h"

/* One shot of a log, or a card. */
typedef struct checked_log {
    const char *path;
    char *name; /* the path, and the shot if the file has several */
    const bref_check *check;
    char *next_step; /* NULL if there is none to advise */
} checked_log;

/* One line, without its end. The caller frees it. */
char *check_verdict(const bref_check *check, bool imperial);

/* What to do about a failed check, or NULL. The caller frees it. */
char *check_next_step(const cli_request *request, const bref_check *check);

void check_print_text(const checked_log *log, bool imperial, FILE *out);
void check_print_json(const checked_log *logs, size_t count);
void check_print_csv(const checked_log *logs, size_t count);
cli_exit check_write_junit(const checked_log *logs, size_t count, bool imperial, const char *path);

#endif
