/* The equations of motion of docs/model.md, for a flat Earth and dry air in the troposphere. */
#ifndef PROVER_MOTION_H
#define PROVER_MOTION_H

#include "drag.h"
#include "keys.h"

enum { X, Y, Z, VX, VY, VZ, COMPONENTS };

/* Balls, or series in time. */
typedef struct state {
    series of[COMPONENTS];
} state;

typedef struct model {
    const drag_table *table; /* NULL: the drag is -air_friction |u| u */
    series drag_scale;       /* (pi/8) / C */
    series air_friction;
    bool layered;
    series altitude, temperature, density; /* at the muzzle */
    series earth_radius, lapse, density_power, sound_factor;
    series wind[3], gravity, twice_omega[3];
} model;

/* `table` takes the drag table, from the file `tables`. */
model model_of(keys *scenario, const char *tables, drag_table *table);

/* As a shooter zeroes: without wind or rotation. */
model model_for_zeroing(const model *physics);

/* The pieces of the drag table that a state of balls may lie in. False if it may lie outside the
 * table or the troposphere, where the equations are others. */
bool model_pieces(const model *physics, const state *box, int *first, int *last);

/* The state's rate of change, by one piece's polynomial for Cd. */
state model_rate(const model *physics, int piece, const state *now);

#endif
