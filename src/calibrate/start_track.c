/* The launch of a filmed flight, guessed from its rows. */
#include "calibrate/start.h"

#include "base/constants.h"

#include <math.h>

/* A track that rises by less than this share of its height is a fall. */
#define LEAST_RISE 0.03

enum { FEWEST_ROWS_FOR_RELEASE = 8 };

typedef struct track {
    const bref_measurement *heights, *distances; /* the second is NULL unless both have times */
    size_t count;
    double rise, span; /* of the heights: above the first, and in all */
} track;

static track track_of(const bref_calibration *fit)
{
    const bool has_distances = fit->points[fit->count - 1].reading == BREF_READING_DISTANCE;
    const size_t count = has_distances ? fit->count / 2 : fit->count;
    track t = {fit->points, has_distances ? fit->points + count : NULL, count, 0, 0};
    double fall = 0;

    for (size_t i = 0; i < count; i++) {
        t.rise = fmax(t.rise, t.heights[i].measured - t.heights[0].measured);
        fall = fmax(fall, t.heights[0].measured - t.heights[i].measured);
    }
    t.span = t.rise + fall;
    return t;
}

/* The first row that is `distance` from the track's first, or else the last. */
static size_t first_moved(const track *t, double distance)
{
    const bref_measurement *points = t->distances ? t->distances : t->heights;
    size_t i = 1;

    while (i + 1 < t->count && fabs(points[i].measured - points[0].measured) < distance) {
        i++;
    }
    return i;
}

static void start_velocity(bref_predictor *p, double forward, double up)
{
    const double speed = fmin(hypot(forward, up), BREF_FASTEST_START);

    p->now.values[PARAMETER_LOG_SPEED] =
        p->now.is_free[PARAMETER_LOG_SPEED] ? log(speed) : p->now.values[PARAMETER_LOG_SPEED];
    p->now.values[PARAMETER_CLIMB] = up / hypot(forward, up);
}

/* From the vacuum's parabola through three rows of the first half. */
static void start_untimed_track(bref_predictor *p, const track *t)
{
    const bref_measurement *a = t->heights;
    const bref_measurement *b = a + (t->count + 2) / 4;
    const bref_measurement *c = a + (t->count + 1) / 2;
    const double chord = (b->measured - a->measured) / (b->range - a->range);
    const double bend =
        ((c->measured - b->measured) / (c->range - b->range) - chord) / (c->range - a->range);
    const double slope = chord - bend * (a->range + b->range);
    const double forward = fmin(sqrt(-BREF_STANDARD_GRAVITY / (2 * bend)), BREF_FASTEST_START);

    start_velocity(p, forward, isfinite(slope) ? forward * slope : 0);
    p->now.values[PARAMETER_Y] = a->measured - (isfinite(slope) ? slope * a->range : 0);
}

/* A fall from rest is released when a vacuum's would be. */
static void start_fall(bref_predictor *p, const track *t)
{
    const bref_measurement *row = &t->heights[first_moved(t, 0.05 * t->span)];
    const double fallen = fabs(t->heights->measured - row->measured);

    p->now.values[PARAMETER_LOG_SPEED] = -INFINITY;
    p->now.is_free[PARAMETER_LOG_SPEED] = p->now.is_free[PARAMETER_CLIMB] = p->sets_elevation =
        false;
    p->now.values[PARAMETER_RELEASE] = row->time - sqrt(2 * fallen / BREF_STANDARD_GRAVITY);
    p->now.is_free[PARAMETER_RELEASE] = true;
}

/* The velocity is that between a tenth and a third of the way, and leads back to the release. A
 * launch that is unknown can be parted from its time only by rows at rest before it. */
