/* What happens from a shot's first touch until it is free again. It goes in straight lines,
 * without gravity, and is slowed while its centre is in a solid. Where solids overlap, the one that
 * it entered last holds the space. */
#include "base/search.h"
#include "scene/deflect.h"
#include "scene/round.h"

#include <string.h>

#define AT_REST 0.05          /* m/s: a rebound against gravity that is slower ends the bouncing */
#define SEAM 1e-9             /* m: faces that are closer lie on each other */
#define STANDOFF (SEAM / 100) /* m from a surface that a shot leaves */
#define POSITION_ROUNDING 1e-14 /* relative: some tens of rounding errors */
#define LEAST_PULL 1e-9  /* m/s2: less gravity into a surface is the rounding of an upright one */
#define LEAST_SPEED 1e-6 /* m/s: a slower rebound is the rounding of none */
#define DEADLINE_TOLERANCE (BREF_SAME_TIME / 1000) /* s */
enum { MAX_RICOCHETS = 1000, MAX_HITS = 250000, TRACE_POINTS = 12 };

typedef struct meeting {
    bref_world *world;
    bref_round *round;
    double inside; /* the path since the last hit */
    size_t stalls; /* stretches in a row that got nowhere */
} meeting;

static const bref_object *object_at(const meeting *now, size_t object)
{
    return &now->world->scene->objects[object];
}

static bref_vec3 own_velocity(const meeting *now, size_t object)
{
    return bref_world_motion(now->world, object)->velocity;
}

static bref_impact event_of(const meeting *now, bref_impact_kind kind, size_t object, double value)
{
    const bref_round *round = now->round;
    return (bref_impact){
        kind, object, round->index, round->time, round->state.position, round->state.velocity,
        value};
}

static void note(const meeting *now, bref_impact_kind kind, size_t object, double value)
{
    bref_world_log(now->world, event_of(now, kind, object, value));
    bref_world_trace(now->world, now->round->index, now->round->time, &now->round->state);
}

static void stop(const meeting *now, size_t object, bref_shot_ending ending)
{
    now->round->state.velocity = own_velocity(now, object);
    note(now, BREF_IMPACT_STOP, object, now->inside);
    bref_round_end(now->world, now->round, ending, object);
}

/* Just off the surface, by more than rounding. */
static void leave(const meeting *now, size_t object, bref_vec3 velocity, bref_vec3 normal)
{
    bref_state *state = &now->round->state;
    state->velocity = vec3_add(velocity, own_velocity(now, object));
    state->position = vec3_add_scaled(state->position, normal,
                                      STANDOFF + POSITION_ROUNDING * vec3_norm1(state->position));
}

static bool has_size(const meeting *now, size_t object)
{
    const bref_scene *scene = now->world->scene;
    const bref_projectile *projectile = &scene->about.projectile;
    const bref_key_id key = projectile->mass > 0 ? KEY_DIAMETER : KEY_MASS;

    return (projectile->mass > 0 && projectile->diameter > 0) ||
           bref_world_check(
               now->world, bref_refuse(scene->scenario, key, now->world->err,
                                       "it is missing, and the hit on '%s' needs it (such as %s); "
                                       "or give that object 'material = solid'",
                                       object_at(now, object)->name, BREF_KEYS[key].about.example));
}

static void report_hit(const meeting *now, size_t object, bref_vec3 seen, double grazing)
{
    bref_outcome *outcome = now->world->outcome;
    bref_shot_record *shot = &outcome->shots[now->round->index];
    bref_impact event = event_of(now, BREF_IMPACT_HIT, object, grazing);

    event.position = seen;
    bref_world_log(now->world, event);
    bref_world_trace(now->world, event.shot, event.time, &now->round->state);
    if (shot->struck == BREF_NONE) {
        shot->struck = object;
        shot->first_hit = (bref_waypoint){event.shot, event.time, seen, event.velocity};
    }
    if (outcome->objects[object].hits++ == 0) {
        outcome->objects[object].moved = bref_world_moved(now->world, object, event.time);
    }
}

