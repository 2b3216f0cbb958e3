/* How often the ends of the ticks fall on both sides of an object. Changing the phase moves each
 * end along its own straight segment of the game's path. */
#include "scene/scene.h"

enum { PHASES = 1000 };

typedef struct obstacle {
    bref_shape shape;
    bref_vec3 velocity;
    double radius, fired_at;
} obstacle;

static bref_span span_along(const obstacle *wall, double time, bref_line line)
{
    const bref_vec3 moved = vec3_scale(wall->velocity, time);
    return bref_shape_span(&wall->shape, bref_shape_view(&wall->shape, moved, line), wall->radius);
}

static double share_that_misses(const obstacle *wall, const bref_path *path)
{
    bool caught[PHASES] = {false};
    int count = 0;
    bool touched = false;

    for (const bref_node *node = path->nodes;
         node + 1 < path->nodes + path->count && count < PHASES; node++) {
        const bref_vec3 chord = vec3_sub(node[1].state.position, node[0].state.position);
        const bref_line line = {node->state.position, vec3_add_scaled(chord, wall->velocity,
                                                                      node[0].time - node[1].time)};
        const bref_span span = span_along(wall, wall->fired_at + node->time, line);
        if (!(span.enter < span.leave && span.enter <= 1 && span.leave > 0)) {
            continue;
        }
        touched = true;
        for (int i = 0; i < PHASES; i++) {
            const double phase = (i + 0.5) / PHASES;
            const bool inside = phase >= span.enter && phase <= span.leave;
            count += inside && !caught[i];
            caught[i] = caught[i] || inside;
        }
    }
    return touched ? (double)(PHASES - count) / PHASES : NAN;
}

static void put_wall(obstacle *wall, const bref_waypoint *hit, double thickness)
{
    const bref_vec3 along = vec3_unit(hit->velocity);

    wall->velocity = (bref_vec3){0, 0, 0};
    wall->shape = (bref_shape){.origin = vec3_add_scaled(hit->position, along, wall->radius),
                               .axes = {along},
                               .box = {{0, -INFINITY, -INFINITY}, {thickness, INFINITY, INFINITY}}};
    vec3_basis(along, &wall->shape.axes[1], &wall->shape.axes[2]);
}

bref_status bref_scene_tunnelling(const bref_scene *scene, const bref_shot_record *shot,
                                  double tick_rate, double thickness, bref_tunnelling *out,
                                  bref_error *err)
{
    const bref_waypoint *hit = &shot->first_hit;
    bref_game game = scene->game;

    *out = (bref_tunnelling){NAN, NAN};
    if (tick_rate != 0) {
        BREF_TRY(bref_key_check(KEY_TICK_RATE, tick_rate, err));
        game.tick = 1 / tick_rate;
        game.frame_times = NULL;
    }
    if (!(thickness >= 0)) {
        return bref_fail(err, BREF_ERR_INPUT, "the thickness must be 0 or more");
    }
    if (shot->struck >= scene->object_count || game.rule.scheme == SCHEME_HITSCAN) {
        return BREF_OK;
    }
    const bref_object *object = &scene->objects[shot->struck];
    const bref_object *owner = &scene->objects[object->owner];
    obstacle wall = {object->shape, owner->velocity, scene->scenario->radius, shot->start.time};
    if (thickness > 0) {
        put_wall(&wall, hit, thickness);
    } else if (owner->pace > 0) {
        return BREF_OK;
    }
    const bref_span stay = span_along(
        &wall, hit->time, (bref_line){hit->position, vec3_sub(hit->velocity, wall.velocity)});
    const bref_state start = {shot->start.position, shot->start.velocity};
    /* Time enough for a game that is much slower than the reference. */
    const bref_goal goal = bref_goal_at_time(8 * (hit->time - shot->start.time) + 3 * game.tick);
    bref_path path = {0};
    const bref_status status = bref_game_fly(&game, &game.model, &start, &goal, &path, NULL);

    if (status == BREF_OK) {
        *out = (bref_tunnelling){share_that_misses(&wall, &path),
                                 fmin(1, fmax(0, 1 - fmax(stay.leave, 0) / game.tick))};
    }
    bref_path_release(&path);
    return status == BREF_ERR_SYSTEM ? bref_fail_memory(err) : BREF_OK;
}
