#!/usr/bin/env python3
"""The bullet of loggers/logger.c, mended as docs/tutorial.md says: no damping, midpoint steps.

    python3 unity-shot-fixed.py > unity-shot-fixed.csv
"""

import math
import struct

Vector = list[float]  # right, up, forward

TICK = 0.02
AIR_FRICTION = 0.00095
GRAVITY: Vector = [0, -9.81, 0]


def plus(start: Vector, factor: float, change: Vector) -> Vector:
    """start + factor * change, rounded to float32 as a Vector3 is."""
    exact = (a + factor * b for a, b in zip(start, change))
    return list(struct.unpack("3f", struct.pack("3f", *exact)))


def acceleration(velocity: Vector) -> Vector:
    return plus(GRAVITY, -AIR_FRICTION * math.hypot(*velocity), velocity)


def main() -> None:
    position: Vector = [0, 1.6, 0]
    velocity: Vector = [0, 820 * math.sin(0.008), 820 * math.cos(0.008)]
    print("# Simulated by examples/unity-shot-fixed.py, not recorded from Unity.")
    print("t,x,y,z,vx,vy,vz")
    for tick in range(76):
        print(",".join(f"{value:.9g}" for value in [tick * TICK, *position, *velocity]))
        midway = plus(velocity, TICK / 2, acceleration(velocity))
        position = plus(position, TICK, midway)
        velocity = plus(velocity, TICK, acceleration(midway))


if __name__ == "__main__":
    main()
