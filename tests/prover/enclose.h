/* An interval Taylor integrator: it carries balls that hold the exact flight. docs/proof.md gives
 * the argument. */
#ifndef PROVER_ENCLOSE_H
#define PROVER_ENCLOSE_H

#include "motion.h"

typedef struct flight {
    const model *physics;
    arb_t time;
    arb_struct at[COMPONENTS]; /* holds the state at that time */
    slong halvings;            /* the next step is tried at 2^-halvings seconds */
} flight;

/* From the origin, in the plane z = 0. */
void flight_start(flight *shot, const model *physics, series speed, series elevation);
void flight_clear(flight *shot);

/* The state and the time at which x first equals `range`, which lies beyond any asked before. */
state flight_reach(flight *shot, series range, series *time);

#endif
