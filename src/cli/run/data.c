/* A run, for programs. */
#include "cli/run/run.h"

#include <math.h>
#include <stdlib.h>

const effect_name EFFECT_NAMES[BREF_EFFECT_COUNT] = {
    [BREF_EFFECT_WIND] = {"wind", "Wind"},
    [BREF_EFFECT_CORIOLIS] = {"coriolis", "Coriolis"},
    [BREF_EFFECT_SPIN] = {"spin", "Spin"},
    [BREF_EFFECT_HUMIDITY] = {"humidity", "Humidity"},
    [BREF_EFFECT_LAYERED_AIR] = {"layered_air", "Layered air"},
    [BREF_EFFECT_LINEAR_CD] = {"linear_cd", "Linear Cd"},
    [BREF_EFFECT_METRO_AIR] = {"metro_air", "Metro air"},
    [BREF_EFFECT_ROUND_EARTH] = {"round_earth", "Round Earth"},
};

const char *event_name(bref_event_kind kind)
{
    static const char *const names[] = {"apex", "mach-1", "sight-line", "ground"};
    return names[kind];
}

static void add_budget(sheet *rows, const run_result *result, size_t row)
{
    for (size_t effect = 0; result->budget && effect < BREF_EFFECT_COUNT; effect++) {
        sheet_add(rows, result->budget[effect * result->trajectory->row_count + row].size);
    }
}

sheet *run_budget_sheet(const run_result *result, quantity_kind kind)
{
    const bool by_time = result->tick.by_time;
    sheet *rows = sheet_new(by_time ? &(sheet_column){"time", "Time", KIND_TIME}
                                    : &(sheet_column){"range", "Range", KIND_DISTANCE},
                            1);

    for (size_t effect = 0; effect < BREF_EFFECT_COUNT; effect++) {
        sheet_add_column(rows, EFFECT_NAMES[effect].name, EFFECT_NAMES[effect].heading, kind);
    }
    for (size_t i = 0; i < result->trajectory->row_count; i++) {
        sheet_add(rows,
                  by_time ? result->trajectory->rows[i].time : result->trajectory->rows[i].range);
        add_budget(rows, result, i);
    }
    return rows;
}

void run_print_csv(const run_result *result)
{
    const bref_trajectory *trajectory = result->trajectory;
    sheet *rows = sheet_new(NULL, 0);

    rows_add_columns(rows, trajectory);
    shooter_add_columns(rows, &result->shooter);
    for (size_t effect = 0; result->budget && effect < BREF_EFFECT_COUNT; effect++) {
        char *name = text_format("budget_%s", EFFECT_NAMES[effect].name);
        sheet_add_column(rows, name, NULL, KIND_OFFSET);
        free(name);
    }
    sheet_stream_csv(rows, stdout);
    for (size_t i = 0; i < trajectory->row_count; i++) {
        rows_add(rows, trajectory, &trajectory->rows[i]);
        shooter_add(rows, &result->shooter, trajectory, i);
        add_budget(rows, result, i);
    }
    sheet_free(rows);
}

static json_t *published_json(const bref_published_check *check)
{
    if (check->verdict == BREF_NOT_COVERED) {
        return json_pack("{ss ss}", "status", "not-covered", "reason", check->reason);
    }
    return json_pack("{ss ss sI sf sf sf sf sf}", "status",
                     check->verdict == BREF_PASS ? "pass" : "fail", "source", check->source, "rows",
                     (json_int_t)check->row_count, "mach_from", check->mach_from, "mach_to",
                     check->mach_to, "distance_m", check->distance, "difference_m",
                     check->difference, "allowed_m", check->allowed);
}

static json_t *miss_json(bref_miss miss)
{
    return json_pack("{so so so so}", "size_m", json_of_number(miss.size), "up_m",
                     json_of_number(miss.up), "right_m", json_of_number(miss.right), "along_m",
                     json_of_number(miss.along));
}

static json_t *tick_miss_json(const bref_tick_miss *at)
{
    return json_pack("{sf sf so so so}", "range_m", at->range, "time_s", at->time, "miss",
                     miss_json(at->miss), "stepping_error", miss_json(at->stepping), "model_error",
                     miss_json(at->physics));
}

