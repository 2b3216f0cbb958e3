#ifndef BREF_CALIBRATE_SOLVE_H
#define BREF_CALIBRATE_SOLVE_H

#include "ballref/calibrate.h"

/* Takes the measured points and their description from *fit, and fills in the rest. The points are
 * in order of reading, and then of range or time. `rounding` is half a unit in their last digit. */
bref_status bref_calibration_solve(const bref_scenario *scenario, bref_calibration_options options,
                                   double rounding, bref_calibration *fit, bref_error *err);

#endif
