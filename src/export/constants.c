#include "export/constants.h"

/* A frame that is this much longer than its substeps, as by rounding, does not get one more. */
#define STEP_SLACK 1.001

static bref_vec3 in_axes(const bref_axes *axes, bref_vec3 vector, double factor)
{
    const double ours[] = {vector.x, vector.y, vector.z};
    double theirs[3];

    for (int i = 0; i < 3; i++) {
        theirs[axes->source[i]] = axes->sign[i] * ours[i] * factor + 0.0; /* without a -0 */
    }
    return (bref_vec3){theirs[0], theirs[1], theirs[2]};
}

/* -1 for left-handed axes, in which a cross product points the other way. */
static double handedness(const bref_axes *axes)
{
    return vec3_dot(
        vec3_cross(in_axes(axes, (bref_vec3){1, 0, 0}, 1), in_axes(axes, (bref_vec3){0, 1, 0}, 1)),
        in_axes(axes, (bref_vec3){0, 0, 1}, 1));
}

/* A table has two points or more, so a lone wind is given twice. */
static void fill_winds(const bref_axes *axes, const bref_wind_list *list,
                       bref_export_table tables[3])
{
    const size_t count = !list ? 0 : list->count == 1 ? 2 : list->count;

    for (size_t i = 0; i < count; i++) {
        const size_t from = i < list->count ? i : 0;
        const bref_vec3 wind = in_axes(axes, list->wind[from], 1 / axes->unit);
        const double parts[] = {wind.x, wind.y, wind.z};
        for (int axis = 0; axis < 3; axis++) {
            tables[axis].count = count;
            tables[axis].at[i] = list->at[from] / axes->unit + (double)(i - from);
            tables[axis].value[i] = parts[axis];
        }
    }
}

void bref_export_fill_world(const bref_axes *axes, const bref_wind *wind, bref_export *plan)
{
    plan->forward_axis = axes->source[0];
    plan->forward_sign = (int)axes->sign[0];
    plan->up_axis = axes->source[1];
    plan->up_sign = (int)axes->sign[1];
    plan->length_unit = axes->unit;
    plan->unit_name = axes->unit_name;
    plan->wind = in_axes(axes, wind->near, 1 / axes->unit);
    fill_winds(axes, wind->zones, plan->zones);
    fill_winds(axes, wind->layers, plan->layers);
}

static void fill_drag(const bref_model *model, const bref_export_table *fitted, double unit,
                      bref_export_table *table)
{
    const bref_drag *drag = &model->drag;
    const double k =
        drag->scale * (drag->law == BREF_DRAG_QUADRATIC ? 1 : model->air.muzzle.density);

    *table = fitted ? *fitted : (bref_export_table){2, {0, 1}, {k, k}};
    for (size_t i = 0; i < table->count; i++) {
        table->at[i] /= unit;
        table->value[i] *= unit;
    }
}

/* The law of core/air.c in the muzzle's layer. */
static void fill_air(const bref_air *air, double height_unit, bref_export_round *round)
{
    const bref_air_layer *layer = &air->layer;
    const double from_centre = BREF_AIR_EARTH_RADIUS + air->altitude;
    const double geopotential_slope = pow(BREF_AIR_EARTH_RADIUS / from_centre, 2);

    round->warming = layer->lapse / layer->temperature * geopotential_slope * height_unit;
    round->curvature = height_unit / from_centre;
    round->density_power = -layer->weight / layer->lapse - 1;
}

void bref_export_fill_round(const bref_axes *axes, const bref_trials *trials,
                            const bref_choice *choice, bref_export_round *round)
{
    const bref_candidate *code = &choice->candidate;
    const bref_model model = bref_trials_model(trials, code->effects);
    const bref_trial_shot *shot = trials->shots;
    const double unit = axes->unit;
    const double up = axes->sign[1];
    const double hand = handedness(axes);

    *round = (bref_export_round){
        .velocity = in_axes(axes, shot->launch.velocity, 1 / unit),
        .longest_step = STEP_SLACK * trials->tick / code->substeps,
        .gravity = up * model.earth.gravity.y / unit,
        .damping = model.damping,
        .coriolis = in_axes(axes, model.earth.twice_omega, hand),
        .spin_axis = in_axes(axes, model.lift.axis, hand),
        .lift = model.lift.scale * model.air.muzzle.density * unit,
        .magnus = model.lift.magnus,
        .spin_drift = hand * up * bref_model_spin_scale(&model, shot->launch.velocity) / unit,
        .effects = code->effects,
        .left_out = bref_trials_effects(trials) & ~code->effects,
        .substeps = code->substeps,
        .drag_points = choice->drag_points,
        .worst_miss = choice->miss,
        .range = shot->range,
        .time = shot->time,
        .least_speed = INFINITY};
    fill_drag(&model, code->drag, unit, &round->drag);
    if (code->effects & BREF_EXPORT_LAYERED_AIR) {
        fill_air(&model.air, up * unit, round);
    }
    for (; shot < trials->shots + trials->count; shot++) {
        round->least_speed = fmin(round->least_speed, shot->launch.speed);
        round->greatest_speed = fmax(round->greatest_speed, shot->launch.speed);
    }
}
