/* Bots and turrets: a state each, changed in one place and acted on in another. */
#ifndef BREF_SCENE_BOTS_H
#define BREF_SCENE_BOTS_H

#include "scene/world.h"

/* Start with bref_mind_of(). */
typedef struct bref_mind {
    bref_impact_kind state; /* idle, patrol, follow or attack */
    size_t waypoint, rounds;
    double ready_at; /* to fire */

    /* These only save work. */
    size_t cover;        /* what last hid the target */
    double clear_until;  /* nothing can hide it before */
    double narrow_until; /* no use looking for room around the line of sight before */
    double arrives_at;   /* at its waypoint, if it has nothing else to mind */
} bref_mind;

static inline bref_mind bref_mind_of(const bref_actor *actor)
{
    return (bref_mind){.state = actor->mobile ? BREF_IMPACT_PATROL : BREF_IMPACT_IDLE,
                       .cover = BREF_NONE};
}

/* Decides at `time`, and sets the motion for the next `h` seconds. True if it fires, along *aim. */
bool bref_actor_think(bref_world *world, const bref_actor *actor, bref_mind *mind, double time,
                      double h, bref_line *aim);

#endif
