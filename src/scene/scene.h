/* A scene as it is described, before anything happens in it. */
#ifndef BREF_SCENE_SCENE_H
#define BREF_SCENE_SCENE_H

#include "game/game.h"
#include "scene/section.h"
#include "scene/shape.h"

typedef struct bref_object {
    char name[BREF_NAME_SIZE];
    const char *layer; /* NULL for none */
    int line;
    bref_shape shape;
    bref_vec3 velocity;
    double pace; /* of a bot */
    const bref_material *material;
    double shatter_pressure, multiplier;
    double health; /* NaN without a pool */
    size_t owner;  /* with which it moves and whose pool it has: itself, unless it is a part */
    bool ignored;  /* by the muzzle's shots */
} bref_object;

/* A bot, or a turret. */
typedef struct bref_actor {
    size_t object, target; /* the target may be BREF_NONE */
    bool mobile;
    double sight_range, attack_range, fire_delay, damage;
    double closes_in;      /* by this distance, from the attack range, while it attacks */
    double target_timeout; /* it follows a target for this long after losing sight of it */
    size_t waypoint_count;
    bref_vec3 *waypoints;
} bref_actor;

/* A body's pressure on an object, from this time on. */
typedef struct bref_load {
    size_t object;
    int line; /* of the body, which settles ties in time */
    double time, pressure;
} bref_load;

typedef struct bref_named_material {
    char name[BREF_NAME_SIZE];
    int line; /* 0 for one that is built in and unchanged */
    bref_material material;
} bref_named_material;

struct bref_scene {
    bref_scenario *scenario;
    bref_scene_info about;
    bref_model model;
    bref_game game;
    bref_launch game_launch;
    double end_time;        /* INFINITY: when the last shot ends */
    bref_box extent;        /* of everything, for all that time */
    double top_speed;       /* of any object */
    bool blasts_to_origins; /* the game's area damage, as in the Microgame */
    double floor;           /* the height at which a shot ends */

    size_t material_count, object_count, actor_count, load_count, load_capacity;
    bref_named_material *materials;
    bref_object *objects;
    const bref_object **by_name;
    bref_actor *actors;
    bref_load *loads; /* in order of time */
};

/* Refuses, from a few of its shots, a volley that would pass the limits on ticks or events. */
bref_status bref_scene_check_volley(const bref_scene *scene, bref_hit_test test, bref_error *err);

/* Fills the materials, objects, actors and loads from the scenario's sections. */
bref_status bref_scene_read(bref_scene *scene, bref_error *err);

/* The parts of that. Each adds what one section describes. */
void bref_scene_add_built_in_materials(bref_scene *scene);
bref_status bref_scene_add_material(bref_scene *scene, const bref_section *section,
                                    bref_error *err);
bref_status bref_section_shape(const bref_section *section, bref_shape *shape, bref_error *err);

/* The material that a section names, or `default`. */
bref_status bref_scene_find_material(const bref_scene *scene, const bref_section *section,
                                     const bref_material **material, bref_error *err);

#endif