/* One passage takes from a pool once, however many of its parts it goes through. */
static void harm(const meeting *now, size_t object, double speed)
{
    const bref_scenario *scenario = now->world->scene->scenario;
    const bref_object *struck = object_at(now, object);
    const bref_waypoint cause = bref_round_waypoint(now->round);
    const bool by_blast_alone =
        scenario->blast_radius > 0 && !bref_given(scenario, KEY_BLAST_DAMAGE);

    if (now->round->harmed != struck->owner && !by_blast_alone &&
        !isnan(object_at(now, struck->owner)->health)) {
        now->round->harmed = struck->owner;
        bref_world_damage(now->world, object, &cause,
                          now->round->damage * struck->multiplier *
                              (scenario->damage_speed > 0 ? speed / scenario->damage_speed : 1));
    }
}

static bool glances(const meeting *now, const bref_contact *contact, bref_vec3 velocity)
{
    const bref_material *material = object_at(now, contact->object)->material;

    if (contact->inside ||
        (material->ricochet >= BREF_RICOCHET_TUTORIAL && !has_size(now, contact->object))) {
        return false;
    }
    const double chance =
        bref_ricochet_chance(material, &now->world->scene->about.projectile, vec3_norm(velocity),
                             bref_grazing_angle(velocity, contact->normal));
    return chance > 0 && gsl_rng_uniform(bref_round_random(now->world, now->round)) < chance;
}

static void rebound(const meeting *now, const bref_contact *contact, bref_vec3 velocity)
{
    const bref_scene *scene = now->world->scene;
    const size_t object = contact->object;
    bref_round *round = now->round;
    const bref_material *material = object_at(now, object)->material;
    const bref_projectile *projectile = &scene->about.projectile;
    /* As written, it leaves at the speed that it would have had behind the wall. */
    const double speed = material->ricochet == BREF_RICOCHET_TUTORIAL_AS_WRITTEN &&
                                 now->world->test != BREF_HIT_EXACT
                             ? bref_exit_speed(BREF_EXIT_TUTORIAL_AS_WRITTEN, material, projectile,
                                               vec3_norm(velocity), round->last_path)
                             : NAN;
    const bref_vec3 out = bref_rebound(material, projectile, velocity, contact->normal, speed,
                                       bref_round_random(now->world, round));
    const bool held_down = vec3_dot(scene->model.earth.gravity, contact->normal) < -LEAST_PULL;

    if (held_down ? vec3_dot(out, contact->normal) < AT_REST : vec3_norm(out) < LEAST_SPEED) {
        stop(now, object, BREF_SHOT_STOPPED);
    } else if (++round->ricochets > MAX_RICOCHETS) {
        stop(now, object, BREF_SHOT_LIMIT);
    } else {
        leave(now, object, out, contact->normal);
        round->spin_scale = 0;
        round->harmed = BREF_NONE;
        round->left = vec3_norm1(own_velocity(now, object)) > 0 ? object : BREF_NONE;
        note(now, BREF_IMPACT_RICOCHET, object, bref_grazing_angle(out, contact->normal));
    }
}

static void strike(meeting *now, const bref_contact *contact, bref_vec3 seen)
{
    bref_world *world = now->world;
    bref_round *round = now->round;
    const size_t object = contact->object;
    const bref_material *material = object_at(now, object)->material;
    const bref_vec3 velocity = vec3_sub(round->state.velocity, own_velocity(now, object));
    const double speed = vec3_norm(velocity);

    now->inside = 0;
    report_hit(now, object, seen,
               contact->inside ? NAN : bref_grazing_angle(velocity, contact->normal));
    harm(now, object, speed);
    if (bref_world_press(world, event_of(now, BREF_IMPACT_SHATTER, object,
                                         bref_contact_pressure(material, speed)))) {
        return;
    }
    if (++round->hits > MAX_HITS) {
        stop(now, object, BREF_SHOT_LIMIT);
    } else if (glances(now, contact, velocity)) {
        rebound(now, contact, velocity);
    } else if (isinf(material->strength) || world->scene->scenario->blast_radius > 0) {
        stop(now, object, BREF_SHOT_STOPPED);
    } else if (has_size(now, object)) {
        round->state.velocity = vec3_add(
            bref_refract(velocity, contact->normal, contact->inside ? 1 : material->refraction),
            own_velocity(now, object));
        world->entered[world->entered_count++] = object;
    }
}

