/* One shot in a scene. Its life is legs through the air, with a meeting at the end of each. */
#ifndef BREF_SCENE_ROUND_H
#define BREF_SCENE_ROUND_H

#include "game/ticker.h"
#include "scene/world.h"

/* What comes next in a leg: a contact, or else the shot's end. */
typedef struct bref_next_event {
    double time;
    bref_state state;
    bref_vec3 seen; /* where the hit test reports the shot */
    bref_contact contact;
    bref_shot_ending ending;
    bref_tutorial script; /* of a game, by then */
} bref_next_event;

/* A leg as far as it has been flown. It can be dropped and flown again. */
typedef struct bref_flight {
    bool started;
    bref_path path;
    size_t cursor;
    bref_ticker *ticker; /* of a game */
    bref_clock clock;
    bref_vec3 root; /* where the next cast starts */
} bref_flight;

typedef struct bref_round {
    size_t index, shooter;
    uint64_t stream; /* of its random draws */
    double damage, fired_at, spin_scale;
    bool ended;
    unsigned hits, ricochets;
    double last_path; /* through a solid: the tutorial as written uses it at the next one */
    size_t harmed;    /* the pool that it last took from */
    size_t left;      /* the object that a game's next tick passes by */

    double time; /* where the leg starts */
    bref_state state;
    bref_tutorial script;

    double searched; /* nothing happens before this time */
    bref_flight flight;
    bref_next_event next;
    bool is_due; /* `next` is known without a search */
} bref_round;

/* ---- In round.c ---- */

/* Seeded anew for each use, so that no shot's draws depend on another's. */
gsl_rng *bref_round_random(bref_world *world, bref_round *round);

/* Where its leg ends at the latest. The time is from the start of the leg. */
bref_goal bref_round_goal(const bref_world *world, const bref_round *round);
bref_shot_ending bref_round_ending(const bref_world *world, const bref_goal *goal,
                                   const bref_path *path);

/* Whether it can never come back to any object, and no later end was asked for. */
bool bref_round_is_clear(const bref_world *world, const bref_state *state);

static inline bref_filter bref_round_filter(const bref_round *round)
{
    return (bref_filter){round->shooter, BREF_NONE, &round->left, 1};
}

static inline bref_waypoint bref_round_waypoint(const bref_round *round)
{
    return (bref_waypoint){round->index, round->time, round->state.position, round->state.velocity};
}

/* Ends the shot where it is. `object` may be BREF_NONE. */
void bref_round_end(bref_world *world, bref_round *round, bref_shot_ending ending, size_t object);

void bref_flight_release(bref_flight *flight);

/* ---- In fly_exact.c and fly_ticked.c ---- */

/* They search the leg on to `until`. True if round->next then holds what happens. */
bool bref_fly_exact(bref_world *world, bref_round *round, double until);
bool bref_fly_ticked(bref_world *world, bref_round *round, double until);

/* ---- In meet.c ---- */

/* Plays round->next out, until the shot ends or is in the air again. */
void bref_round_meet(bref_world *world, bref_round *round);

#endif
