/* The line of sight, and what is measured from it. */
#ifndef BREF_CORE_SIGHT_H
#define BREF_CORE_SIGHT_H

#include "base/vec3.h"

typedef struct bref_sight {
    bref_vec3 along, up;         /* unit vectors; right is +z */
    bref_vec3 gun_up, gun_right; /* the same two, rolled by the cant */
    bref_vec3 eye;               /* where the line passes the muzzle */
} bref_sight;

bref_sight bref_sight_new(double incline, double cant, double height);

/* The bore's direction for angles in the gun's own frame, and back. */
bref_vec3 bref_sight_direction(const bref_sight *sight, double elevation, double bearing);
void bref_sight_angles(const bref_sight *sight, bref_vec3 direction, double *elevation,
                       double *bearing);

static inline double bref_sight_height(const bref_sight *sight)
{
    return vec3_dot(sight->eye, sight->gun_up);
}

/* Range, path and windage of a position, as x, y and z. */
static inline bref_vec3 bref_sight_view(const bref_sight *sight, bref_vec3 position)
{
    const bref_vec3 seen = vec3_sub(position, sight->eye);
    return (bref_vec3){vec3_dot(position, sight->along), vec3_dot(seen, sight->up), seen.z};
}

/* The inverse of that. */
static inline bref_vec3 bref_sight_position(const bref_sight *sight, bref_vec3 view)
{
    const bref_vec3 on_line = vec3_add_scaled(sight->eye, sight->along, view.x);
    return vec3_add(vec3_add_scaled(on_line, sight->up, view.y), (bref_vec3){0, 0, view.z});
}

#endif
