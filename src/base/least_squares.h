/* GSL's least squares on plain arrays, guarded so that no input reaches its error handler.
 * A matrix is stored by rows: `rows` times `unknowns`. */
#ifndef BREF_BASE_LEAST_SQUARES_H
#define BREF_BASE_LEAST_SQUARES_H

#include "ballref/core.h"

/* Both fits return BREF_ERR_SYSTEM without memory. They return BREF_ERR_CONVERGENCE if there are
 * fewer rows than unknowns, or if the data (of a nonlinear fit: at its start) are not finite. */

typedef struct bref_linear_fit {
    double *solution;   /* the caller's array, or NULL */
    double *covariance; /* the caller's square matrix, or NULL: (A'A)^-1, for values of sd 1 */
    double squares;     /* the sum of the squared residuals */
    size_t rank;        /* an unknown that the others make redundant is 0, of infinite variance */
} bref_linear_fit;

/* Minimises |A x - values| by QR with column pivoting. Columns may have any scale. With `values`
 * NULL it gives only the covariance and the rank, as of a Jacobian. */
bref_status bref_fit_linear(const double *matrix, const double *values, size_t rows,
                            size_t unknowns, bref_linear_fit *fit);

/* False, or a residual that is not finite, says that the model has no value at x. */
typedef bool bref_residuals(const double *x, void *context, double *residuals);

typedef struct bref_nonlinear_problem {
    bref_residuals *residuals;
    void *context;
    size_t rows, unknowns;
    const double *steps; /* of each unknown, for forward differences: well above the noise */
    int max_iterations;
    double
        least_gain; /* it stops when a trial changes the sum of squares by less than this share */
    double low_enough; /* or when that sum is down to this */
} bref_nonlinear_problem;

typedef struct bref_nonlinear_fit {
    double *residuals, *jacobian; /* at the best x: the caller's arrays, or NULL */
    double squares;
} bref_nonlinear_fit;

/* Moves x to the best point that Powell's dogleg method finds from it. The last call of `residuals`
 * need not be at that point. */
bref_status bref_fit_nonlinear(const bref_nonlinear_problem *problem, double *x,
                               bref_nonlinear_fit *fit);

#endif
