/* The verdict on a per-tick log. */
#include "diagnose/identify/identify.h"

#include "base/constants.h"
#include "game/miss.h"

#include <stdlib.h>

enum { MOST_TICKS = 20000000 };

typedef struct bref_track_check {
    bref_inquiry *inquiry;
    bref_track track;
    bref_diagnosis *diagnosis;
} bref_track_check;

static bref_status prepare(bref_track_check *job, bref_error *err)
{
    bref_inquiry *inquiry = job->inquiry;
    const bref_scenario *scenario = inquiry->scenario;
    const bool stated = bref_given(scenario, KEY_SPEED);
    bref_track *track = &job->track;

    if (stated) {
        BREF_TRY(bref_inquiry_aim(inquiry, scenario, err));
    } else {
        bref_remark(&inquiry->check->assumptions,
                    "The scenario gives no speed, so the launch is the log's.");
    }
    BREF_TRY(bref_track_take(&inquiry->columns, scenario, inquiry->options,
                             stated ? &inquiry->solver->shot.launch.velocity : NULL, track,
                             &inquiry->check->assumptions, err));
    if (track->clock.times[track->count - 1] > MOST_TICKS * bref_track_mean_tick(track)) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: the log spans more than the limit of %d ticks",
                         inquiry->columns.table.path, MOST_TICKS);
    }
    return BREF_OK;
}

static bref_status fly_reference(bref_track_check *job, bref_error *err)
{
    bref_solver *solver = job->inquiry->solver;
    bref_track *track = &job->track;
    const double duration = track->clock.times[track->count - 1];
    double farthest = 0;

    if (!bref_given(job->inquiry->scenario, KEY_SPEED)) {
        solver->shot.launch.velocity = bref_diagnosis_launch(job->diagnosis);
        solver->shot.launch.speed = vec3_norm(solver->shot.launch.velocity);
    }
    BREF_TRY(bref_inquiry_fly(job->inquiry, bref_goal_at_time(duration), err));
    job->inquiry->check->by_time = !bref_path_advances(&solver->path, solver->model.sight.along);
    for (size_t i = 0; i < track->count; i++) {
        farthest =
            fmax(farthest, vec3_dot(bref_track_position(track, i), solver->model.sight.along));
    }
    const bref_vec3 end = bref_path_state(&solver->path, duration).position;
    if (job->inquiry->check->by_time || vec3_dot(end, solver->model.sight.along) > farthest) {
        return BREF_OK;
    }
    const double patience = fmin(4 * duration, BREF_MAX_FLIGHT_TIME);
    return bref_inquiry_fly(
        job->inquiry, (bref_goal){patience, solver->model.sight.along, 1.01 * farthest, -INFINITY},
        err);
}

/* At the same range; at the same time where the reference has no one point at that range. */
static bref_miss miss_at(const bref_track_check *job, bref_follower *reference, bref_vec3 position,
                         double time)
{
    const bref_sight *sight = &job->inquiry->solver->model.sight;
    const bref_path *path = reference->path;
    bref_vec3 view = bref_sight_view(sight, position);
    bref_vec3 right;

    if (vec3_dot(path->nodes[reference->cursor].state.position, sight->along) > view.x) {
        reference->cursor = 0;
    }
    const size_t cursor = reference->cursor;
    if (job->inquiry->check->by_time || view.x < 0 ||
        !bref_view_at_range(reference, sight, view.x, &right)) {
        reference->cursor = cursor;
        right = bref_sight_view(sight, bref_path_seen(path, fmin(time, path->end_time)));
    }
    view.z = bref_track_is_flat(&job->track) ? right.z : view.z;
    return bref_miss_between(view, right);
}

/* How much of a row's miss its printing may have made. */
static double rounding_across(const bref_track_check *job, size_t row)
{
    const bref_vec3 rounding = bref_track_rounding(&job->track, row, 0);
    const bref_vec3 velocity = bref_track_velocity(&job->track, row);
    return hypot(rounding.y + rounding.x * fmin(fabs(velocity.y / velocity.x), 1), rounding.z);
}

