/* What the libFuzzer targets share. tests/fuzz/run.sh builds and runs them. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "ballref.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(claim) ((claim) ? (void)0 : abort())

/* The readers take a file's name. */
static inline const char *save_input(const uint8_t *data, size_t size)
{
    static const char name[] = "input";
    remove(name);
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return name;
}

/* Whatever is not read is refused as bad input, with a reason. */
static inline bool accepted(bref_status status, const bref_error *err)
{
    REQUIRE(status == BREF_OK || (status == BREF_ERR_INPUT && *err->message));
    return status == BREF_OK;
}

#endif
