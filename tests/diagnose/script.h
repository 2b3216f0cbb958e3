/* Logs of a game script with the faults that real ones have, known to the diagnosis or not. It
 * shares no code with the library. */
#ifndef TESTS_DIAGNOSE_SCRIPT_H
#define TESTS_DIAGNOSE_SCRIPT_H

#include "../support/support.h"

#include <stdbool.h>

typedef enum script_fault {
    GRAVITY_SCALE,
    FALL_GRAVITY,
    TILTED_GRAVITY,
    LATE_GRAVITY,
    LERP_TO_REST,
    LOSS_A_FRAME,
    DRAG_BY_AXIS,
    DRAG_POWER,
    LEVEL_DRAG,
    FRICTION,
    DRAG_EVERY_THIRD_TICK,
    DRAG_A_TICK_LATE,
    WIND_AS_ACCELERATION,
    WIND_AS_DRIFT,
    LIFT,
    MAGNUS,
    STRAFE,
    FALL_CLAMP,
    STEADY_SPEED,
    WRONG_DT,
    CLAMPED_DT,
    PIXELS,
    /* No row of the table of causes has these. */
    FIRST_UNKNOWN,
    THRUST = FIRST_UNKNOWN,
    GROWING_THRUST,
    WOBBLE,
    CORKSCREW,
    HOMING,
    TURBULENCE,
    JOLT,
    ODD_DRAG_CURVE,
    SCRIPT_FAULT_COUNT
} script_fault;

/* The `cause` that each should get; NULL for none. */
extern const char *const SCRIPT_CAUSES[SCRIPT_FAULT_COUNT];

typedef struct script {
    unsigned faults; /* as bits */
    double speed, elevation, air_friction, crosswind;
    double size; /* of an added force, m/s2 */
    double tick_rate;
    double alpha; /* x += (v + alpha dv) h */
    bool float32, uneven;
    int decimals;
} script;

script script_random(gsl_rng *source, unsigned faults);
const char *script_scenario(const script *game);
void script_log(const script *game, gsl_rng *source, const char *path);

#endif
