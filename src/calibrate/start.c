/* Which parameters a fit must find, and where its search starts. */
#include "calibrate/predictor.h"

#include "base/constants.h"

#include <math.h>

#define FIT_TOLERANCE 1e-8 /* m: well below what the differences for a Jacobian move a flight */
#define FASTEST_START 3000.0
#define SLOWER 0.7
/* A track that rises by less than this share of its height is a fall. */
#define LEAST_RISE 0.03

static double misfit(bref_predictor *p)
{
    double sum = 0;

    if (!bref_predict(p)) {
        return INFINITY;
    }
    for (size_t i = 0; i < p->fit->count; i++) {
        sum += fabs(p->fit->points[i].residual);
    }
    return sum;
}

/* Multiplies a parameter by `ratio` for as long as the misfit falls. */
static void descend_ladder(bref_predictor *p, bref_parameter which, double ratio)
{
    double least = INFINITY;
    double sum = misfit(p);

    while (sum < least) {
        least = sum;
        p->values[which] += log(ratio);
        sum = misfit(p);
    }
    p->values[which] -= log(ratio);
}

/* ---- Tracks ---- */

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
    const double speed = fmin(hypot(forward, up), FASTEST_START);

    p->values[PARAMETER_LOG_SPEED] =
        p->is_free[PARAMETER_LOG_SPEED] ? log(speed) : p->values[PARAMETER_LOG_SPEED];
    p->values[PARAMETER_CLIMB] = up / hypot(forward, up);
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
    const double forward = fmin(sqrt(-BREF_STANDARD_GRAVITY / (2 * bend)), FASTEST_START);

    start_velocity(p, forward, isfinite(slope) ? forward * slope : 0);
    p->values[PARAMETER_Y] = a->measured - (isfinite(slope) ? slope * a->range : 0);
}

/* A fall from rest is released when a vacuum's would be. */
static void start_fall(bref_predictor *p, const track *t)
{
    const bref_measurement *row = &t->heights[first_moved(t, 0.05 * t->span)];
    const double fallen = fabs(t->heights->measured - row->measured);

    p->values[PARAMETER_LOG_SPEED] = -INFINITY;
    p->is_free[PARAMETER_LOG_SPEED] = p->is_free[PARAMETER_CLIMB] = p->sets_elevation = false;
    p->values[PARAMETER_RELEASE] = row->time - sqrt(2 * fallen / BREF_STANDARD_GRAVITY);
    p->is_free[PARAMETER_RELEASE] = true;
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
        !p->is_free[PARAMETER_LOG_SPEED] && (t->distances || !p->is_free[PARAMETER_CLIMB]);

    p->is_free[PARAMETER_RELEASE] = climb_is_known || release > moving[1].time;
    if (p->is_free[PARAMETER_RELEASE] && release > moving->time) {
        p->values[PARAMETER_RELEASE] = release;
    }
    const double middle = moving[a].time + lapse / 2 - p->values[PARAMETER_RELEASE];
    const double up =
        (t->heights[b].measured - t->heights[a].measured) / lapse + BREF_STANDARD_GRAVITY * middle;
    start_velocity(p, t->distances ? pace : 0, up);
    /* Heights alone show only the upward part of the launch. */
    if (!t->distances && p->is_free[PARAMETER_LOG_SPEED]) {
        p->is_free[PARAMETER_CLIMB] = false;
    } else if (!t->distances) {
        p->values[PARAMETER_CLIMB] = up / exp(p->values[PARAMETER_LOG_SPEED]);
    }
}

static void start_track(bref_predictor *p, bool speed_is_asked)
{
    const bref_scenario *scenario = p->scenario;
    const track t = track_of(p->fit);
    const bool falls = !t.distances && t.rise < LEAST_RISE * t.span;

    p->is_free[PARAMETER_CLIMB] = p->sets_elevation = !bref_given(scenario, KEY_ELEVATION) &&
                                                      !bref_given(scenario, KEY_ZERO) &&
                                                      !bref_given(scenario, KEY_TARGET);
    p->is_free[PARAMETER_Y] = true;
    p->values[PARAMETER_Y] = t.heights->measured;
    p->is_free[PARAMETER_X] = t.distances != NULL;
    p->values[PARAMETER_X] = t.distances ? t.distances->measured : 0;
    if (!p->fit->by_time) {
        start_untimed_track(p, &t);
    } else if (p->is_free[PARAMETER_LOG_SPEED] ? falls && !speed_is_asked && p->sets_elevation
                                               : scenario->speed == 0) {
        start_fall(p, &t);
    } else {
        start_throw(p, &t, falls);
    }
    p->values[PARAMETER_CLIMB] = p->sets_elevation ? p->values[PARAMETER_CLIMB] : 0;
}

/* ---- All ---- */

/* The kind of the scenario's own drag, if it lacks its constant; else BREF_CALIBRATE_SPEED. */
static bref_calibration_target missing_drag(const bref_scenario *scenario)
{
    const bref_calibration_target kind =
        scenario->drag == BREF_DRAG_FAMILY || scenario->drag == BREF_DRAG_POWER_BANDS
            ? BREF_CALIBRATE_BC
        : scenario->drag == BREF_DRAG_CONSTANT  ? BREF_CALIBRATE_CD
        : scenario->drag == BREF_DRAG_QUADRATIC ? BREF_CALIBRATE_AIR_FRICTION
                                                : BREF_CALIBRATE_SPEED;
    return kind == BREF_CALIBRATE_SPEED || bref_given(scenario, BREF_DRAG_KINDS[kind].key)
               ? BREF_CALIBRATE_SPEED
               : kind;
}

