/* The schemes' kernel for one projectile, with every quirk. */
#include "game/quirks.h"

typedef bref_state real_state;

#include "game/scheme_kernel.h"

static bref_vec3 ticker_acceleration(bref_ticker *ticker, const bref_state *state)
{
    ticker->evaluations++;
    return ticker->quirky ? bref_quirks_acceleration(ticker, state)
                          : bref_ticker_forces(ticker, state);
}

static bref_vec3 ticker_gravity(const bref_ticker *ticker, const bref_state *state)
{
    return bref_quirks_gravity(ticker, state);
}

static bref_vec3 ticker_clamp(const bref_ticker *ticker, bref_vec3 velocity)
{
    return ticker->quirky ? bref_ticker_round3(ticker, bref_quirks_clamp(ticker, velocity))
                          : velocity;
}

static void ticker_shift(bref_ticker *ticker, double time)
{
    bref_tutorial_shift(ticker, time);
}

void bref_scheme_tick(bref_ticker *ticker, double h)
{
    const bref_state before = ticker->state;

    if (take_tick(ticker, h) && ticker->quirky) {
        bref_quirks_finish_tick(ticker, &before, h);
    }
}
