/* A log or a range card that is accepted has finite numbers, in order. A first line that starts
 * with @ is taken as the option `columns`. */
#include "base/vec3.h"
#include "diagnose/card/card.h"
#include "diagnose/log/track.h"
#include "target.h"

#include <string.h>

static void take_card(const bref_columns *columns, bref_remarks *remarks)
{
    bref_card card = {0};
    bref_error err = {""};

    if (accepted(bref_card_take(columns, &card, remarks, &err), &err)) {
        for (size_t i = 0; i < card.count; i++) {
            REQUIRE(isfinite(card.rows[i].range));
            REQUIRE(i == 0 || card.rows[i].range >= card.rows[i - 1].range);
        }
    }
    free(card.rows);
}

static void take_track(const bref_columns *columns, bref_remarks *remarks)
{
    bref_scenario *scenario = bref_scenario_new();
    bref_track track = {0};
    bref_error err = {""};

    bref_scenario_set(scenario, "tick-rate", "60Hz", NULL);
    if (accepted(bref_track_take(columns, scenario, &(bref_check_options){0}, NULL, &track, remarks,
                                 &err),
                 &err)) {
        for (size_t i = 0; i < track.count; i++) {
            REQUIRE(isfinite(track.clock.times[i]));
            REQUIRE(i == 0 || track.clock.times[i] >= track.clock.times[i - 1]);
            REQUIRE(vec3_is_finite(bref_track_position(&track, i)));
        }
    }
    free(track.clock.times);
    bref_scenario_free(scenario);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *end = size && *data == '@' ? memchr(data, '\n', size) : NULL;
    const size_t skipped = end ? (size_t)(end - data) : 0;
    char *mapping = end ? strndup((const char *)data + 1, skipped - 1) : NULL;
    const char *path = save_input(data + skipped, size - skipped);
    bref_columns columns = {0};
    bref_remarks remarks = {0};
    bref_error err = {""};

    if (accepted(bref_columns_read(path, mapping, &columns, &remarks, &err), &err)) {
        (columns.is_card ? take_card : take_track)(&columns, &remarks);
    }
    bref_table_release(&columns.table);
    free(mapping);
    return 0;
}
