#include "core/rows.h"

#include <stdlib.h>

/* A row this near the end, as a share of the spacing, is the end. */
#define SAME_ROW 1e-7

/* A bore within this angle (rad) of square to the line of sight does not point down the range. */
#define LEAST_SLANT 1e-3
#define LEAST_ADVANCE 1e-4 /* the same for a flight */

/* Height above the bore line at the same range, at right angles to the line of sight. For a bore
 * that does not point down the range, at right angles to the bore. */
static double drop_from_bore(const bref_sight *sight, bref_vec3 bore, bref_vec3 position)
{
    const double along = vec3_dot(bore, sight->along);
    const double up = vec3_dot(bore, sight->up);
    const double range = vec3_dot(position, sight->along);
    const double height = vec3_dot(position, sight->up);

    if (along > LEAST_SLANT * fabs(up)) {
        return height - range * up / along;
    }
    return along == 0 && up == 0 ? height : (height * along - range * up) / hypot(along, up);
}

void bref_row_fill_shot(const bref_model *model, bref_vec3 launch, double spin_scale, double time,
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
    row->drop =
        drop_from_bore(&model->sight, vec3_sub(launch, model->shooter_velocity), state->position);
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

bref_status bref_rows_check_count(const char *field, double spacings, bref_error *err)
{
    return spacings - SAME_ROW <= BREF_MAX_ROWS - 1
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "%s: that makes %.6g rows, and the limit is %d",
                           field, spacings + 1, BREF_MAX_ROWS);
}

/* Whether the distance along `axis` grows all the way. */
static bool advances(const bref_path *path, bref_vec3 axis)
{
    for (size_t i = 0; i < path->count; i++) {
        const bref_vec3 velocity = i + 1 < path->count
                                       ? path->nodes[i].state.velocity
                                       : bref_path_state(path, path->end_time).velocity;
        if (!(vec3_dot(velocity, axis) > LEAST_ADVANCE * vec3_norm(velocity))) {
            return false;
        }
    }
    return true;
}

bool bref_rows_by_range(const bref_shot_spec *spec, const bref_model *model, const bref_path *path)
{
    if (spec->step > 0 || spec->interval > 0) {
        return spec->step > 0;
    }
    return spec->range > 0 || (spec->duration == 0 && advances(path, model->sight.along));
}

void bref_row_fill_at_time(const bref_model *model, const bref_path *path, double time,
                           bref_row *row)
{
    const bref_state state = bref_path_state(path, time);
    bref_row_fill(model, path, time, &state, row);
}

void bref_row_fill_at_end(const bref_model *model, const bref_path *path, double range,
                          bref_row *row)
{
    bref_row_fill_at_time(model, path, path->end_time, row);
    if (path->ending == BREF_END_RANGE) {
        bref_row_snap(model, range, row);
    }
}

bref_status bref_rows_fill(const bref_shot_spec *spec, const bref_model *model,
                           const bref_path *path, bref_trajectory *out, bref_error *err)
{
    const bool by_range = bref_rows_by_range(spec, model, path);
    const double given = by_range ? spec->step : spec->interval;
    size_t cursor = 0;
    bref_row last;

    bref_row_fill_at_end(model, path, spec->range, &last);
    const double asked = by_range ? spec->range : spec->duration;
    const double flown = by_range ? last.range : last.time;
    const double whole = asked > 0 ? asked : flown;
    const double spacing = given > 0 ? given : whole / BREF_USUAL_ROWS;
    const double spacings = fmax(1, whole / spacing);

    BREF_TRY(bref_rows_check_count(by_range ? "step" : "interval", spacings, err));
    const size_t count = (size_t)ceil(spacings - SAME_ROW);
    free(out->rows);
    out->rows = malloc((count + 1) * sizeof *out->rows);
    if (!out->rows) {
        return bref_fail_memory(err);
    }
    bref_row_fill_at_time(model, path, 0, out->rows);
    for (out->row_count = 1; out->row_count < count; out->row_count++) {
        const double at = (double)out->row_count * spacing;
        bref_row *row = &out->rows[out->row_count];
        if (by_range ? !bref_row_fill_at_range(model, path, at, &cursor, row) : at >= flown) {
            break;
        }
        if (!by_range) {
            bref_row_fill_at_time(model, path, at, row);
        }
    }
    /* A flight that falls short has no end worth a row, unless that is on the ground. */
    if (!bref_spec_falls_short(spec, path) ||
        (path->ending == BREF_END_FLOOR && spec->has_ground)) {
        out->rows[out->row_count++] = last;
    }
    return BREF_OK;
}
