/* The report's section on what a flat Earth costs. */
#include "cli/report/report.h"

#include <math.h>

static const char *const SHOT[][2] = {
    {"drag", "G7"},     {"bc", "0.4"},   {"speed", "850m/s"},   {"elevation", "3.5deg"},
    {"range", "3000m"}, {"step", "50m"}, {"latitude", "45deg"}, {"azimuth", "90deg"}};

/* The gravity that WGS 84 has at 45 degrees, by Somigliana's formula. */
static const char LOCAL_GRAVITY[] = "9.806198m/s2";

typedef struct earth {
    const char *name, *heading, *shape, *rotation, *gravity;
} earth;

/* The first is the truth. */
static const earth EARTHS[] = {
    {"wgs84", "", "wgs84", "on", NULL},
    {"flat_still", "flat, no rotation", "flat", "off", NULL},
    {"flat_rotating", "flat, rotating", "flat", "on", NULL},
    {"flat_rotating_local_gravity", "flat, rotating, local gravity", "flat", "on", LOCAL_GRAVITY}};
enum { EARTH_COUNT = sizeof EARTHS / sizeof EARTHS[0] };

static bref_status describe(bref_scenario *scenario, const earth *model, bref_error *err)
{
    const char *const own[][2] = {
        {"earth", model->shape}, {"rotation", model->rotation}, {"gravity", model->gravity}};
    const size_t shared = sizeof SHOT / sizeof SHOT[0];
    bref_status status = BREF_OK;
    for (size_t i = 0; i < shared + sizeof own / sizeof own[0] && status == BREF_OK; i++) {
        const char *const *key = i < shared ? SHOT[i] : own[i - shared];
        status = bref_scenario_set(scenario, key[0], key[1], err);
    }
    return status;
}

/* Leaves the flights that it made, even on failure. */
static bref_status fly_all(bref_trajectory *flights[EARTH_COUNT], bref_error *err)
{
    bref_solver *solver = must_have(bref_solver_new());
    bref_scenario *scenario = must_have(bref_scenario_new());
    bref_status status = BREF_OK;
    for (int k = 0; k < EARTH_COUNT && status == BREF_OK; k++) {
        status = describe(scenario, &EARTHS[k], err);
        if (status == BREF_OK) {
            status = bref_solver_run(solver, scenario, BREF_RUN_REFERENCE, &flights[k], err);
        }
    }
    bref_scenario_free(scenario);
    bref_solver_free(solver);
    return status;
}

static sheet *misses_of(bref_trajectory *const flights[EARTH_COUNT])
{
    sheet *misses = sheet_new(&(sheet_column){"range", "Range", KIND_DISTANCE}, 1);
    for (int k = 1; k < EARTH_COUNT; k++) {
        sheet_add_column(misses, EARTHS[k].name, EARTHS[k].heading, KIND_OFFSET);
    }
    for (size_t i = 1; i < flights[0]->row_count; i++) {
        const bref_row *truth = &flights[0]->rows[i];
        sheet_add(misses, truth->range);
        for (int k = 1; k < EARTH_COUNT; k++) {
            const bref_row *row = i < flights[k]->row_count ? &flights[k]->rows[i] : NULL;
            sheet_add(misses,
                      row ? hypot(row->path - truth->path, row->windage - truth->windage) : NAN);
        }
    }
    return misses;
}

static spelling last_length(const report *page, const sheet *misses, size_t column)
{
    return spell_length(sheet_number_at(misses, sheet_row_count(misses) - 1, column),
                        report_imperial(page));
}

static void add_section(report *page, const sheet *misses)
{
    report_heading(page, "What a flat Earth costs");
    report_paragraph(page,
                     "One shot is flown over the rotating WGS 84 ellipsoid, which NASA's cases "
                     "check, and over simpler Earths. At %s a flat Earth that stands still misses "
                     "by %s. With the one rotation term it misses by %s, and with the place's own "
                     "gravity too by %s.",
                     last_length(page, misses, 0).text, last_length(page, misses, 1).text,
                     last_length(page, misses, 2).text, last_length(page, misses, 3).text);
    const plot figure = plot_lines(misses, (plot_lines_style){.title = "Miss against WGS 84",
                                                              .y_label = "Miss",
                                                              .log_y = true,
                                                              .imperial = report_imperial(page)});
    report_figure(page, "flat-earth", &figure,
                  "G7 0.4 at 850 m/s, fired 3.5 degrees up and due east at 45 degrees north. The "
                  "miss is taken at equal ranges along a straight line of sight.");
}

bref_status report_earth(report *page, bref_error *err)
{
    bref_trajectory *flights[EARTH_COUNT] = {0};
    const bref_status status = fly_all(flights, err);
    if (status == BREF_OK) {
        sheet *misses = misses_of(flights);
        add_section(page, misses);
        sheet_free(misses);
    }
    for (int k = 0; k < EARTH_COUNT; k++) {
        bref_trajectory_free(flights[k]);
    }
    return status;
}
