/* Flies a candidate for exported code beside the reference. The candidate is a game on the one
 * force model, with effects switched off and a drag table of few points. */
#ifndef BREF_EXPORT_TRIAL_H
#define BREF_EXPORT_TRIAL_H

#include "measure/solver.h"

/* Frames are tried from the tick down to this share of it. */
#define BREF_SHORTEST_FRAME 0.25
enum { BREF_MAX_EXPORT_SPEEDS = 16 };

typedef struct bref_candidate {
    bref_export_scheme scheme;
    int substeps;
    unsigned effects;              /* bref_export_effect bits */
    const bref_export_table *drag; /* k (1/m) against airspeed; NULL for the scenario's own drag */
} bref_candidate;

/* The reference at one muzzle speed. */
typedef struct bref_trial_shot {
    bref_path path; /* it runs on past the end, for a game that is ahead */
    bref_launch launch;
    double time, range; /* of the end */
    bool by_time;
} bref_trial_shot;

/* Start with {0}, and set the first two members. It keeps its memory from round to round. */
typedef struct bref_trials {
    double tick;
    bool float32;
    bref_solver solver; /* its model is the scenario's */
    size_t count;
    bref_trial_shot shots[BREF_MAX_EXPORT_SPEEDS + 1];
} bref_trials;

void bref_trials_release(bref_trials *trials);

/* Flies the reference at the scenario's speed, and at each of the others. */
bref_status bref_trials_load(bref_trials *trials, const bref_scenario *scenario,
                             const double speeds[], size_t count, bref_error *err);

/* The effects that the scenario has, and that code can. */
unsigned bref_trials_effects(const bref_trials *trials);

/* The model that a candidate with these effects flies, but for its drag table. */
bref_model bref_trials_model(const bref_trials *trials, unsigned effects);

/* The candidate's worst miss at its ticks, over the shots and the frame times; INFINITY if it falls
 * short or behind. It stops early at one above `limit`. */
double bref_trials_miss(bref_trials *trials, const bref_candidate *candidate, double limit);

#endif
