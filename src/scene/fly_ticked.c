/* A game's first contact: in each tick the objects move, the shot moves, and one test is made. */
#include "scene/round.h"

#include <stdlib.h>

#define HITSCAN_REACH 1e5 /* m */

static bool is_hitscan(const bref_world *world)
{
    return world->scene->game.rule.scheme == SCHEME_HITSCAN;
}

static bool start_leg(bref_world *world, bref_round *round)
{
    const bref_game *game = &world->scene->game;
    bref_flight *flight = &round->flight;

    flight->ticker = flight->ticker ? flight->ticker : malloc(sizeof *flight->ticker);
    if (!flight->ticker) {
        return bref_world_check(world, bref_fail_memory(world->err));
    }
    flight->started = true;
    flight->root = round->state.position;
    flight->clock = bref_clock_of(game);
    bref_clock_reach(&flight->clock, round->time);
    bref_ticker_start(flight->ticker, game, &game->model, &round->state);
    if (round->time > round->fired_at && !bref_rule_is_formula(&game->rule)) {
        flight->ticker->time = round->time - round->fired_at;
        flight->ticker->ticks = 2; /* past the first ticks' quirks */
        flight->ticker->tutorial = round->script;
    }
    if (round->ricochets > 0) {
        flight->ticker->tutorial.spin_scale = flight->ticker->tutorial.spin = 0;
    }
    return true;
}

/* Leaves the tick in the path as one segment, for times from 0 to 1. False if the game blows up. */
static bool take_tick(bref_world *world, bref_flight *flight)
{
    bref_path *path = &flight->path;

    bref_path_reset(path, true, 0);
    bref_status status = bref_ticker_record(flight->ticker, path, NULL);
    bref_ticker_step(flight->ticker,
                     is_hitscan(world)
                         ? HITSCAN_REACH / fmax(vec3_norm(flight->ticker->state.velocity), 1e-9)
                         : bref_clock_step(&flight->clock));
    status = status == BREF_OK ? bref_ticker_record(flight->ticker, path, NULL) : status;
    if (status == BREF_ERR_SYSTEM) {
        bref_world_check(world, bref_fail_memory(world->err));
    }
    if (status != BREF_OK) {
        return false;
    }
    path->nodes[0].state.position = flight->root;
    path->nodes[0].time = 0;
    path->nodes[1].time = 1;
    flight->root = path->nodes[1].state.position;
    return true;
}

/* Its `at` is a share of the tick. A sphere is cast from the last root to the new tip. */
static bref_contact test_tick(const bref_world *world, const bref_round *round, bool is_first,
                              bref_line *line)
{
    const bref_path *path = &round->flight.path;
    const bref_vec3 root = path->nodes[0].state.position;

    *line = (bref_line){root, vec3_sub(path->nodes[1].state.position, root)};
    const double length = vec3_norm(line->along);
    const double tip = world->test == BREF_HIT_SPHERE_CAST && length > 0
                           ? world->scene->model.bullet.length / length
                           : 0;
    const double reach = path->end_time < 1 ? path->end_time : 1 + tip;
    bref_cast cast = {{root, vec3_scale(line->along, reach)},
                      world->radius,
                      round->flight.clock.time,
                      world->test == BREF_HIT_OVERLAP && !is_hitscan(world),
                      bref_round_filter(round)};

    cast.filter.spare_count = is_first;
    if (cast.end_only && reach < 1) { /* the tick's end is what counts, even past the range */
        cast.line.along = line->along;
    }
    bref_contact contact = bref_world_cast(world, &cast);
    contact.at *= cast.end_only ? 1 : reach;
    return contact;
}

static bool set_next_event(const bref_world *world, bref_round *round, bref_line line,
                           bref_contact contact, bref_shot_ending ending)
{
    const bref_flight *flight = &round->flight;
    const bool hits = contact.object != BREF_NONE;
    const double share = hits ? contact.at : fmin(flight->path.end_time, 1);
    const double speed = vec3_norm(bref_path_state(&flight->path, fmin(share, 1)).velocity);
    const bref_vec3 place = vec3_add_scaled(line.from, line.along, share);

    round->next = (bref_next_event){
        flight->clock.time,
        {place, vec3_scale(vec3_unit(line.along), speed)},
        world->test == BREF_HIT_OVERLAP && hits && !is_hitscan(world) ? flight->root : place,
        contact,
        ending,
        world->scene->game.rule.scheme == SCHEME_TUTORIAL ? flight->ticker->tutorial
                                                          : (bref_tutorial){0},
    };
    return true;
}

bool bref_fly_ticked(bref_world *world, bref_round *round, double until)
{
    bref_flight *flight = &round->flight;
    bref_goal goal = bref_round_goal(world, round);
    const double last = round->time + goal.time - BREF_SAME_TIME;
    const bool instant = is_hitscan(world);

    if (!flight->started && !start_leg(world, round)) {
        return false;
    }
    goal.time = INFINITY;
    while (instant || flight->clock.time < until - BREF_SAME_TIME) {
        const bool is_first = flight->clock.time < round->time + BREF_SAME_TIME;
        bref_line line;
        if (!take_tick(world, flight)) {
            round->next = (bref_next_event){.time = flight->clock.time,
                                            .state = {.position = flight->root},
                                            .contact = {.object = BREF_NONE},
                                            .ending = BREF_SHOT_BLOWN_UP};
            return true;
        }
        if (flight->clock.time <= round->searched + BREF_SAME_TIME && !instant) {
            continue; /* the leg is being flown again */
        }
        const bool met = bref_path_meets(&flight->path, &world->scene->game.model.earth, &goal);
        const bref_contact contact = test_tick(world, round, is_first, &line);
        if (met || contact.object != BREF_NONE) {
            return set_next_event(world, round, line, contact,
                                  bref_round_ending(world, &goal, &flight->path));
        }
        if (instant || flight->clock.time >= last ||
            bref_round_is_clear(world, &flight->ticker->state)) {
            return set_next_event(world, round, line, contact,
                                  flight->clock.time >= last ? BREF_SHOT_DURATION
                                                             : BREF_SHOT_CLEAR);
        }
        if (++world->ticks > BREF_MAX_SHOT_TICKS) {
            return bref_world_check(
                world, bref_refuse(world->scene->scenario, KEY_TICK_RATE, world->err,
                                   "the shots take more than the limit of %d ticks between them",
                                   BREF_MAX_SHOT_TICKS));
        }
        round->searched = flight->clock.time;
        bref_world_trace(world, round->index, round->searched, &flight->ticker->state);
    }
    return false;
}
