/* Options whose value is a list, such as `--rates 30Hz,60Hz`. */
#ifndef CLI_COMPARE_LIST_H
#define CLI_COMPARE_LIST_H

#include "cli/command.h"

enum { LIST_MOST = 64 };

typedef struct quantity_list {
    size_t count;
    double values[LIST_MOST];
} quantity_list;

/* Reads values that the numeric scenario key `key` would take. Empty if the option is not given. */
cli_exit list_read(const cli_request *request, const char *option, const char *key,
                   quantity_list *out);

/* A new string: every value of an option that may be repeated, between commas. NULL without any. */
char *list_joined(const cli_request *request, const char *option);

#endif
