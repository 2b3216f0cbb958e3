/* A game's arithmetic, for a `real` that is one double or a vector of them (base/real.h). Before
 * this, define a bref_ticker with the members `game` and `single`. */
#ifndef BREF_GAME_TICK_ARITHMETIC_H
#define BREF_GAME_TICK_ARITHMETIC_H

#include "base/real3.h"

static inline real bref_ticker_round(const bref_ticker *ticker, real value)
{
    return ticker->single ? real_to_float32(value) : value;
}

static inline real3 bref_ticker_round3(const bref_ticker *ticker, real3 a)
{
    return ticker->single
               ? (real3){real_to_float32(a.x), real_to_float32(a.y), real_to_float32(a.z)}
               : a;
}

/* A time, which is the same in every lane. */
static inline double bref_ticker_round_time(const bref_ticker *ticker, double time)
{
    return ticker->single ? bref_to_float32(time) : time;
}

/* a + b factor, in the game's precision. */
static inline real3 bref_ticker_add(const bref_ticker *ticker, real3 a, real3 b, double factor)
{
    return bref_ticker_round3(
        ticker, real3_add(a, bref_ticker_round3(ticker, real3_scale(b, real_of(factor)))));
}

/* The same for a position, which the game holds from the world's origin. */
static inline real3 bref_ticker_move(const bref_ticker *ticker, real3 position, real3 velocity,
                                     double h)
{
    const real offset = bref_ticker_round(ticker, real_of(ticker->game->world_offset));
    const real3 muzzle = {offset, offset, offset};
    return real3_sub(bref_ticker_add(ticker, real3_add(position, muzzle), velocity, h), muzzle);
}

/* The velocity within the rule's caps, for a tick of length h. */
static inline real3 bref_ticker_cap(const bref_ticker *ticker, real3 velocity, double h)
{
    const bref_rule *rule = &ticker->game->rule;

    if (rule->speed_cap == 0 && rule->step_cap == 0) {
        return velocity;
    }
    const double cap = bref_rule_cap(rule, h);
    const real speed = real_sqrt(real3_dot(velocity, velocity));
    if (!mask_any(speed > cap)) {
        return velocity;
    }
    const real3 capped = real3_scale(velocity, bref_ticker_round(ticker, cap / speed));
    return real3_pick(speed > cap, bref_ticker_round3(ticker, capped), velocity);
}

#endif
