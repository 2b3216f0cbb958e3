#!/usr/bin/env python3
"""Stands in for your game's headless build: fires one arrow, and logs every tick as CSV."""

import cmath
import math

TICK = 1 / 60
GRAVITY = 9.81
AIR_FRICTION = 0.002


def acceleration(velocity: complex) -> complex:
    """A vector's real part is downrange, and its imaginary part is up."""
    return -1j * GRAVITY - AIR_FRICTION * abs(velocity) * velocity


def main() -> None:
    position = 0j
    velocity = cmath.rect(60, math.radians(20))
    print("time_s,x_m,y_m")
    for tick in range(181):
        print(f"{tick * TICK:.9f},{position.real:.9f},{position.imag:.9f}")
        midway = velocity + acceleration(velocity) * TICK / 2
        position += midway * TICK
        velocity += acceleration(midway) * TICK


if __name__ == "__main__":
    main()
