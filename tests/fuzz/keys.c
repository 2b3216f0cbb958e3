/* The values of keys, set one after another as options are: a line is a byte that picks the key,
 * then its value. With no file to read, this goes far faster than scenario.c. */
#include "input/keys.h"
#include "target.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    bref_scenario *scenario = bref_scenario_new();
    char *rest = NULL;

    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        const bref_key *key = bref_key_at((unsigned char)(*line - ' ') % BREF_KEY_COUNT);
        const bool names_a_path = key == &BREF_KEYS[KEY_DRAG].about && strchr(line, '/');
        bref_error err = {""};

        if (!names_a_path && strcmp(line + 1, "-") != 0 &&
            accepted(bref_scenario_set(scenario, key->name, line + 1, &err), &err)) {
            REQUIRE(bref_scenario_has(scenario, key->name));
            REQUIRE(!key->numeric || isfinite(bref_scenario_number(scenario, key->name)));
        }
    }
    bref_scenario_free(bref_scenario_copy(scenario));
    bref_scenario_free(scenario);
    free(text);
    return 0;
}
