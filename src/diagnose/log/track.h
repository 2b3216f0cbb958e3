/* A per-tick log, seen in the scenario's frame: from the muzzle, downrange, in SI. */
#ifndef BREF_DIAGNOSE_LOG_TRACK_H
#define BREF_DIAGNOSE_LOG_TRACK_H

#include "core/forces.h"
#include "diagnose/log/clock.h"

/* x, y, z, then vx, vy, vz. */
enum { BREF_CHANNELS = 6 };

typedef struct bref_channel {
    bref_column column; /* its values are NULL if the log has none */
    double scale;       /* to SI, signed */
    double origin;
} bref_channel;

/* It borrows the table. */
typedef struct bref_track {
    size_t count;
    const int *lines;
    bref_clock clock; /* its times count from the launch */
    bref_channel channels[BREF_CHANNELS];
    bool has_velocity;
    bool bare_lengths, bare_times; /* the log names no unit for them */
    bool milliseconds;             /* the bare times can only be that */
    bool origin_is_exact;
    bool heading_is_exact;
    double heading, cosine, sine; /* of downrange, from the log's forward axis toward its right */
} bref_track;

/* `launch` is the scenario's velocity, or NULL. The caller frees out->clock.times in any case. */
bref_status bref_track_take(const bref_columns *columns, const bref_scenario *scenario,
                            const bref_check_options *options, const bref_vec3 *launch,
                            bref_track *out, bref_remarks *assumptions, bref_error *err);

/* A log in two dimensions says nothing of windage. */
static inline bool bref_track_is_flat(const bref_track *track)
{
    return !track->channels[0].column.values || !track->channels[2].column.values;
}

/* The tick, or the mean length of uneven frames. */
static inline double bref_track_mean_tick(const bref_track *track)
{
    const double *times = track->clock.times;
    return track->clock.tick > 0
               ? track->clock.tick
               : (times[track->count - 1] - times[0]) / (double)(track->count - 1);
}

void bref_track_set_heading(bref_track *track, double heading);

bref_vec3 bref_track_position(const bref_track *track, size_t row);

/* As logged; or else along the chord to the next row. */
bref_vec3 bref_track_velocity(const bref_track *track, size_t row);

/* The velocity at the start, over enough rows to rise above their rounding. */
bref_vec3 bref_track_first_velocity(const bref_track *track);

/* For a row's position (`first` is 0) or velocity (3): how far printing may have moved it. */
bref_vec3 bref_track_rounding(const bref_track *track, size_t row, int first);

/* Sizes along the log's own axes, as bounds along the scenario's. */
bref_vec3 bref_track_spread(const bref_track *track, bref_vec3 sizes);

/* A row's position from the world's origin, along the log's own axes. */
bref_vec3 bref_track_world(const bref_track *track, size_t row);

bool bref_track_could_be_float32(const bref_track *track);

#endif
