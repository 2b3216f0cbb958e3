#include "ballref/vectors.h"
#include "base/error.h"

static const bref_convention CONVENTIONS[] = {
    {"frame", "SI and radians. The origin is the muzzle: x is level and downrange, y up, z to the "
              "right. The Earth is flat."},
    {"motion", "dv/dt = -K |u| u - damping v + g - 2 Omega x v, where u = v - wind."},
    {"drag", "K is air_friction for quadratic drag. For a family, such as G7, it is (pi/8) density "
             "Cd(Mach) / "
             "(703.06958 bc), with Mach = |u| / the speed of sound."},
    {"air", "US 1976 standard air, through the muzzle's density and speed of sound as given. "
            "Layered air changes with height; uniform air stays the muzzle's."},
    {"wind",
     "wind_from is where it blows from, clockwise from downrange: 0 is a headwind, and pi/2 "
     "comes from the right. wind_up is its upward part."},
    {"rotation", "Omega = 7.292115e-5 (cos L cos A, sin L, -cos L sin A) rad/s, for latitude L and "
                 "azimuth A from north. Without a latitude it is zero."},
    {"sight", "The line of sight is tilted by incline, and passes sight_height above the muzzle. "
              "Range runs along it; path is above it, and windage to its right."},
    {"spin", "Litz's drift, 1.25 (Sg + 1.2) t^1.83 inches, is in windage and not in z. A positive "
             "twist is right-handed, and drifts to the right."},
    {"tolerance", "At each range, path and windage together should be within tolerance_m. That is "
                  "at most a fifth of effect_m, by which the effect moves the last row."},
};

const bref_convention *bref_convention_at(size_t index)
{
    return index < BREF_COUNT(CONVENTIONS) ? &CONVENTIONS[index] : NULL;
}
