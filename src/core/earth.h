/* Gravity, rotation and height, in the muzzle's tangent frame, which turns with the Earth. */
#ifndef BREF_CORE_EARTH_H
#define BREF_CORE_EARTH_H

#include "base/vec3.h"

#define BREF_EARTH_SPIN 7.292115e-5 /* rad/s, of WGS 84 */
typedef enum bref_earth_shape { BREF_FLAT, BREF_SPHERE, BREF_WGS84 } bref_earth_shape;

/* Where the shot is fired. */
typedef struct bref_site {
    bref_earth_shape shape;
    bool rotates;
    double gravity;             /* m/s2 downward, on a flat Earth */
    double latitude, longitude; /* geodetic; north and east */
    double azimuth;             /* of the x axis, clockwise from north */
    double altitude;            /* m above sea level */
} bref_site;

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

bref_earth bref_earth_new(const bref_site *site);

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
