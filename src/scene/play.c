/* Time goes by in slices, within which every object moves in a straight line: one slice without
 * bots, and otherwise one for each of their decisions. Within a slice, what the shots meet is
 * played in order of time, since one may remove what another was about to hit. */
#include "base/array.h"
#include "scene/bots.h"
#include "scene/deflect.h"
#include "scene/outcome.h"
#include "scene/queue.h"
#include "scene/round.h"

#include <stdlib.h>

#define REFERENCE_TICK 1e-3 /* s: how often the reference's bots decide */
#define REFIT_TIME 0.1      /* s: bots stray about their own size from the tree's boxes */
#define MAX_DECISIONS 5e8   /* about half a minute */
#define SEED_MULTIPLIER 0xD1342543DE82EF95U /* odd, so that no two seeds share a stream */
/* With more shots in the air, a flight that is needed again is flown again, to save memory. */
enum { MAX_SHOTS = 1000000, MAX_KEPT_FLIGHTS = 2000 };

/* A volley of more than PILOT_FROM shots is sized up by its first PILOT_SHOTS. */
enum { PILOT_SHOTS = 200, PILOT_FROM = 10 * PILOT_SHOTS };
#define PILOT_MARGIN 0.9 /* for the scatter of that sample's mean */

typedef struct play {
    bref_world world;
    bref_actor_state *actor_states;
    bref_queue due;
    bref_round **flying;
    size_t flying_count, flying_capacity, shot_capacity;
    size_t muzzle_rounds, volley; /* fired, and to fire in all */
    size_t loads;                 /* that have arrived */
    double until;                 /* the end of the slice */
} play;

static bool is_exact(const play *game)
{
    return game->world.test == BREF_HIT_EXACT;
}

static void enqueue(play *game, bref_round *round)
{
    if (game->flying_count > MAX_KEPT_FLIGHTS) {
        bref_flight_release(&round->flight);
    }
    if (!bref_queue_add(&game->due, (bref_due){round->next.time, round->index, round})) {
        bref_world_check(&game->world, bref_fail_memory(game->world.err));
    }
}

/* `range` does not cut a passage through a solid short, so the shot may be past it. */
static bool is_past_goal(play *game, bref_round *round)
{
    const bref_goal goal = bref_round_goal(&game->world, round);
    const bool too_far = vec3_dot(goal.axis, round->state.position) >= goal.range;

    if (too_far || goal.time < BREF_SAME_TIME) {
        bref_round_end(&game->world, round, too_far ? BREF_SHOT_RANGE : BREF_SHOT_DURATION,
                       BREF_NONE);
    }
    return round->ended;
}

static void look_ahead(play *game, bref_round *round)
{
    if (game->world.status != BREF_OK || round->ended ||
        (!round->flight.started && is_past_goal(game, round))) {
        return;
    }
    if (round->is_due ||
        (is_exact(game) ? bref_fly_exact : bref_fly_ticked)(&game->world, round, game->until)) {
        round->is_due = false;
        enqueue(game, round);
    }
}

static bref_round *make_round(play *game)
{
    bref_world *world = &game->world;
    bref_outcome *outcome = world->outcome;

    if (outcome->shot_count == MAX_SHOTS) {
        bref_world_check(world,
                         bref_refuse(world->scene->scenario, KEY_DURATION, world->err,
                                     "more than the limit of %d shots are fired", MAX_SHOTS));
        return NULL;
    }
    bref_shot_record *shots = bref_array_reserve(outcome->shots, &game->shot_capacity,
                                                 outcome->shot_count + 1, sizeof *shots);
    bref_round **flying = bref_array_reserve(game->flying, &game->flying_capacity,
                                             game->flying_count + 1, sizeof(bref_round *));
    bref_round *round = shots && flying ? calloc(1, sizeof *round) : NULL;

    outcome->shots = shots ? shots : outcome->shots;
    game->flying = flying ? flying : game->flying;
    if (!round) {
        bref_world_check(world, bref_fail_memory(world->err));
        return NULL;
    }
    round->index = outcome->shot_count++;
    return game->flying[game->flying_count++] = round;
}

static bref_round *fire(play *game, size_t shooter, size_t number, double time, bref_state start)
{
    bref_world *world = &game->world;
    const bref_scenario *scenario = world->scene->scenario;
    bref_round *round = make_round(game);

    if (!round) {
        return NULL;
    }
    round->shooter = shooter;
    round->stream =
        (uint64_t)scenario->seed * SEED_MULTIPLIER + ((uint64_t)(shooter + 1) << 32) + number;
    round->damage = scenario->damage;
    round->time = round->fired_at = round->searched = time;
    round->spin_scale = bref_model_spin_scale(&world->scene->model, start.velocity);
    round->harmed = round->left = BREF_NONE;
    round->state = (bref_state){start.position, bref_scatter(start.velocity, scenario->dispersion,
                                                             bref_round_random(world, round))};
    world->outcome->shots[round->index] = (bref_shot_record){.shooter = shooter,
                                                             .round = number,
                                                             .struck = BREF_NONE,
                                                             .start = bref_round_waypoint(round)};
    bref_world_trace(world, round->index, time, &round->state);
    return round;
}

