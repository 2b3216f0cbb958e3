#ifndef BREF_FAST_BATCH_H
#define BREF_FAST_BATCH_H

#include "fast/lanes.h"
#include "measure/solver.h"

/* The parts of a model that the varied keys touch, as bits. */
typedef enum bref_model_part { PART_DRAG = 1, PART_WIND = 2, PART_ALL = 4 } bref_model_part;

struct bref_batch {
    bref_scenario *owned;
    bref_scenario scenario; /* borrows from that, but for its curve, which has spans */
    bref_batch_options options;
    bref_lanes *lanes; /* NULL: none */
    size_t key_count;
    bref_key_id keys[BREF_MAX_VARIED_KEYS];
    unsigned parts;
};

typedef struct bref_bore {
    double elevation, bearing;
} bref_bore;

/* The arguments of bref_batch_run(), and NULL or the bore that each shot's game holds if it aims
 * itself. */
typedef struct bref_shots {
    const double *values;
    const bref_bore *game_bores;
    size_t count;
    bref_shot_result *outcomes;
} bref_shots;

bref_status bref_batch_fly(const bref_batch *batch, const bref_shots *shots, bref_error *err);

/* Whether the key is a direction, whose values repeat after a turn. */
static inline bool bref_key_is_circular(bref_key_id key)
{
    return key == KEY_WIND_FROM || key == KEY_AZIMUTH || key == KEY_LONGITUDE;
}

enum { BREF_CHUNK = BREF_MAX_LANE_TASKS };

/* What one thread works with. */
typedef struct bref_worker {
    const bref_batch *batch;
    bref_scenario scenario; /* with the values of the shot in hand */
    bref_solver solver;
    bool built; /* solver.model is whole, so that a shot need only change its parts */
    bref_model models[BREF_CHUNK];
    bref_lane_task tasks[BREF_CHUNK];
} bref_worker;

/* Puts a shot's values into the worker's scenario. */
bref_status bref_worker_take(bref_worker *worker, const double values[], bref_error *err);

/* The same, and builds its model into worker->solver.model. */
bref_status bref_worker_build(bref_worker *worker, const double values[], bref_error *err);

/* One shot on GSL. */
bref_status bref_worker_fly(bref_worker *worker, const bref_shots *shots, size_t index,
                            bref_error *err);

/* Up to BREF_CHUNK shots, in lanes where they can take them. */
void bref_worker_fly_chunk(bref_worker *worker, const bref_shots *given);

/* Fills in an outcome's miss, for the shot in hand. The rest of it is known. */
bref_status bref_worker_play(bref_worker *worker, const bref_model *model, bref_vec3 velocity,
                             const bref_shots *shots, size_t index, bref_error *err);

/* The elevation that zeroes each of worker->tasks, whose velocity.x is its speed and whose goal and
 * tolerance are the zero's. NaN where that takes the general search. It changes the tasks. */
void bref_zero_in_lanes(bref_worker *worker, size_t count, double elevations[]);

#endif
