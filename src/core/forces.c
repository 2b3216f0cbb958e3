#include "core/forces.h"

#include "core/force_kernel.h"

#include <gsl/gsl_errno.h>

#define COMPONENTS(vector) ((const double[]){(vector).x, (vector).y, (vector).z})

static void hold_drag(bref_regime *regime)
{
    const bref_drag_piece *piece =
        bref_drag_pieces(&regime->model->drag) + regime->gauges[GAUGE_MACH].cell;

    regime->start = piece->start;
    for (int i = 0; i < 4; i++) {
        regime->cubic[i] = regime->scale * piece->cubic[i];
    }
}

static void hold_band(bref_regime *regime)
{
    const bref_drag *drag = &regime->model->drag;
    regime->scale =
        drag->bands ? drag->scale * drag->bc / drag->bands->bc[regime->gauges[GAUGE_BC_BAND].cell]
                    : drag->scale;
    hold_drag(regime);
}

static void hold_air(bref_regime *regime)
{
    const bref_air *air = &regime->model->air;
    const int layer = regime->gauges[GAUGE_AIR_LAYER].cell;

    regime->air_layer = air->layer;
    regime->air = bref_model_air_series(regime->model);
    if (layer != air->muzzle_layer && bref_model_needs_layers(regime->model)) {
        regime->air_layer = bref_air_layer_at(air, layer);
        regime->air.reach = -1;
    }
    const bref_air_layer *law = &regime->air_layer;
    regime->chill = -law->lapse / (2 * law->temperature * law->slowness * law->slowness);
}

void bref_regime_lead_air(bref_regime *regime, double height, double climb)
{
    const double reach = fmax(regime->air.reach, 0);
    if ((height - regime->air.centre) * copysign(1, climb) >= 0.7 * reach ||
        fabs(height - regime->air.centre) > reach) {
        regime->air = bref_air_series_at(&regime->model->air, &regime->air_layer,
                                         height + copysign(0.9 * fmin(reach, 1e3), climb));
    }
}

static void hold_wind(bref_regime *regime)
{
    const bref_wind *wind = &regime->model->wind;
    const bref_wind_list *layers = wind->layers;
    const int zone = regime->gauges[GAUGE_WIND_ZONE].cell;
    const size_t above = (size_t)regime->gauges[GAUGE_WIND_LAYER].cell;

    regime->wind = zone > 0 ? wind->zones->wind[zone - 1] : wind->near;
    regime->shear = (bref_vec3){0, 0, 0};
    if (layers) {
        const size_t below = above > 0 ? above - 1 : 0;
        if (above > 0 && above < layers->count) {
            regime->shear = vec3_scale(vec3_sub(layers->wind[above], layers->wind[below]),
                                       1 / (layers->at[above] - layers->at[below]));
        }
        regime->wind = vec3_add(
            regime->wind, vec3_add_scaled(layers->wind[below], regime->shear, -layers->at[below]));
    }
}

static void place_gauge(bref_gauge *gauge, int cell)
{
    gauge->cell = cell;
    gauge->low = cell > 0 ? gauge->edges[cell - 1] : -INFINITY;
    gauge->high = cell < gauge->count ? gauge->edges[cell] : INFINITY;
}

void bref_regime_set_cell(bref_regime *regime, bref_gauge_id gauge, int cell)
{
    place_gauge(&regime->gauges[gauge], cell);
    if (gauge == GAUGE_MACH) {
        hold_drag(regime);
    } else if (gauge == GAUGE_AIR_LAYER) {
        hold_air(regime);
    } else if (gauge == GAUGE_BC_BAND) {
        hold_band(regime);
    } else {
        hold_wind(regime);
    }
}

/* The cell that holds `value`, by bisection. */
static int cell_of(const bref_gauge *gauge, double value)
{
    int low = 0;
    for (int count = gauge->count; count > 0; count /= 2) {
        low += value >= gauge->edges[low + (count - 1) / 2] ? (count + 1) / 2 : 0;
    }
    return low;
}

__attribute__((noinline)) static void move_gauge(bref_regime *regime, bref_gauge_id id,
                                                 double value)
{
    const bref_gauge *gauge = &regime->gauges[id];
    const bool next_below =
        gauge->cell > 1 && value < gauge->low && value >= gauge->edges[gauge->cell - 2];
    bref_regime_set_cell(regime, id, next_below ? gauge->cell - 1 : cell_of(gauge, value));
}

