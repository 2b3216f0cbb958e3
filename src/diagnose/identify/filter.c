#include "diagnose/identify/filter.h"

#include <stdlib.h>

typedef double covariance[BREF_STATE_SIZE][BREF_STATE_SIZE];

/* No figure is trusted to less than this share of its prediction's sd, which keeps the covariance
 * positive in float64. */
static const double LEAST_MEASUREMENT_SD = 1e-4;
/* A disturbance changes within a span, so it moves the position otherwise than its mean would: by
 * about this share of size x span^2. */
static const double UNEVEN_SHARE = 0.1;
/* A direction is known to this angle, besides half the turn of the path over a span. */
static const double LEAST_MISALIGNMENT = 1e-4;

bref_status bref_filter_allocate(bref_filter *filter, bref_error *err)
{
    filter->steps = calloc(filter->sample->count, sizeof *filter->steps);
    return filter->steps ? BREF_OK : bref_fail_memory(err);
}

void bref_filter_release(bref_filter *filter)
{
    free(filter->steps);
    filter->steps = NULL;
}

/* P = F P F', for x += v span. The forces' own feedback is left to the gains. */
static void propagate(covariance p, double span)
{
    for (int i = 0; i < BREF_VELOCITY_AT; i++) {
        for (int k = 0; k < BREF_STATE_SIZE; k++) {
            p[i][k] += span * p[BREF_VELOCITY_AT + i][k];
        }
    }
    for (int k = 0; k < BREF_STATE_SIZE; k++) {
        for (int i = 0; i < BREF_VELOCITY_AT; i++) {
            p[k][i] += span * p[k][BREF_VELOCITY_AT + i];
        }
    }
}

/* Adds one random change of the position and the velocity together, along a unit vector. */
static void add_noise(covariance p, bref_vec3 direction, double position_sd, double velocity_sd)
{
    double change[BREF_STATE_SIZE];

    vec3_store(vec3_scale(direction, position_sd), change);
    vec3_store(vec3_scale(direction, velocity_sd), change + BREF_VELOCITY_AT);
    for (int i = 0; i < BREF_STATE_SIZE; i++) {
        for (int k = 0; k < BREF_STATE_SIZE; k++) {
            p[i][k] += change[i] * change[k];
        }
    }
}

static void add_force(const bref_filter *filter, covariance p, bref_vec3 direction, double size,
                      double span)
{
    const bool has_alpha = !isnan(filter->alpha);
    const double lever = span / 2 + (has_alpha ? (filter->alpha - 0.5) * filter->tick : 0);
    const double slack = UNEVEN_SHARE * span + (has_alpha ? 0 : filter->tick / 2);

    add_noise(p, direction, size * span * lever, size * span);
    add_noise(p, direction, size * span * slack, 0);
}

static void add_disturbance(const bref_filter *filter, covariance p, const bref_observation *at,
                            const bref_disturbance *disturbance)
{
    const bool has_window = disturbance->until > 0;
    const double size = disturbance->size;
    /* A force in a fixed direction changes the drag in the others. */
    const double leak =
        size * (LEAST_MISALIGNMENT +
                (disturbance->directions & DIRECTION_ANY ? at->turn : at->change / 2) / 2);
    const bref_vec3 level_wind = {filter->wind.x, 0, filter->wind.z};
    bref_vec3 axes[AXIS_COUNT + 2] = {[AXIS_COUNT] = {0, 1, 0},
                                      vec3_norm1(level_wind) > 0 ? vec3_unit(level_wind)
                                                                 : (bref_vec3){1, 0, 0}};

    if (has_window && (at->time < disturbance->from || at->time > disturbance->until)) {
        return;
    }
    bref_path_frame(vec3_sub(at->velocity, filter->wind), axes);
    for (size_t i = 0; i < BREF_COUNT(axes); i++) {
        if (disturbance->directions & 1U << i) {
            add_force(filter, p, axes[i], size, at->span);
        } else if (i < AXIS_COUNT) {
            add_force(filter, p, axes[i], leak, at->span);
        }
        if (i < AXIS_COUNT && has_window) {
            add_noise(p, axes[i], size * at->span * at->span, 0);
        }
        if (disturbance->directions & 1U << i && at == filter->sample->at) {
            add_noise(p, axes[i], 0, size * disturbance->launch_time);
        }
    }
}

/* The figures of a row are taken one at a time, the velocities first. */
static void observe(covariance p, const bref_observation *at, bref_filter_step *step)
{
    for (int figure = BREF_STATE_SIZE - 1; figure >= 0; figure--) {
        const double sd = at->measurement_sd[figure];
        const double prior = fmax(p[figure][figure], 0);
        const double variance =
            prior + fmax(sd * sd, LEAST_MEASUREMENT_SD * LEAST_MEASUREMENT_SD * prior);
        double *gain = step->gain[figure];

        step->weight[figure] = variance > 0 ? 1 / sqrt(variance) : 1;
        for (int i = 0; i < BREF_STATE_SIZE; i++) {
            gain[i] = variance > 0 ? p[i][figure] / variance : 0;
        }
        for (int i = 0; i < BREF_STATE_SIZE && isfinite(variance); i++) {
            for (int k = 0; k < BREF_STATE_SIZE; k++) {
                p[i][k] -= gain[i] * gain[k] * variance;
            }
        }
    }
}

void bref_filter_tune(bref_filter *filter, const bref_disturbance *disturbances, size_t count)
{
    covariance p = {{0}};

    for (size_t index = 0; index < filter->sample->count; index++) {
        const bref_observation *at = &filter->sample->at[index];
        propagate(p, at->span);
        for (int i = 0; i < BREF_STATE_SIZE; i++) {
            p[i][i] += at->process_sd[i] * at->process_sd[i];
        }
        if (at->drag_sd > 0) {
            add_disturbance(
                filter, p, at,
                &(bref_disturbance){.size = at->drag_sd, .directions = DIRECTION_ALONG});
        }
        for (size_t k = 0; k < count; k++) {
            if (disturbances[k].size > 0) {
                add_disturbance(filter, p, at, &disturbances[k]);
            }
        }
        observe(p, at, &filter->steps[index]);
    }
}

double *bref_filter_update(const bref_filter *filter, size_t index, double state[BREF_STATE_SIZE],
                           double *innovations)
{
    const bref_observation *at = &filter->sample->at[index];
    const bref_filter_step *step = &filter->steps[index];

    for (int i = 0; i < BREF_STATE_SIZE; i++) {
        state[i] += at->process_mean[i];
    }
    for (int figure = BREF_STATE_SIZE - 1; figure >= 0; figure--) {
        if (at->measurement_sd[figure] < INFINITY) {
            const double gap = at->state[figure] - state[figure];
            *innovations++ = gap * step->weight[figure];
            for (int i = 0; i < BREF_STATE_SIZE; i++) {
                state[i] += step->gain[figure][i] * gap;
            }
        }
    }
    return innovations;
}