/* A muzzle that pokes through a wall: the shot starts where the line from the eye meets it. */
static void guard_muzzle(play *game, bref_round *round)
{
    const bref_scene *scene = game->world.scene;
    const bref_sight *sight = &scene->model.sight;
    const bref_vec3 eye = vec3_add_scaled(sight->eye, sight->along, -scene->scenario->eye_distance);
    const bref_cast cast = {{eye, vec3_scale(eye, -1)},
                            game->world.radius,
                            round->time,
                            false,
                            bref_round_filter(round)};

    if (scene->scenario->eye_distance > 0 && (is_exact(game) || scene->scenario->muzzle_guard)) {
        const bref_contact contact = bref_world_cast(&game->world, &cast);
        if (contact.object != BREF_NONE) {
            round->state.position = vec3_scale(eye, 1 - contact.at);
            round->next = (bref_next_event){.time = round->time,
                                            .state = round->state,
                                            .seen = round->state.position,
                                            .contact = contact};
            round->is_due = contact.inside || vec3_dot(contact.normal, round->state.velocity) < 0;
        }
    }
}

/* A game does what is due on the first tick at or after its time. */
static double first_tick(const play *game, double time)
{
    if (is_exact(game)) {
        return time;
    }
    bref_clock clock = bref_clock_of(&game->world.scene->game);
    bref_clock_reach(&clock, time);
    return clock.time;
}

static void apply_loads(play *game, double until)
{
    bref_world *world = &game->world;
    const bref_scene *scene = world->scene;

    for (; game->loads < scene->load_count; game->loads++) {
        const bref_load *load = &scene->loads[game->loads];
        const double time = first_tick(game, load->time);
        if (time > fmin(until, scene->end_time)) {
            return;
        }
        const bref_impact event = {BREF_IMPACT_LOAD,
                                   load->object,
                                   BREF_NONE,
                                   time,
                                   bref_world_place(world, load->object, time),
                                   {0, 0, 0},
                                   load->pressure};
        if (bref_world_has(world, load->object, time - BREF_SAME_TIME)) {
            bref_world_log(world, event);
            bref_world_press(world, event);
        }
    }
}

static void fire_muzzle(play *game)
{
    const bref_scene *scene = game->world.scene;
    const bref_launch *launch = is_exact(game) ? &scene->about.launch : &scene->game_launch;

    while (game->muzzle_rounds < game->volley && game->world.status == BREF_OK) {
        const double time =
            first_tick(game, (double)game->muzzle_rounds * scene->scenario->shot_interval);
        if (time >= fmin(game->until, scene->end_time) - (time > 0 ? BREF_SAME_TIME : 0)) {
            return;
        }
        bref_round *round = fire(game, BREF_NONE, game->muzzle_rounds++, time,
                                 (bref_state){{0, 0, 0}, launch->velocity});
        if (round) {
            guard_muzzle(game, round);
        }
    }
}

static void update_actors(play *game, double time, double h)
{
    bref_world *world = &game->world;
    const bref_scene *scene = world->scene;

    if (time - world->tree.time > REFIT_TIME) {
        bref_world_refit(world, time);
    }
    for (size_t i = 0; i < scene->actor_count; i++) {
        const bref_actor *actor = &scene->actors[i];
        bref_line aim;
        if (time + h < game->actor_states[i].arrives_at ||
            !bref_actor_update(world, actor, &game->actor_states[i], time, h, &aim)) {
            continue;
        }
        const bref_state start = {aim.from,
                                  vec3_scale(vec3_unit(aim.along), scene->about.launch.speed)};
        bref_round *round = fire(game, actor->object, game->actor_states[i].rounds++, time, start);
        if (round) {
            round->damage = actor->damage;
            bref_world_log(world, (bref_impact){BREF_IMPACT_FIRE, actor->object, round->index, time,
                                                start.position, round->state.velocity, NAN});
        }
    }
}

