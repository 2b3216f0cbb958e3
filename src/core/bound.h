/* The estimated bound on each row's global error. It is the sum of:
 *   - the most that the row, or one before it, moved from a coarse pass to a far finer one;
 *   - the finer pass's own local error estimates, and that of its dense output;
 *   - rounding, as a random walk over the steps; and the error of a zero.
 * All of that is at a given time. A row that is found at a range or on the ground has it times the
 * condition number of that crossing. */
#ifndef BREF_CORE_BOUND_H
#define BREF_CORE_BOUND_H

#include "core/shot.h"

/* Each pass is this much finer than the last: 2^6, which more than halves a fifth-order step. */
#define BREF_BOUND_REFINEMENT 64

/* Of a row that was found on that surface after so many steps. `stepping` is the first two terms.
 */
double bref_bound_of_row(const bref_model *model, const bref_launch *launch, bref_ending surface,
                         size_t steps, double stepping, const bref_row *row);

/* Gives the rows of the fine path their errors, and notes an unmet tolerance. Returns whether a
 * finer pass could bring a row that is outside the tolerance within it. */
bool bref_bound_rows(const bref_shot_spec *spec, const bref_model *model, const bref_launch *launch,
                     const bref_path *coarse, const bref_path *fine, bref_trajectory *out);

#endif
