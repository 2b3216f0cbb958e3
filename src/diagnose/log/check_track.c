/* The verdict on a per-tick log, and the shares of its miss. */
#include "diagnose/log/check_track.h"

#include "base/constants.h"
#include "game/miss.h"

#include <stdlib.h>

enum { MOST_TICKS = 20000000 };

static void take_launch(bref_track_check *job)
{
    const bref_track *track = &job->track;
    const bref_solver *solver = job->inquiry->solver;
    const bref_sight *sight = &solver->model.sight;
    const bool stated = bref_given(job->inquiry->scenario, KEY_SPEED);
    const bref_vec3 seen = bref_track_first_velocity(track);
    bref_suspects *suspects = &job->suspects;
    bref_replay *replay = &job->replay;
    double bearing = 0;

    suspects->seen_speed = vec3_norm(seen);
    suspects->speed = stated ? solver->shot.launch.speed : suspects->seen_speed;
    bref_sight_angles(sight, vec3_unit(seen), &suspects->seen_elevation, &bearing);
    replay->elevation = stated ? solver->shot.launch.elevation : suspects->seen_elevation;
    if (stated && suspects->speed > 0) {
        bref_sight_angles(sight, vec3_unit(solver->shot.launch.velocity), &replay->elevation,
                          &replay->bearing);
    }
    suspects->seen_elevation -= replay->elevation;
    suspects->unknown = (stated ? 0 : BIT(PARAM_SPEED) | BIT(PARAM_ELEVATION)) |
                        (track->heading_is_exact ? 0 : BIT(PARAM_HEADING));
    /* The first ticks may pass before a cap acts. */
    for (size_t i = track->count > 3 ? 2 : 1; i < track->count; i++) {
        suspects->top_speed = fmax(suspects->top_speed, vec3_norm(bref_track_velocity(track, i)));
    }
}

static bref_grain grain_of(const bref_track *track)
{
    const int digits =
        (int)fmax(track->channels[0].column.digits, track->channels[2].column.digits);
    return !bref_track_could_be_float32(track) ? GRAIN_FINE
           : digits > 8                        ? GRAIN_COARSE
                                               : GRAIN_UNKNOWN;
}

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
    const double *times = track->clock.times;
    const double tick = track->clock.tick > 0
                            ? track->clock.tick
                            : (times[track->count - 1] - times[0]) / (double)(track->count - 1);
    if (times[track->count - 1] > MOST_TICKS * tick) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: the log spans more than the limit of %d ticks",
                         inquiry->columns.table.path, MOST_TICKS);
    }
    job->suspects = (bref_suspects){scenario, &inquiry->solver->model, .tick = tick};
    job->replay = (bref_replay){&job->suspects, track, inquiry->solver, .grain = grain_of(track)};
    take_launch(job);
    return bref_suspects_gather(&job->suspects, err);
}