/* A straight run in the frame of one object, up to where anything changes. */
typedef struct stretch {
    bref_line line; /* of unit length */
    double speed, length;
    size_t frame;
    const bref_material *medium; /* NULL while only the projectile's rim is in a solid */
    size_t leaving;              /* the place, among those entered, of the object that it leaves */
} stretch;

static stretch plan(const meeting *now)
{
    const bref_world *world = now->world;
    const size_t frame = world->entered[world->entered_count - 1];
    const bref_vec3 velocity = vec3_sub(now->round->state.velocity, own_velocity(now, frame));
    stretch run = {{now->round->state.position, vec3_unit(velocity)},
                   vec3_norm(velocity),
                   INFINITY,
                   frame,
                   NULL,
                   BREF_NONE};

    for (size_t i = 0; i < world->entered_count; i++) {
        const bref_object *object = object_at(now, world->entered[i]);
        const bref_line line =
            bref_world_view(world, world->entered[i], now->round->time, run.line);
        const bref_span rim = bref_shape_span(&object->shape, line, world->radius);
        const bref_span core = world->radius > 0 ? bref_shape_span(&object->shape, line, 0) : rim;
        const double out = rim.enter < rim.leave ? fmax(rim.leave, 0) : 0;
        const bool ahead = core.enter < core.leave && core.leave > SEAM;
        const double change = !ahead ? out : core.enter > SEAM ? core.enter : core.leave;

        run.medium = ahead && core.enter <= SEAM ? object->material : run.medium;
        if (change < run.length) {
            run.length = change;
            run.leaving = change > out - SEAM ? i : BREF_NONE;
        }
    }
    return run;
}

/* The tutorial lets a shot through where Poncelet's depth does, at a speed of its own. */
static void apply_exit_rule(const meeting *now, const stretch *run, bref_passage *passage)
{
    const bref_scene *scene = now->world->scene;
    const bref_exit_rule rule = scene->scenario->exit_rule;
    const double path = rule == BREF_EXIT_TUTORIAL ? passage->distance : now->round->last_path;

    if (rule != BREF_EXIT_PONCELET && passage->speed > 0) {
        passage->speed =
            bref_exit_speed(rule, run->medium, &scene->about.projectile, run->speed, path);
    }
}

static bref_passage pass(const meeting *now, const stretch *run, double length)
{
    bref_world *world = now->world;
    bref_passage passage = {0, 0, 0};

    if (run->medium) {
        bref_world_check(world, bref_penetrator_run(&world->penetrator, run->medium,
                                                    &world->scene->about.projectile, run->speed,
                                                    length, &passage, world->err));
    } else if (isfinite(length / run->speed)) {
        passage = (bref_passage){length, length / run->speed, run->speed};
    }
    if (world->test != BREF_HIT_EXACT) {
        passage.time = 0; /* a game settles it all within the tick */
        if (run->medium) {
            apply_exit_rule(now, run, &passage);
        }
    }
    return passage;
}

static bref_state state_after(const meeting *now, const stretch *run, const bref_passage *passage)
{
    const bref_vec3 own = own_velocity(now, run->frame);
    const bref_vec3 place = vec3_add_scaled(run->line.from, run->line.along, passage->distance);
    return (bref_state){vec3_add_scaled(place, own, passage->time),
                        vec3_add_scaled(own, run->line.along, passage->speed)};
}

static void advance(meeting *now, const stretch *run, const bref_passage *passage)
{
    bref_round *round = now->round;

    for (int i = 1; i < TRACE_POINTS && round->index < now->world->traced; i++) {
        const bref_passage part = pass(now, run, passage->distance * i / TRACE_POINTS);
        const bref_state state = state_after(now, run, &part);
        bref_world_trace(now->world, round->index, round->time + part.time, &state);
    }
    round->state = state_after(now, run, passage);
    round->time += passage->time;
    now->stalls = passage->distance < BREF_LEAST_CHORD ? now->stalls + 1 : 0;
    if (run->medium) {
        now->inside += passage->distance;
        round->last_path = passage->distance;
    }
}

