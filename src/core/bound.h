#ifndef BREF_CORE_BOUND_H
#define BREF_CORE_BOUND_H

#include "measure/solver.h"

/* Flies the solver's shot and fills in its rows, each with its error. It refines until all are
 * within the tolerance, or rounding is met. */
bref_status bref_bound_rows(bref_solver *solver, const bref_scenario *scenario,
                            bref_trajectory *out, bref_error *err);

#endif
