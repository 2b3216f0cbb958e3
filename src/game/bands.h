/* The power-law bands as a script looks them up: by the speed, with no smooth piece held. */
#ifndef BREF_GAME_BANDS_H
#define BREF_GAME_BANDS_H

#include "base/constants.h"
#include "core/power_bands.h"

#include <stdbool.h>

static inline bool bref_power_bands_exist(bref_family family)
{
    return bref_power_bands_of(family) != NULL;
}

/* m/s2 at `speed` (m/s) for a bc of 1. The family must have bands. */
static inline double bref_power_bands_retardation(bref_family family, double speed)
{
    const bref_power_bands *bands = bref_power_bands_of(family);
    size_t band = bands->count;
    while (band > 0 && !(speed / BREF_FOOT > bands->limits[band - 1])) {
        band--;
    }
    return bref_power_law_retardation(&bands->laws[band], speed);
}

#endif
