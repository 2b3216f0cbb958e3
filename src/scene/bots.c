#include "scene/bots.h"

/* m: a line of sight with this much room around it stays clear for a while */
#define SIGHT_MARGIN 0.2

static bool still_hides(const bref_world *world, size_t object, bref_line gaze, double time)
{
    if (object == BREF_NONE || !bref_world_has(world, object, time)) {
        return false;
    }
    const bref_shape *shape = &world->scene->objects[object].shape;
    bref_contact contact;
    return bref_shape_contact(
        shape, bref_shape_view(shape, bref_world_moved(world, object, time), gaze), 0, 1, &contact);
}

static bool sees(const bref_world *world, const bref_actor *actor, bref_mind *mind, bref_line gaze,
                 double time)
{
    const size_t owner = world->scene->objects[actor->target].owner;
    bref_cast look = {gaze, SIGHT_MARGIN, time, false, {actor->object, owner, NULL, 0}};

    if (vec3_dot(gaze.along, gaze.along) > actor->sight_range * actor->sight_range) {
        return false;
    }
    if (time < mind->clear_until || still_hides(world, mind->cover, gaze, time)) {
        return time < mind->clear_until;
    }
    const double lasts = SIGHT_MARGIN / (2 * world->scene->top_speed);
    if (time >= mind->narrow_until && bref_world_cast(world, &look).object == BREF_NONE) {
        mind->clear_until = time + lasts;
        return true;
    }
    look.radius = 0;
    mind->narrow_until = time < mind->narrow_until ? mind->narrow_until : time + lasts;
    mind->cover = bref_world_cast(world, &look).object;
    mind->clear_until = mind->cover == BREF_NONE && isinf(lasts) ? INFINITY : 0;
    return mind->cover == BREF_NONE;
}

static bref_impact_kind next_state(const bref_actor *actor, bref_impact_kind state, bool seen,
                                   bool in_range)
{
    if (!actor->mobile) {
        return seen && in_range ? BREF_IMPACT_ATTACK : BREF_IMPACT_IDLE;
    }
    return !seen                                     ? BREF_IMPACT_PATROL
           : in_range && state != BREF_IMPACT_PATROL ? BREF_IMPACT_ATTACK
                                                     : BREF_IMPACT_FOLLOW;
}

/* Where `stride` along the round of waypoints leads. */
static bref_vec3 patrol(const bref_actor *actor, bref_mind *mind, bref_vec3 place, double stride)
{
    for (size_t i = 0; i < actor->waypoint_count; i++) {
        const bref_vec3 way = vec3_sub(actor->waypoints[mind->waypoint], place);
        const double distance = vec3_norm(way);
        if (distance > stride) {
            return vec3_add_scaled(place, way, stride / distance);
        }
        place = actor->waypoints[mind->waypoint];
        stride -= distance;
        mind->waypoint = (mind->waypoint + 1) % actor->waypoint_count;
    }
    return place;
}

static bref_vec3 stride_of(const bref_actor *actor, bref_mind *mind, bref_line gaze, double stride)
{
    if (mind->state == BREF_IMPACT_PATROL) {
        return vec3_sub(patrol(actor, mind, gaze.from, stride), gaze.from);
    }
    return mind->state == BREF_IMPACT_FOLLOW
               ? vec3_scale(vec3_unit(gaze.along), fmin(stride, vec3_norm(gaze.along)))
               : (bref_vec3){0, 0, 0};
}

bool bref_actor_think(bref_world *world, const bref_actor *actor, bref_mind *mind, double time,
                      double h, bref_line *aim)
{
    bref_motion *motion = &world->motions[actor->object];
    const bref_object *body = &world->scene->objects[actor->object];
    const bool has_target =
        actor->target != BREF_NONE && bref_world_has(world, actor->target, time);

    motion->moved = bref_world_moved(world, actor->object, time);
    motion->since = time;
    if (!isnan(world->outcome->objects[actor->object].gone_at)) {
        motion->velocity = (bref_vec3){0, 0, 0};
        return false;
    }
    aim->from = vec3_add(body->shape.origin, motion->moved);
    aim->along = has_target ? vec3_sub(bref_world_place(world, actor->target, time), aim->from)
                            : (bref_vec3){0, 0, 0};

    const bref_impact_kind before = mind->state;
    const size_t heading_for = mind->waypoint;
    const bool in_range =
        vec3_dot(aim->along, aim->along) <= actor->attack_range * actor->attack_range;
    mind->state =
        next_state(actor, before, has_target && sees(world, actor, mind, *aim, time), in_range);
    if (body->pace > 0) {
        motion->velocity = vec3_scale(stride_of(actor, mind, *aim, body->pace * h), 1 / h);
    }
    if (!has_target && before == BREF_IMPACT_PATROL && body->pace > 0 &&
        actor->waypoint_count > 0 && mind->waypoint == heading_for) {
        mind->arrives_at =
            time + vec3_distance(actor->waypoints[heading_for], aim->from) / body->pace;
    }
    if (mind->state != before) {
        bref_world_log(world, (bref_impact){mind->state, actor->object, BREF_NONE, time,
                                            bref_world_place(world, actor->object, time),
                                            motion->velocity, NAN});
    }
    const bool fires = mind->state == BREF_IMPACT_ATTACK && time > mind->ready_at - BREF_SAME_TIME;
    mind->ready_at = fires ? time + actor->fire_delay : mind->ready_at;
    return fires;
}
