/* Flies a model with one of GSL's embedded Runge-Kutta steppers. The step control is ours: it
 * weighs errors in metres at the end of the flight, and ends steps on the regime's edges. */
#ifndef BREF_CORE_INTEGRATOR_H
#define BREF_CORE_INTEGRATOR_H

#include "core/path.h"

#include <gsl/gsl_odeiv2.h>

/* Start with {0}, which is rkck. */
typedef struct bref_integrator {
    bref_stepper stepper;
    /* 0, or the share to which the first step in each regime is cut. Steps that run from knot to
     * knot are the same at any tolerance: this makes a second pass take other ones. */
    double first_cut;
    bool end_only; /* only the path's end will be read, so the drag curve's spans may be taken */
    gsl_odeiv2_step *steps[3];
} bref_integrator;

void bref_integrator_release(bref_integrator *integrator);

/* Flies from `start`, at time 0, to the goal, with positions good to `tolerance` at a given time.
 * That is the step control's aim; the bound in measure/ checks it. BREF_ROUGH asks for a first
 * guess: a few steps that ignore the edges. */
#define BREF_ROUGH INFINITY
bref_status bref_integrate(bref_integrator *integrator, const bref_model *model,
                           const bref_state *start, const bref_goal *goal, double tolerance,
                           bref_path *path, bref_error *err);

#endif
