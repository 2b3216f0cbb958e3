#include "fast/piece.h"

#include "base/constants.h"
#include "core/power_bands.h"

static void hold_drag(bref_held_piece *piece)
{
    const bref_forces *core = &piece->core;
    const bref_drag *drag = &core->model->drag;

    piece->scale = drag->scale;
    piece->extra_power = piece->bc_slope = 0;
    if (drag->bands) {
        const double at_rest = bref_forces_bc(core, 0);
        piece->scale *= drag->bc / at_rest;
        if (drag->bands->interpolated) { /* its formula for the bc is linear in the airspeed */
            const double top = drag->bands->above[drag->bands->count - 1];
            piece->bc_slope = (bref_forces_bc(core, top) / at_rest - 1) / top;
        }
    }
    if (drag->law == BREF_DRAG_POWER_BANDS) {
        const bref_power_law *law =
            &bref_power_bands_of(drag->family)->laws[core->interval[BY_POWER_BAND].index];
        piece->scale *= BREF_BC_UNIT / (M_PI / 8) / BREF_POWER_BANDS_DENSITY *
                        bref_power_law_retardation(law, 1);
        piece->extra_power = law->power - 2;
    }
}

static bool is_same_layer(const bref_air_layer *a, const bref_air_layer *b)
{
    return a->temperature == b->temperature && a->geopotential == b->geopotential &&
           a->density == b->density && a->slowness == b->slowness;
}

void bref_piece_start(bref_held_piece *piece, const bref_model *model, bref_air_cache *cache,
                      bool watching)
{
    if (bref_model_needs_layers(model) && is_same_layer(&cache->layer, &model->air.layer)) {
        piece->air = cache->series;
    } else {
        piece->air = bref_model_air_series(model);
        if (bref_model_needs_layers(model)) {
            *cache = (bref_air_cache){model->air.layer, piece->air};
        }
    }
    if (watching) {
        bref_forces_init(&piece->core, model);
    } else {
        piece->core.model = model;
        piece->core.air = model->air.layer;
        piece->core.wind = model->wind.near;
        piece->core.shear = (bref_vec3){0, 0, 0};
    }
    hold_drag(piece);
}

static void hold(bref_held_piece *piece, bref_event_function function, int index, double value)
{
    bref_forces_hold(&piece->core, function, index);
    if (function == BY_ALTITUDE) {
        bref_piece_centre_air(piece, value - piece->core.model->air.altitude);
    } else if (function >= BY_AIRSPEED) {
        hold_drag(piece);
    }
}

void bref_piece_cross(bref_held_piece *piece, bref_event_function function, int side)
{
    const bref_interval *interval = &piece->core.interval[function];
    hold(piece, function, interval->index + side, side < 0 ? interval->low : interval->high);
}

void bref_piece_follow(bref_held_piece *piece, bref_event_function function, double value)
{
    hold(piece, function, bref_interval_index(&piece->core.interval[function], value), value);
}

void bref_piece_centre_air(bref_held_piece *piece, double height)
{
    piece->air = bref_air_series_at(&piece->core.model->air, &piece->core.air, height);
}
