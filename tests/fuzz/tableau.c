/* A file that `model` names is a Runge-Kutta tableau, or is refused with a reason. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bref_scenario *scenario = bref_scenario_new();
    bref_error err = {""};

    if (accepted(bref_scenario_set(scenario, "model", save_input(data, size), &err), &err)) {
        bref_scenario_free(bref_scenario_copy(scenario));
    }
    bref_scenario_free(scenario);
    return 0;
}
