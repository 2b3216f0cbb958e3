/* The least-squares fit behind bref_bc_fit_file(). */
#ifndef BREF_CALIBRATE_BC_FIT_H
#define BREF_CALIBRATE_BC_FIT_H

#include "input/scenario.h"

/* Takes the reading, `angular`, `grows` and the measured points from *fit, and fills in the rest.
 * `rounding` is half a unit in the measurements' last digit. */
bref_status bref_bc_fit_solve(const bref_scenario *scenario, double rounding, bref_bc_fit *fit,
                              bref_error *err);

#endif