static void play_slice(play *game)
{
    bref_world *world = &game->world;
    size_t kept = 0;

    fire_muzzle(game);
    for (size_t i = 0; i < game->flying_count; i++) {
        look_ahead(game, game->flying[i]);
    }
    for (bref_round *round; (round = bref_queue_take(&game->due)) && world->status == BREF_OK;) {
        const size_t object = round->next.contact.object;
        apply_loads(game, round->next.time);
        if (object == BREF_NONE || bref_world_has(world, object, INFINITY)) {
            bref_round_meet(world, round);
            round->flight.started = false;
        } else if (!is_exact(game)) {
            round->flight.started = false; /* to test that tick again */
        }
        look_ahead(game, round);
        if (round->ended) {
            bref_flight_release(&round->flight);
        }
    }
    apply_loads(game, game->until);
    for (size_t i = 0; i < game->flying_count; i++) {
        if (game->flying[i]->ended) {
            bref_flight_release(&game->flying[i]->flight);
            free(game->flying[i]);
        } else {
            game->flying[kept++] = game->flying[i];
        }
    }
    game->flying_count = kept;
}

static bref_status play_all(play *game)
{
    bref_world *world = &game->world;
    const bref_scene *scene = world->scene;
    bref_clock clock =
        is_exact(game) ? (bref_clock){.tick = REFERENCE_TICK} : bref_clock_of(&scene->game);

    game->actor_states = calloc(scene->actor_count + 1, sizeof *game->actor_states);
    if (!game->actor_states) {
        return bref_fail_memory(world->err);
    }
    if (scene->actor_count > 0 &&
        scene->end_time / clock.tick * (double)(scene->actor_count + 4) > MAX_DECISIONS) {
        return bref_refuse(scene->scenario, KEY_DURATION, world->err,
                           "the bots would decide more than the limit of %g times", MAX_DECISIONS);
    }
    for (size_t i = 0; i < scene->actor_count; i++) {
        game->actor_states[i] = bref_actor_start(&scene->actors[i]);
    }
    apply_loads(game, 0);
    while (scene->actor_count > 0 && clock.time < scene->end_time - BREF_SAME_TIME &&
           world->status == BREF_OK) {
        const double time = clock.time;
        update_actors(game, time, bref_clock_step(&clock));
        game->until = clock.time;
        play_slice(game);
    }
    game->until = INFINITY;
    play_slice(game);
    for (size_t i = 0; i < scene->object_count && scene->actor_count > 0; i++) {
        bref_object_record *record = &world->outcome->objects[i];
        record->moved =
            record->hits
                ? record->moved
                : bref_world_moved(
                      world, i,
                      fmin(clock.time, world->outcome->objects[scene->objects[i].owner].gone_at));
    }
    BREF_TRY(world->status);
    return bref_outcome_sort(world->outcome) ? BREF_OK : bref_fail_memory(world->err);
}

static void release(play *game)
{
    for (size_t i = 0; i < game->flying_count; i++) {
        bref_flight_release(&game->flying[i]->flight);
        free(game->flying[i]);
    }
    free(game->flying);
    free(game->due.items);
    free(game->actor_states);
    bref_world_close(&game->world);
}

bref_status bref_scene_check_volley(const bref_scene *scene, bref_hit_test test, bref_error *err)
{
    const bref_scenario *scenario = scene->scenario;
    const double shots = fmin(scenario->shots, 1 + scene->end_time / scenario->shot_interval);
    if (shots <= PILOT_FROM) {
        return BREF_OK;
    }
    bref_scene still = *scene; /* what the bots fire does not grow with the volley */
    play pilot = {.volley = PILOT_SHOTS};

    still.actor_count = still.load_count = 0;
    bref_status status = bref_world_open(&pilot.world, &still, test, 0, err);
    if (status == BREF_OK && (status = play_all(&pilot)) == BREF_OK) {
        const double ticks = (double)pilot.world.ticks / PILOT_SHOTS;
        const double events = (double)pilot.world.outcome->event_count / PILOT_SHOTS;
        const double most =
            floor(PILOT_MARGIN * fmin(BREF_MAX_SHOT_TICKS / ticks, BREF_MAX_EVENTS / events));
        status =
            shots <= most
                ? BREF_OK
                : bref_refuse(
                      scenario, KEY_SHOTS, err,
                      "these shots take %.0f ticks and %.0f events each, so about %.0f fit the "
                      "limits of %d ticks and %d events; a range or a ground ends them sooner",
                      ticks, events, most, BREF_MAX_SHOT_TICKS, BREF_MAX_EVENTS);
    }
    release(&pilot);
    return status;
}

bref_status bref_scene_play(const bref_scene *scene, bref_hit_test test, size_t traced,
                            bref_outcome **out, bref_error *err)
{
    play game = {.volley = (size_t)scene->scenario->shots};
    bref_status status = bref_world_open(&game.world, scene, test, traced, err);

    status = status == BREF_OK ? bref_scene_check_volley(scene, test, err) : status;
    status = status == BREF_OK ? play_all(&game) : status;
    *out = status == BREF_OK ? game.world.outcome : NULL;
    game.world.outcome = status == BREF_OK ? NULL : game.world.outcome;
    release(&game);
    return status;
}
