/* Commands that are not built yet. A real definition takes the place of its weak one. */
#include "cli/command.h"

static cli_exit pending(const cli_request *request)
{
    (void)request;
    return cli_fail(EXIT_TROUBLE, "this command is not built yet");
}

#define PENDING(symbol, name)                                                                      \
    __attribute__((weak))                                                                          \
    const cli_command symbol = {name, "", "not built yet", "", NULL, true, pending}

PENDING(VALIDATE_COMMAND, "validate");
PENDING(COMPARE_COMMAND, "compare");
PENDING(FIT_COMMAND, "fit");
PENDING(CHECK_COMMAND, "check");
PENDING(VECTORS_COMMAND, "vectors");
PENDING(SWEEP_COMMAND, "sweep");
PENDING(SCENE_COMMAND, "scene");
