#include "core/rows.h"

#include "base/constants.h"
#include "core/launch.h"

#include <stdlib.h>

/* A row this near the end, as a share of the spacing, is the end. */
#define SAME_ROW 1e-7

/* Height above the bore line at the same range, at right angles to the line of sight. For a bore
 * that does not point down the range, at right angles to the bore. */
static double drop_from_bore(const bref_sight *sight, bref_vec3 bore, bref_vec3 position)
{
    const double along = vec3_dot(bore, sight->along);
    const double up = vec3_dot(bore, sight->up);
    const double range = vec3_dot(position, sight->along);
    const double height = vec3_dot(position, sight->up);

    if (along > 1e-3 * fabs(up)) {
        return height - range * up / along;
    }
    return along == 0 && up == 0 ? height : (height * along - range * up) / hypot(along, up);
}

void bref_row_fill_shot(const bref_model *model, bref_vec3 bore, double spin_scale, double time,
                        const bref_state *state, bref_row *row)
{
    const bref_vec3 view = bref_sight_view(&model->sight, state->position);
    const bref_place place = bref_earth_place(&model->earth, state->position);

    row->time = time;
    row->position = state->position;
    row->velocity = state->velocity;
    row->range = view.x;
    row->path = view.y;
    row->spin_drift = bref_spin_drift(spin_scale, time);
    row->windage = view.z + row->spin_drift;
    row->drop = drop_from_bore(&model->sight, bore, state->position);
    row->speed = vec3_norm(state->velocity);
    row->mach = bref_model_mach(model, state);
    row->error = NAN;
    row->altitude = model->air.altitude + place.height;
    row->latitude = row->longitude = NAN;
    if (model->earth.round) {
        bref_round_earth_coordinates(&model->earth, place.up, &row->latitude, &row->longitude);
    }
}

void bref_row_fill(const bref_model *model, const bref_path *path, double time,
                   const bref_state *state, bref_row *row)
{
    bref_row_fill_shot(model, path->nodes[0].state.velocity, path->spin_scale, time, state, row);
}

void bref_row_snap(const bref_model *model, double range, bref_row *row)
{
    row->position = vec3_add_scaled(row->position, model->sight.along, range - row->range);
    row->range = range;
}

BREF_FLATTEN bool bref_row_fill_at_range(const bref_model *model, const bref_path *path,
                                         double range, size_t *cursor, bref_row *row)
{
    double time = 0;
    bref_state state;

    if (!bref_path_reaches(path, model->sight.along, range, cursor, &time, &state)) {
        return false;
    }
    bref_row_fill(model, path, time, &state, row);
    bref_row_snap(model, range, row);
    return true;
}

static bref_status check_count(const bref_scenario *scenario, bref_key_id key, double spacings,
                               bref_error *err)
{
    return spacings - SAME_ROW <= BREF_MAX_ROWS - 1
               ? BREF_OK
               : bref_refuse(scenario, key, err, "that makes %.6g rows, and the limit is %d",
                             spacings + 1, BREF_MAX_ROWS);
}

bref_status bref_rows_check_count(const bref_scenario *scenario, bref_error *err)
{
    if (bref_given(scenario, KEY_STEP)) {
        return check_count(scenario, KEY_STEP, scenario->range / scenario->step, err);
    }
    return bref_given(scenario, KEY_INTERVAL)
               ? check_count(scenario, KEY_INTERVAL, scenario->duration / scenario->interval, err)
               : BREF_OK;
}

bool bref_rows_by_range(const bref_scenario *scenario, const bref_model *model,
                        const bref_path *path)
{
    if (bref_given(scenario, KEY_STEP) || bref_given(scenario, KEY_INTERVAL)) {
        return bref_given(scenario, KEY_STEP);
    }
    return bref_given(scenario, KEY_RANGE) ||
           (!bref_given(scenario, KEY_DURATION) && bref_path_advances(path, model->sight.along));
}

static void fill_at_time(const bref_model *model, const bref_path *path, double time, bref_row *row)
{
    const bref_state state = bref_path_state(path, time);
    bref_row_fill(model, path, time, &state, row);
}

void bref_row_fill_at_end(const bref_model *model, const bref_path *path, double range,
                          bref_row *row)
{
    fill_at_time(model, path, path->end_time, row);
    if (path->ending == BREF_END_RANGE) {
        bref_row_snap(model, range, row);
    }
}

bref_status bref_rows_fill(const bref_scenario *scenario, const bref_model *model,
                           const bref_path *path, bref_trajectory *out, bref_error *err)
{
    const bool by_range = bref_rows_by_range(scenario, model, path);
    const bref_key_id key = by_range ? KEY_STEP : KEY_INTERVAL;
    size_t cursor = 0;
    bref_row last;

    bref_row_fill_at_end(model, path, scenario->range, &last);
    const double asked = by_range ? scenario->range : scenario->duration;
    const double flown = by_range ? last.range : last.time;
    const double whole = asked > 0 ? asked : flown;
    const double spacing = !bref_given(scenario, key) ? whole / 10
                           : by_range                 ? scenario->step
                                                      : scenario->interval;
    const double spacings = fmax(1, whole / spacing);

    BREF_TRY(check_count(scenario, key, spacings, err));
    const size_t count = (size_t)ceil(spacings - SAME_ROW);
    free(out->rows);
    out->rows = malloc((count + 1) * sizeof *out->rows);
    if (!out->rows) {
        return bref_fail_memory(err);
    }
    fill_at_time(model, path, 0, out->rows);
    for (out->row_count = 1; out->row_count < count; out->row_count++) {
        const double at = (double)out->row_count * spacing;
        bref_row *row = &out->rows[out->row_count];
        if (by_range ? !bref_row_fill_at_range(model, path, at, &cursor, row) : at >= flown) {
            break;
        }
        if (!by_range) {
            fill_at_time(model, path, at, row);
        }
    }
    /* A flight that falls short has no end worth a row, unless that is on the ground. */
    if (!bref_path_falls_short(scenario, path) ||
        (path->ending == BREF_END_FLOOR && bref_given(scenario, KEY_GROUND))) {
        out->rows[out->row_count++] = last;
    }
    return BREF_OK;
}

void bref_trajectory_describe(bref_trajectory *out, const bref_scenario *scenario,
                              const bref_model *model, const bref_launch *launch,
                              const bref_path *path)
{
    out->launch = *launch;
    out->air = model->air.muzzle;
    out->mass = model->bullet.mass;
    out->stability = bref_spin_stability(&model->bullet, launch->speed, &model->air.muzzle);
    out->round_earth = model->earth.round;
    out->notes |= path->notes | bref_model_notes(scenario);
    if (bref_path_falls_short(scenario, path)) {
        out->notes = (out->notes | BREF_NOTE_OUT_OF_REACH) & ~(unsigned)BREF_NOTE_LEFT_ATMOSPHERE;
    }
}

void bref_trajectory_free(bref_trajectory *trajectory)
{
    if (trajectory) {
        free(trajectory->rows);
        free(trajectory->events);
        free(trajectory);
    }
}
