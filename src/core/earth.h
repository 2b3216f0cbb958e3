/* Gravity, rotation and height, in the muzzle's tangent frame, which turns with the Earth. */
#ifndef BREF_CORE_EARTH_H
#define BREF_CORE_EARTH_H

#include "input/scenario.h"

typedef struct bref_earth {
    bool round;
    bref_vec3 gravity;     /* on a round Earth, the muzzle's */
    bref_vec3 twice_omega; /* of the Coriolis term; zero without rotation */

    /* The rest serves a round Earth only. */
    bref_vec3 muzzle;          /* from the centre */
    bref_vec3 pole, meridian;  /* unit vectors: north along the axis; out through the equator */
    double radius, flattening; /* equatorial */
    double j2, spin;           /* spin in rad/s, for the centrifugal term */
    double axis_shift; /* at the muzzle: how far south of the centre the normal meets the axis, for
                          each metre north */
    double altitude, longitude;
} bref_earth;

typedef struct bref_place {
    double height; /* above the muzzle's altitude */
    bref_vec3 up;
} bref_place;

bref_status bref_earth_build(const bref_scenario *scenario, bref_earth *earth, bref_error *err);

bref_place bref_round_earth_place(const bref_earth *earth, bref_vec3 position);

static inline bref_place bref_earth_place(const bref_earth *earth, bref_vec3 position)
{
    return earth->round ? bref_round_earth_place(earth, position)
                        : (bref_place){position.y, {0, 1, 0}};
}

/* Gravitation and the centrifugal term. */
bref_vec3 bref_round_earth_gravity(const bref_earth *earth, bref_vec3 position);

/* A vector of the muzzle's frame, carried along the surface to where the vertical is `up`. */
bref_vec3 bref_round_earth_carry(bref_vec3 vector, bref_vec3 up);

void bref_round_earth_coordinates(const bref_earth *earth, bref_vec3 up, double *latitude,
                                  double *longitude);

#endif
