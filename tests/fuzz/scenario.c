/* A scenario that is accepted holds finite numbers, and so does its copy. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bref_scenario *scenario = bref_scenario_new();
    bref_error err = {""};

    if (accepted(bref_scenario_read(scenario, save_input(data, size), &err), &err)) {
        bref_scenario *copy = bref_scenario_copy(scenario);
        for (size_t i = 0; bref_key_at(i); i++) {
            const char *name = bref_key_at(i)->name;
            REQUIRE(!bref_key_at(i)->numeric || !bref_scenario_has(copy, name) ||
                    isfinite(bref_scenario_number(copy, name)));
        }
        bref_scenario_free(copy);
    }
    bref_scenario_free(scenario);
    return 0;
}
