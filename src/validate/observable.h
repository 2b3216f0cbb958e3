/* The quantities that a case's table may hold, and where each is found in a flight. */
#ifndef BREF_VALIDATE_OBSERVABLE_H
#define BREF_VALIDATE_OBSERVABLE_H

#include "ballref.h"

typedef struct bref_observation {
    bref_row row;
    bref_air_state air; /* at the muzzle, like all that follow */
    double density_ratio, stability, elevation;
    double energy; /* of the row */
} bref_observation;

typedef struct bref_observable {
    const char *name;
    bref_dimension dimension;
    size_t field;
} bref_observable;

extern const bref_observable *const BREF_OBSERVE_RANGE, *const BREF_OBSERVE_TIME;

/* Fails with the nearest name. */
bref_status bref_observable_find(const char *name, const bref_observable **out, bref_error *err);

double bref_observe(const bref_observable *what, const bref_scenario *scenario,
                    const bref_trajectory *flight, const bref_row *row);

#endif
