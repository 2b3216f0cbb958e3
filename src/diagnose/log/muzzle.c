#include "diagnose/log/muzzle.h"

#include "base/constants.h"
#include "base/search.h"

#include <string.h>

/* How near a first row must be to where a straight flight from (0, 0, 0) would put it. */
#define ORIGIN_SLACK 0.15

/* A first row is taken as late if it is this much nearer to the reference then than at the launch:
 * where the log's clock says when, and where nothing but the velocity does. A semi-implicit
 * step's chord is half a tick ahead of the reference's, so a first row at one tick gives 1/3. */
#define NEARER_BY_CLOCK 0.45
#define NEARER_BY_VELOCITY 0.1

/* Where the clock does not start with the log, the speed may also show a fault in the drag. */
#define NEARER_ON_A_RUNNING_CLOCK 0.6

/* How closely a first row must show the fall of exactly one tick. */
#define FALL_SLACK 0.02

static double at_whole_tick(const bref_track *track, double time)
{
    const double tick = track->clock.tick;
    return tick > 0 ? round(time / tick) * tick : time;
}

static bref_status parse_origin(const char *text, double origin[3], bref_error *err)
{
    const char *rest = text;
    for (int i = 0; i < 3 && (i < 2 || *rest); i++) {
        char number[64] = "";
        const size_t length = strcspn(rest, ",");
        memcpy(number, rest, length < sizeof number ? length : 0);
        rest += length + (rest[length] == ',');
        if (bref_quantity_parse(number, BREF_NUMBER, &origin[i], NULL) != BREF_OK ||
            fabs(origin[i]) > BREF_LARGEST_LOGGED || (i == 2 && *rest)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "origin: '%.60s' is not X,Y or X,Y,Z in bare numbers", text);
        }
    }
    return BREF_OK;
}

/* The time of the first row is the log's own, unless its distance shows that to be another clock.
 */
static bref_status take_origin(const bref_log_context *context, bref_track *track, bref_error *err)
{
    double origin[3] = {0};

    BREF_TRY(parse_origin(context->options->origin, origin, err));
    for (int i = 0; i < 3; i++) {
        bref_channel *channel = &track->channels[i];
        channel->origin =
            channel->column.values ? origin[context->log->axes.source[i]] * channel->scale : 0;
    }
    track->origin_is_exact = true;
    const double start = track->clock.start;
    const double by_distance =
        vec3_norm(bref_track_position(track, 0)) / vec3_norm(bref_track_first_velocity(track));
    const bool is_flight_time = by_distance > start / 4 && by_distance < 4 * start;
    bref_track_start_at(track, at_whole_tick(track, is_flight_time ? start : by_distance));
    return track->clock.times[0] < BREF_MAX_FLIGHT_TIME
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "origin: it is too far from the log's first row");
}

static bool left_the_worlds_origin(const bref_track *track)
{
    const double start = track->clock.start;
    const bref_vec3 flown = vec3_scale(bref_track_first_velocity(track), start);

    return start > 0 && start <= 1.01 * track->clock.times[track->count - 1] &&
           vec3_distance(bref_track_world(track, 0), flown) < ORIGIN_SLACK * vec3_norm(flown);
}

/* An impulse shows in the velocity only after the next tick. */
static bool starts_before_impulse(const bref_track *track)
{
    if (!track->has_velocity || track->count < 4 || vec3_norm1(bref_track_velocity(track, 0)) > 0) {
        return false;
    }
    const bref_vec3 second = bref_track_velocity(track, 1);
    return vec3_distance(bref_track_velocity(track, 2), second) < vec3_norm(second) / 4;
}

bref_status bref_muzzle_take(const bref_log_context *context, bref_track *track, bref_error *err)
{
    if (starts_before_impulse(track)) {
        bref_remark(context->assumptions, "Line %d is the muzzle, before the shot has a velocity.",
                    track->lines[0]);
        track->scatter += vec3_norm(bref_track_rounding(track, 0, 0)) / 2;
        track->origin_is_exact = true;
        bref_track_skip(track, 1);
    } else if (context->options->origin) {
        return take_origin(context, track, err);
    } else if (left_the_worlds_origin(track)) {
        bref_remark(context->assumptions,
                    "The shot left (0, 0, 0) at time 0, before the first row.");
        track->origin_is_exact = true;
        bref_track_place(track, bref_track_world(track, 0));
        bref_track_start_at(track, at_whole_tick(track, track->clock.start));
    }
    return BREF_OK;
}

/* A velocity without its heading. */
typedef struct course {
    double speed, climb; /* the angle above the horizontal */
} course;

static course course_of(bref_vec3 velocity)
{
    return (course){vec3_norm(velocity), atan2(velocity.y, hypot(velocity.x, velocity.z))};
}

