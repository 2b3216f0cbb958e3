/* Height, the vertical and gravity on a round Earth, written once for every number type. */
#ifndef BREF_CORE_EARTH_KERNEL_H
#define BREF_CORE_EARTH_KERNEL_H

#include "base/real3.h"

#define BREF_EARTH_GM 3.986004418e14 /* m3/s2, of WGS 84 */

/* The members of a bref_earth of the same names. */
typedef struct earth_figure {
    real3 muzzle, pole;
    real radius, flattening, j2, spin, axis_shift, altitude;
} earth_figure;

/* The geodetic height above the muzzle's altitude, and the vertical there.
 *
 * It iterates on how far south of the centre the normal meets the axis, until that changes by less
 * than `settled` (m). Each pass gains a factor of 1/e2, or 150. The height errs by the square of
 * the last change over the diameter, and the vertical takes that change to first order. */
BREF_KERNEL real earth_height(const earth_figure *earth, real3 position, double settled, real3 *up)
{
    enum { MAX_PASSES = 6 };
    const real3 from_centre = real3_add(earth->muzzle, position);
    const real e2 = earth->flattening * (2 - earth->flattening);
    real shift = earth->axis_shift * real3_dot(from_centre, earth->pole);

    for (int pass = 1;; pass++) {
        const real3 normal = real3_add_scaled(from_centre, earth->pole, shift);
        const real inverse_length = 1 / real_sqrt(real3_dot(normal, normal));
        const real sine = real3_dot(normal, earth->pole) * inverse_length;
        const real surface = earth->radius * real_sqrt(1 - e2 * sine * sine);
        const real change = e2 * earth->radius * earth->radius * sine / surface - shift;
        const real_mask moving = real_abs(change) >= settled;

        if (pass == MAX_PASSES || !mask_any(moving)) {
            const real3 vertical = real3_scale(normal, inverse_length);
            const real3 northward = real3_add_scaled(earth->pole, vertical, -sine);
            *up = real3_add_scaled(vertical, northward, change * inverse_length);
            return real3_dot(from_centre, vertical) - surface - earth->altitude;
        }
        shift = real_pick(moving, shift + change, shift);
    }
}

/* Gravitation to J2, and the centrifugal term. */
BREF_KERNEL real3 earth_gravity(const earth_figure *earth, real3 position)
{
    const real3 from_centre = real3_add(earth->muzzle, position);
    const real inverse_r2 = 1 / real3_dot(from_centre, from_centre);
    const real north = real3_dot(from_centre, earth->pole);
    const real pull = BREF_EARTH_GM * inverse_r2 * real_sqrt(inverse_r2);
    const real oblateness = 1.5 * earth->j2 * earth->radius * earth->radius * inverse_r2;
    const real spin2 = earth->spin * earth->spin;
    const real outward = spin2 - pull * (1 + oblateness * (1 - 5 * north * north * inverse_r2));

    return real3_add_scaled(real3_scale(from_centre, outward), earth->pole,
                            -north * (spin2 + 2 * pull * oblateness));
}

/* Turns a vector by the least rotation that takes the y axis to `up`. */
BREF_KERNEL real3 earth_carry(real3 vector, real3 up)
{
    const real3 between = {up.x, up.y + 1, up.z};
    const real3 mirrored =
        real3_add_scaled(vector, between, -real3_dot(between, vector) / between.y);
    return real3_add_scaled(mirrored, up, 2 * vector.y);
}

#endif
