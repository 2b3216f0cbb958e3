/* The ticks of a scene, which every projectile and bot in it shares. */
#ifndef BREF_SCENE_CLOCK_H
#define BREF_SCENE_CLOCK_H

#include "game/game.h"

/* Times closer than this (s) are the same tick. */
#define BREF_SAME_TIME 1e-9

typedef struct bref_clock {
    double tick;
    const double *frame_times; /* NULL, or repeated in turn; `tick` is then their mean */
    size_t frame_count;
    size_t ticks;
    double time;
} bref_clock;

static inline bref_clock bref_clock_of(const bref_game *game)
{
    return (bref_clock){game->tick, game->frame_times, game->frame_count, 0, 0};
}

/* Returns the length of the tick. */
static inline double bref_clock_step(bref_clock *clock)
{
    const size_t past = clock->ticks++;
    const double h =
        clock->frame_times ? clock->frame_times[past % clock->frame_count] : clock->tick;
    clock->time = clock->frame_times ? clock->time + h : (double)clock->ticks * h;
    return h;
}

/* On to the first tick at or after `time`. */
static inline void bref_clock_reach(bref_clock *clock, double time)
{
    const size_t cycle = clock->frame_times ? clock->frame_count : 1;
    const size_t skipped = (size_t)(time / clock->tick) / cycle * cycle;

    if (skipped > clock->ticks) {
        clock->ticks = skipped;
        clock->time = (double)skipped * clock->tick;
    }
    while (clock->time < time - BREF_SAME_TIME) {
        bref_clock_step(clock);
    }
}

#endif