static double distance_between(course a, course b)
{
    return hypot(a.speed - b.speed, a.speed * (a.climb - b.climb));
}

/* The log's first velocity, to be sought on the reference. */
typedef struct first_row {
    const bref_path *reference;
    course seen;
    double span;  /* of the chord that gave it; 0 if it was logged */
    double noise; /* m/s */
} first_row;

static course course_at(const first_row *first, double time)
{
    const bref_state state = bref_path_state(first->reference, time);
    const bref_vec3 end = bref_path_state(first->reference, time + first->span).position;
    return course_of(first->span > 0 ? vec3_scale(vec3_sub(end, state.position), 1 / first->span)
                                     : state.velocity);
}

static bool is_late_by_clock(const first_row *first, double start)
{
    if (!(start > 0 && start + first->span < first->reference->end_time)) {
        return false;
    }
    const course launch = course_at(first, 0);
    const course late = course_at(first, start);
    const double seen = first->seen.climb;

    /* Or by the climb alone, since a fault in the drag leaves that much as it is. */
    return distance_between(first->seen, late) + first->noise <
               NEARER_BY_CLOCK * distance_between(first->seen, launch) ||
           fabs(seen - late.climb) + first->noise / late.speed <
               NEARER_BY_VELOCITY * fabs(seen - launch.climb);
}

static double climb_above_seen(double time, void *context)
{
    const first_row *first = context;
    return course_at(first, time).climb - first->seen.climb;
}

/* When the reference has both the first row's climb and its speed; 0 if it never has. A fault in
 * the launch would have to be one of speed and elevation at once to pass for that. */
static double time_by_velocity(first_row *first, const bref_track *track)
{
    const double end = first->reference->end_time - first->span;
    const bref_sample low = {0, climb_above_seen(0, first)};
    const bref_sample high = {end, climb_above_seen(end, first)};
    bref_sample root;

    if (!(low.y > 0 && high.y < 0) ||
        !bref_find_root(climb_above_seen, first, low, high, 1e-9, 0, &root)) {
        return 0;
    }
    /* A chord is up to half a tick ahead or behind, by the scheme. */
    const double time = first->span > 0 ? root.x : at_whole_tick(track, root.x);
    const course launch = course_at(first, 0);
    const course late = course_at(first, time);
    const double speed_gap = fabs(first->seen.speed - late.speed) + first->noise;
    const double climb_gap = fabs(first->seen.climb - late.climb) + first->noise / late.speed;
    const bool is_clear = first->span == 0 || time > 1.5 * bref_track_mean_tick(track);

    const double allowed = track->clock.start == 0
                               ? NEARER_BY_VELOCITY * fabs(launch.speed - late.speed)
                               : NEARER_ON_A_RUNNING_CLOCK * fabs(launch.speed - first->seen.speed);

    return is_clear && speed_gap < allowed && climb_gap < NEARER_BY_VELOCITY * low.y
               ? at_whole_tick(track, time)
               : 0;
}

/* A script's first print often follows one tick of the engine, in which its own drag did not act.
 */
static bool fell_for_one_tick(const first_row *first, double tick)
{
    const course launch = course_at(first, 0);
    const course late = course_at(first, tick);
    const double fall = launch.climb - first->seen.climb;
    const double with_drag = launch.climb - late.climb;
    const double without_drag = with_drag * sqrt(late.speed / launch.speed);
    const double slowing = (launch.speed - first->seen.speed) / (launch.speed - late.speed);
    const double noise = first->noise + 4 * BREF_FLOAT32_ROUNDING * launch.speed;

    return fabs(fall - without_drag) + noise / launch.speed < FALL_SLACK * without_drag &&
           fabs(launch.speed - first->seen.speed) > noise && slowing > 0 && slowing < 1;
}

void bref_muzzle_find_late_start(const bref_path *reference, bref_track *track,
                                 bref_remarks *assumptions)
{
    const bool logged = track->has_velocity;
    const size_t row = logged ? 0 : bref_track_stride(track, BREF_CLEAR_CHORD);
    const double span = track->clock.times[row];
    const double tick = track->clock.tick;
    const double rounding = vec3_norm(bref_track_rounding(track, row, logged ? 3 : 0));
    first_row first = {reference, course_of(bref_track_first_velocity(track)), span,
                       logged ? rounding : rounding / span};
    double time = at_whole_tick(track, track->clock.start);

    if (!is_late_by_clock(&first, time)) {
        time = time_by_velocity(&first, track);
    }
    if (time == 0 && logged && tick > 0 && fell_for_one_tick(&first, tick)) {
        time = tick;
    }
    if (time > 0) {
        bref_track_start_at(track, time);
        bref_remark(assumptions,
                    "The first row is %.4g s into the scenario's flight. Its place is not judged: "
                    "give --origin for that.",
                    time);
    }
}
