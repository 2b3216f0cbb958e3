/* A log or a range card is refused or judged, and never passed with a miss that is no number.
 * A first line that starts with @ is taken as the option `columns`. */
#include "target.h"

#include <string.h>

static const char *const KEYS[][2] = {
    {"drag", "quadratic"}, {"air-friction", "0.001"}, {"speed", "400m/s"}, {"elevation", "2deg"}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = size && *data == '@' ? memchr(data, '\n', size) : NULL;
    const size_t skipped = end ? (size_t)(end - data) : 0;
    char *columns = end ? strndup((const char *)data + 1, skipped - 1) : NULL;
    const bref_check_options options = {.columns = columns};
    bref_scenario *scenario = bref_scenario_new();
    bref_check *check = NULL;
    bref_error err = {""};

    for (size_t i = 0; i < sizeof KEYS / sizeof KEYS[0]; i++) {
        bref_scenario_set(scenario, KEYS[i][0], KEYS[i][1], NULL);
    }
    const char *path = save_input(data + skipped, size - skipped);
    if (bref_check_log(scenario, path, &options, &check, &err) == BREF_OK) {
        REQUIRE(check->worst_row < check->row_count);
        REQUIRE(!check->pass || check->is_card ||
                isfinite(check->rows[check->worst_row].miss.size));
    } else {
        REQUIRE(*err.message && !check);
    }
    bref_check_free(check);
    bref_scenario_free(scenario);
    free(columns);
    return 0;
}
