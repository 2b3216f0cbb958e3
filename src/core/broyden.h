/* Broyden's method in two dimensions: turns a direction until a miss is zero. */
#ifndef BREF_CORE_BROYDEN_H
#define BREF_CORE_BROYDEN_H

#include <math.h>

typedef struct bref_jacobian {
    double slope[2][2]; /* of the miss against the turn */
} bref_jacobian;

static inline double bref_jacobian_determinant(const bref_jacobian *jacobian)
{
    return jacobian->slope[0][0] * jacobian->slope[1][1] -
           jacobian->slope[0][1] * jacobian->slope[1][0];
}

/* Newton's step: the turn that should cancel `miss`. */
static inline void bref_jacobian_solve(const bref_jacobian *jacobian, const double miss[2],
                                       double turn[2])
{
    const double determinant = bref_jacobian_determinant(jacobian);
    turn[0] = (jacobian->slope[0][1] * miss[1] - jacobian->slope[1][1] * miss[0]) / determinant;
    turn[1] = (jacobian->slope[1][0] * miss[0] - jacobian->slope[0][0] * miss[1]) / determinant;
}

/* Broyden's update, for a `turn` that changed the miss from `before` to `after`. */
static inline void bref_jacobian_update(bref_jacobian *jacobian, const double turn[2],
                                        const double before[2], const double after[2])
{
    const double size2 = turn[0] * turn[0] + turn[1] * turn[1];
    for (int i = 0; i < 2 && size2 > 0; i++) {
        double *row = jacobian->slope[i];
        const double residual = after[i] - before[i] - row[0] * turn[0] - row[1] * turn[1];
        row[0] += residual * turn[0] / size2;
        row[1] += residual * turn[1] / size2;
    }
}

#endif
