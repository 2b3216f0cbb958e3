/* Broyden's method in two dimensions: turns a direction until a miss is zero. */
#ifndef BREF_CORE_BROYDEN_H
#define BREF_CORE_BROYDEN_H

#include <math.h>

typedef struct bref_steering {
    double slope[2][2]; /* of the miss against the turn */
} bref_steering;

static inline double bref_steering_determinant(const bref_steering *steering)
{
    return steering->slope[0][0] * steering->slope[1][1] -
           steering->slope[0][1] * steering->slope[1][0];
}

/* The turn that should cancel `miss`. */
static inline void bref_steering_turn(const bref_steering *steering, const double miss[2],
                                      double turn[2])
{
    const double determinant = bref_steering_determinant(steering);
    turn[0] = (steering->slope[0][1] * miss[1] - steering->slope[1][1] * miss[0]) / determinant;
    turn[1] = (steering->slope[1][0] * miss[0] - steering->slope[0][0] * miss[1]) / determinant;
}

/* Takes in that `turn` changed the miss from `before` to `after`. */
static inline void bref_steering_learn(bref_steering *steering, const double turn[2],
                                       const double before[2], const double after[2])
{
    const double size2 = turn[0] * turn[0] + turn[1] * turn[1];
    for (int i = 0; i < 2 && size2 > 0; i++) {
        double *row = steering->slope[i];
        const double surprise =
            (after[i] - before[i] - row[0] * turn[0] - row[1] * turn[1]) / size2;
        row[0] += surprise * turn[0];
        row[1] += surprise * turn[1];
    }
}

#endif
