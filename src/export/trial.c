#include "export/trial.h"

#include "game/game.h"
#include "game/miss.h"

#include <stdlib.h>

/* How far ahead or behind code may end, as a share of its flight: a fifth of what `check` allows.
 */
#define GREATEST_LAG 0.01

/* Frames, as shares of the tick. The second is in no simple ratio to it, so that an error which
 * cancels by chance at the tick's own length shows. */
static const double FRAMES[] = {1, 0.618, BREF_SHORTEST_FRAME};

void bref_trials_release(bref_trials *trials)
{
    bref_solver_release(&trials->solver);
    for (size_t i = 0; i < BREF_COUNT(trials->shots); i++) {
        bref_path_release(&trials->shots[i].path);
    }
}

static bref_status load_shot(bref_trials *trials, const bref_scenario *scenario, bref_error *err)
{
    bref_solver *solver = &trials->solver;
    const bref_sight *sight = &solver->model.sight;
    bref_trial_shot *shot = &trials->shots[trials->count++];
    bref_shot_spec spec;

    BREF_TRY(bref_solver_load(solver, scenario, &spec, err));
    BREF_TRY(bref_solver_fly(solver, scenario, err));
    if (bref_spec_falls_short(&spec, &solver->path)) {
        return bref_fail(err, BREF_ERR_OUT_OF_REACH, "%s", bref_note_text(BREF_NOTE_OUT_OF_REACH));
    }
    shot->launch = solver->shot.launch;
    shot->time = solver->path.end_time;
    const bref_state end = bref_path_state(&solver->path, shot->time);
    shot->range = bref_sight_view(sight, end.position).x;
    shot->by_time = bref_miss_by_time(sight, shot->launch.velocity, end.velocity);

    const bref_goal goal = bref_goal_at_time((shot->time + trials->tick) * (1 + 10 * GREATEST_LAG));
    return bref_integrate(&solver->integrator, &solver->model, &solver->path.nodes[0].state, &goal,
                          scenario->tolerance, &shot->path, err);
}

bref_status bref_trials_load(bref_trials *trials, const bref_scenario *scenario,
                             const double speeds[], size_t count, bref_error *err)
{
    bref_scenario other = *scenario;

    trials->count = 0;
    BREF_TRY(load_shot(trials, scenario, err));
    for (size_t i = 0; i < count; i++) {
        BREF_TRY(bref_scenario_put(&other, KEY_SPEED, speeds[i], err));
        BREF_TRY(load_shot(trials, &other, err));
    }
    return bref_model_build(scenario, &trials->solver.model, err); /* it borrowed from `other` */
}

unsigned bref_trials_effects(const bref_trials *trials)
{
    const bref_model *model = &trials->solver.model;
    const bref_drag *drag = &model->drag;
    const bool curved = drag->curve || drag->bands || drag->law == BREF_DRAG_POWER_BANDS;
    /* Code thins all the forces alike, and only by the law of a layer whose temperature changes. */
    const bool layered = bref_model_needs_layers(model) && model->air.layer.lapse != 0 &&
                         drag->law != BREF_DRAG_QUADRATIC;

    return (layered ? BREF_EXPORT_LAYERED_AIR : 0U) |
           (vec3_norm1(model->earth.twice_omega) > 0 ? BREF_EXPORT_CORIOLIS : 0U) |
           (model->bullet.twist != 0 ? BREF_EXPORT_SPIN_DRIFT : 0U) |
           (bref_model_has_lift(model) ? BREF_EXPORT_LIFT : 0U) |
           (model->damping != 0 ? BREF_EXPORT_DAMPING : 0U) |
           (drag->scale != 0 ? BREF_EXPORT_DRAG : 0U) | (curved ? BREF_EXPORT_DRAG_CURVE : 0U) |
           (model->wind.zones ? BREF_EXPORT_WIND_ZONES : 0U) |
           (model->wind.layers ? BREF_EXPORT_WIND_LAYERS : 0U);
}

/* The Earth is flat, with the muzzle's gravity. */
bref_model bref_trials_model(const bref_trials *trials, unsigned effects)
{
    bref_model model = trials->solver.model;

    model.earth.round = false;
    model.earth.gravity.x = model.earth.gravity.z = 0;
    model.air.layered = effects & BREF_EXPORT_LAYERED_AIR;
    if (!(effects & BREF_EXPORT_CORIOLIS)) {
        model.earth.twice_omega = (bref_vec3){0, 0, 0};
    }
    if (!(effects & BREF_EXPORT_SPIN_DRIFT)) {
        model.bullet.twist = 0;
    }
    if (!(effects & BREF_EXPORT_LIFT)) {
        model.lift = (bref_lift){.scale = 0};
    }
    if (!(effects & BREF_EXPORT_DAMPING)) {
        model.damping = 0;
    }
    if (!(effects & BREF_EXPORT_DRAG)) {
        model.drag = (bref_drag){.law = BREF_DRAG_NONE};
    }
    return model;
}

