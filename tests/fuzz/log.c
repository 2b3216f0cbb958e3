/* A log or a range card gets a verdict that agrees with its reasons, or is refused with a message.
 */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    const bref_source source = source_of(text);
    bref_scenario *scenario = rifle();
    bref_checks *checks = NULL;
    bref_error err = {""};

    bref_scenario_set(scenario, "tick-rate", "60Hz", NULL);
    if (bref_check_source(scenario, &source, NULL, &checks, &err) == BREF_OK) {
        for (size_t i = 0; i < checks->count; i++) {
            REQUIRE(checks->shots[i]->pass == (checks->shots[i]->reasons == 0));
        }
    } else {
        REQUIRE(*err.message);
    }
    bref_checks_free(checks);
    bref_scenario_free(scenario);
    free(text);
    return 0;
}
