#ifndef BREF_CALIBRATE_SOLVE_H
#define BREF_CALIBRATE_SOLVE_H

#include "calibrate/predictor.h"

#define BREF_DIFFERENCE_STEP 1e-6 /* of any parameter: a share, a sine, seconds or metres */

typedef struct bref_calibration_search {
    bref_predictor predictor;
    bref_parameter unknowns[PARAMETER_COUNT];
    bref_linearised model;
    bref_weighting weighting;
    bool is_weighted;
    double soft_limit; /* beyond it a residual counts by its size, and not by its square */
} bref_calibration_search;

/* Takes the measured points and their description from *fit, and fills in the rest. The points are
 * in order of reading, and then of range or time. `rounding` is half a unit in their last digit. */
bref_status bref_calibration_solve(const bref_scenario *scenario, bref_calibration_options options,
                                   double rounding, bref_calibration *fit, bref_error *err);

/* Fills in the estimates once the search has ended. It sets no message. */
bref_status bref_calibration_estimate(bref_calibration_search *s);

#endif
