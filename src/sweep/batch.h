#ifndef BREF_SWEEP_BATCH_H
#define BREF_SWEEP_BATCH_H

#include "ballref/batch.h"
#include "fast/shots.h"
#include "game/game.h"
#include "measure/solver.h"

/* What has to be built again when the varied keys change, as bits. */
typedef enum bref_model_part {
    PART_DRAG = 1,
    PART_WIND = 2,
    PART_WHOLE_MODEL = 4,
    PART_GAME = 8
} bref_model_part;

struct bref_batch {
    bref_scenario *owned;
    bref_scenario scenario; /* borrows from that, and has the varied keys as given */
    bref_batch_options options;
    bref_lanes *lanes, *ticks; /* NULL: none */
    bref_spans *spans;
    bool has_game;
    bref_rule rule;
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
    bref_fast_chunk chunk;
    bref_model models[BREF_CHUNK];
    bref_game games[BREF_CHUNK], exact_games[BREF_CHUNK];
} bref_worker;

/* ---- worker.c: one shot at a time ---- */

/* Puts a shot's values into the worker's scenario. */
bref_status bref_worker_take(bref_worker *worker, const bref_shots *shots, size_t index,
                             bref_error *err);

/* The same, and builds its spec, and its model into worker->solver.model. */
bref_status bref_worker_build(bref_worker *worker, const bref_shots *shots, size_t index,
                              bref_shot_spec *spec, bref_error *err);

/* Starts a shot's result, but for its row, from the reference's launch. */
void bref_worker_record(const bref_launch *launch, bref_shot_result *out);

/* Flies a shot on GSL, and plays its game. */
bref_status bref_worker_fly(bref_worker *worker, const bref_shots *shots, size_t index,
                            bref_error *err);

/* Plays the game of a shot whose row is known, on the ticker. */
bref_status bref_worker_play(bref_worker *worker, const bref_shots *shots, size_t index,
                             bref_vec3 velocity, bref_error *err);

/* ---- chunk.c ---- */

/* Up to BREF_CHUNK shots, in lanes where they can take them. */
void bref_worker_fly_chunk(bref_worker *worker, const bref_shots *shots);

#endif