/* Code has the formula of the muzzle's layer of air alone. */
static bool leaves_layer(const bref_model *model, const bref_node *node)
{
    return bref_model_needs_layers(model) &&
           bref_air_layer_index(&model->air, node->state.position.y) != model->air.muzzle_layer;
}

static double miss_of_shot(const bref_game *game, const bref_trial_shot *shot, double limit,
                           bref_path *path)
{
    const bref_model *model = &game->model;
    const bref_goal goal = bref_goal_at_time(shot->time);
    const double spin_scale = bref_model_spin_scale(model, shot->launch.velocity);
    const bref_vec3 right = vec3_unit(vec3_cross(shot->launch.velocity, (bref_vec3){0, 1, 0}));
    double worst = 0;

    if (bref_game_fly(game, model, &shot->path.nodes[0].state, &goal, path, NULL) != BREF_OK) {
        return INFINITY;
    }
    /* From the end, where a miss above the limit shows soonest. */
    for (const bref_node *node = path->nodes + path->count - 1;
         node > path->nodes && worst <= limit; node--) {
        bref_state seen = node->state;
        bref_vec3 match;

        seen.position =
            vec3_add_scaled(seen.position, right, bref_spin_drift(spin_scale, node->time));
        const bref_view view = bref_state_view(&model->sight, node->time, &seen);
        if (leaves_layer(model, node) ||
            !bref_miss_match(&shot->path, &model->sight, &view, shot->by_time, &match)) {
            return INFINITY;
        }
        worst = fmax(worst, bref_miss_between(view.position, match).size);
    }
    const bref_node *last = &path->nodes[path->count - 1];
    const bref_vec3 due = bref_path_seen(&shot->path, last->time);
    const double lag = vec3_distance(last->state.position, due);
    return worst > limit || lag <= fmax(limit, GREATEST_LAG * vec3_norm(due)) ? worst : INFINITY;
}

/* The table as the core's linear curve, which takes three points or more. NULL without memory. */
static bref_drag_curve *curve_of(const bref_export_table *table, const bref_air_state *air)
{
    double mach[BREF_EXPORT_POINTS + 1];
    double cd[BREF_EXPORT_POINTS + 1];

    for (size_t i = 0; i <= table->count; i++) {
        const size_t point =
            i < table->count ? i : i - 1; /* the last is repeated, a Mach further on */
        mach[i] = table->at[point] / air->sound_speed + (double)(i - point);
        cd[i] = table->value[point] / air->density;
    }
    return bref_drag_curve_new(mach, cd, table->count + 1);
}

double bref_trials_miss(bref_trials *trials, const bref_candidate *candidate, double limit)
{
    static const bref_scheme SCHEMES[] = {[BREF_EXPORT_TRAPEZOID] = SCHEME_TRAPEZOID,
                                          [BREF_EXPORT_MIDPOINT] = SCHEME_MIDPOINT,
                                          [BREF_EXPORT_RK4] = SCHEME_RK4};
    bref_game game = {.rule = {.scheme = SCHEMES[candidate->scheme],
                               .precision = trials->float32 ? BREF_FLOAT32 : BREF_FLOAT64},
                      .model = bref_trials_model(trials, candidate->effects)};
    bref_drag_curve *curve = NULL;
    double worst = 0;

    if (candidate->drag) {
        if (!(curve = curve_of(candidate->drag, &game.model.air.muzzle))) {
            return INFINITY;
        }
        game.model.drag = (bref_drag){
            .law = BREF_DRAG_MEASURED, .curve = curve, .interpolation = BREF_LINEAR, .scale = 1};
    }
    for (size_t frame = 0; frame < BREF_COUNT(FRAMES) && worst <= limit; frame++) {
        game.tick = FRAMES[frame] * trials->tick;
        game.rule.substeps = (int)ceil(FRAMES[frame] * candidate->substeps);
        for (size_t i = 0; i < trials->count && worst <= limit; i++) {
            worst = fmax(worst,
                         miss_of_shot(&game, &trials->shots[i], limit, &trials->solver.spare[0]));
        }
    }
    free(curve);
    return worst;
}
