/* A row's error is estimated as the sum of:
 *   - the most that it, or a row before it, moved between the last two passes, of which the second
 *     is 128 times finer;
 *   - the finer pass's own step and interpolation estimates;
 *   - rounding, as a random walk over the steps; and the error of a zero.
 * All of that is at a given time. A row found at a range or on the ground has it magnified. */
#include "core/bound.h"

#include "base/constants.h"
#include "core/rows.h"

#include <float.h>

#define REFINEMENT 128
#define GREATEST_MAGNIFICATION 1e12
enum { MAX_PASSES = 6 };

/* An error moves the place where the path meets a surface by itself over the sine of the angle. */
static double magnification(const bref_solver *solver, bool by_range, const bref_row *row)
{
    const bool is_last = row->time == solver->path.end_time;
    const bref_ending ending = solver->path.ending;

    if (row->time == 0 || (is_last ? ending == BREF_END_TIME : !by_range)) {
        return 1;
    }
    const bref_vec3 normal = is_last && ending == BREF_END_FLOOR
                                 ? bref_earth_place(&solver->model.earth, row->position).up
                                 : solver->model.sight.along;
    const double ratio = row->speed / fabs(vec3_dot(row->velocity, normal));
    return ratio < GREATEST_MAGNIFICATION ? ratio : GREATEST_MAGNIFICATION;
}

static double rounding(const bref_solver *solver, size_t steps, const bref_row *row)
{
    const double speed = fmax(solver->shot.launch.speed, row->speed);
    const double size = vec3_norm(row->position) + speed * row->time;
    const bool from_centre = solver->model.earth.round && solver->path.ending == BREF_END_FLOOR &&
                             row->time == solver->path.end_time;
    return DBL_EPSILON *
           ((2 + sqrt((double)steps)) * size + (from_centre ? 2 * solver->model.earth.radius : 0));
}

/* Returns whether a finer pass could bring a row that is outside the tolerance within it. */
static bool assign_errors(const bref_solver *solver, const bref_scenario *scenario,
                          const bref_path *coarse, bref_trajectory *out)
{
    const bref_path *fine = &solver->path;
    const bool by_range = bref_rows_by_range(scenario, &solver->model, fine);
    bool improvable = false;
    double moved = 0;

    out->notes &= ~(unsigned)BREF_NOTE_TOLERANCE_UNMET;
    out->rows[0].error = 0;
    for (bref_row *row = out->rows + 1; row < out->rows + out->row_count; row++) {
        const size_t index = bref_path_index(fine, row->time);
        const bref_segment segment =
            bref_segment_between(&fine->nodes[index], &fine->nodes[index + 1], false);
        const bref_vec3 position = bref_segment_state(&segment, row->time).position;

        moved = fmax(moved, vec3_distance(position, bref_path_state(coarse, row->time).position));
        const double stepping = moved + fine->nodes[index + 1].drift + bref_segment_error(&segment);
        const double rest =
            rounding(solver, index + 1, row) + solver->shot.launch.aim_error * vec3_norm(position);
        row->error = magnification(solver, by_range, row) * (stepping + rest);
        if (row->error > scenario->tolerance) {
            out->notes |= BREF_NOTE_TOLERANCE_UNMET;
            improvable = improvable || stepping > rest / 2;
        }
    }
    return improvable;
}

bref_status bref_bound_rows(bref_solver *solver, const bref_scenario *scenario,
                            bref_trajectory *out, bref_error *err)
{
    bref_path *coarse = &solver->spare[0];
    double tolerance = scenario->tolerance;
    bool improvable = true;

    BREF_TRY(bref_solver_refly(solver, tolerance, err));
    for (int pass = 0; pass < MAX_PASSES && improvable; pass++) {
        const bref_path last = solver->path;
        solver->path = *coarse;
        *coarse = last;
        tolerance /= REFINEMENT;
        solver->integrator.first_cut = pass % 2 ? 0.3 : 0.5;
        BREF_TRY(bref_solver_refly(solver, tolerance, err));
        BREF_TRY(bref_rows_fill(scenario, &solver->model, &solver->path, out, err));
        improvable =
            assign_errors(solver, scenario, coarse, out) && solver->path.count < BREF_MAX_STEPS / 4;
    }
    return BREF_OK;
}