static inline void follow_gauge(bref_regime *regime, bref_gauge_id id, double value)
{
    const bref_gauge *gauge = &regime->gauges[id];
    if (value < gauge->low || value >= gauge->high) {
        move_gauge(regime, id, value);
    }
}

static inline bref_air_sample air_at(const bref_regime *regime, double height)
{
    const double rise = height - regime->air.centre;
    if (fabs(rise) <= regime->air.reach) {
        return (bref_air_sample){force_quartic(regime->air.density, rise),
                                 force_quartic(regime->air.slowness, rise)};
    }
    return bref_air_in_layer(&regime->model->air, &regime->air_layer, height);
}

static inline bref_vec3 wind_at(const bref_regime *regime, const bref_place *place)
{
    if (regime->plain) {
        return regime->wind;
    }
    const bref_vec3 wind = vec3_add_scaled(regime->wind, regime->shear, place->height);
    return regime->model->earth.round ? bref_round_earth_carry(wind, place->up) : wind;
}

bref_vec3 bref_regime_wind(const bref_regime *regime, bref_vec3 position)
{
    const bref_place place = bref_earth_place(&regime->model->earth, position);
    return wind_at(regime, &place);
}

BREF_KERNEL void follow_airspeed(bref_regime *regime, const bref_state *state,
                                 const bref_place *place)
{
    const double airspeed = vec3_distance(state->velocity, wind_at(regime, place));
    follow_gauge(regime, GAUGE_BC_BAND, airspeed);
    follow_gauge(regime, GAUGE_MACH, airspeed * air_at(regime, place->height).slowness);
}

void bref_regime_follow_airspeed(bref_regime *regime, const bref_state *state)
{
    const bref_place place = bref_earth_place(&regime->model->earth, state->position);
    follow_airspeed(regime, state, &place);
}

void bref_regime_follow(bref_regime *regime, const bref_state *state)
{
    const bref_place place = bref_earth_place(&regime->model->earth, state->position);

    follow_gauge(regime, GAUGE_WIND_ZONE, state->position.x);
    follow_gauge(regime, GAUGE_WIND_LAYER, place.height);
    follow_gauge(regime, GAUGE_AIR_LAYER, regime->model->air.altitude + place.height);
    follow_airspeed(regime, state, &place);
}

static void use_gauge(bref_regime *regime, bref_gauge_id id, const double *edges, size_t count,
                      int cell)
{
    regime->gauges[id].edges = edges;
    regime->gauges[id].count = (int)count;
    place_gauge(&regime->gauges[id], count ? cell : 0);
    regime->gauges_used = count ? (int)id + 1 : regime->gauges_used;
}

void bref_regime_start(bref_regime *regime, const bref_model *model, const bref_state *state)
{
    const bref_drag_curve *curve = model->drag.curve;
    const bref_bc_bands *bands = model->drag.bands;
    const bref_wind_list *layers = model->wind.layers;
    const bref_wind_list *zones = model->wind.zones;

    regime->model = model;
    regime->plain = !model->earth.round && !layers;
    regime->gauges_used = 0;
    use_gauge(regime, GAUGE_MACH, curve ? curve->mach : NULL, curve ? curve->count : 0, 0);
    use_gauge(regime, GAUGE_AIR_LAYER, BREF_AIR_EDGES,
              bref_model_needs_layers(model) ? BREF_AIR_EDGE_COUNT : 0, model->air.muzzle_layer);
    use_gauge(regime, GAUGE_BC_BAND, bands ? bands->above : NULL, bands ? bands->count : 0, 0);
    use_gauge(regime, GAUGE_WIND_LAYER, layers ? layers->at : NULL, layers ? layers->count : 0, 0);
    use_gauge(regime, GAUGE_WIND_ZONE, zones ? zones->at : NULL, zones ? zones->count : 0, 0);
    hold_band(regime);
    hold_air(regime);
    hold_wind(regime);
    bref_regime_follow(regime, state);
}

BREF_KERNEL void accelerate(const bref_regime *regime, const double v[3], bref_vec3 wind,
                            bref_vec3 gravity, bref_air_sample air, double out[3])
{
    const bref_model *model = regime->model;
    const double u[3] = {v[0] - wind.x, v[1] - wind.y, v[2] - wind.z};
    const double airspeed = sqrt(force_dot(3, u, u));
    double rest[3];

    force_frame(COMPONENTS(gravity), COMPONENTS(model->earth.twice_omega), model->damping, v, rest);
    force_total(3, rest,
                force_drag_rate(regime->cubic, regime->start, air.density, air.slowness, airspeed),
                u, out);
}