/* Turns the log to the heading that was fitted, and flies the reference beside it. */
static bref_status fly_reference(bref_track_check *job, bref_error *err)
{
    bref_solver *solver = job->inquiry->solver;
    bref_track *track = &job->track;
    bref_hypothesis *best = &job->explanation.best.hypothesis;
    const double duration = track->clock.times[track->count - 1];
    double farthest = 0;

    bref_track_set_heading(track, track->heading + best->value[PARAM_HEADING]);
    best->value[PARAM_HEADING] = 0;
    if (job->suspects.unknown & BIT(PARAM_SPEED)) {
        const bool logged = !job->inquiry->check->explained && track->has_velocity;
        solver->shot.launch.velocity =
            logged ? bref_track_velocity(track, 0) : bref_replay_launch(&job->replay, best);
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
    const bref_sight *sight = &job->suspects.model->sight;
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
    if (flat && windage > 0) {
        bref_remark(&check->assumptions,
                    "The log has two dimensions: the reference's windage, up to %.3g m, is not "
                    "judged.",
                    windage);
    }
}

static bref_miss miss_of(const void *context, const bref_hypothesis *hypothesis)
{
    const bref_track_check *job = context;
    const bref_check *check = job->inquiry->check;
    const bool by_time = check->by_time || job->explanation.best.hypothesis.choice[CHOICE_UNITS];
    bref_follower reference = {&job->inquiry->solver->path, 0};
    double time = 0;
    const bref_vec3 position =
        bref_replay_reach(&job->replay, hypothesis, check->worst_row,
                          by_time ? NAN : check->rows[check->worst_row].range, &time);
    return vec3_is_finite(position) ? miss_at(job, &reference, position, time)
                                    : (bref_miss){NAN, NAN, NAN};
}

/* The usual reasons why nothing explains a log: an impact, or rows that are not ticks. */
static void doubt_the_whole(const bref_track_check *job)
{
    const bref_track *track = &job->track;
    bref_remarks *doubts = &job->inquiry->check->doubts;
    double usual = INFINITY;

    for (size_t i = 1; i + 1 < track->count; i++) {
        const bref_vec3 velocity = bref_track_velocity(track, i);
        const double change = vec3_distance(velocity, bref_track_velocity(track, i - 1));
        if (change > 20 * usual && change > 0.2 * vec3_norm(velocity) && i > 3) {
            bref_remark(
                doubts,
                "The velocity jumps near line %d. If that is an impact, end the log before it.",
                track->lines[i]);
            return;
        }
        usual = isinf(usual) ? change : fmax(change, 0.9 * usual);
    }
    if (job->suspects.tick > 0.04) {
        bref_remark(doubts, "If the rows are several ticks apart, give the game's tick-rate.");
    }
}

static bool aims_itself(const bref_track_check *job)
{
    const bref_scenario *scenario = job->suspects.scenario;
    const bref_sight *sight = &job->suspects.model->sight;
    const bool zeroed = bref_given(scenario, KEY_ZERO);
    const bref_vec3 aim =
        zeroed ? (bref_vec3){scenario->zero, 0, 0} : bref_sight_view(sight, scenario->target);
    bref_hypothesis shot = job->explanation.best.hypothesis;
    double time = 0;

    if (!(shot.causes & BIT(PARAM_ELEVATION)) || !(zeroed || bref_given(scenario, KEY_TARGET))) {
        return false;
    }
    if (zeroed) { /* on a calm day */
        shot.value[PARAM_WIND] = shot.value[PARAM_CORIOLIS] = 0;
    }
    const bref_vec3 hit = bref_sight_view(
        sight, bref_replay_reach(&job->replay, &shot, job->track.count - 1, aim.x, &time));
    return vec3_norm1((bref_vec3){hit.x - aim.x, hit.y - aim.y, 0}) <
           aim.x * (1e-6 + 0.05 * fabs(shot.value[PARAM_ELEVATION]));
}

static void name_causes(const bref_track_check *job)
{
    bref_check *check = job->inquiry->check;
    bref_hypothesis midpoint = job->explanation.best.hypothesis;
    const bref_witness witness = {&job->suspects,
                                  job->replay.elevation + midpoint.value[PARAM_ELEVATION],
                                  aims_itself(job), miss_of, job};

    bref_findings_fill(&witness, &job->explanation, check);
    if (!check->explained) {
        doubt_the_whole(job);
    }
    if (job->track.milliseconds) {
        check->findings[check->finding_count++] =
            (bref_finding){"units",
                           NAN,
                           BREF_NUMBER,
                           "milliseconds",
                           "the times cannot be seconds, and were converted",
                           {0, 0, 0}};
    }
    for (bref_choice choice = 0; choice < CHOICE_COUNT; choice++) {
        midpoint.choice[choice] = 0;
    }
    midpoint.choice[CHOICE_RULE] =
        bref_candidate_of(&job->suspects, &(bref_rule){.scheme = SCHEME_MIDPOINT});
    bref_hypothesis_reset(&job->suspects, &midpoint, job->suspects.unknown);
    check->midpoint_miss = miss_of(job, &midpoint).size;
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
            &job->suspects.model->sight,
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
    BREF_TRY(bref_diagnose_track(job, err));
    BREF_TRY(fly_reference(job, err));
    if (fabs(job->track.heading) > 1e-9) {
        bref_remark(&job->inquiry->check->assumptions,
                    "Downrange is where the shot heads: %.6g deg right of the forward axis.",
                    job->track.heading * 180 / M_PI);
    }
    judge(job);
    name_causes(job);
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
    bref_replay_release(&job->replay);
    bref_suspects_release(&job->suspects);
    free(job->track.clock.times);
    free(job);
    return status;
}