/* The fitted curve replaces a drag file, which may have given the bullet's size. */
static bref_status keep_size(bref_scenario *scenario, bref_key_id key, double of_file,
                             bref_error *err)
{
    return bref_given(scenario, key) ? BREF_OK
           : of_file > 0
               ? bref_scenario_put(scenario, key, of_file, err)
               : bref_refuse(scenario, key, err, "it is missing, and a Cd needs it (such as %s)",
                             BREF_KEYS[key].about.example);
}

static bref_status start_drag(bref_predictor *p, bref_calibration_target target)
{
    bref_scenario *scenario = p->scenario;
    const bref_calibration_target kind =
        target == BREF_CALIBRATE_SPEED ? missing_drag(scenario) : target;

    p->fit->drag_kind = kind;
    p->is_free[PARAMETER_LOG_DRAG] = p->sets_drag = kind != BREF_CALIBRATE_SPEED;
    if (!p->sets_drag) {
        return BREF_OK;
    }
    const bref_drag_kind *drag = &BREF_DRAG_KINDS[kind];
    p->values[PARAMETER_LOG_DRAG] = log(drag->weakest);
    if (kind == BREF_CALIBRATE_DRAG_CURVE) {
        BREF_TRY(keep_size(scenario, KEY_MASS, scenario->file_mass, p->err));
        BREF_TRY(keep_size(scenario, KEY_DIAMETER, scenario->file_diameter, p->err));
        p->standard = scenario->drag == BREF_DRAG_FAMILY ? scenario->family : BREF_G7;
        bref_drag_knots_place(p->standard, 0, INFINITY, &p->curve);
        return bref_scenario_set(scenario, "bc", NULL, p->err);
    }
    if (drag->law && !bref_given(scenario, KEY_DRAG)) {
        BREF_TRY(bref_scenario_set(scenario, "drag", drag->law, p->err));
    }
    BREF_TRY(bref_scenario_set(scenario, drag->name, NULL, p->err));
    if (missing_drag(scenario) == kind ||
        (kind == BREF_CALIBRATE_BC && scenario->drag == BREF_DRAG_MEASURED &&
         scenario->file_mass == 0)) {
        return BREF_OK;
    }
    return drag->law ? bref_refuse(scenario, KEY_DRAG, p->err, "to fit %s, it must be %s",
                                   drag->name, drag->law)
                     : bref_refuse(scenario, KEY_DRAG, p->err,
                                   "a bc needs a drag family, such as G1 or G7");
}

/* The median of the first three, unless one of so few cannot be told to be mistyped. */
static double first_speed(const bref_calibration *fit)
{
    const bref_measurement *first = fit->points;

    return fit->count < 6
               ? first->measured
               : fmax(fmin(first[0].measured, first[1].measured),
                      fmin(fmax(first[0].measured, first[1].measured), first[2].measured));
}

static void start_speed(bref_predictor *p, bool is_asked)
{
    const bref_measurement *first = p->fit->points;
    const bool is_free = is_asked || !bref_given(p->scenario, KEY_SPEED);
    const double speed = !is_free                               ? p->scenario->speed
                         : first->reading == BREF_READING_SPEED ? first_speed(p->fit)
                         : first->reading == BREF_READING_TIME  ? first->range / first->measured
                                                                : FASTEST_START;

    p->is_free[PARAMETER_LOG_SPEED] = is_free;
    p->values[PARAMETER_LOG_SPEED] = log(is_free ? fmin(speed, FASTEST_START) : speed);
    p->is_free[PARAMETER_RELEASE] = p->fit->by_time && speed == 0;
    if (is_free) {
        bref_scenario_clear(p->scenario, KEY_CHRONOGRAPH);
        bref_scenario_clear(p->scenario, KEY_POWDER_TEMPERATURE);
        bref_scenario_clear(p->scenario, KEY_POWDER_SENSITIVITY);
    }
}

bref_status bref_predictor_start(bref_predictor *p, bref_calibration_options options)
{
    static const bref_key_id UNUSED[] = {KEY_RANGE,    KEY_STEP,   KEY_DURATION,
                                         KEY_INTERVAL, KEY_GROUND, KEY_STEPPER};
    const bref_reading reading = p->fit->reading;
    const bool speed_is_asked = options.with_speed || options.target == BREF_CALIBRATE_SPEED;

    for (size_t i = 0; i < BREF_COUNT(UNUSED); i++) {
        bref_scenario_clear(p->scenario, UNUSED[i]);
    }
    BREF_TRY(bref_scenario_put(p->scenario, KEY_TOLERANCE, FIT_TOLERANCE, p->err));
    BREF_TRY(start_drag(p, options.target));
    start_speed(p, speed_is_asked);
    p->values[PARAMETER_RELEASE] = p->fit->by_time && !isnan(p->fit->origin) ? p->fit->origin : 0;
    if (reading == BREF_READING_HEIGHT) {
        start_track(p, speed_is_asked);
    }
    /* A scenario that cannot fly with next to no drag is at fault itself. */
    if (!bref_predict(p)) {
        return p->status;
    }
    if (p->is_free[PARAMETER_LOG_SPEED] &&
        (reading == BREF_READING_PATH || reading == BREF_READING_DROP)) {
        descend_ladder(p, PARAMETER_LOG_SPEED, SLOWER);
        p->values[PARAMETER_LOG_SPEED] -= p->sets_drag ? log(SLOWER) : 0;
    }
    if (p->sets_drag) {
        descend_ladder(p, PARAMETER_LOG_DRAG, BREF_DRAG_KINDS[p->fit->drag_kind].toward_stronger);
    }
    return BREF_OK;
}
