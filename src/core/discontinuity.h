/* Finding where a flight leaves its smooth piece. A step keeps one piece, so one that ran on past
 * a discontinuity would carry an error that its own estimate cannot see. */
#ifndef BREF_CORE_DISCONTINUITY_H
#define BREF_CORE_DISCONTINUITY_H

#include "core/path.h"

typedef struct bref_discontinuity {
    double time; /* INFINITY if there is none */
    bref_event_function function;
    int side; /* of its interval: -1 or +1 */
} bref_discontinuity;

/* About how long after a node the next discontinuity is due. INFINITY if that is not within
 * `horizon`. It only saves steps: nothing rests on its being right. */
double bref_discontinuity_predict(const bref_forces *forces, const bref_node *node,
                                  const bref_readings *now, double horizon);

/* The first one in the step between two nodes, found on its dense output. */
bref_discontinuity bref_discontinuity_locate(const bref_forces *forces, const bref_node node[2],
                                             const bref_readings *before);

#endif
