/* Vectors of reals, for kernels that serve both one flight and the lanes. See base/real.h. */
#ifndef BREF_BASE_REAL3_H
#define BREF_BASE_REAL3_H

#include "base/real.h"
#include "base/vec3.h"

#ifndef BREF_LANES
typedef bref_vec3 real3;
#else
typedef struct real3 {
    real x, y, z;
} real3;
#endif

BREF_KERNEL real3 real3_add(real3 a, real3 b)
{
    return (real3){a.x + b.x, a.y + b.y, a.z + b.z};
}

BREF_KERNEL real3 real3_sub(real3 a, real3 b)
{
    return (real3){a.x - b.x, a.y - b.y, a.z - b.z};
}

BREF_KERNEL real3 real3_scale(real3 a, real factor)
{
    return (real3){a.x * factor, a.y * factor, a.z * factor};
}

/* a + b factor */
BREF_KERNEL real3 real3_add_scaled(real3 a, real3 b, real factor)
{
    return real3_add(a, real3_scale(b, factor));
}

BREF_KERNEL real real3_dot(real3 a, real3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

BREF_KERNEL real3 real3_pick(real_mask mask, real3 yes, real3 no)
{
    return (real3){real_pick(mask, yes.x, no.x), real_pick(mask, yes.y, no.y),
                   real_pick(mask, yes.z, no.z)};
}

#endif