static json_t *tick_json(const run_result *result)
{
    const bref_tick_check *tick = &result->tick;
    const bool failed = result->tick_status != BREF_OK;
    const bool compared = !failed && (tick->last.time > 0 || !tick->falls_short);

    return json_pack("{ss sf so sf sb sb so* so* so*}", "model", tick->model, "tick_rate_hz",
                     tick->tick_rate, "max_miss_m",
                     json_of_number(compared ? tick->worst.miss.size : NAN), "elevation_rad",
                     tick->elevation, "by_time", tick->by_time, "falls_short", tick->falls_short,
                     "worst", compared ? tick_miss_json(&tick->worst) : NULL, "last",
                     compared ? tick_miss_json(&tick->last) : NULL, "failure",
                     failed ? json_of_text(result->tick_error.message) : NULL);
}

static json_t *events_json(const bref_trajectory *trajectory)
{
    json_t *events = json_array();
    for (size_t i = 0; i < trajectory->event_count; i++) {
        const bref_row *row = &trajectory->events[i].row;
        json_array_append_new(events,
                              json_pack("{ss sf sf sf sf sf sf sf}", "kind",
                                        event_name(trajectory->events[i].kind), "time_s", row->time,
                                        "range_m", row->range, "x_m", row->position.x, "y_m",
                                        row->position.y, "z_m", row->position.z, "path_m",
                                        row->path, "speed_mps", row->speed));
    }
    return events;
}

static void add_requested(json_t *head, const run_result *result)
{
    const bref_point_blank *blank = &result->point_blank;

    if (result->has_reach) {
        json_object_set_new(head, "max_range",
                            json_pack("{sf sf sf}", "range_m", result->reach.distance,
                                      "elevation_rad", result->reach.elevation, "time_s",
                                      result->reach.time));
    }
    if (result->has_point_blank) {
        json_object_set_new(head, "point_blank",
                            json_pack("{sf sf sf sf}", "near_m", blank->near_range, "far_m",
                                      blank->far_range, "zero_m", blank->zero, "elevation_rad",
                                      blank->elevation));
    }
    if (result->budget) {
        sheet *budget = run_budget_sheet(result, KIND_OFFSET);
        json_object_set_new(head, "budget", sheet_to_json(budget));
        sheet_free(budget);
    }
}

void run_print_json(const run_result *result)
{
    const bref_trajectory *trajectory = result->trajectory;
    const bref_air_state *air = &trajectory->air;
    json_t *notes = json_array();
    sheet *rows = sheet_new(NULL, 0);

    for (unsigned bit = 1; bit <= trajectory->notes; bit <<= 1) {
        if (trajectory->notes & bit) {
            json_array_append_new(notes, json_string(bref_note_text((bref_note)bit)));
        }
    }
    json_t *head = must_have(
        json_pack("{sf sf sf so* s{sf sf sf sf sf} sb sb so s{so so} so}", "elevation_rad",
                  trajectory->launch.elevation, "bearing_rad", trajectory->launch.bearing,
                  "muzzle_speed_mps", trajectory->launch.speed, "stability",
                  trajectory->stability > 0 ? json_real(trajectory->stability) : NULL, "air",
                  "density_kgm3", air->density, "temperature_k", air->temperature, "pressure_pa",
                  air->pressure, "humidity", air->humidity, "sound_speed_mps", air->sound_speed,
                  "reached", !(trajectory->notes & BREF_NOTE_OUT_OF_REACH), "tolerance_met",
                  !(trajectory->notes & BREF_NOTE_TOLERANCE_UNMET), "notes", notes, "checks",
                  "published", published_json(&result->published), "tick", tick_json(result),
                  "events", events_json(trajectory)));
    add_requested(head, result);
    rows_add_columns(rows, trajectory);
    shooter_add_columns(rows, &result->shooter);
    sheet_stream_json(rows, stdout, head, "rows");
    for (size_t i = 0; i < trajectory->row_count; i++) {
        rows_add(rows, trajectory, &trajectory->rows[i]);
        shooter_add(rows, &result->shooter, trajectory, i);
    }
    sheet_free(rows);
    json_decref(head);
}
