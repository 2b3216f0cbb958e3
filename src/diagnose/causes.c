#include "diagnose/causes.h"

#include <math.h>

static const char *const NAMES[CAUSE_COUNT] = {
    [CAUSE_DRAG_INTERPOLATION] = "drag-interpolation",
    [CAUSE_HUMID_SOUND] = "humid-sound",
    [CAUSE_FIRST_TICK] = "first-tick",
    [CAUSE_SPEED] = "speed",
    [CAUSE_ELEVATION] = "elevation",
    [CAUSE_BEARING] = "bearing",
    [CAUSE_GRAVITY] = "gravity",
    [CAUSE_GRAVITY_DIRECTION] = "gravity-direction",
    [CAUSE_DRAG_FAMILY] = "drag-family",
    [CAUSE_DRAG_FORM] = "drag-form",
    [CAUSE_AIR] = "air",
    [CAUSE_DRAG_SCALE] = "drag-scale",
    [CAUSE_DAMPING] = "damping",
    [CAUSE_SPEED_CAP] = "speed-cap",
    [CAUSE_WIND] = "wind",
    [CAUSE_LIFT] = "lift",
    [CAUSE_CORIOLIS] = "coriolis",
    [CAUSE_SPIN_DRIFT] = "spin-drift",
    [CAUSE_FORCE_TIMING] = "force-timing",
    [CAUSE_TIME_STEP] = "time-step",
    [CAUSE_INCLINE] = "incline",
    [CAUSE_CANT] = "cant",
    [CAUSE_SIGHT_LINE] = "sight-line",
    [CAUSE_UNITS] = "units",
    [CAUSE_QUANTISATION] = "quantisation",
};

const char *bref_cause_name(bref_cause cause)
{
    return NAMES[cause];
}

bref_finding bref_finding_of(bref_cause cause)
{
    return (bref_finding){.cause = NAMES[cause], .value = NAN, .dimension = BREF_NUMBER};
}

void bref_check_add_finding(bref_check *check, const bref_finding *finding, bool is_fault)
{
    size_t *count = is_fault ? &check->finding_count : &check->convention_count;
    if (*count < BREF_MAX_FINDINGS) {
        (is_fault ? check->findings : check->conventions)[(*count)++] = *finding;
    }
}
