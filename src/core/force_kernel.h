/* The equations of motion, written once for every number type. A `real` is one double or, to fly
 * many shots at once, a vector of them. `axes` is 3, or 2 for a flight in the x-y plane. */
#ifndef BREF_CORE_FORCE_KERNEL_H
#define BREF_CORE_FORCE_KERNEL_H

#include "base/real.h"

/* By Estrin's scheme. */
BREF_KERNEL real force_cubic(const real c[4], real x)
{
    return (c[0] + c[1] * x) + (x * x) * (c[2] + c[3] * x);
}

BREF_KERNEL real force_dot(int axes, const real a[3], const real b[3])
{
    const real in_plane = a[0] * b[0] + a[1] * b[1];
    return axes == 2 ? in_plane : in_plane + a[2] * b[2];
}

/* Drag over airspeed (1/s). `cubic`, in Mach - `start`, is (pi/8) Cd / C; `slowness` is one over
 * the speed of sound. */
BREF_KERNEL real force_drag_rate(const real cubic[4], real start, real density, real slowness,
                                 real airspeed)
{
    return force_cubic(cubic, airspeed * slowness - start) * (density * airspeed);
}

/* Gravity, plus what acts on the velocity over the ground: -2 Omega x v (both the Coriolis drift
 * and the Eotvos effect) and damping. */
BREF_KERNEL void force_frame(const real gravity[3], const real twice_omega[3], real damping,
                             const real v[3], real out[3])
{
    const real *w = twice_omega;
    out[0] = gravity[0] - (w[1] * v[2] - w[2] * v[1]) - damping * v[0];
    out[1] = gravity[1] - (w[2] * v[0] - w[0] * v[2]) - damping * v[1];
    out[2] = gravity[2] - (w[0] * v[1] - w[1] * v[0]) - damping * v[2];
}

/* Adds lift, rate x (n x u), for a spin about the unit vector n. */
BREF_KERNEL void force_lift(const real n[3], real rate, const real u[3], real sum[3])
{
    sum[0] += rate * (n[1] * u[2] - n[2] * u[1]);
    sum[1] += rate * (n[2] * u[0] - n[0] * u[2]);
    sum[2] += rate * (n[0] * u[1] - n[1] * u[0]);
}

/* dv/dt, given the rest of the forces and u, the velocity through the air. */
BREF_KERNEL void force_total(int axes, const real rest[3], real drag_rate, const real u[3],
                             real out[3])
{
    out[0] = rest[0] - drag_rate * u[0];
    out[1] = rest[1] - drag_rate * u[1];
    out[2] = axes == 2 ? rest[2] : rest[2] - drag_rate * u[2];
}

#endif
