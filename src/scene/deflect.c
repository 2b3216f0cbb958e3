#include "scene/deflect.h"

#include "base/constants.h"
#include "scene/material.h"

#define ANGLE_ROUNDING 1e-12 /* rad */

static double clamp01(double value)
{
    return fmin(fmax(value, 0), 1);
}

static bref_vec3 along_surface(bref_vec3 velocity, bref_vec3 normal)
{
    return vec3_add_scaled(velocity, normal, -vec3_dot(velocity, normal));
}

static bref_vec3 off_surface(bref_vec3 velocity, bref_vec3 normal)
{
    return vec3_add_scaled(velocity, normal, -2 * fmin(0, vec3_dot(velocity, normal)));
}

static double density_ratio(const bref_material *material, const bref_projectile *projectile)
{
    return fmin(1, material->density / projectile->density);
}

double bref_grazing_angle(bref_vec3 velocity, bref_vec3 normal)
{
    return atan2(fabs(vec3_dot(velocity, normal)), vec3_norm(along_surface(velocity, normal)));
}

/* The tutorial mixes its units: sectional density in lb/in2, and depth in metres. */
static double tutorial_chance(const bref_material *material, const bref_projectile *projectile,
                              double speed, double grazing)
{
    const double sectional =
        projectile->mass / (projectile->diameter * projectile->diameter) / BREF_BC_UNIT;
    const double depth = bref_poncelet_depth(material, projectile, speed);
    const double critical = asin(density_ratio(material, projectile)) *
                            (1 + clamp01(1 - depth * sqrt(sqrt(sectional))));
    const double steepness = log1p(pow(grazing / critical, 2)) / log1p(pow(M_PI / 2 / critical, 2));

    /* The chance that uniform(sectional, 1) <= 1 - steepness. */
    return sectional < 1 ? clamp01(1 - steepness / (1 - sectional)) : 0;
}

double bref_ricochet_chance(const bref_material *material, const bref_projectile *projectile,
                            double speed, double grazing)
{
    if (material->ricochet == BREF_RICOCHET_NONE ||
        grazing > material->ricochet_angle + ANGLE_ROUNDING) {
        return 0;
    }
    return material->ricochet == BREF_RICOCHET_ELASTIC
               ? 1
               : tutorial_chance(material, projectile, speed, grazing);
}

bref_vec3 bref_scatter(bref_vec3 velocity, double half_angle, gsl_rng *random)
{
    if (half_angle == 0) {
        return velocity;
    }
    const double angle = 2 * asin(sqrt(gsl_rng_uniform(random)) * sin(half_angle / 2));
    const double around = 2 * M_PI * gsl_rng_uniform(random);
    bref_vec3 up;
    bref_vec3 right;

    vec3_basis(vec3_unit(velocity), &up, &right);
    const bref_vec3 aside = vec3_add_scaled(vec3_scale(up, cos(around)), right, sin(around));
    return vec3_add_scaled(vec3_scale(velocity, cos(angle)), aside,
                           vec3_norm(velocity) * sin(angle));
}

bref_vec3 bref_rebound(const bref_material *material, const bref_projectile *projectile,
                       bref_vec3 velocity, bref_vec3 normal, double speed, gsl_rng *random)
{
    const bref_vec3 along = along_surface(velocity, normal);
    bref_vec3 out =
        vec3_add_scaled(along, normal, material->restitution * fabs(vec3_dot(velocity, normal)));

    if (material->ricochet >= BREF_RICOCHET_TUTORIAL && vec3_norm(along) > 0) {
        speed = isnan(speed) ? vec3_norm(out) : speed;
        const double grazing = bref_grazing_angle(velocity, normal);
        const double most = grazing - asin(density_ratio(material, projectile) * cos(grazing));
        const double turn = most * (1 - gsl_rng_uniform(random) * speed / vec3_norm(velocity));
        out = vec3_add_scaled(vec3_scale(vec3_unit(along), speed * cos(grazing - turn)), normal,
                              speed * sin(grazing - turn));
    }
    return off_surface(bref_scatter(out, material->ricochet_spread, random), normal);
}

bref_vec3 bref_refract(bref_vec3 velocity, bref_vec3 normal, double index)
{
    const bref_vec3 along = vec3_scale(along_surface(velocity, normal), 1 / index);
    const double across2 = vec3_dot(velocity, velocity) - vec3_dot(along, along);

    return index == 1 || across2 <= 0
               ? velocity
               : vec3_add_scaled(along, normal,
                                 copysign(sqrt(across2), vec3_dot(velocity, normal)));
}

bref_vec3 bref_emerge(const bref_material *material, bref_vec3 velocity, bref_vec3 normal,
                      gsl_rng *random)
{
    const bref_vec3 bent = bref_refract(velocity, normal, 1 / material->refraction);
    return off_surface(bref_scatter(bent, material->spread, random), normal);
}