static void judge(const bref_track_check *job)
{
    const bref_track *track = &job->track;
    const bref_solver *solver = job->inquiry->solver;
    const bool flat = bref_track_is_flat(track);
    bref_check *check = job->inquiry->check;
    bref_follower reference = {&solver->path, 0};
    double windage = 0;

    check->pass = true;
    check->max_error = 0;
    for (size_t i = 0; i < track->count; i++) {
        const bref_vec3 position = bref_track_position(track, i);
        const double time = track->clock.times[i];
        bref_vec3 right = bref_path_seen(&solver->path, time);
        bref_check_row *row = &check->rows[i];

        windage = fmax(windage, fabs(right.z));
        right.z = flat ? position.z : right.z;
        *row = (bref_check_row){
            track->lines[i], time, vec3_dot(position, solver->model.sight.along),
            miss_at(job, &reference, position, time), vec3_distance(position, right)};
        check->max_error = fmax(check->max_error, row->error);
        check->worst_row =
            row->miss.size > check->rows[check->worst_row].miss.size ? i : check->worst_row;
        check->pass = check->pass && (row->miss.size <= check->within ||
                                      row->miss.size <= check->within + rounding_across(job, i));
    }
    check->reasons = check->pass ? 0 : BREF_REASON_MISS;
    if (flat && windage > 0) {
        bref_remark(&check->assumptions,
                    "The log has two dimensions: the reference's windage, up to %.3g m, is not "
                    "judged.",
                    windage);
    }
}

static bref_miss miss_of(const void *context, bref_vec3 position, double time)
{
    const bref_track_check *job = context;
    bref_follower reference = {&job->inquiry->solver->path, 0};
    return miss_at(job, &reference, position, time);
}

/* Between two rows the log is the straight segment. */
static void compare_published(const bref_track_check *job)
{
    const bref_track *track = &job->track;
    const bref_check *check = job->inquiry->check;
    size_t row = 1;

    for (size_t i = 0; i < check->comparison_count; i++) {
        bref_published_comparison *at = &check->comparisons[i];
        while (row < track->count && check->rows[row].range < at->range) {
            row++;
        }
        if (row == track->count || check->rows[row - 1].range > at->range) {
            continue;
        }
        const double share = (at->range - check->rows[row - 1].range) /
                             (check->rows[row].range - check->rows[row - 1].range);
        const bref_vec3 from = bref_track_position(track, row - 1);
        const bref_vec3 view = bref_sight_view(
            &job->inquiry->solver->model.sight,
            vec3_add_scaled(from, vec3_sub(bref_track_position(track, row), from), share));
        const double speed = (1 - share) * vec3_norm(bref_track_velocity(track, row - 1)) +
                             share * vec3_norm(bref_track_velocity(track, row));
        at->log = (bref_card_figures){view.y, bref_track_is_flat(track) ? NAN : view.z,
                                      track->has_velocity ? speed : NAN};
    }
}

static bref_status examine(bref_track_check *job, bref_error *err)
{
    BREF_TRY(prepare(job, err));
    BREF_TRY(bref_diagnosis_identify(job->inquiry, &job->track, &job->diagnosis, err));
    BREF_TRY(fly_reference(job, err));
    if (fabs(job->track.heading) > 1e-9) {
        bref_remark(&job->inquiry->check->assumptions,
                    "Downrange is where the shot heads: %.6g deg right of the forward axis.",
                    job->track.heading * 180 / M_PI);
    }
    judge(job);
    BREF_TRY(bref_diagnosis_name_causes(job->diagnosis, &(bref_judge){miss_of, job}, err));
    compare_published(job);
    return BREF_OK;
}

bref_status bref_check_track(bref_inquiry *inquiry, bref_error *err)
{
    bref_track_check *job = calloc(1, sizeof *job);
    if (!job) {
        return bref_fail_memory(err);
    }
    job->inquiry = inquiry;
    const bref_status status = examine(job, err);
    bref_diagnosis_free(job->diagnosis);
    free(job->track.clock.times);
    free(job);
    return status;
}
