#ifndef BREF_MEASURE_SOLVER_H
#define BREF_MEASURE_SOLVER_H

#include "core/launch.h"

struct bref_solver {
    bref_integrator integrator;
    bref_path spare[2]; /* free for any call to use */

    /* The last run. */
    bool has_run;
    bref_model model;
    bref_shot shot;
    bref_path path;
};

/* For one that was not made by bref_solver_new(), but started with {0}. */
void bref_solver_release(bref_solver *solver);

/* Builds the model, aims, and flies once to the scenario's goal, at its tolerance. */
bref_status bref_solver_fly(bref_solver *solver, const bref_scenario *scenario, bref_error *err);

/* Flies solver->model and solver->shot so that the last row meets the scenario's tolerance. */
bref_status bref_solver_fly_to_end(bref_solver *solver, const bref_scenario *scenario,
                                   bref_row *end, bref_error *err);

/* The same with a given tolerance for its positions at any time. */
bref_status bref_solver_refly(bref_solver *solver, double tolerance, bref_error *err);

#endif
