/* Round numbers that make a game's walls behave plausibly. None is a measurement. */
#include "scene/material.h"

#include "base/error.h"

#define MATERIAL(title, mass_density, stress)                                                      \
    {                                                                                              \
        .name = (title), .density = (mass_density), .drag_coefficient = 1, .strength = (stress),   \
        .shatter_pressure = INFINITY, .refraction = 1, .restitution = 1,                           \
        .ricochet_angle = M_PI / 2                                                                 \
    }

static const bref_material MATERIALS[] = {
    MATERIAL("default", 700, 50e6),   MATERIAL("solid", 7850, INFINITY),
    MATERIAL("water", 1000, 0),       MATERIAL("cardboard", 150, 2e6),
    MATERIAL("drywall", 700, 10e6),   MATERIAL("pine", 500, 40e6),
    MATERIAL("oak", 750, 80e6),       MATERIAL("soil", 1600, 5e6),
    MATERIAL("sand", 1700, 10e6),     MATERIAL("glass", 2500, 100e6),
    MATERIAL("brick", 1900, 150e6),   MATERIAL("concrete", 2400, 400e6),
    MATERIAL("aluminium", 2700, 1e9), MATERIAL("steel", 7850, 3e9),
};

const bref_material *bref_material_at(size_t index)
{
    return index < BREF_COUNT(MATERIALS) ? &MATERIALS[index] : NULL;
}

double bref_contact_pressure(const bref_material *material, double speed)
{
    return material->drag_coefficient * material->density * speed * speed / 2 + material->strength;
}
