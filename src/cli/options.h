/* From the words after a command's name to a request. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/command.h"

/* Those that every command takes, ended by one without a name. */
extern const cli_option COMMON_OPTIONS[];

/* Moves the operands to the front of `words`. Release the request whatever the outcome. */
cli_exit options_parse(const cli_command *command, int count, char **words, cli_request *request);
void options_release(cli_request *request);

#endif
