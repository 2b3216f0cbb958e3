#include "core/earth.h"

/* WGS 84. The sphere has the radius of NASA's check cases, which is nearly that of equal area. */
#define GM 3.986004418e14
#define SPIN 7.292115e-5
#define WGS84_RADIUS 6378137.0
#define WGS84_FLATTENING (1 / 298.257223563)
#define WGS84_J2 1.08262982e-3
#define SPHERE_RADIUS 6371007.3847

/* The search for a point's normal gains a factor of 1/e2, or 150, in each pass, and the height's
 * error goes with the square of what is left: 1 cm leaves less than rounding. */
#define NORMAL_TOLERANCE 0.01
enum { MAX_NORMAL_PASSES = 5 };

static void shape_round_earth(const bref_site *site, bref_earth *earth)
{
    const bool wgs84 = site->shape == BREF_WGS84;
    const double sine = earth->pole.y;
    const bref_vec3 north = {cos(site->azimuth), 0, -sin(site->azimuth)};

    earth->radius = wgs84 ? WGS84_RADIUS : SPHERE_RADIUS;
    earth->flattening = wgs84 ? WGS84_FLATTENING : 0;
    earth->j2 = wgs84 ? WGS84_J2 : 0;
    earth->altitude = site->altitude;
    earth->longitude = site->longitude;
    earth->meridian = vec3_add_scaled((bref_vec3){0, cos(site->latitude), 0}, north, -sine);

    /* The normal meets the axis `normal` below the surface, e2 normal sine south of the centre. */
    const double e2 = earth->flattening * (2 - earth->flattening);
    const double normal = earth->radius / sqrt(1 - e2 * sine * sine);
    earth->muzzle = vec3_add_scaled((bref_vec3){0, normal + earth->altitude, 0}, earth->pole,
                                    -e2 * normal * sine);
    earth->axis_shift = e2 * normal / (normal * (1 - e2) + earth->altitude);
    earth->gravity = bref_round_earth_gravity(earth, (bref_vec3){0, 0, 0});
}

bref_earth bref_earth_new(const bref_site *site)
{
    bref_earth earth = {.round = site->shape != BREF_FLAT,
                        .gravity = {0, -site->gravity, 0},
                        .spin = site->rotates ? SPIN : 0};

    if (site->rotates || earth.round) {
        const double level = cos(site->latitude);
        earth.pole = (bref_vec3){level * cos(site->azimuth), sin(site->latitude),
                                 -level * sin(site->azimuth)};
    }
    earth.twice_omega = vec3_scale(earth.pole, 2 * earth.spin);
    if (earth.round) {
        shape_round_earth(site, &earth);
    }
    return earth;
}

bref_place bref_round_earth_place(const bref_earth *earth, bref_vec3 position)
{
    const bref_vec3 from_centre = vec3_add(earth->muzzle, position);
    const double e2 = earth->flattening * (2 - earth->flattening);
    const double north = vec3_dot(from_centre, earth->pole);
    double shift = earth->axis_shift * north;

    /* Find where the normal meets the axis, by fixed-point iteration. */
    for (int pass = 0; pass < MAX_NORMAL_PASSES && e2 > 0; pass++) {
        const bref_vec3 normal = vec3_add_scaled(from_centre, earth->pole, shift);
        const double rise = north + shift;
        const double last = shift;
        shift = e2 * earth->radius * rise / sqrt(vec3_dot(normal, normal) - e2 * rise * rise);
        if (fabs(shift - last) < NORMAL_TOLERANCE) {
            break;
        }
    }
    const bref_vec3 up = vec3_unit(vec3_add_scaled(from_centre, earth->pole, shift));
    const double sine = vec3_dot(up, earth->pole);
    const double surface = earth->radius * sqrt(1 - e2 * sine * sine);
    return (bref_place){vec3_dot(from_centre, up) - surface - earth->altitude, up};
}

bref_vec3 bref_round_earth_gravity(const bref_earth *earth, bref_vec3 position)
{
    const bref_vec3 from_centre = vec3_add(earth->muzzle, position);
    const double inverse_r2 = 1 / vec3_dot(from_centre, from_centre);
    const double north = vec3_dot(from_centre, earth->pole);
    const double pull = GM * inverse_r2 * sqrt(inverse_r2);
    const double oblateness = 1.5 * earth->j2 * earth->radius * earth->radius * inverse_r2;
    const double spin2 = earth->spin * earth->spin;
    const double outward = spin2 - pull * (1 + oblateness * (1 - 5 * north * north * inverse_r2));

    return vec3_add_scaled(vec3_scale(from_centre, outward), earth->pole,
                           -north * (spin2 + 2 * pull * oblateness));
}

/* The least rotation that takes the y axis to `up`. */
bref_vec3 bref_round_earth_carry(bref_vec3 vector, bref_vec3 up)
{
    const bref_vec3 between = {up.x, up.y + 1, up.z};
    const bref_vec3 mirrored =
        vec3_add_scaled(vector, between, -vec3_dot(between, vector) / between.y);
    return vec3_add_scaled(mirrored, up, 2 * vector.y);
}

void bref_round_earth_coordinates(const bref_earth *earth, bref_vec3 up, double *latitude,
                                  double *longitude)
{
    const double out = vec3_dot(up, earth->meridian);
    const double east = vec3_dot(up, vec3_cross(earth->pole, earth->meridian));
    *latitude = atan2(vec3_dot(up, earth->pole), hypot(out, east));
    *longitude = remainder(earth->longitude + atan2(east, out), 2 * M_PI);
}
