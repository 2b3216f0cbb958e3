#include "ballref.h"

const char *bref_version(void)
{
    return PACKAGE_VERSION;
}
