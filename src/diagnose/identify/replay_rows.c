/* A log's rows as evidence, each with what rounding may have done to it. */
#include "diagnose/identify/replay.h"

#include <stdlib.h>

static bref_vec3 sizes_of(bref_vec3 a)
{
    return (bref_vec3){fabs(a.x), fabs(a.y), fabs(a.z)};
}

/* The most that float32 can have gathered by a row, in units of its rounding: every sum rounds,
 * and the velocity's error is carried on into the position. */
typedef struct drift {
    size_t row;
    bref_vec3 position, velocity, last_velocity;
} drift;

static void gather_drift(const bref_track *track, size_t row, drift *sum)
{
    for (; sum->row <= row; sum->row++) {
        const size_t i = sum->row;
        const double span = track->clock.times[i] - (i ? track->clock.times[i - 1] : 0);
        const double ticks = track->clock.tick > 0 ? fmax(1, span / track->clock.tick) : 1;
        const bref_vec3 velocity = bref_track_velocity(track, i);
        /* Speeds along the log's own axes, which are the ones that are rounded. */
        const bref_vec3 speeds = bref_track_spread(track, bref_track_spread(track, velocity));
        const bref_vec3 change = sizes_of(vec3_sub(velocity, sum->last_velocity));

        sum->velocity = vec3_add_scaled(vec3_add_scaled(sum->velocity, speeds, ticks), change, 6);
        sum->position =
            vec3_add_scaled(vec3_add_scaled(sum->position, sum->velocity, span),
                            bref_track_spread(track, bref_track_world(track, i)), ticks);
        sum->last_velocity = velocity;
    }
}

static void set_figures(bref_figure *three, bref_vec3 value, bref_vec3 printing, bref_vec3 drifted)
{
    /* The drag couples the axes, and so does a heading. */
    const double shared = 0.01 * vec3_norm1(drifted) + 1e-3;
    three[0] = (bref_figure){value.x, printing.x, (drifted.x + shared) * BREF_FLOAT32_ROUNDING};
    three[1] = (bref_figure){value.y, printing.y, (drifted.y + shared) * BREF_FLOAT32_ROUNDING};
    three[2] = (bref_figure){value.z, printing.z, (drifted.z + shared) * BREF_FLOAT32_ROUNDING};
}

static void take_row(const bref_replay *replay, size_t row, const drift *sum, bref_figure *figures)
{
    const bref_track *track = replay->track;
    const bref_clock *clock = &track->clock;
    const bool flat = bref_track_is_flat(track);
    const bref_vec3 velocity = bref_track_velocity(track, row);
    const double late = 2 * clock->rounding + clock->doubt * clock->times[row];

    /* Over many ticks the roundings partly cancel. Digits that are not float32's leave room only
     * for a short run of it, rescaled. */
    const double brief = fmin(1, 500 * replay->suspects->tick / clock->times[row]);
    const double share = replay->grain == GRAIN_FINE ? brief : fmin(1, 1.5 * sqrt(brief));

    set_figures(figures, bref_track_position(track, row),
                vec3_add_scaled(bref_track_rounding(track, row, 0), sizes_of(velocity), late),
                vec3_scale(sum->position, share));
    figures[2].printing = flat ? INFINITY : figures[2].printing;
    if (track->has_velocity) {
        const size_t other = row ? row - 1 : 1;
        const bref_vec3 change = sizes_of(vec3_sub(velocity, bref_track_velocity(track, other)));
        set_figures(figures + 3, velocity,
                    vec3_add_scaled(bref_track_rounding(track, row, 3), change,
                                    2 * late / fabs(clock->times[row] - clock->times[other])),
                    vec3_scale(sum->velocity, share));
        /* A spin drift may or may not be in the logged velocity. */
        figures[5].printing =
            flat || replay->suspects->model->bullet.twist != 0 ? INFINITY : figures[5].printing;
    }
}

bref_status bref_replay_sample(bref_replay *replay, size_t end, size_t most, bref_error *err)
{
    const size_t first_rows =
        replay->sketch ? 0 : 4; /* they tell most about the launch and the first tick */
    const size_t width = replay->track->has_velocity ? BREF_CHANNELS : 3;
    const size_t count = end < most ? end : most;
    bref_evidence_set *evidence = &replay->evidence;
    drift sum = {0};

    free(replay->rows);
    replay->row_count = count;
    if (!(replay->rows = calloc(count, sizeof *replay->rows))) {
        return bref_fail_memory(err);
    }
    BREF_TRY(bref_evidence_allocate(evidence, count * width, err));
    evidence->suspects = replay->suspects;
    evidence->grain = replay->sketch && replay->grain == GRAIN_FINE ? GRAIN_UNKNOWN : replay->grain;
    evidence->predict = bref_replay_predict;
    evidence->context = replay;
    evidence->allowance = &replay->allowance;
    for (size_t i = 0; i < count; i++) {
        const size_t row =
            i <= first_rows
                ? i
                : first_rows + (i - first_rows) * (end - 1 - first_rows) / (count - 1 - first_rows);
        replay->rows[i] = row;
        gather_drift(replay->track, row, &sum);
        take_row(replay, row, &sum, &evidence->figures[i * width]);
    }
    return BREF_OK;
}

void bref_replay_release(bref_replay *replay)
{
    free(replay->rows);
    bref_evidence_release(&replay->evidence);
}
