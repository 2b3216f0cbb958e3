/* A quantity that is accepted is finite, and reads the same once it is written in SI. */
#include "input/quantity.h"
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);

    for (bref_dimension dimension = BREF_NUMBER; dimension <= BREF_FRACTION; dimension++) {
        bref_error err = {""};
        double value = NAN;
        double again = NAN;
        char si[64];

        if (accepted(bref_quantity_parse(text, dimension, &value, &err), &err)) {
            snprintf(si, sizeof si, "%.17g%s", value, bref_si_unit(dimension));
            bref_quantity_parse(si, dimension == BREF_FRACTION ? BREF_NUMBER : dimension, &again,
                                NULL);
            REQUIRE(isfinite(value) && again == value);
        }
    }
    free(text);
    return 0;
}
