/* The ways in which `check` writes its results. */
#ifndef CLI_CHECK_CHECK_H
#define CLI_CHECK_CHECK_H

#include "cli/command.h"
#include "output/sheet.h"

typedef struct checked_log {
    const char *path;
    bref_check *check;
} checked_log;

/* One line, without its end. The caller frees it. */
char *check_verdict(const bref_check *check, bool imperial);
void check_print_text(const bref_check *check, bool imperial, FILE *out);

void check_print_json(const checked_log *logs, size_t count);
void check_print_csv(const checked_log *logs, size_t count);
cli_exit check_write_junit(const checked_log *logs, size_t count, bool imperial, const char *path);

#endif
