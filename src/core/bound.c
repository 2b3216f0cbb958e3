#include "core/bound.h"

#include "core/rows.h"

#include <float.h>

/* Keeps the bound of a row on a tangent finite. */
#define GREATEST_CONDITION 1e12

static double condition_number(const bref_model *model, bref_ending surface, const bref_row *row)
{
    if (surface == BREF_END_TIME) {
        return 1;
    }
    const bref_vec3 normal = surface == BREF_END_FLOOR
                                 ? bref_earth_place(&model->earth, row->position).up
                                 : model->sight.along;
    return fmin(bref_crossing_condition(row->velocity, normal), GREATEST_CONDITION);
}

/* Rounding and the aim. A height on a round Earth is a difference of two distances from its centre.
 */
static double lasting_error(const bref_model *model, const bref_launch *launch, bref_ending surface,
                            size_t steps, const bref_row *row)
{
    const double distance = vec3_norm(row->position);
    const double size = distance + fmax(vec3_norm(launch->velocity), row->speed) * row->time;
    const double radii =
        model->earth.round && surface == BREF_END_FLOOR ? 2 * model->earth.radius : 0;
    return DBL_EPSILON * ((2 + sqrt((double)steps)) * size + radii) + launch->aim_error * distance;
}

double bref_bound_of_row(const bref_model *model, const bref_launch *launch, bref_ending surface,
                         size_t steps, double stepping, const bref_row *row)
{
    return condition_number(model, surface, row) *
           (stepping + lasting_error(model, launch, surface, steps, row));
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
        const bref_ending surface = row->time == fine->end_time ? fine->ending
                                    : by_range                  ? BREF_END_RANGE
                                                                : BREF_END_TIME;
        row->error = bref_bound_of_row(model, launch, surface, index + 1, stepping, row);
        if (row->error > spec->tolerance) {
            out->notes |= BREF_NOTE_TOLERANCE_UNMET;
            improvable =
                improvable || stepping > lasting_error(model, launch, surface, index + 1, row) / 2;
        }
    }
    return improvable;
}
