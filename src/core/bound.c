#include "core/bound.h"

#include "core/rows.h"

#include <float.h>

/* Keeps the bound of a row on a tangent finite. */
#define GREATEST_CONDITION 1e12

static bool is_on_floor(const bref_path *path, const bref_row *row)
{
    return row->time == path->end_time && path->ending == BREF_END_FLOOR;
}

static double condition_number(const bref_model *model, const bref_path *path, bool by_range,
                               const bref_row *row)
{
    if (row->time == path->end_time ? path->ending == BREF_END_TIME : !by_range) {
        return 1;
    }
    const bref_vec3 normal = is_on_floor(path, row)
                                 ? bref_earth_place(&model->earth, row->position).up
                                 : model->sight.along;
    return fmin(bref_crossing_condition(row->velocity, normal), GREATEST_CONDITION);
}

/* A height on a round Earth is a difference of two distances from its centre. */
static double rounding(const bref_model *model, const bref_path *path, size_t steps,
                       const bref_row *row)
{
    const double speed = fmax(vec3_norm(path->nodes[0].state.velocity), row->speed);
    const double size = vec3_norm(row->position) + speed * row->time;
    const double radii = model->earth.round && is_on_floor(path, row) ? 2 * model->earth.radius : 0;
    return DBL_EPSILON * ((2 + sqrt((double)steps)) * size + radii);
}

bool bref_bound_rows(const bref_shot_spec *spec, const bref_model *model, const bref_launch *launch,
                     const bref_path *coarse, const bref_path *fine, bref_trajectory *out)
{
    const bool by_range = bref_rows_by_range(spec, model, fine);
    bool improvable = false;
    double moved = 0;

    out->notes &= ~(unsigned)BREF_NOTE_TOLERANCE_UNMET;
    out->rows[0].error = 0;
    for (bref_row *row = out->rows + 1; row < out->rows + out->row_count; row++) {
        const size_t index = bref_path_index(fine, row->time);
        const bref_node *node = &fine->nodes[index];
        const bref_segment segment = bref_segment_between(node, node + 1, false);
        const bref_vec3 position = bref_segment_state(&segment, row->time).position;

        moved = fmax(moved, vec3_distance(position, bref_path_state(coarse, row->time).position));
        const double stepping = moved + node[1].error + bref_segment_error(&segment);
        const double rest =
            rounding(model, fine, index + 1, row) + launch->aim_error * vec3_norm(position);
        row->error = condition_number(model, fine, by_range, row) * (stepping + rest);
        if (row->error > spec->tolerance) {
            out->notes |= BREF_NOTE_TOLERANCE_UNMET;
            improvable = improvable || stepping > rest / 2;
        }
    }
    return improvable;
}
