/* A scenario's physics, ready to fly. It borrows the scenario's tables, and may be copied and
 * changed by value. */
#ifndef BREF_CORE_MODEL_H
#define BREF_CORE_MODEL_H

#include "core/air.h"
#include "core/earth.h"
#include "core/sight.h"
#include "core/spin.h"

typedef struct bref_drag {
    bref_drag_law law;
    bref_family family;
    const bref_drag_curve *curve; /* NULL: Cd does not depend on Mach */
    bref_interpolation interpolation;
    const bref_bc_bands *bands; /* NULL: one bc */
    double bc;                  /* of a family; with bands, the fastest one's */
    /* Drag is scale x Cd x density x airspeed^2, with Cd = 1 without a curve, and density = 1 for
     * the quadratic law. */
    double scale;
} bref_drag;

typedef struct bref_wind {
    bref_vec3 near;                       /* the air's velocity, up to the first zone */
    const bref_wind_list *zones, *layers; /* NULL: none */
} bref_wind;

typedef struct bref_model {
    bref_drag drag;
    double damping;
    bref_air air;
    bref_wind wind;
    bref_earth earth;
    bref_sight sight;
    bref_bullet bullet;
} bref_model;

/* Checks the keys against each other, too. */
bref_status bref_model_build(const bref_scenario *scenario, bref_model *model, bref_error *err);

/* The parts of that, for a caller that changes one key and knows which part it touches. */
bref_status bref_model_build_drag(const bref_scenario *scenario, bref_model *model,
                                  bref_error *err);
bref_status bref_model_build_wind(const bref_scenario *scenario, bref_model *model,
                                  bref_error *err);

/* As a shooter zeroes: level, upright, and without wind, Coriolis term or spin. */
bref_model bref_model_for_zeroing(const bref_model *model);

/* The scale of the spin drift (see spin.h) of a shot that leaves at `speed`. */
double bref_model_spin_scale(const bref_model *model, double speed);

/* The quadratic law -k |u| u. */
bref_drag bref_drag_quadratic(double air_friction);

/* Whether the flight depends on how the air changes with height. */
static inline bool bref_model_needs_layers(const bref_model *model)
{
    return model->air.layered && model->drag.law >= BREF_DRAG_CONSTANT && model->drag.scale != 0;
}

/* The pieces of Cd, by rising Mach. Without a curve there is one, with Cd = 1. */
static inline const bref_drag_piece *bref_drag_pieces(const bref_drag *drag)
{
    static const bref_drag_piece unit = {0, {1, 0, 0, 0}, INFINITY, 0, INFINITY, INFINITY, 0};
    return drag->curve ? drag->curve->pieces[drag->interpolation] : &unit;
}

/* The air about the muzzle, as the drag law sees it. */
static inline bref_air_series bref_model_air_series(const bref_model *model)
{
    if (bref_model_needs_layers(model)) {
        return model->air.series;
    }
    const double density = model->drag.law >= BREF_DRAG_CONSTANT ? model->air.layer.density : 1;
    return (bref_air_series){0, INFINITY, {density}, {model->air.layer.slowness}};
}

/* The bref_note bits that the keys alone call for. */
unsigned bref_model_notes(const bref_scenario *scenario);

#endif
