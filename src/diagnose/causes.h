/* The causes that `check` can name, for logs and range cards alike. */
#ifndef BREF_DIAGNOSE_CAUSES_H
#define BREF_DIAGNOSE_CAUSES_H

#include "ballref/check.h"

#include <stdio.h>

typedef enum bref_cause {
    CAUSE_DRAG_INTERPOLATION,
    CAUSE_HUMID_SOUND,
    CAUSE_FIRST_TICK,
    CAUSE_SPEED,
    CAUSE_ELEVATION,
    CAUSE_BEARING,
    CAUSE_GRAVITY,
    CAUSE_GRAVITY_DIRECTION,
    CAUSE_DRAG_FAMILY,
    CAUSE_DRAG_FORM,
    CAUSE_AIR,
    CAUSE_DRAG_SCALE,
    CAUSE_DAMPING,
    CAUSE_SPEED_CAP,
    CAUSE_WIND,
    CAUSE_LIFT,
    CAUSE_CORIOLIS,
    CAUSE_SPIN_DRIFT,
    CAUSE_FORCE_TIMING,
    CAUSE_TIME_STEP,
    CAUSE_INCLINE,
    CAUSE_CANT,
    CAUSE_SIGHT_LINE,
    CAUSE_UNITS,
    CAUSE_QUANTISATION,
    CAUSE_COUNT
} bref_cause;

/* As the output spells it. */
const char *bref_cause_name(bref_cause cause);

/* A finding with no value, words or share yet. */
bref_finding bref_finding_of(bref_cause cause);

/* Formats into a finding's `words` or `remark`. */
#define BREF_SAY(finding, member, ...)                                                             \
    snprintf((finding)->member, sizeof(finding)->member, __VA_ARGS__)

/* Appends to the check's findings or, if it is no fault, to its conventions, as far as there is
 * room. */
void bref_check_add_finding(bref_check *check, const bref_finding *finding, bool is_fault);

#endif
