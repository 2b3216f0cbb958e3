/* Shattering, and a game's hit points. */
#include "scene/world.h"

#define HEALTH_ROUNDING 1e-12 /* relative: so that ten hits of 0.1 empty a pool of 1 */

bool bref_world_press(bref_world *world, bref_impact cause)
{
    const bool shatters = cause.value > world->scene->objects[cause.object].shatter_pressure &&
                          isfinite(cause.value) &&
                          isnan(world->outcome->objects[cause.object].gone_at);
    if (shatters) {
        world->outcome->objects[cause.object].gone_at = cause.time;
        cause.kind = BREF_IMPACT_SHATTER;
        bref_world_log(world, cause);
    }
    return shatters;
}

void bref_world_damage(bref_world *world, size_t object, const bref_waypoint *cause, double points)
{
    const size_t owner = world->scene->objects[object].owner;
    bref_object_record *record = &world->outcome->objects[owner];
    bref_impact event = {BREF_IMPACT_DAMAGE, owner,           cause->shot, cause->time,
                         cause->position,    cause->velocity, points};

    if (!(record->health > 0 && points > 0 && isnan(record->gone_at))) {
        return;
    }
    bref_world_log(world, event);
    record->health -= points;
    if (record->health <= HEALTH_ROUNDING * world->scene->objects[owner].health) {
        record->health = 0;
        record->gone_at = cause->time;
        event.kind = BREF_IMPACT_DESTROY;
        event.value = NAN;
        bref_world_log(world, event);
    }
}

typedef struct blast {
    bref_world *world;
    const bref_waypoint *centre;
    bool to_origins;
    size_t *owners; /* of pools within reach, each once */
    size_t count;
} blast;

static double gather(size_t object, void *context)
{
    blast *burst = context;
    bref_world *world = burst->world;
    const bref_object *part = &world->scene->objects[object];
    const double time = burst->centre->time;
    const bref_vec3 centre =
        bref_world_view(world, object, time, (bref_line){.from = burst->centre->position}).from;
    const double distance =
        burst->to_origins ? vec3_norm(centre) : bref_shape_distance(&part->shape, centre);
    const double share = 1 - distance / world->scene->scenario->blast_radius;

    if (share > world->exposure[part->owner] && bref_world_has(world, object, time)) {
        if (world->exposure[part->owner] == 0) {
            burst->owners[burst->count++] = part->owner;
        }
        world->exposure[part->owner] = share;
    }
    return 1;
}

/* It falls off linearly with the distance to the nearest surface of each pool, or to the nearest
 * origin in a game that measures so. */
void bref_world_blast(bref_world *world, const bref_waypoint *centre, double points)
{
    const double reach = world->scene->scenario->blast_radius;
    const bref_probe probe = {
        {centre->position, {0, 0, 0}}, {reach, reach, reach}, centre->time, centre->time};
    blast burst = {world, centre, world->test != BREF_HIT_EXACT && world->scene->blasts_to_origins,
                   world->entered, 0};

    bref_tree_search(&world->tree, &probe, gather, &burst);
    for (size_t i = 0; i < burst.count; i++) {
        const size_t owner = burst.owners[i];
        bref_world_damage(world, owner, centre, points * world->exposure[owner]);
        world->exposure[owner] = 0;
    }
}
