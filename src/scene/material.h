/* What a material does to a projectile that goes into it. */
#ifndef BREF_SCENE_MATERIAL_H
#define BREF_SCENE_MATERIAL_H

#include "ballref.h"

#include <gsl/gsl_odeiv2.h>
#include <math.h>

/* Cd rho v^2 / 2 + Y: Poncelet's force, over the frontal area. */
double bref_contact_pressure(const bref_material *material, double speed);

/* By the closed form. INFINITY without strength. */
double bref_poncelet_depth(const bref_material *material, const bref_projectile *projectile,
                           double speed);

/* GSL's working memory for Poncelet's law. Start with {0}. */
typedef struct bref_penetrator {
    gsl_odeiv2_step *step;
    gsl_odeiv2_control *control;
    gsl_odeiv2_evolve *evolve;
} bref_penetrator;

void bref_penetrator_release(bref_penetrator *penetrator);

/* bref_penetrate(), for arguments that are known to be sound. */
bref_status bref_penetrator_run(bref_penetrator *penetrator, const bref_material *material,
                                const bref_projectile *projectile, double speed, double path,
                                bref_passage *out, bref_error *err);

#endif
