#include "core/earth.h"

#include "base/vec3.h"

/* WGS 84. The sphere has the radius of NASA's check cases, which is nearly that of equal area. */
#define GM 3.986004418e14
#define SPIN 7.292115e-5
#define WGS84_RADIUS 6378137.0
#define WGS84_FLATTENING (1 / 298.257223563)
#define WGS84_J2 1.08262982e-3
#define SPHERE_RADIUS 6371007.3847

static void shape_round_earth(const bref_scenario *scenario, bref_earth *earth)
{
    const bool wgs84 = scenario->earth == BREF_WGS84;
    const double sine = earth->pole.y;
    const bref_vec3 north = {cos(scenario->azimuth), 0, -sin(scenario->azimuth)};

    earth->radius = wgs84 ? WGS84_RADIUS : SPHERE_RADIUS;
    earth->flattening = wgs84 ? WGS84_FLATTENING : 0;
    earth->j2 = wgs84 ? WGS84_J2 : 0;
    earth->altitude = scenario->altitude;
    earth->longitude = scenario->longitude;
    earth->meridian = vec3_add_scaled((bref_vec3){0, cos(scenario->latitude), 0}, north, -sine);

    /* The normal meets the axis `normal` below the surface, e2 normal sine south of the centre. */
    const double e2 = earth->flattening * (2 - earth->flattening);
    const double normal = earth->radius / sqrt(1 - e2 * sine * sine);
    earth->muzzle = vec3_add_scaled((bref_vec3){0, normal + earth->altitude, 0}, earth->pole,
                                    -e2 * normal * sine);
    earth->axis_shift = e2 * normal / (normal * (1 - e2) + earth->altitude);
    earth->gravity = bref_round_earth_gravity(earth, (bref_vec3){0, 0, 0});
}

bref_status bref_earth_build(const bref_scenario *scenario, bref_earth *earth, bref_error *err)
{
    const bool placed = bref_given(scenario, KEY_LATITUDE);
    const bool turns = placed && scenario->rotation;

    if (turns && !bref_given(scenario, KEY_AZIMUTH)) {
        return bref_refuse(scenario, KEY_LATITUDE, err,
                           "it needs an azimuth: the direction of fire, clockwise from north");
    }
    if (!placed && scenario->rotation && bref_given(scenario, KEY_ROTATION)) {
        return bref_refuse(scenario, KEY_ROTATION, err, "it needs a latitude and an azimuth");
    }
    if (scenario->earth != BREF_FLAT && bref_given(scenario, KEY_GRAVITY)) {
        return bref_refuse(scenario, KEY_GRAVITY, err, "a round Earth has its own gravity");
    }
    earth->round = scenario->earth != BREF_FLAT;
    earth->gravity = (bref_vec3){0, -scenario->gravity, 0};
    earth->spin = turns ? SPIN : 0;
    earth->pole = (bref_vec3){0, 0, 0};
    if (turns || earth->round) {
        const double level = cos(scenario->latitude);
        earth->pole = (bref_vec3){level * cos(scenario->azimuth), sin(scenario->latitude),
                                  -level * sin(scenario->azimuth)};
    }
    earth->twice_omega = vec3_scale(earth->pole, 2 * earth->spin);
    if (earth->round) {
        shape_round_earth(scenario, earth);
    }
    return BREF_OK;
}

bref_place bref_round_earth_place(const bref_earth *earth, bref_vec3 position)
{
    const bref_vec3 from_centre = vec3_add(earth->muzzle, position);
    const double e2 = earth->flattening * (2 - earth->flattening);
    const double north = vec3_dot(from_centre, earth->pole);
    double shift = earth->axis_shift * north;

    /* Find where the normal meets the axis. Each pass gains a factor of 150 in that, and the
     * height's error goes with its square. */
    for (int pass = 0; pass < 5 && e2 > 0; pass++) {
        const bref_vec3 normal = vec3_add_scaled(from_centre, earth->pole, shift);
        const double rise = north + shift;
        const double last = shift;
        shift = e2 * earth->radius * rise / sqrt(vec3_dot(normal, normal) - e2 * rise * rise);
        if (fabs(shift - last) < 0.01) {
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
    const double nearness2 = 1 / vec3_dot(from_centre, from_centre);
    const double north = vec3_dot(from_centre, earth->pole);
    const double pull = GM * nearness2 * sqrt(nearness2);
    const double bulge = 1.5 * earth->j2 * earth->radius * earth->radius * nearness2;
    const double spin2 = earth->spin * earth->spin;
    const double outward = spin2 - pull * (1 + bulge * (1 - 5 * north * north * nearness2));

    return vec3_add_scaled(vec3_scale(from_centre, outward), earth->pole,
                           -north * (spin2 + 2 * pull * bulge));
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