static void start_throw(bref_predictor *p, const track *t, bool falls)
{
    const bref_measurement *moving = t->distances ? t->distances : t->heights;
    const double way = t->distances ? fabs(moving[t->count - 1].measured - moving->measured)
                       : falls      ? t->span
                                    : t->rise;
    const size_t b = first_moved(t, way / 3);
    const size_t a = first_moved(t, way / 10) < b ? first_moved(t, way / 10) : b - 1;
    const double lapse = moving[b].time - moving[a].time;
    const double pace = (moving[b].measured - moving[a].measured) / lapse;
    const double release = moving[a].time - (moving[a].measured - moving->measured) / pace;
    const bool climb_is_known =
        !p->now.is_free[PARAMETER_LOG_SPEED] && (t->distances || !p->now.is_free[PARAMETER_CLIMB]);

    p->now.is_free[PARAMETER_RELEASE] = climb_is_known || release > moving[1].time;
    if (p->now.is_free[PARAMETER_RELEASE] && release > moving->time) {
        p->now.values[PARAMETER_RELEASE] = release;
    }
    const double middle = moving[a].time + lapse / 2 - p->now.values[PARAMETER_RELEASE];
    const double up =
        (t->heights[b].measured - t->heights[a].measured) / lapse + BREF_STANDARD_GRAVITY * middle;
    start_velocity(p, t->distances ? pace : 0, up);
    /* Heights alone show only the upward part of the launch. */
    if (!t->distances && p->now.is_free[PARAMETER_LOG_SPEED]) {
        p->now.is_free[PARAMETER_CLIMB] = false;
        const double sine = p->sets_elevation ? 1 : fabs(sin(p->scenario->elevation));
        p->now.values[PARAMETER_LOG_SPEED] -= log(fmax(sine, LEAST_RISE));
    } else if (!t->distances) {
        p->now.values[PARAMETER_CLIMB] = up / exp(p->now.values[PARAMETER_LOG_SPEED]);
    }
}

void bref_start_track(bref_predictor *p, bool speed_is_asked)
{
    const bref_scenario *scenario = p->scenario;
    const track t = track_of(p->fit);
    const bool falls = !t.distances && t.rise < LEAST_RISE * t.span;

    p->now.is_free[PARAMETER_CLIMB] = p->sets_elevation = !bref_given(scenario, KEY_ELEVATION) &&
                                                          !bref_given(scenario, KEY_ZERO) &&
                                                          !bref_given(scenario, KEY_TARGET);
    p->now.is_free[PARAMETER_Y] = true;
    p->now.values[PARAMETER_Y] = t.heights->measured;
    p->now.is_free[PARAMETER_X] = t.distances != NULL;
    p->now.values[PARAMETER_X] = t.distances ? t.distances->measured : 0;
    if (!p->fit->by_time) {
        start_untimed_track(p, &t);
    } else if (p->now.is_free[PARAMETER_LOG_SPEED] ? falls && !speed_is_asked && p->sets_elevation
                                                   : scenario->speed == 0) {
        start_fall(p, &t);
    } else {
        start_throw(p, &t, falls);
    }
    p->now.values[PARAMETER_CLIMB] = p->sets_elevation ? p->now.values[PARAMETER_CLIMB] : 0;
}

/* The release is put a frame before the first row, or just before the first row that has moved by a
 * share of the track's size. */
bool bref_start_track_again(bref_predictor *p, size_t index)
{
    static const double SHARES[BREF_FURTHER_STARTS] = {NAN, 0, 0.004, 0.03};

    if (!p->fit->by_time || p->fit->reading != BREF_READING_HEIGHT) {
        return false;
    }
    const track t = track_of(p->fit);
    const bref_measurement *rows = t.heights;
    const double size =
        t.distances ? fabs(t.distances[t.count - 1].measured - t.distances->measured) : t.span;
    const size_t moved = first_moved(&t, SHARES[index] * size);
    const bool is_repeat = index > 1 && moved == first_moved(&t, SHARES[index - 1] * size);
    if (t.count < FEWEST_ROWS_FOR_RELEASE || is_repeat ||
        (index == 0 && !p->now.is_free[PARAMETER_RELEASE])) {
        return false;
    }
    p->now.is_free[PARAMETER_RELEASE] = true;
    p->now.values[PARAMETER_RELEASE] = index == 0 ? 2 * rows[0].time - rows[1].time
                                                  : (rows[moved - 1].time + rows[moved].time) / 2;
    bref_start_drag_value(p);
    return true;
}
