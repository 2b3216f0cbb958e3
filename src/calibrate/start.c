#include "calibrate/start.h"

#include <math.h>

#define FIT_TOLERANCE 1e-8 /* m: well below what the differences for a Jacobian move a flight */
#define SLOWER 0.7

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
        p->now.values[which] += log(ratio);
        sum = misfit(p);
    }
    p->now.values[which] -= log(ratio);
}

void bref_start_drag_value(bref_predictor *p)
{
    if (p->sets_drag) {
        const bref_drag_kind *kind = &BREF_DRAG_KINDS[p->fit->drag_kind];
        p->now.values[PARAMETER_LOG_DRAG] = log(kind->weakest);
        descend_ladder(p, PARAMETER_LOG_DRAG, kind->toward_stronger);
    }
}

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
    p->now.is_free[PARAMETER_LOG_DRAG] = p->sets_drag = kind != BREF_CALIBRATE_SPEED;
    if (!p->sets_drag) {
        return BREF_OK;
    }
    const bref_drag_kind *drag = &BREF_DRAG_KINDS[kind];
    p->now.values[PARAMETER_LOG_DRAG] = log(drag->weakest);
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
                                                                : BREF_FASTEST_START;

    p->now.is_free[PARAMETER_LOG_SPEED] = is_free;
    p->now.values[PARAMETER_LOG_SPEED] = log(is_free ? fmin(speed, BREF_FASTEST_START) : speed);
    p->now.is_free[PARAMETER_RELEASE] = p->fit->by_time && speed == 0;
    if (is_free) {
        bref_scenario_clear(p->scenario, KEY_CHRONOGRAPH);
        bref_scenario_clear(p->scenario, KEY_POWDER_TEMPERATURE);
        bref_scenario_clear(p->scenario, KEY_POWDER_SENSITIVITY);
    }
}

bref_status bref_start(bref_predictor *p, bref_calibration_options options)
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
    p->now.values[PARAMETER_RELEASE] =
        p->fit->by_time && !isnan(p->fit->origin) ? p->fit->origin : 0;
    if (reading == BREF_READING_HEIGHT) {
        bref_start_track(p, speed_is_asked);
    }
    /* A scenario that cannot fly with next to no drag is at fault itself. */
    if (!bref_predict(p)) {
        return p->status;
    }
    if (p->now.is_free[PARAMETER_LOG_SPEED] &&
        (reading == BREF_READING_PATH || reading == BREF_READING_DROP)) {
        descend_ladder(p, PARAMETER_LOG_SPEED, SLOWER);
        p->now.values[PARAMETER_LOG_SPEED] -= p->sets_drag ? log(SLOWER) : 0;
    }
    bref_start_drag_value(p);
    return BREF_OK;
}
