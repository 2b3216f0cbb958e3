/* Random scenarios over every key: mostly usual values, with some from the ends of the limits. */
#ifndef TESTS_FUZZ_DRAW_H
#define TESTS_FUZZ_DRAW_H

#include "ballref.h"

#include <gsl/gsl_rng.h>

typedef struct drawn_scenario {
    bref_scenario *scenario; /* the caller frees it */
    char options[4096];      /* the same, for the command line */
} drawn_scenario;

/* Each key is valid alone; the solver may still refuse them together. Writes ./curve.csv.
 *
 * Given a solver, the aim, the end and the tick are drawn to the scale of the shot. Otherwise they
 * span their limits too, and some of those scenarios take seconds to reach a limit on work. */
drawn_scenario draw_scenario(gsl_rng *source, bref_solver *to_scale);

#endif
