/* The equations of motion, written once for every number type. Include it with FORCE_REAL defined
 * as double, or as a vector of doubles to fly many shots in lanes. */
#ifndef BREF_MODEL_FORCE_KERNEL_H
#define BREF_MODEL_FORCE_KERNEL_H

typedef FORCE_REAL force_real;

#define FORCE_KERNEL static inline __attribute__((always_inline))

/* Both polynomials pair their terms (Estrin's scheme): the solver waits on their latency. */
FORCE_KERNEL force_real force_cubic(const force_real c[4], force_real x)
{
    return (c[0] + c[1] * x) + (x * x) * (c[2] + c[3] * x);
}

FORCE_KERNEL force_real force_quartic(const force_real c[5], force_real x)
{
    const force_real square = x * x;
    return (c[0] + c[1] * x) + square * ((c[2] + c[3] * x) + square * c[4]);
}

FORCE_KERNEL force_real force_dot(const force_real a[3], const force_real b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Drag over airspeed (1/s). `cubic`, in Mach - `start`, is (pi/8) Cd / C; `slowness` is one over
 * the speed of sound. */
FORCE_KERNEL force_real force_drag_rate(const force_real cubic[4], force_real start,
                                        force_real density, force_real slowness,
                                        force_real airspeed)
{
    return force_cubic(cubic, airspeed * slowness - start) * (density * airspeed);
}

/* Gravity, plus what acts on the velocity over the ground: -2 Omega x v (both the Coriolis drift
 * and the Eotvos effect) and damping. */
FORCE_KERNEL void force_frame(const force_real gravity[3], const force_real twice_omega[3],
                              force_real damping, const force_real v[3], force_real out[3])
{
    const force_real *w = twice_omega;
    out[0] = gravity[0] - (w[1] * v[2] - w[2] * v[1]) - damping * v[0];
    out[1] = gravity[1] - (w[2] * v[0] - w[0] * v[2]) - damping * v[1];
    out[2] = gravity[2] - (w[0] * v[1] - w[1] * v[0]) - damping * v[2];
}

/* dv/dt, given the rest of the forces and u, the velocity through the air. */
FORCE_KERNEL void force_total(const force_real rest[3], force_real drag_rate, const force_real u[3],
                              force_real out[3])
{
    out[0] = rest[0] - drag_rate * u[0];
    out[1] = rest[1] - drag_rate * u[1];
    out[2] = rest[2] - drag_rate * u[2];
}

#endif