__attribute__((noinline)) static void accelerate_anywhere(const bref_regime *regime,
                                                          const double state[6], double out[3])
{
    const bref_earth *earth = &regime->model->earth;
    const bref_vec3 position = {state[0], state[1], state[2]};
    const bref_place place = bref_earth_place(earth, position);
    const bref_vec3 gravity =
        earth->round ? bref_round_earth_gravity(earth, position) : earth->gravity;

    accelerate(regime, state + 3, wind_at(regime, &place), gravity, air_at(regime, place.height),
               out);
}

int bref_regime_derivative(double time, const double state[], double rate[], void *regime)
{
    const bref_regime *held = regime;
    const double v[3] = {state[3], state[4], state[5]};

    (void)time;
    if (held->plain && fabs(state[1] - held->air.centre) <= held->air.reach) {
        accelerate(held, v, held->wind, held->model->earth.gravity, air_at(held, state[1]),
                   rate + 3);
    } else {
        accelerate_anywhere(held, state, rate + 3);
    }
    rate[0] = v[0];
    rate[1] = v[1];
    rate[2] = v[2];
    return GSL_SUCCESS;
}

BREF_FLATTEN bref_vec3 bref_regime_acceleration(const bref_regime *regime, const bref_state *state)
{
    const bref_vec3 r = state->position;
    const bref_vec3 v = state->velocity;
    double rate[6];

    bref_regime_derivative(0, (const double[]){r.x, r.y, r.z, v.x, v.y, v.z}, rate, (void *)regime);
    return (bref_vec3){rate[3], rate[4], rate[5]};
}

BREF_FLATTEN bref_vec3 bref_regime_follow_acceleration(bref_regime *regime, const bref_state *state)
{
    if (regime->gauges_used) {
        bref_regime_follow(regime, state);
    }
    return bref_regime_acceleration(regime, state);
}

void bref_regime_read(const bref_regime *regime, const bref_state *state, bref_vec3 acceleration,
                      bref_readings *out)
{
    const bref_place place = bref_earth_place(&regime->model->earth, state->position);
    const bref_air_sample air = air_at(regime, place.height);
    const bref_vec3 u = vec3_sub(state->velocity, wind_at(regime, &place));
    const double climb = vec3_dot(state->velocity, place.up);
    const bref_vec3 change = vec3_add_scaled(acceleration, regime->shear, -climb);
    const double airspeed = vec3_norm(u);
    const double gain = airspeed > 0 ? vec3_dot(u, change) / airspeed : vec3_norm(change);
    const double chill = air.slowness * air.slowness * air.slowness * regime->chill;

    out->density = air.density;
    out->slowness = air.slowness;
    out->value[GAUGE_MACH] = airspeed * air.slowness;
    out->rate[GAUGE_MACH] = gain * air.slowness + airspeed * chill * climb;
    out->value[GAUGE_AIR_LAYER] = regime->model->air.altitude + place.height;
    out->rate[GAUGE_AIR_LAYER] = climb;
    out->value[GAUGE_BC_BAND] = airspeed;
    out->rate[GAUGE_BC_BAND] = gain;
    out->value[GAUGE_WIND_LAYER] = place.height;
    out->rate[GAUGE_WIND_LAYER] = climb;
    out->value[GAUGE_WIND_ZONE] = state->position.x;
    out->rate[GAUGE_WIND_ZONE] = state->velocity.x;
}

double bref_regime_drag_factor(const bref_regime *regime, double mach, double density)
{
    return force_cubic(regime->cubic, mach - regime->start) * density;
}

double bref_model_mach(const bref_model *model, const bref_state *state)
{
    const bref_air *air = &model->air;
    const double height = bref_earth_place(&model->earth, state->position).height;
    const bool near =
        fabs(height) <= air->series.reach && bref_air_layer_index(air, height) == air->muzzle_layer;
    const double slowness =
        near ? force_quartic(air->series.slowness, height) : bref_air_at(air, height).slowness;
    bref_vec3 wind = model->wind.near;

    if (model->wind.zones || model->wind.layers || model->earth.round) {
        bref_regime regime;
        bref_regime_start(&regime, model, state);
        wind = bref_regime_wind(&regime, state->position);
    }
    return vec3_distance(state->velocity, wind) * slowness;
}