static void come_out(const meeting *now, const stretch *run)
{
    bref_world *world = now->world;
    bref_round *round = now->round;
    const size_t object = world->entered[run->leaving];
    const bref_object *solid = object_at(now, object);
    const bref_line line = bref_world_view(world, object, round->time,
                                           (bref_line){round->state.position, run->line.along});
    const bref_vec3 normal = bref_shape_normal(&solid->shape, line, world->radius, 0, true);
    const bref_vec3 velocity = vec3_sub(round->state.velocity, own_velocity(now, object));

    leave(now, object,
          bref_emerge(solid->material, velocity, normal, bref_round_random(world, round)), normal);
    round->left = object;
    note(now, BREF_IMPACT_EXIT, object, now->inside);
    memmove(&world->entered[run->leaving], &world->entered[run->leaving + 1],
            (--world->entered_count - run->leaving) * sizeof *world->entered);
}

typedef struct deadline {
    const meeting *now;
    const stretch *run;
    double time_left;
} deadline;

static double time_past_deadline(double length, void *context)
{
    const deadline *limit = context;
    return pass(limit->now, limit->run, length).time - limit->time_left;
}

/* Shortens a passage that would outlast the scene. */
static bool is_cut_short(const meeting *now, const stretch *run, bref_passage *passage)
{
    deadline limit = {now, run, bref_round_goal(now->world, now->round).time};
    bref_sample root = {0, 0};

    if (passage->time <= fmax(limit.time_left, 0)) {
        return false;
    }
    bref_find_root(time_past_deadline, &limit, (bref_sample){0, -limit.time_left},
                   (bref_sample){passage->distance, passage->time - limit.time_left}, 0,
                   DEADLINE_TOLERANCE, &root);
    *passage = pass(now, run, root.x);
    return true;
}

static void go_on(meeting *now)
{
    bref_world *world = now->world;
    const stretch run = plan(now);
    bref_passage passage = pass(now, &run, run.length);
    const double reach = fmax(0, passage.distance - SEAM);
    const bref_cast cast = {{run.line.from, vec3_scale(run.line.along, reach)},
                            world->radius,
                            now->round->time,
                            false,
                            {now->round->shooter, BREF_NONE, world->entered, world->entered_count}};
    const bref_contact contact =
        reach > 0 ? bref_world_cast(world, &cast) : (bref_contact){.object = BREF_NONE};

    if (contact.object != BREF_NONE) {
        passage = pass(now, &run, contact.at * reach);
    }
    const bool too_late = is_cut_short(now, &run, &passage);
    advance(now, &run, &passage);
    if (too_late) {
        bref_round_end(world, now->round, BREF_SHOT_DURATION, BREF_NONE);
    } else if (passage.speed == 0) {
        stop(now, run.frame, BREF_SHOT_STOPPED);
    } else if (contact.object != BREF_NONE) {
        strike(now, &contact, now->round->state.position);
    } else if (run.leaving != BREF_NONE) {
        come_out(now, &run);
    }
}

void bref_round_meet(bref_world *world, bref_round *round)
{
    const bref_next_event *next = &round->next;
    meeting now = {world, round, 0, 0};

    round->time = next->time;
    round->state = next->state;
    round->script = next->script;
    round->left = BREF_NONE;
    if (next->contact.object == BREF_NONE) {
        bref_round_end(world, round, next->ending, BREF_NONE);
        return;
    }
    world->entered_count = 0;
    strike(&now, &next->contact, next->seen);
    for (int i = 0; world->entered_count > 0 && !round->ended && world->status == BREF_OK; i++) {
        /* Solids that move through each other can hand a shot back and forth on the spot. */
        if (i < MAX_HITS && now.stalls <= 4 * world->scene->object_count) {
            go_on(&now);
        } else {
            stop(&now, world->entered[world->entered_count - 1], BREF_SHOT_LIMIT);
        }
    }
    round->searched = round->time;
    round->left = world->test == BREF_HIT_EXACT ? BREF_NONE : round->left;
}
