/* Whole shots in the lanes: the way back from a chronograph, the aim, the flight and its bound. The
 * core's own code plans each shot and fills in its row. */
#ifndef BREF_FAST_SHOTS_H
#define BREF_FAST_SHOTS_H

#include "core/shot.h"
#include "fast/lanes.h"

typedef struct bref_fast_shot {
    const bref_model *model;      /* NULL once it is out of the lanes */
    const struct bref_game *game; /* NULL, or the game that is to aim it */
    bool out_of_reach;            /* it is out for that, and not for the core to fly */
    bref_shot plan;
    bref_row *row; /* where its result goes */
    unsigned notes;
    bref_shot_spec spec;
} bref_fast_shot;

typedef struct bref_fast_chunk {
    bref_lanes *lanes;
    const bref_spans *spans;
    bool with_bound;
    size_t count;
    bref_fast_shot shots[BREF_MAX_LANE_TASKS];
    bref_lane_task tasks[BREF_MAX_LANE_TASKS];
    bref_solved_aim aims[BREF_MAX_LANE_TASKS];
} bref_fast_chunk;

/* Flies the chunk's tasks. Returns whether there was one. */
static inline bool bref_fast_fly_tasks(bref_fast_chunk *chunk)
{
    size_t first = 0;

    while (first < chunk->count && !chunk->tasks[first].model) {
        first++;
    }
    if (first < chunk->count) {
        chunk->lanes(chunk->tasks + first, chunk->count - first, chunk->spans);
    }
    return first < chunk->count;
}

/* Sets each shot's plan, from its model and spec. An aim leaves its last flight in the shot's task.
 */
void bref_fast_plan(bref_fast_chunk *chunk);

/* Sets the row and notes of each planned shot. */
void bref_fast_fly(bref_fast_chunk *chunk);

/* For bref_fast_plan(): of the aims that are `in_doubt`, marks those that are surely out of reach.
 */
void bref_fast_rule_out(bref_fast_chunk *chunk, const bool in_doubt[]);

#endif
