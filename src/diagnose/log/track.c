#include "diagnose/log/track.h"

#include "base/constants.h"
#include "diagnose/log/axes.h"
#include "input/words.h"

#include <stdlib.h>
#include <string.h>

static const double LARGEST_VALUE = 1e15;

static double reading(const bref_channel *channel, size_t row)
{
    return channel->column.values ? channel->column.values[row] * channel->scale : 0;
}

static bref_vec3 turned(const bref_track *track, size_t row, int first)
{
    const bref_channel *c = &track->channels[first];
    const double forward = reading(&c[0], row) - c[0].origin;
    const double right = reading(&c[2], row) - c[2].origin;
    return (bref_vec3){track->cosine * forward + track->sine * right,
                       reading(&c[1], row) - c[1].origin,
                       track->cosine * right - track->sine * forward};
}

void bref_track_set_heading(bref_track *track, double heading)
{
    track->heading = heading;
    track->cosine = cos(heading);
    track->sine = sin(heading);
}

bref_vec3 bref_track_position(const bref_track *track, size_t row)
{
    return turned(track, row, 0);
}

static bref_vec3 chord_velocity(const bref_track *track, size_t from, size_t to)
{
    return vec3_scale(vec3_sub(turned(track, to, 0), turned(track, from, 0)),
                      1 / (track->clock.times[to] - track->clock.times[from]));
}

bref_vec3 bref_track_velocity(const bref_track *track, size_t row)
{
    const size_t from = row + 1 < track->count ? row : row - 1;
    return track->has_velocity ? turned(track, row, 3) : chord_velocity(track, from, from + 1);
}

bref_vec3 bref_track_world(const bref_track *track, size_t row)
{
    const bref_channel *c = track->channels;
    return (bref_vec3){reading(&c[0], row), reading(&c[1], row), reading(&c[2], row)};
}

bref_vec3 bref_track_spread(const bref_track *track, bref_vec3 sizes)
{
    const double c = fabs(track->cosine);
    const double s = fabs(track->sine);
    return (bref_vec3){c * fabs(sizes.x) + s * fabs(sizes.z), fabs(sizes.y),
                       s * fabs(sizes.x) + c * fabs(sizes.z)};
}

bref_vec3 bref_track_rounding(const bref_track *track, size_t row, int first)
{
    double sizes[3] = {0};
    for (int i = 0; i < 3; i++) {
        const bref_channel *channel = &track->channels[first + i];
        const bref_column *column = &channel->column;
        if (column->values) {
            const bool shifted = channel->origin != 0 && !track->origin_is_exact;
            sizes[i] =
                channel->scale * (bref_column_rounding(column, column->values[row]) +
                                  (shifted ? bref_column_rounding(column, column->values[0]) : 0));
        }
    }
    return bref_track_spread(track, (bref_vec3){sizes[0], sizes[1], sizes[2]});
}

bool bref_track_could_be_float32(const bref_track *track)
{
    bool could = true;
    for (int i = 0; i < BREF_CHANNELS; i++) {
        const bref_column *column = &track->channels[i].column;
        could = could && (!column->values || bref_column_could_be_float32(column, track->count));
    }
    return could;
}

/* The first row that lies well clear of the first one's rounding, within a quarter of the log. */
static size_t first_clear_row(const bref_track *track)
{
    size_t row = 1;
    while (8 * row < track->count && vec3_distance(turned(track, row, 0), turned(track, 0, 0)) <
                                         1000 * vec3_norm(bref_track_rounding(track, row, 0))) {
        row *= 2;
    }
    return row;
}

bref_vec3 bref_track_first_velocity(const bref_track *track)
{
    return track->has_velocity ? turned(track, 0, 3)
                               : chord_velocity(track, 0, first_clear_row(track));
}

static bref_status take_channel(const bref_table *table, const bref_column *column, bool velocity,
                                bref_channel *channel, bref_error *err)
{
    bref_unit unit = {1, 0};
    BREF_TRY(bref_table_require(table, column, false, err));
    if (*column->unit) {
        BREF_TRY(bref_table_unit(table, column, velocity ? BREF_SPEED : BREF_LENGTH, &unit, err));
    }
    for (size_t i = 0; i < table->row_count; i++) {
        if (fabs(column->values[i]) > LARGEST_VALUE) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: %g is too large: the flight has blown up",
                             table->path, table->lines[i], column->values[i]);
        }
    }
    channel->column = *column;
    channel->scale *= unit.scale;
    return BREF_OK;
}

/* A column that never changes, or whose round values are printed short (0, 2, 4), shows no digits
 * of its own: it takes its neighbours'. */
