#include "cli/vectors/cases.h"

#include <stddef.h>

#define G7 "G7", "bc=0.243 "
#define SPUN "mass=175gr diameter=0.308in length=1.24in "
#define MIRRORED(first, first_keys, second, second_keys, baseline)                                 \
    {first, G7 first_keys, baseline, second},                                                      \
    {                                                                                              \
        second, G7 second_keys, baseline, first                                                    \
    }

const vector_case VECTOR_CASES[] = {
    {"vacuum", "none", "", NULL, NULL},
    {"vacuum-moon", "none", "gravity=1.62m/s2", "vacuum", NULL},
    {"damping", "none", "damping=0.1", "vacuum", NULL},
    {"quadratic", "quadratic", "air-friction=0.001", "vacuum", NULL},
    {"g1", "G1", "bc=0.475", "vacuum", NULL},
    {"g7", G7, "vacuum", NULL},
    {"g7-transonic", "G7", "bc=0.15", "g7", NULL},
    {"sight-height", G7 "sight-height=5cm", "g7", NULL},
    {"zero", G7 "sight-height=5cm zero=300m", "sight-height", NULL},
    MIRRORED("elevation-up", "elevation=1deg", "elevation-down", "elevation=-1deg", "g7"),
    MIRRORED("uphill", "incline=30deg", "downhill", "incline=-30deg", "g7"),
    MIRRORED("cant-right", "sight-height=5cm zero=300m cant=10deg", "cant-left",
             "sight-height=5cm zero=300m cant=-10deg", "zero"),
    MIRRORED("wind-from-right", "wind-speed=5m/s wind-from=90deg", "wind-from-left",
             "wind-speed=5m/s wind-from=270deg", "g7"),
    MIRRORED("headwind", "wind-speed=10m/s wind-from=0", "tailwind",
             "wind-speed=10m/s wind-from=180deg", "g7"),
    MIRRORED("coriolis-north", "latitude=60deg azimuth=0", "coriolis-south",
             "latitude=-60deg azimuth=0", "g7"),
    MIRRORED("eotvos-east", "latitude=0 azimuth=90deg", "eotvos-west", "latitude=0 azimuth=270deg",
             "g7"),
    MIRRORED("right-twist", SPUN "twist=10in", "left-twist", SPUN "twist=-10in", "g7"),
    MIRRORED("hot", "temperature=35C", "cold", "temperature=-5C", "g7"),
    MIRRORED("high-pressure", "pressure=1043.25hPa", "low-pressure", "pressure=983.25hPa", "g7"),
    {"humid", G7 "temperature=35C humidity=100%", "hot", NULL},
    {"altitude", G7 "altitude=2000m", "g7", NULL},
};

const char *const VECTOR_CONVENTIONS[][2] = {
    {"frame", "SI and radians. The origin is the muzzle: x is level and downrange, y up, z to the "
              "right. The Earth is flat."},
    {"motion", "dv/dt = -K |u| u - damping v + g - 2 Omega x v, where u = v - wind."},
    {"drag", "K is air_friction for quadratic drag. For G1 and G7 it is (pi/8) density Cd(Mach) / "
             "(703.06958 bc), with Mach = |u| / the speed of sound."},
    {"air", "US 1976 standard air, through the muzzle's density and speed of sound as given. "
            "Layered air changes with height; uniform air stays the muzzle's."},
    {"wind",
     "wind_from is where it blows from, clockwise from downrange: 0 is a headwind, and pi/2 "
     "comes from the right."},
    {"rotation", "Omega = 7.292115e-5 (cos L cos A, sin L, -cos L sin A) rad/s, for latitude L and "
                 "azimuth A from north. Without a latitude it is zero."},
    {"sight", "The line of sight is tilted by incline, and passes sight_height above the muzzle. "
              "Range runs along it; path is above it, and windage to its right."},
    {"spin", "Litz's drift, 1.25 (Sg + 1.2) t^1.83 inches, is in windage and not in z. A positive "
             "twist is right-handed, and drifts to the right."},
    {"tolerance", "At each range, path and windage together should be within tolerance_m. That is "
                  "at most a fifth of effect_m, by which the effect moves the last row."},
};
