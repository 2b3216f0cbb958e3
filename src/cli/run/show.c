/* `run --show`: one piece of the physics, in place of the trajectory. */
#include "cli/run/run.h"

#include <stdlib.h>

static const double USUAL_HEIGHTS[] = {0, 10, 30, 100, 300, 1000, 3000, 10000};

/* For a drag without a table: Mach 0 to 4 in tenths. */
enum { USUAL_MACHS = 41, MACHS_IN_ONE = 10 };

/* The values of --at; none if it is not given. */
static cli_exit read_places(const cli_request *request, bref_dimension dimension,
                            cli_quantities *out)
{
    char **items = cli_list(request, "at");
    cli_exit code = EXIT_DONE;
    bref_error err;

    for (out->count = 0; items[out->count] && code == EXIT_DONE; out->count++) {
        if (out->count == CLI_MOST_QUANTITIES) {
            code = cli_fail(EXIT_BAD_INPUT, "--at: the limit is %d values", CLI_MOST_QUANTITIES);
        } else if (bref_quantity_parse(items[out->count], dimension, &out->values[out->count],
                                       &err) != BREF_OK) {
            code = cli_fail(EXIT_BAD_INPUT, "--at: %s", err.message);
        }
    }
    free(items);
    return code;
}

static bref_status add_air(const bref_scenario *scenario, const cli_quantities *at, sheet *rows,
                           bref_error *err)
{
    static const sheet_column COLUMNS[] = {{"height", "Height", KIND_POSITION},
                                           {"altitude", "Altitude", KIND_POSITION},
                                           {"temperature", "Temperature", KIND_TEMPERATURE},
                                           {"pressure", "Pressure", KIND_PRESSURE},
                                           {"density", "Density", KIND_DENSITY},
                                           {"sound_speed", "Sound", KIND_SPEED}};
    const size_t count = at->count ? at->count : sizeof USUAL_HEIGHTS / sizeof *USUAL_HEIGHTS;
    const double altitude = bref_scenario_number(scenario, "altitude");

    sheet_add_columns(rows, COLUMNS, sizeof COLUMNS / sizeof *COLUMNS);
    for (size_t i = 0; i < count; i++) {
        const double height = at->count ? at->values[i] : USUAL_HEIGHTS[i];
        bref_air_state air;
        const bref_status status = bref_scenario_air(scenario, height, &air, err);
        if (status != BREF_OK) { /* the usual heights stop at the top of the atmosphere */
            return at->count || i == 0 ? status : BREF_OK;
        }
        sheet_add_all(rows,
                      (const double[]){height, altitude + height, air.temperature, air.pressure,
                                       air.density, air.sound_speed},
                      sizeof COLUMNS / sizeof *COLUMNS);
    }
    return BREF_OK;
}

static bref_status add_drag(const bref_scenario *scenario, const cli_quantities *at, sheet *rows,
                            bref_error *err)
{
    static const sheet_column COLUMNS[] = {{"mach", "Mach", KIND_RATIO},
                                           {"airspeed", "Airspeed", KIND_SPEED},
                                           {"cd", "Cd", KIND_NUMBER},
                                           {"bc", "BC", KIND_NUMBER},
                                           {"deceleration", "Deceleration", KIND_ACCELERATION}};
    size_t count = at->count;
    const double *machs = count ? at->values : bref_scenario_drag_knots(scenario, &count);

    sheet_add_columns(rows, COLUMNS, sizeof COLUMNS / sizeof *COLUMNS);
    for (size_t i = 0; i < (machs ? count : USUAL_MACHS); i++) {
        bref_drag_state drag;
        const bref_status status =
            bref_scenario_drag(scenario, machs ? machs[i] : (double)i / MACHS_IN_ONE, &drag, err);
        if (status != BREF_OK) {
            return status;
        }
        sheet_add_all(
            rows, (const double[]){drag.mach, drag.airspeed, drag.cd, drag.bc, drag.deceleration},
            sizeof COLUMNS / sizeof *COLUMNS);
    }
    return BREF_OK;
}

cli_exit run_show(const cli_request *request)
{
    static const char *const PIECES[] = {"air", "drag", NULL};
    static const char *const OF_A_FLIGHT[] = {"budget", "max-range", "point-blank", "plot"};
    int is_drag = 0;
    cli_quantities at;
    bref_error err;

    for (size_t i = 0; i < sizeof OF_A_FLIGHT / sizeof *OF_A_FLIGHT; i++) {
        if (cli_value(request, OF_A_FLIGHT[i])) {
            return cli_fail(EXIT_BAD_INPUT, "--show flies no shot, so it takes no --%s",
                            OF_A_FLIGHT[i]);
        }
    }
    if (cli_choice(request, "show", PIECES, &is_drag) != EXIT_DONE ||
        read_places(request, is_drag ? BREF_NUMBER : BREF_LENGTH, &at) != EXIT_DONE) {
        return EXIT_BAD_INPUT;
    }
    sheet *rows = sheet_new(NULL, 0);
    const bref_status status = (is_drag ? add_drag : add_air)(request->scenario, &at, rows, &err);
    if (status == BREF_OK) {
        cli_print_sheet(request, rows, "rows");
    }
    sheet_free(rows);
    return cli_report(status, &err);
}
