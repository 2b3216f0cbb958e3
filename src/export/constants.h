/* From the scenario's frame in SI to an engine's axes and unit of length. */
#ifndef BREF_EXPORT_CONSTANTS_H
#define BREF_EXPORT_CONSTANTS_H

#include "export/choose.h"
#include "input/axes.h"

/* The axes and the wind. */
void bref_export_fill_world(const bref_axes *axes, const bref_wind *wind, bref_export *plan);

void bref_export_fill_round(const bref_axes *axes, const bref_trials *trials,
                            const bref_choice *choice, bref_export_round *round);

#endif
