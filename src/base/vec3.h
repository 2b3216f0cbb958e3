#ifndef BREF_BASE_VEC3_H
#define BREF_BASE_VEC3_H

#include "ballref/core.h"

#include <math.h>

/* For a hot function: vectors that pass between calls go through memory, and are waited for. */
#define BREF_FLATTEN __attribute__((flatten))

static inline bref_vec3 vec3_add(bref_vec3 a, bref_vec3 b)
{
    return (bref_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline bref_vec3 vec3_sub(bref_vec3 a, bref_vec3 b)
{
    return (bref_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline bref_vec3 vec3_scale(bref_vec3 a, double factor)
{
    return (bref_vec3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b factor */
static inline bref_vec3 vec3_add_scaled(bref_vec3 a, bref_vec3 b, double factor)
{
    return vec3_add(a, vec3_scale(b, factor));
}

static inline double vec3_dot(bref_vec3 a, bref_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline bref_vec3 vec3_cross(bref_vec3 a, bref_vec3 b)
{
    return (bref_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_norm(bref_vec3 a)
{
    return sqrt(vec3_dot(a, a));
}

static inline double vec3_distance(bref_vec3 a, bref_vec3 b)
{
    return vec3_norm(vec3_sub(a, b));
}

/* Sum of the components' sizes: cheap, and never below the length. */
static inline double vec3_norm1(bref_vec3 a)
{
    return fabs(a.x) + fabs(a.y) + fabs(a.z);
}

/* The zero vector stays zero. */
static inline bref_vec3 vec3_unit(bref_vec3 a)
{
    const double length = vec3_norm(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline bool vec3_is_finite(bref_vec3 a)
{
    return isfinite(vec3_norm1(a));
}

/* Two unit vectors at right angles to the unit vector `axis`. For the x axis they are y and z. */
static inline void vec3_basis(bref_vec3 axis, bref_vec3 *up, bref_vec3 *right)
{
    const bref_vec3 side = fabs(axis.z) < 0.9 ? (bref_vec3){0, 0, 1} : (bref_vec3){1, 0, 0};
    *up = vec3_unit(vec3_cross(side, axis));
    *right = vec3_cross(axis, *up);
}

#endif
