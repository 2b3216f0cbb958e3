/* The one loop that flies a model: an embedded Runge-Kutta pair of GSL's, with steps that keep the
 * local error within a tolerance in metres, and that end on the discontinuities of the forces. */
#ifndef BREF_CORE_INTEGRATOR_H
#define BREF_CORE_INTEGRATOR_H

#include "core/path.h"

#include <gsl/gsl_odeiv2.h>

typedef enum bref_stepper { BREF_RKCK, BREF_RKF45, BREF_RK8PD, BREF_RK4, BREF_RK2 } bref_stepper;

enum { BREF_EQUATIONS = 6, BREF_MAX_EQUATIONS = 7 };

/* Start with {0}, which is Cash and Karp's pair. It keeps GSL's memory between flights. */
typedef struct bref_integrator {
    bref_stepper stepper;
    /* 0, or the share to which the first step in each smooth piece is cut. Steps that run from knot
     * to knot are the same at any tolerance: this makes a second pass take other ones. */
    double first_cut;
    /* For studies of cost: NULL, or a control of GSL's to size the steps; and whether they are to
     * run over the discontinuities, as a plain use of GSL does. */
    gsl_odeiv2_control *control;
    bool ignores_discontinuities;
    gsl_odeiv2_step *steps[BREF_MAX_EQUATIONS + 1]; /* by their number of equations */
} bref_integrator;

void bref_integrator_release(bref_integrator *integrator);

/* The integrator's stepper for that many equations; NULL without memory. */
gsl_odeiv2_step *bref_integrator_step(bref_integrator *integrator, size_t equations);

/* In place of a tolerance, for a first guess: a few steps that ignore the discontinuities. */
#define BREF_ROUGH INFINITY

/* Flies from `start`, at time 0, to the goal. The steps aim for positions that are good to
 * `tolerance` (m) at a given time; bound.h checks that. */
bref_status bref_integrate(bref_integrator *integrator, const bref_model *model,
                           const bref_state *start, const bref_goal *goal, double tolerance,
                           bref_path *path, bref_error *err);

#endif
