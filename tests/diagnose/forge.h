/* Logs with planted faults, from a game of the tests' own. It shares only the drag tables' figures
 * with the library: its forces are the textbook formulas, and its steppers are written out here. */
#ifndef TESTS_DIAGNOSE_FORGE_H
#define TESTS_DIAGNOSE_FORGE_H

#include "../support/shots.h"

typedef enum fault {
    FAULT_SPEED,
    FAULT_ELEVATION,
    FAULT_GRAVITY,
    FAULT_DRAG_SCALE,
    FAULT_DRAG_FAMILY,
    FAULT_DAMPING,
    FAULT_SPEED_CAP,
    FAULT_WIND,
    FAULT_CORIOLIS,
    FAULT_SPIN_DRIFT,
    FAULT_FIRST_TICK,
    FAULT_UNITS,
    FAULT_AIR,
    FAULT_COUNT
} fault;

extern const char *const FAULT_NAMES[FAULT_COUNT];

typedef enum forged_drag { FORGED_G1, FORGED_G7, FORGED_QUADRATIC, FORGED_NONE } forged_drag;

typedef struct forged_shot {
    forged_drag drag;
    double constant; /* bc, or air friction */
    double damping, speed, elevation, gravity, altitude;
    double wind_speed, wind_from, latitude, azimuth; /* no rotation at latitude 0 */
    double spin;                                     /* the share of a .308's drift */
} forged_shot;

typedef struct forged_game {
    const char *scheme;
    double tick_rate, jitter; /* frames vary by this share */
    int ticks;
    bool float32, velocities;
    bool damps_after;   /* by a factor, after the forces; otherwise as a force */
    const char *format; /* of each number */
    double heading, start[3];

    unsigned faults;           /* as bits */
    double value[FAULT_COUNT]; /* as `check` reports it, where that is a number */
} forged_game;

/* A shot, a game that plays it, and that many faults which the shot allows. */
void forge_random(gsl_rng *source, int faults, forged_shot *shot, forged_game *game);

const char *forge_scenario(const forged_shot *shot);
void forge_log(const forged_shot *shot, const forged_game *game, const char *path);

/* Checks a log through the library; a failure fails the test. It lives until the test ends. */
const bref_check *check_file(const char *keys, const char *path, bref_check_options options);

bool names_rule(const bref_check *check, const char *rule);

/* NULL if there is none. */
const bref_finding *finding_of(const bref_check *check, const char *cause);

#endif