static void share_digits(bref_channel *three, size_t count)
{
    const bool ragged = three[0].column.ragged || three[1].column.ragged || three[2].column.ragged;
    for (int i = 0; i < 3; i++) {
        bref_column *column = &three[i].column;
        if (!column->values || (!ragged && (column->values[0] != column->values[count - 1] ||
                                            column->values[0] != column->values[count / 2]))) {
            continue;
        }
        for (int k = 0; k < 3; k++) {
            const bref_column *other = &three[k].column;
            column->decimals =
                other->decimals > column->decimals ? other->decimals : column->decimals;
            column->digits = other->digits > column->digits ? other->digits : column->digits;
        }
    }
}

static bref_status take_channels(const bref_columns *columns, const bref_axes *axes,
                                 bref_track *track, bref_remarks *assumptions, bref_error *err)
{
    const bref_column *const *of = columns->of;
    int velocities = 0;
    track->has_velocity = true;
    for (int i = 0; i < 3; i++) {
        velocities += of[ROLE_VX + i] != NULL;
        track->has_velocity = track->has_velocity && (!of[ROLE_X + i] || of[ROLE_VX + i]);
    }
    if (velocities > 0 && !track->has_velocity) {
        bref_remark(assumptions, "Not every position has its velocity, so none is used.");
    }
    track->bare_lengths = true;
    for (int i = 0; i < (track->has_velocity ? 6 : 3); i++) {
        const int source = axes->source[i % 3];
        const bref_column *column = of[(i < 3 ? ROLE_X : ROLE_VX) + source];
        track->channels[i].scale = axes->sign[i % 3];
        if (column && of[ROLE_X + source]) {
            BREF_TRY(take_channel(&columns->table, column, i >= 3, &track->channels[i], err));
            track->bare_lengths = track->bare_lengths && !*column->unit;
        }
    }
    if (!track->channels[1].column.values) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: there is no column '%c', which is up",
                         columns->table.path, 'x' + axes->source[1]);
    }
    share_digits(track->channels, track->count);
    share_digits(track->channels + 3, track->count);
    return BREF_OK;
}

/* Rows a second or more apart, between which the shot flies for a thousandth of that. */
static bool counts_milliseconds(const bref_track *track, const bref_vec3 *launch)
{
    const size_t row = first_clear_row(track);
    const double speed = track->has_velocity ? vec3_norm(turned(track, 0, 3))
                         : launch            ? vec3_norm(*launch)
                                             : 0;
    const double ratio = vec3_norm(chord_velocity(track, 0, row)) / speed;
    return track->bare_times && track->clock.times[1] >= 0.5 && ratio > 3e-4 && ratio < 2e-3;
}

/* Bare lengths are in the engine's unit, unless the scenario's speed shows them to be metres. */
static void settle_units(const bref_axes *axes, const bref_vec3 *launch, bref_track *track,
                         bref_remarks *assumptions)
{
    const double ratio =
        launch ? vec3_norm(*launch) / vec3_norm(bref_track_first_velocity(track)) : 0;
    const bool native = axes->unit != 1 && !(track->bare_lengths && ratio > sqrt(axes->unit));
    bool any_bare = track->bare_times && !track->milliseconds;
    for (int i = 0; i < BREF_CHANNELS; i++) {
        bref_channel *channel = &track->channels[i];
        if (channel->column.values && !*channel->column.unit) {
            channel->scale *= native ? axes->unit : 1;
            any_bare = true;
        }
    }
    if (any_bare && native) {
        bref_remark(assumptions, "Columns without units are in %s and seconds.", axes->unit_name);
    } else if (any_bare) {
        bref_remark(assumptions, "Columns without units are SI: m, s, m/s.");
    }
}

static void start_before_first_row(bref_track *track)
{
    const double tick = track->clock.tick;
    const double lead = tick > 0 ? round(track->clock.start / tick) * tick : track->clock.start;
    for (size_t i = 0; i < track->count; i++) {
        track->clock.times[i] += lead;
    }
    track->origin_is_exact = true;
}

static bref_status take_origin(const char *text, const bref_axes *axes, bref_track *track,
                               bref_error *err)
{
    double origin[3] = {0};
    const char *rest = text;
    for (int i = 0; i < 3 && (i < 2 || *rest); i++) {
        char number[64] = "";
        const size_t length = strcspn(rest, ",");
        memcpy(number, rest, length < sizeof number ? length : 0);
        rest += length + (rest[length] == ',');
        if (bref_quantity_parse(number, BREF_NUMBER, &origin[i], NULL) != BREF_OK ||
            fabs(origin[i]) > LARGEST_VALUE || (i == 2 && *rest)) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "origin: '%.60s' is not X,Y or X,Y,Z in bare numbers", text);
        }
    }
    if (track->clock.start < 0) {
        return bref_fail(err, BREF_ERR_INPUT, "origin: the log starts before time 0");
    }
    for (int i = 0; i < 3; i++) {
        bref_channel *channel = &track->channels[i];
        channel->origin = channel->column.values ? origin[axes->source[i]] * channel->scale : 0;
    }
    start_before_first_row(track);
    return BREF_OK;
}

