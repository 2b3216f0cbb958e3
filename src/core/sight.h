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

/* Range, path and windage of a position, as x, y and z. */
static inline bref_vec3 bref_sight_view(const bref_sight *sight, bref_vec3 position)
{
    const bref_vec3 seen = vec3_sub(position, sight->eye);
    return (bref_vec3){vec3_dot(position, sight->along), vec3_dot(seen, sight->up), seen.z};
}

#endif
