/* A bullet as a Unity rigid body moves it, with a log for `ballref check`. It is a simulation of
 * that engine's rule, in float32 at 50 Hz, and has a fault to find: a stray linear damping.
 *
 *     cc logger.c -lm -o logger && ./logger > shot.csv
 *
 * To log your own game, keep the two printf calls. */
#include <math.h>
#include <stdio.h>

typedef struct vector {
    float x, y, z; /* right, up, forward */
} vector;

static const float TICK = 0.02F;
static const float GRAVITY = 9.81F;
static const float AIR_FRICTION = 0.00095F;
static const float LINEAR_DAMPING = 0.05F; /* left over from the prefab */

static void step(vector *position, vector *velocity)
{
    const vector v = *velocity;
    const float drag = AIR_FRICTION * sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
    const float kept = 1 - LINEAR_DAMPING * TICK;

    velocity->x = (v.x - drag * v.x * TICK) * kept;
    velocity->y = (v.y - (drag * v.y + GRAVITY) * TICK) * kept;
    velocity->z = (v.z - drag * v.z * TICK) * kept;
    position->x += velocity->x * TICK;
    position->y += velocity->y * TICK;
    position->z += velocity->z * TICK;
}

int main(void)
{
    const float elevation = 0.008F;
    vector position = {0, 1.6F, 0};
    vector velocity = {0, 820 * sinf(elevation), 820 * cosf(elevation)};

    printf("# Simulated by examples/loggers/logger.c, not recorded from Unity.\n"
           "t,x,y,z,vx,vy,vz\n");
    for (int tick = 0; tick <= 75; tick++) {
        /* A row before the first step, and nine digits: all that a float32 holds. */
        printf("%.6g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g\n", tick * (double)TICK, position.x, position.y,
               position.z, velocity.x, velocity.y, velocity.z);
        step(&position, &velocity);
    }
    return 0;
}
