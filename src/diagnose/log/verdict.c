#include "diagnose/log/verdict.h"

/* The slope only chooses between range and height, so a few degrees are close enough. */
#define CLEAR_SLOPE 30

size_t bref_track_view_stride(const bref_track *track)
{
    return bref_track_stride(track, CLEAR_SLOPE);
}

bref_view bref_track_view(const bref_track *track, const bref_sight *sight, size_t row,
                          size_t stride)
{
    const size_t from = row > stride ? row - stride : 0;
    const size_t to = row + stride < track->count ? row + stride : track->count - 1;
    const bref_state state = {bref_track_position(track, row),
                              bref_track_chord_velocity(track, from, to)};
    return bref_state_view(sight, track->clock.times[row], &state);
}

bref_miss bref_standard_miss(const bref_standard *standard, const bref_view *point)
{
    bref_vec3 match;

    bref_miss_match(standard->path, standard->sight, point, standard->by_time, &match);
    match.z = standard->is_flat ? point->position.z : match.z;
    return bref_miss_between(point->position, match);
}

/* A row against the standard at the same time. */
typedef struct row_gap {
    bref_vec3 gap, velocity; /* the standard's velocity */
    double time_rounding;
} row_gap;

static row_gap gap_at(const bref_standard *standard, const bref_track *track, size_t row)
{
    const bref_clock *clock = &track->clock;
    const double time = fmin(clock->times[row], standard->path->end_time);
    const bref_state state = bref_path_state(standard->path, time);
    row_gap at = {vec3_sub(bref_track_position(track, row), state.position), state.velocity,
                  2 * fmax(clock->rounding, clock->printing) + clock->doubt * time};

    at.gap.z -= bref_spin_drift(standard->path->spin_scale, time);
    at.gap.z = standard->is_flat ? 0 : at.gap.z;
    return at;
}

/* What is left of the gap if the row's time is moved within its rounding. */
static double error_beyond_time(const row_gap *at)
{
    const double shift = vec3_dot(at->gap, at->velocity) / vec3_dot(at->velocity, at->velocity);
    const double allowed = fmax(-at->time_rounding, fmin(shift, at->time_rounding));
    return vec3_norm(vec3_add_scaled(at->gap, at->velocity, -allowed));
}

/* A miss is taken in the plane across its leading axis. Rounding along that axis moves the match
 * along the path, and so adds to the other two by the slope. */
static double miss_beyond_rounding(const bref_standard *standard, const bref_check_row *row,
                                   const bref_view *view, bref_vec3 rounding)
{
    const bref_vec3 along = standard->sight->along;
    const bref_vec3 v = view->velocity;
    const bref_vec3 r = {rounding.x * fabs(along.x) + rounding.y * fabs(along.y),
                         rounding.x * fabs(along.y) + rounding.y * fabs(along.x), rounding.z};
    const bool flat = fabs(v.x) >= fabs(v.y);
    const double leading = flat ? r.x : r.y;
    const double rate = fmax(fabs(v.x), fabs(v.y));
    const double in_plane =
        (flat ? r.y : r.x) + leading * fmin(fmin(fabs(v.x), fabs(v.y)) / rate, 1);
    const double sideways = r.z + leading * fmin(fabs(v.z) / rate, 1);
    const double across =
        sqrt(fmax(0, row->miss.size * row->miss.size - row->miss.right * row->miss.right));

    return hypot(fmax(0, across - in_plane), fmax(0, fabs(row->miss.right) - sideways)) -
           standard->rounding;
}

static bool is_within(const bref_standard *standard, const bref_check_row *row,
                      const bref_view *view, const row_gap *at, bref_vec3 rounding, double within)
{
    const double error = error_beyond_time(at) - vec3_norm(rounding) - standard->rounding;
    return standard->by_time
               ? error <= within
               : error <= 0 || miss_beyond_rounding(standard, row, view, rounding) <= within;
}

static double length_flown(const bref_path *path, double duration)
{
    enum { CHORDS = 64 };
    bref_vec3 from = path->nodes[0].state.position;
    double length = 0;

    for (int i = 1; i <= CHORDS; i++) {
        const bref_vec3 to = bref_path_seen(path, fmin(duration, path->end_time) * i / CHORDS);
        length += vec3_distance(from, to);
        from = to;
    }
    return length;
}

/* How far the row is ahead along the flight, beyond its rounding; or `greatest`, if that is more.
 */
static double greater_lead(const bref_standard *standard, const bref_track *track, size_t row,
                           const row_gap *at, double greatest)
{
    const double speed = vec3_norm(at->velocity);
    const double lead = vec3_dot(at->gap, at->velocity) / speed;

    if (!(fabs(lead) > fabs(greatest))) {
        return greatest;
    }
    const double beyond = fabs(lead) - vec3_norm(bref_track_rounding(track, row, 0)) -
                          standard->rounding - speed * at->time_rounding;
    return beyond > fabs(greatest) ? copysign(beyond, lead) : greatest;
}

void bref_verdict_fill(const bref_standard *standard, const bref_track *track, bref_check *check)
{
    const size_t stride = bref_track_view_stride(track);
    const size_t last = track->count + track->later_rows - 1;
    bref_log_verdict *verdict = &check->log;
    double lead = 0;

    check->by_time = standard->by_time;
    check->row_count = verdict->parting_row = track->count;
    check->max_error = 0;
    for (size_t i = 0; i < track->count; i++) {
        const row_gap at = gap_at(standard, track, i);
        const bref_view view = bref_track_view(track, standard->sight, i, stride);
        bref_check_row *row = &check->rows[i];

        *row = (bref_check_row){track->lines[i], view.time, view.position.x,
                                bref_standard_miss(standard, &view), vec3_norm(at.gap)};
        lead = greater_lead(standard, track, i, &at, lead);
        check->max_error = fmax(check->max_error, row->error);
        if (row->miss.size > check->rows[check->worst_row].miss.size) {
            check->worst_row = i;
        }
        if (i < verdict->parting_row && !(row->miss.size <= check->within) &&
            !is_within(standard, row, &view, &at, bref_track_rounding(track, i, 0),
                       check->within)) {
            verdict->parting_row = i;
        }
    }
    const row_gap end = gap_at(standard, track, last);
    lead = greater_lead(standard, track, last, &end, lead);
    verdict->lag = lead == 0 ? 0 : lead / length_flown(standard->path, track->clock.times[last]);
    check->reasons |= (verdict->parting_row < track->count ? BREF_REASON_MISS : 0) |
                      (fabs(verdict->lag) > verdict->lag_allowed ? BREF_REASON_LAG : 0);
}
