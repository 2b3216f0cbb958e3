#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/command.h"

#include <stdio.h>

/* `commands` ends with NULL. */
void help_print_overview(const cli_command *const *commands, FILE *out);
void help_print_command(const cli_command *command);

/* The keys as Markdown tables: the manual's reference page. */
void help_print_key_page(void);

#endif
