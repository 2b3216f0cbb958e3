#include "core/sight.h"

/* Exact at 0 and at right angles, so that a vertical shot stays vertical. */
static void turn(double angle, double *cosine, double *sine)
{
    *sine = angle == 0 || fabs(angle) == M_PI ? 0 : sin(angle);
    *cosine = angle == 0 ? 1 : fabs(angle) == M_PI / 2 ? 0 : cos(angle);
}

bref_sight bref_sight_new(double incline, double cant, double height)
{
    bref_sight sight;
    double cosine = 1;
    double sine = 0;

    turn(incline, &cosine, &sine);
    sight.along = (bref_vec3){cosine, sine, 0};
    sight.up = (bref_vec3){-sine, cosine, 0};
    turn(cant, &cosine, &sine);
    sight.gun_up = vec3_add_scaled((bref_vec3){0, 0, sine}, sight.up, cosine);
    sight.gun_right = vec3_add_scaled((bref_vec3){0, 0, cosine}, sight.up, -sine);
    sight.eye = vec3_scale(sight.gun_up, height);
    return sight;
}

bref_vec3 bref_sight_direction(const bref_sight *sight, double elevation, double bearing)
{
    double cosine = 1;
    double sine = 0;

    turn(elevation, &cosine, &sine);
    const bref_vec3 in_plane =
        vec3_add_scaled(vec3_scale(sight->along, cosine), sight->gun_up, sine);
    turn(bearing, &cosine, &sine);
    return vec3_add_scaled(vec3_scale(in_plane, cosine), sight->gun_right, sine);
}

void bref_sight_angles(const bref_sight *sight, bref_vec3 direction, double *elevation,
                       double *bearing)
{
    const double along = vec3_dot(direction, sight->along);
    const double up = vec3_dot(direction, sight->gun_up);
    *elevation = atan2(up, along);
    *bearing = atan2(vec3_dot(direction, sight->gun_right), hypot(along, up));
}
