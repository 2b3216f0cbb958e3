#include "core/spin.h"

#include "base/constants.h"

double bref_bullet_area_over_mass(const bref_bullet *bullet)
{
    return M_PI / 4 * bullet->diameter * bullet->diameter / bullet->mass;
}

double bref_spin_stability(const bref_bullet *bullet, double speed, const bref_air_state *air)
{
    if (bullet->twist == 0) {
        return 0;
    }
    /* In grains, inches and calibres, at 2800 ft/s, 59 F and 29.92 inHg. */
    const double inches = bullet->diameter / BREF_INCH;
    const double twist = bullet->twist / bullet->diameter;
    const double length = bullet->length / bullet->diameter;
    const double standard =
        30 * (bullet->mass / BREF_GRAIN) /
        (twist * twist * inches * inches * inches * length * (1 + length * length));
    return standard * cbrt(speed / (2800 * BREF_FOOT)) * (air->temperature / 288.15) *
           (29.92 * BREF_INHG / air->pressure);
}

double bref_spin_drift_scale(const bref_bullet *bullet, double stability)
{
    return bullet->twist == 0 ? 0 : copysign(1.25 * (stability + 1.2) * BREF_INCH, bullet->twist);
}

double bref_spin_drift(double scale, double time)
{
    return scale == 0 ? 0 : scale * pow(time, 1.83);
}

double bref_spin_jump(const bref_bullet *bullet, double stability, double crosswind)
{
    const double moa_per_mph =
        0.01 * stability - 0.0024 * bullet->length / bullet->diameter + 0.032;
    return copysign(1, bullet->twist) * moa_per_mph * BREF_MOA * crosswind / BREF_MPH;
}
