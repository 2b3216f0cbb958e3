/* The forces are smooth only in pieces: between two knots of the drag table, in one bc band, one
 * layer of air, one wind zone and one wind layer. A regime is one such piece. Its formulas hold,
 * smoothly, past its edges, so a high-order step may keep it from start to end. */
#ifndef BREF_CORE_FORCES_H
#define BREF_CORE_FORCES_H

#include "core/model.h"

typedef struct bref_state {
    bref_vec3 position, velocity;
} bref_state;

/* A quantity with edges at which the forces change. */
typedef enum bref_gauge_id {
    GAUGE_MACH,
    GAUGE_AIR_LAYER, /* reads altitude */
    GAUGE_BC_BAND,   /* reads airspeed */
    GAUGE_WIND_LAYER,
    GAUGE_WIND_ZONE,
    GAUGE_COUNT
} bref_gauge_id;

typedef struct bref_gauge {
    const double *edges; /* rising */
    int count, cell;     /* cell i ends at edge i */
    double low, high;    /* of that cell, infinite at the ends */
} bref_gauge;

typedef struct bref_regime {
    const bref_model *model;
    int gauges_used; /* the rest have no edges */
    bool plain;      /* a flat Earth and no wind shear */
    bref_gauge gauges[GAUGE_COUNT];

    double scale;             /* the model's, for this bc band */
    double start, cubic[4];   /* scale x Cd, in Mach - start */
    bref_air_layer air_layer; /* as the drag law sees it */
    bref_air_series air;
    double chill;          /* slowness grows with height at chill x slowness^3 */
    bref_vec3 wind, shear; /* the wind is wind + shear x height */
} bref_regime;

/* What the gauges read at a state, and how fast that changes. The rates only guide the steps:
 * they leave out the Earth's curvature. */
typedef struct bref_readings {
    double value[GAUGE_COUNT], rate[GAUGE_COUNT];
    double density, slowness;
} bref_readings;

/* Finds the regime of a state. The model must outlive it. */
void bref_regime_start(bref_regime *regime, const bref_model *model, const bref_state *state);

void bref_regime_set_cell(bref_regime *regime, bref_gauge_id gauge, int cell);

/* Moves to the regime of a state, which is quick if that is near. */
void bref_regime_follow(bref_regime *regime, const bref_state *state);

/* The same for the gauges that read the airspeed, which jumps at the edge of a wind zone. */
void bref_regime_follow_airspeed(bref_regime *regime, const bref_state *state);

/* Keeps the air's series, which is quicker than its formula, ahead of a flight. */
void bref_regime_lead_air(bref_regime *regime, double height, double climb);

/* dv/dt by this regime's formulas, wherever the state is. */
bref_vec3 bref_regime_acceleration(const bref_regime *regime, const bref_state *state);

/* The same in the form that GSL's steppers call, with the regime as their parameter. */
int bref_regime_derivative(double time, const double state[], double rate[], void *regime);

/* The model's true dv/dt at a state: follows it, then evaluates. */
bref_vec3 bref_regime_follow_acceleration(bref_regime *regime, const bref_state *state);

bref_vec3 bref_regime_wind(const bref_regime *regime, bref_vec3 position);

void bref_regime_read(const bref_regime *regime, const bref_state *state, bref_vec3 acceleration,
                      bref_readings *out);

/* The Mach number of a state, whatever the drag law. */
double bref_model_mach(const bref_model *model, const bref_state *state);

/* Deceleration by drag over airspeed squared (1/m), at a Mach number in air of that density. */
double bref_regime_drag_factor(const bref_regime *regime, double mach, double density);

#endif
