/* A scene while it is played: where things are, what is left of them, and what has happened. */
#ifndef BREF_SCENE_WORLD_H
#define BREF_SCENE_WORLD_H

#include "scene/clock.h"
#include "scene/material.h"
#include "scene/scene.h"
#include "scene/tree.h"

#include <gsl/gsl_rng.h>

/* A touch that cuts less than this (m) through a shape is no hit. */
#define BREF_LEAST_CHORD 1e-7

/* Of one play. They bound its memory to about 1 GB, and its time to about 15 s. */
enum { BREF_MAX_EVENTS = 10000000, BREF_MAX_SHOT_TICKS = 100000000 };

/* An object has moved by moved + velocity (t - since). */
typedef struct bref_motion {
    bref_vec3 moved, velocity;
    double since;
} bref_motion;

typedef struct bref_world {
    const bref_scene *scene;
    bref_hit_test test;
    double radius; /* of a projectile, as this test takes it */
    size_t traced;
    bref_motion *motions; /* of each object; a part has its owner's */
    bref_tree tree;
    bref_outcome *outcome;
    size_t event_capacity, trace_capacity;
    size_t ticks; /* of all the shots */

    /* The first failure. It ends the play, and what is done after it does not matter. */
    bref_status status;
    bref_error *err;

    gsl_rng *random;
    bref_integrator integrator;
    bref_penetrator penetrator;
    size_t *entered; /* the objects that one projectile is in, the latest last */
    size_t entered_count;
    double *exposure; /* of each object to one blast; 0 otherwise */
} bref_world;

/* Close the world whatever the outcome. */
bref_status bref_world_open(bref_world *world, const bref_scene *scene, bref_hit_test test,
                            size_t traced, bref_error *err);
void bref_world_close(bref_world *world);

/* Remembers a failure. True if there has been none. */
static inline bool bref_world_check(bref_world *world, bref_status status)
{
    world->status = world->status == BREF_OK ? status : world->status;
    return world->status == BREF_OK;
}

/* Tightens the tree around where the objects are at `time`. */
void bref_world_refit(bref_world *world, double time);

static inline const bref_motion *bref_world_motion(const bref_world *world, size_t object)
{
    return &world->motions[world->scene->objects[object].owner];
}

static inline bref_vec3 bref_world_moved(const bref_world *world, size_t object, double time)
{
    const bref_motion *motion = bref_world_motion(world, object);
    return vec3_add_scaled(motion->moved, motion->velocity, time - motion->since);
}

static inline bref_vec3 bref_world_place(const bref_world *world, size_t object, double time)
{
    return vec3_add(world->scene->objects[object].shape.origin,
                    bref_world_moved(world, object, time));
}

/* A line of the scene, in the frame of an object's shape. */
static inline bref_line bref_world_view(const bref_world *world, size_t object, double time,
                                        bref_line line)
{
    return bref_shape_view(&world->scene->objects[object].shape,
                           bref_world_moved(world, object, time), line);
}

/* Whether it has neither shattered nor been destroyed by this time. */
static inline bool bref_world_has(const bref_world *world, size_t object, double time)
{
    const bref_object_record *records = world->outcome->objects;
    return !(records[object].gone_at <= time) &&
           !(records[world->scene->objects[object].owner].gone_at <= time);
}

/* What a shot, or a look, passes by. */
typedef struct bref_filter {
    size_t shooter;      /* with its parts; BREF_NONE is the muzzle, with its `ignore` */
    size_t aimed_at;     /* BREF_NONE, or an owner to pass by as well */
    const size_t *spare; /* further objects */
    size_t spare_count;
} bref_filter;

bool bref_world_blocks(const bref_world *world, const bref_filter *filter, size_t object,
                       double time);

typedef struct bref_contact {
    size_t object; /* BREF_NONE for none */
    double at;     /* along the line that was cast, or in time */
    bref_vec3 normal;
    bool inside; /* it began there, so it crossed no surface */
} bref_contact;

/* Whether a ball that follows a line in the shape's frame touches it by s = `limit`. */
bool bref_shape_contact(const bref_shape *shape, bref_line line, double radius, double limit,
                        bref_contact *contact);

typedef struct bref_cast {
    bref_line line; /* for s from 0 to 1 */
    double radius, time;
    bool end_only; /* only what the ball overlaps at s = 1 counts */
    bref_filter filter;
} bref_cast;

/* The nearest contact, with everything held where it is at the cast's time. */
bref_contact bref_world_cast(const bref_world *world, const bref_cast *cast);

void bref_world_log(bref_world *world, bref_impact event);

/* Adds to a shot's path, if that is wanted. */
void bref_world_trace(bref_world *world, size_t shot, double time, const bref_state *state);

/* In harm.c. Each logs what follows from it. */

/* `cause` has the object and, as its value, the pressure. True if the object shatters. */
bool bref_world_press(bref_world *world, bref_impact cause);
void bref_world_damage(bref_world *world, size_t object, const bref_waypoint *cause, double points);
void bref_world_blast(bref_world *world, const bref_waypoint *centre, double points);

#endif