/* The muzzle is the first row, unless that lies just where a shot from (0, 0, 0) at time 0 is. */
static void find_origin(bref_track *track, bref_remarks *assumptions)
{
    const bref_vec3 first = bref_track_world(track, 0);
    const bref_vec3 flown = vec3_scale(bref_track_first_velocity(track), track->clock.start);
    if (track->clock.start > 0 &&
        track->clock.start <= 1.01 * track->clock.times[track->count - 1] &&
        vec3_distance(first, flown) < 0.15 * vec3_norm(flown)) {
        start_before_first_row(track);
        bref_remark(assumptions, "The shot left (0, 0, 0) at time 0, before the first row.");
        return;
    }
    track->channels[0].origin = first.x;
    track->channels[1].origin = first.y;
    track->channels[2].origin = first.z;
    if (vec3_norm1(first) > 0 || track->clock.start != 0) {
        bref_remark(assumptions, "The first row is the muzzle, at the moment of the shot.");
    }
}

static double bearing_of(bref_vec3 direction)
{
    return atan2(direction.z, direction.x);
}

/* A heading that the log cannot tell from one of its axes is that axis. */
static void find_heading(bref_track *track, const bref_vec3 *launch)
{
    const bool logged = track->has_velocity && track->clock.times[0] == 0;
    const size_t row = first_clear_row(track);
    const bref_vec3 start = logged ? turned(track, 0, 3) : turned(track, row, 0);
    const double level = hypot(start.x, start.z);
    const bref_vec3 rounding = bref_track_rounding(track, logged ? 0 : row, logged ? 3 : 0);

    track->heading_is_exact = true;
    if (level <= 1e-6 * fabs(start.y) ||
        (launch && hypot(launch->x, launch->z) <= 1e-9 * fabs(launch->y))) {
        return;
    }
    const size_t later = 2 * row < track->count ? 2 * row : 0;
    const bref_vec3 onward = turned(track, later, 0);
    const double bend = logged || vec3_norm1(onward) == 0
                            ? 0
                            : remainder(bearing_of(onward) - bearing_of(start), 2 * M_PI);
    const double heading = bearing_of(start) - (launch ? bearing_of(*launch) : 0);
    const double off_axis = remainder(heading, M_PI / 2);

    track->heading_is_exact =
        fabs(off_axis) <= 4 * fabs(bend) + 2 * (rounding.x + rounding.z) / level + 1e-7;
    bref_track_set_heading(track, heading - (track->heading_is_exact ? off_axis : bend));
}

static bref_status require_flight(const bref_table *table, const bref_track *track, bref_error *err)
{
    const size_t last = track->count - 1;
    if (!(track->clock.times[last] <= BREF_MAX_FLIGHT_TIME)) {
        return bref_fail(err, BREF_ERR_INPUT, "%s:%d: the flight lasts more than the limit of %g s",
                         table->path, track->lines[last], BREF_MAX_FLIGHT_TIME);
    }
    for (size_t i = last; i > 0; i--) {
        if (vec3_distance(turned(track, i, 0), turned(track, 0, 0)) > 0) {
            return BREF_OK;
        }
    }
    return bref_fail(err, BREF_ERR_INPUT, "%s: the projectile never moves", table->path);
}

bref_status bref_track_take(const bref_columns *columns, const bref_scenario *scenario,
                            const bref_check_options *options, const bref_vec3 *launch,
                            bref_track *out, bref_remarks *assumptions, bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *time = columns->of[ROLE_TIME];
    const bool z_is_up = !options->axes && !columns->of[ROLE_Y];
    bref_axes axes;

    *out = (bref_track){.count = table->row_count,
                        .lines = table->lines,
                        .cosine = 1,
                        .bare_times = time && !*time->unit};
    BREF_TRY(bref_axes_parse(options->axes ? options->axes
                             : z_is_up     ? "z-up"
                                           : "ballref",
                             &axes, err));
    if (out->count < 2) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: a log needs at least two rows", table->path);
    }
    if (!options->axes) {
        bref_remark(assumptions, z_is_up ? "z is up." : "y is up, and z is to the right of x.");
    }
    BREF_TRY(bref_clock_take(columns, scenario, 1, &out->clock, assumptions, err));
    BREF_TRY(take_channels(columns, &axes, out, assumptions, err));
    if (counts_milliseconds(out, launch)) {
        free(out->clock.times);
        out->milliseconds = true;
        BREF_TRY(bref_clock_take(columns, scenario, 1e-3, &out->clock, assumptions, err));
    }
    settle_units(&axes, launch, out, assumptions);
    if (options->origin) {
        BREF_TRY(take_origin(options->origin, &axes, out, err));
    } else {
        find_origin(out, assumptions);
    }
    BREF_TRY(require_flight(table, out, err));
    find_heading(out, launch);
    return BREF_OK;
}
