/* What the libFuzzer targets share. tests/fuzz/run.sh builds and runs them. GSL's default error
 * handler stays on, so any error that reaches it is a crash. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "ballref.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(claim) ((claim) ? (void)0 : abort())

/* For the calls that take a file's name. */
static inline const char *save_input(const uint8_t *data, size_t size)
{
    static const char name[] = "input";
    remove(name);
    FILE *file = fopen(name, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    return name;
}

/* A table in memory. A first line that starts with @ is cut off, and taken as its `columns`. */
static inline bref_source source_of(char *text)
{
    char *end = *text == '@' ? strchr(text, '\n') : NULL;
    if (end) {
        *end = '\0';
    }
    return (bref_source){"input", end ? end + 1 : text, end ? text + 1 : NULL};
}

static inline bref_scenario *rifle(void)
{
    static const char *const KEYS[][2] = {
        {"drag", "G7"}, {"bc", "0.243"}, {"speed", "2600fps"}, {"zero", "100yd"}};
    bref_scenario *scenario = bref_scenario_new();
    for (size_t i = 0; i < sizeof KEYS / sizeof *KEYS; i++) {
        REQUIRE(bref_scenario_set(scenario, KEYS[i][0], KEYS[i][1], NULL) == BREF_OK);
    }
    return scenario;
}

/* Whatever is not read is refused as bad input, with a reason. */
static inline bool accepted(bref_status status, const bref_error *err)
{
    REQUIRE(status == BREF_OK || (status == BREF_ERR_INPUT && *err->message));
    return status == BREF_OK;
}

#endif
