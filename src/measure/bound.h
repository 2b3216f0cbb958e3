/* Holding every row to the tolerance. Both calls may fly the last run again and replace its rows.
 */
#ifndef BREF_MEASURE_BOUND_H
#define BREF_MEASURE_BOUND_H

#include "measure/solver.h"

/* Gives each row its error, and refines until all are within the tolerance or rounding is met. */
bref_status bref_bound_rows(bref_solver *solver, const bref_scenario *scenario,
                            bref_trajectory *out, bref_error *err);

/* Without a bound: refines once if a row is found at a glancing angle. */
bref_status bref_refine_touchy_rows(bref_solver *solver, const bref_scenario *scenario,
                                    bref_trajectory *out, bref_error *err);

#endif
