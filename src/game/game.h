/* A game: a rule, a clock, and its own version of the scenario's physics. */
#ifndef BREF_GAME_GAME_H
#define BREF_GAME_GAME_H

#include "core/aim.h"
#include "game/rule.h"
#include "input/shot.h"

typedef struct bref_game {
    bref_rule rule;
    double tick;               /* with frame times, their mean */
    const double *frame_times; /* NULL, or repeated in turn */
    size_t frame_count;
    double world_offset;
    double world_heading; /* of the range, clockwise from the world's forward axis */
    double usual_speed;   /* gives a formula its constant for a body that is only dropped */
    bref_model model;     /* its damping is the body's d, as the rule's law takes it */
} bref_game;

/* The world's own axis to the right, in the scenario's frame. */
static inline bref_vec3 bref_game_world_right(const bref_game *game)
{
    return (bref_vec3){sin(game->world_heading), 0, cos(game->world_heading)};
}

/* The scenario's `model`, by default the tutorial, before any other key changes it. */
bref_status bref_scenario_rule(const bref_scenario *scenario, bref_rule *rule, bref_error *err);

/* Whether the game's own physics solves the zero or target; `by_default` without `aim_with`. */
bool bref_game_aims_itself(const bref_scenario *scenario, bool by_default);

/* The scenario's rule, with the Game keys applied. */
bref_status bref_game_build(const bref_scenario *scenario, const bref_model *reference,
                            bref_game *game, bref_error *err);

/* The same for a given rule. */
bref_status bref_game_build_with(const bref_scenario *scenario, const bref_model *reference,
                                 const bref_rule *rule, bref_game *game, bref_error *err);

/* A node a tick, to the first at or past the goal. `model` is game->model or a variation of it. */
bref_status bref_game_fly(const bref_game *game, const bref_model *model, const bref_state *start,
                          const bref_goal *goal, bref_path *path, bref_error *err);

/* For aiming by the game's physics. Its trial flights are in float64, which has no rounding noise
 * to hide the root. The game must outlive it. */
bref_flyer bref_game_flyer(const bref_game *game, bref_path *scratch);

/* The game's limit as its tick goes to zero, with per-step constants turned into rates at its own
 * tick. `duration` is about how long the flight takes. */
bref_status bref_game_fly_limit(const bref_game *game, bref_integrator *integrator,
                                const bref_state *start, const bref_goal *goal, double duration,
                                bref_path *path, bref_error *err);

/* The gyroscopic stability as the tutorial's script has it, with those bref_slip bits. */
double bref_tutorial_stability(unsigned slips, const bref_model *model);

/* Its forces, but for the Earth's rotation: the bands in the muzzle's air, on a flat Earth. */
bref_model bref_tutorial_model(unsigned slips, const bref_model *model);

#endif
