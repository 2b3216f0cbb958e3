/* Many plain flights at once, each in a lane of the processor's vectors, with its own steps and its
 * own error control. A flight's result does not depend on the others. */
#ifndef BREF_FAST_LANES_H
#define BREF_FAST_LANES_H

#include "core/path.h"

typedef struct bref_lane_task {
    const bref_model *model; /* NULL: leave this one out. All have the same drag curve. */
    bref_vec3 velocity;      /* at the muzzle */
    bref_goal goal;
    double tolerance;

    /* False if the lanes could not take the flight, or it did not end on its goal's range, or else
     * floor, or else time. The general integrator then has to fly it. */
    bool done;
    bool left_table;
    double time;
    bref_state state;
} bref_lane_task;

enum { BREF_MAX_LANE_TASKS = 128 };

typedef void bref_lanes(bref_lane_task tasks[], size_t count);
bref_lanes bref_lanes_portable, bref_lanes_avx2, bref_lanes_avx512;

#endif
