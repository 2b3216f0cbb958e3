/* An object as a polygon, for a side view. */
#include "scene/scene.h"

#include <string.h>

/* Keeps the part of a convex polygon where dot(normal, point) <= level. */
static size_t clip(bref_vec3 corners[BREF_OUTLINE_SIZE], size_t count, bref_vec3 normal,
                   double level)
{
    bref_vec3 kept[BREF_OUTLINE_SIZE];
    size_t size = 0;

    for (size_t i = 0; i < count && size + 2 <= BREF_OUTLINE_SIZE; i++) {
        const bref_vec3 next = corners[(i + 1) % count];
        const double here = vec3_dot(normal, corners[i]) - level;
        const double there = vec3_dot(normal, next) - level;
        if (here <= 0) {
            kept[size++] = corners[i];
        }
        if ((here <= 0) != (there <= 0)) {
            kept[size++] =
                vec3_add_scaled(corners[i], vec3_sub(next, corners[i]), here / (here - there));
        }
    }
    memcpy(corners, kept, size * sizeof *kept);
    return size;
}

size_t bref_scene_outline(const bref_scene *scene, size_t object, bref_vec3 moved, bref_vec3 low,
                          bref_vec3 high, bref_vec3 corners[BREF_OUTLINE_SIZE])
{
    enum { CIRCLE_SIDES = 36 };
    if (object >= scene->object_count) {
        return 0;
    }
    const bref_shape *shape = &scene->objects[object].shape;
    const bref_vec3 origin = vec3_add(shape->origin, moved);
    size_t count = 4;

    for (size_t i = 0; i < count; i++) {
        corners[i] =
            (bref_vec3){i == 1 || i == 2 ? high.x : low.x, i < 2 ? low.y : high.y, origin.z};
    }
    for (int i = 0; i < CIRCLE_SIDES && shape->rounding > 0; i++) {
        const double angle = 2 * M_PI * i / CIRCLE_SIDES;
        const bref_vec3 normal = {cos(angle), sin(angle), 0};
        count = clip(corners, count, normal, vec3_dot(normal, origin) + shape->rounding);
    }
    for (int i = 0; i < 6 && shape->rounding == 0; i++) {
        const bref_vec3 normal = vec3_scale(shape->axes[i % 3], i < 3 ? 1 : -1);
        const double face = i < 3 ? shape->box.high[i] : -shape->box.low[i - 3];
        count = clip(corners, count, normal, vec3_dot(normal, origin) + face);
    }
    return count;
}
