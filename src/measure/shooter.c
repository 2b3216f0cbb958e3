#include "ballref/shooter.h"

#include "base/constants.h"
#include "base/search.h"
#include "input/scenario.h"
#include "measure/solver.h"

static double angle_to(double offset, double range)
{
    return range > 0 ? atan(offset / range) : 0;
}

/* Subtracting from 0 keeps a hold of 0 from being negative. */
bref_hold bref_row_hold(const bref_row *row)
{
    return (bref_hold){0 - angle_to(row->path, row->range), 0 - angle_to(row->windage, row->range)};
}

bref_hold bref_row_clicks(const bref_row *row, double click)
{
    const bref_hold hold = bref_row_hold(row);
    return (bref_hold){round(hold.up / click) + 0.0, round(hold.right / click) + 0.0};
}

bref_lead bref_row_lead(const bref_row *row, double target_speed)
{
    const double distance = target_speed * row->time;
    return (bref_lead){distance, angle_to(distance, row->range)};
}

/* The flight as it passes the line from the eye to one of its own points. */
typedef struct passage {
    const bref_solver *solver;
    bref_vec3 normal; /* to that line, upward */
    double level;     /* the height above it that is sought */
} passage;

static double height_above_level(double time, void *context)
{
    const passage *line = context;
    const bref_vec3 position = bref_path_state(&line->solver->path, time).position;
    return vec3_dot(vec3_sub(position, line->solver->model.sight.eye), line->normal) - line->level;
}

static double climb_rate(double time, void *context)
{
    const passage *line = context;
    return vec3_dot(bref_path_state(&line->solver->path, time).velocity, line->normal);
}

/* NaN if the function has the same sign at both times. */
static double root_between(bref_function *function, passage *line, double early, double late)
{
    const double nanosecond = 1e-9;
    bref_sample root;

    return bref_find_root(function, line, (bref_sample){early, function(early, line)},
                          (bref_sample){late, function(late, line)}, nanosecond, 0, &root)
               ? root.x
               : NAN;
}

/* When the path leaves the target, going from `time` toward `end`; NaN if it does not. It rises to
 * one peak above the line and falls, so it leaves by the top before that peak or by the bottom
 * after it. */
static double leaving_time(passage *line, double height, double time, double end)
{
    const double early = fmin(time, end);
    const double late = fmax(time, end);
    const double turn = root_between(climb_rate, line, early, late);
    const double peak = isnan(turn) ? end : turn;

    line->level = height / 2;
    const double by_top =
        root_between(height_above_level, line, fmin(time, peak), fmax(time, peak));
    line->level = -height / 2;
    return isnan(by_top) ? root_between(height_above_level, line, early, late) : by_top;
}

static double range_at(const bref_solver *solver, double time)
{
    bref_row row;
    return bref_solver_row_at_time(solver, time, &row) ? row.range : NAN;
}

static bref_danger_space danger_space(const bref_solver *solver, const bref_row *row, double height)
{
    const bref_sight *sight = &solver->model.sight;
    const double end = solver->path.end_time;

    if (!(row->range > 0)) {
        return (bref_danger_space){NAN, NAN};
    }
    const bref_vec3 normal =
        vec3_unit(vec3_add_scaled(vec3_scale(sight->up, row->range), sight->along, -row->path));
    passage line = {solver, normal, 0};
    const double time = fmin(row->time, end);
    const double entry = leaving_time(&line, height, time, 0);
    const double leaving = leaving_time(&line, height, time, end);
    const bool lands_first = isnan(leaving) && solver->path.ending == BREF_END_FLOOR;

    return (bref_danger_space){isnan(entry) ? 0 : range_at(solver, entry),
                               range_at(solver, lands_first ? end : leaving)};
}

/* In this time (s) past the last row a shot falls 100 m, below any target. */
static const double TIME_TO_LEAVE = 5;

static bref_status fly_past_rows(bref_solver *solver, const bref_trajectory *trajectory,
                                 bref_scenario *longer, bref_error *err)
{
    const double last = trajectory->rows[trajectory->row_count - 1].time;

    bref_scenario_clear(longer, KEY_RANGE);
    BREF_TRY(bref_scenario_put(longer, KEY_DURATION,
                               fmin(last + TIME_TO_LEAVE, BREF_MAX_FLIGHT_TIME), err));
    return bref_solver_fly(solver, longer, err);
}

bref_status bref_trajectory_danger_spaces(const bref_trajectory *trajectory,
                                          const bref_scenario *scenario, double height,
                                          bref_danger_space spaces[], bref_error *err)
{
    if (!(height > 0 && isfinite(height))) {
        return bref_fail(err, BREF_ERR_INPUT, "a target's height must be more than 0 m, not %g",
                         height);
    }
    bref_scenario longer = *scenario;
    bref_solver *solver = bref_solver_new();
    const bref_status status =
        solver ? fly_past_rows(solver, trajectory, &longer, err) : bref_fail_memory(err);

    for (size_t i = 0; status == BREF_OK && i < trajectory->row_count; i++) {
        spaces[i] = danger_space(solver, &trajectory->rows[i], height);
    }
    bref_solver_free(solver);
    return status;
}
