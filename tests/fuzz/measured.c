/* Measurements give a finite bc, or are refused with a message. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    bref_scenario *scenario = rifle();
    bref_bc_fit *fit = NULL;
    bref_error err = {""};

    const bref_status status = bref_bc_fit_file(scenario, save_input(data, size), NULL, &fit, &err);
    REQUIRE(status == BREF_OK ? isfinite(fit->bc) : *err.message);
    bref_bc_fit_free(fit);
    bref_scenario_free(scenario);
    return 0;
}
