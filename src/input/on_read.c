#include "ballref/core.h"

/* Weak, so that a program's own definition takes its place, as with LAPACK's xerbla. */
__attribute__((weak)) void bref_on_read(const char *path)
{
    (void)path;
}
