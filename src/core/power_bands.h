/* The tutorial's stand-in for a drag table: a power law in speed, in bands that do not join. */
#ifndef BREF_CORE_POWER_BANDS_H
#define BREF_CORE_POWER_BANDS_H

#include "core/drag_families.h"

#include <stdbool.h>

bool bref_power_bands_exist(bref_family family);

/* m/s2 at `speed` (m/s) for a bc of 1, whatever the air. The family must have bands. */
double bref_power_bands_retardation(bref_family family, double speed);

#endif
