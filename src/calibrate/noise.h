/* How noisy each measurement is, judged from the residuals of the linearised fit. */
#ifndef BREF_CALIBRATE_NOISE_H
#define BREF_CALIBRATE_NOISE_H

#include "ballref/calibrate.h"

enum { BREF_MOST_UNKNOWNS = 32 };

/* A row for each point, in order of range or time, and then rows of a prior whose sd is 1. */
typedef struct bref_linearised {
    size_t rows, unknowns;
    double *residuals, *jacobian;
    double rounding; /* half a unit in the measurements' last digit */
} bref_linearised;

typedef struct bref_weighting {
    double *weights;                 /* the caller's: 1 / sd for each row, 0 if it is left out */
    double step[BREF_MOST_UNKNOWNS]; /* to the best fit under those weights */
    double covariance[BREF_MOST_UNKNOWNS * BREF_MOST_UNKNOWNS];
    double quantile; /* sds from a value to the ends of its 95 % interval */
} bref_weighting;

/* Also sets each point's sd, weight and use, and what *fit says of the scatter. */
bref_status bref_weigh_rows(const bref_linearised *model, bref_calibration *fit,
                            bref_weighting *out);

/* The step that best cancels `residuals` under the weights. `covariance` may be NULL. */
bref_status bref_weighted_step(const bref_linearised *model, const double *weights,
                               const double *residuals, double *step, double *covariance);

#endif
