#include "scene/round.h"

#include "base/constants.h"

#include <stdlib.h>

#define RANGE_MARGIN 1e-12 /* relative: so that a wall at the very range is hit */
#define CALM 1e-9          /* m/s: less wind along an axis is the rounding of none */

gsl_rng *bref_round_random(bref_world *world, bref_round *round)
{
    /* Neighbouring seeds give GSL's generators related first draws: SplitMix64 parts them. */
    uint64_t bits = round->stream += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    gsl_rng_set(world->random, (uint32_t)(bits ^ bits >> 31));
    return world->random;
}

bref_goal bref_round_goal(const bref_world *world, const bref_round *round)
{
    const bref_scene *scene = world->scene;
    const bool ranged = bref_given(scene->scenario, KEY_RANGE) && round->shooter == BREF_NONE;

    return (bref_goal){fmin(scene->end_time, round->fired_at + BREF_MAX_FLIGHT_TIME) - round->time,
                       scene->model.sight.along,
                       ranged ? scene->scenario->range * (1 + RANGE_MARGIN) : INFINITY,
                       scene->floor};
}

bref_shot_ending bref_round_ending(const bref_world *world, const bref_goal *goal,
                                   const bref_path *path)
{
    if (path->ending == BREF_END_FLOOR) {
        return bref_given(world->scene->scenario, KEY_GROUND) ? BREF_SHOT_GROUND : BREF_SHOT_CLEAR;
    }
    return path->ending == BREF_END_RANGE ? BREF_SHOT_RANGE
           : path->end_time >= goal->time ? BREF_SHOT_DURATION
                                          : BREF_SHOT_CLEAR;
}

bool bref_round_is_clear(const bref_world *world, const bref_state *state)
{
    const bref_scene *scene = world->scene;
    const bref_scenario *scenario = scene->scenario;
    const bref_wind *wind = &scene->model.wind;

    if (bref_given(scenario, KEY_RANGE) || bref_given(scenario, KEY_GROUND) ||
        (bref_given(scenario, KEY_DURATION) && scene->actor_count == 0) || wind->zones ||
        wind->layers) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        const double place = vec3_at(state->position, i);
        const double outward = place > scene->extent.high[i]  ? 1
                               : place < scene->extent.low[i] ? -1
                                                              : 0;
        if (outward * vec3_at(state->velocity, i) > 0 && outward * vec3_at(wind->near, i) > -CALM &&
            outward * vec3_at(scene->model.earth.gravity, i) >= 0) {
            return true;
        }
    }
    return false;
}

void bref_round_end(bref_world *world, bref_round *round, bref_shot_ending ending, size_t object)
{
    const bref_scenario *scenario = world->scene->scenario;
    bref_shot_record *record = &world->outcome->shots[round->index];
    const bref_waypoint end = bref_round_waypoint(round);

    round->ended = true;
    record->ending = ending;
    record->end = end;
    bref_world_trace(world, round->index, round->time, &round->state);
    if (scenario->blast_radius > 0 && (object != BREF_NONE || ending == BREF_SHOT_GROUND)) {
        bref_world_log(world, (bref_impact){BREF_IMPACT_BLAST, object, end.shot, end.time,
                                            end.position, end.velocity, NAN});
        bref_world_blast(world, &end,
                         bref_given(scenario, KEY_BLAST_DAMAGE) ? scenario->blast_damage
                                                                : round->damage);
    }
}

void bref_flight_release(bref_flight *flight)
{
    bref_path_release(&flight->path);
    free(flight->ticker);
    *flight = (bref_flight){0};
}
