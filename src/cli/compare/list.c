#include "cli/compare/list.h"

#include "output/text.h"

#include <stdlib.h>
#include <string.h>

char *list_joined(const cli_request *request, const char *option)
{
    char *joined = NULL;
    const char *value = NULL;

    for (size_t i = 0; (value = cli_value_at(request, option, i)); i++) {
        char *longer = text_format("%s%s%s", joined ? joined : "", joined ? "," : "", value);
        free(joined);
        joined = longer;
    }
    return joined;
}

cli_exit list_read(const cli_request *request, const char *option, const char *key,
                   quantity_list *out)
{
    bref_scenario *judge = must_have(bref_scenario_new());
    char *text = list_joined(request, option);
    cli_exit code = EXIT_DONE;
    bref_error err;

    out->count = 0;
    for (char *item = text, *next = NULL; item && code == EXIT_DONE; item = next) {
        next = strchr(item, ',');
        if (next) {
            *next++ = '\0';
        }
        if (out->count == LIST_MOST) {
            code = cli_fail(EXIT_BAD_INPUT, "--%s: the limit is %d values", option, LIST_MOST);
        } else if (bref_scenario_set(judge, key, item, &err) != BREF_OK) {
            code = cli_fail(EXIT_BAD_INPUT, "--%s: %s", option, err.message);
        } else {
            out->values[out->count++] = bref_scenario_number(judge, key);
        }
    }
    free(text);
    bref_scenario_free(judge);
    return code;
}
