/* An old stand-in for a drag table: a power law in speed, in bands that do not join. */
#ifndef BREF_CORE_POWER_BANDS_H
#define BREF_CORE_POWER_BANDS_H

#include "core/drag_curve.h"

/* The density (kg/m3) at which the bands hold as they stand. */
#define BREF_POWER_BANDS_DENSITY 1.225

/* Retardation = factor V^power / bc, in ft/s2, for V in ft/s. */
typedef struct bref_power_law {
    double factor, power;
} bref_power_law;

typedef struct bref_power_bands {
    const char *name;
    size_t count;               /* of limits */
    const double *limits;       /* ft/s, rising */
    const bref_power_law *laws; /* law i holds up to limit i, and the last one above them all */
} bref_power_bands;

/* NULL for a family without bands. */
const bref_power_bands *bref_power_bands_of(bref_family family);

/* m/s2 at `speed` (m/s) for a bc of 1. */
double bref_power_law_retardation(const bref_power_law *law, double speed);

#endif
