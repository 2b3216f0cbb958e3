#include "ballref/core.h"

const char *bref_version(void)
{
    return PACKAGE_VERSION;
}
