#include "scene/scene.h"

#include "input/shot.h"

#include <stdlib.h>
#include <string.h>

#define USUAL_DURATION 10.0 /* s, after the last shot or load, of a scene with bots */
#define KILL_DEPTH 1000.0   /* m below everything */

static bool anyone_shoots(const bref_scene *scene)
{
    bool shoots = scene->scenario->shots > 0;
    for (size_t i = 0; i < scene->actor_count; i++) {
        shoots = shoots || scene->actors[i].target != BREF_NONE;
    }
    return shoots;
}

static bref_status aim(bref_scene *scene, bref_error *err)
{
    const bref_scenario *scenario = scene->scenario;
    bref_integrator integrator = {0};
    bref_path scratch = {0};
    const bref_flyer reference = bref_reference_flyer(&integrator, &scratch);
    const bref_flyer game = bref_game_flyer(&scene->game, &scratch);
    bref_status status =
        bref_launch_solve(scenario, &scene->model, &reference, &scene->about.launch, err);

    scene->game_launch = scene->about.launch;
    if (status == BREF_OK && scenario->aim_with == BREF_AIM_MODEL) {
        status = bref_launch_solve(scenario, &scene->game.model, &game, &scene->game_launch, err);
    }
    bref_path_release(&scratch);
    bref_integrator_release(&integrator);
    return status;
}

static void set_limits(bref_scene *scene)
{
    const bref_scenario *scenario = scene->scenario;
    const double last_shot = fmax(scenario->shots - 1, 0) * scenario->shot_interval;
    const double last_load = scene->load_count > 0 ? scene->loads[scene->load_count - 1].time : 0;
    double lowest = 0;

    scene->end_time = bref_given(scenario, KEY_DURATION) ? scenario->duration
                      : scene->actor_count > 0 ? fmax(last_shot, last_load) + USUAL_DURATION
                                               : INFINITY;
    scene->extent = bref_shape_bounds(&scene->objects[0].shape);
    for (size_t k = 0; k < scene->object_count; k++) {
        const bref_object *owner = &scene->objects[scene->objects[k].owner];
        bref_box box = bref_shape_bounds(&scene->objects[k].shape);
        lowest = fmin(lowest, isinf(box.low[1]) ? scene->objects[k].shape.origin.y : box.low[1]);
        for (int i = 0; i < 3; i++) {
            const double slow = vec3_at(owner->velocity, i) - owner->pace;
            const double fast = vec3_at(owner->velocity, i) + owner->pace;
            box.low[i] += (slow < 0 ? slow * scene->end_time : 0) - scenario->radius;
            box.high[i] += (fast > 0 ? fast * scene->end_time : 0) + scenario->radius;
        }
        scene->top_speed = fmax(scene->top_speed, vec3_norm(owner->velocity) + owner->pace);
        bref_box_join(&scene->extent, &box);
    }
    scene->floor = bref_given(scenario, KEY_GROUND)     ? scenario->ground
                   : bref_given(scenario, KEY_DURATION) ? -INFINITY
                                                        : lowest - KILL_DEPTH;
}

static int by_time(const void *a, const void *b)
{
    const bref_load *first = a;
    const bref_load *second = b;
    return first->time != second->time ? (first->time > second->time) - (first->time < second->time)
                                       : first->line - second->line;
}

static bref_status build(bref_scene *scene, bref_error *err)
{
    bref_scenario *scenario = scene->scenario;

    /* A scene of resting loads alone needs no projectile. */
    if (scenario->shots == 0 && !bref_given(scenario, KEY_SPEED)) {
        BREF_TRY(bref_scenario_set(scenario, "drag", "none", err));
    }
    BREF_TRY(bref_model_build(scenario, &scene->model, err));
    BREF_TRY(bref_game_build(scenario, &scene->model, &scene->game, err));
    scene->about = (bref_scene_info){
        .model = scene->game.rule.about.name,
        .tick_rate = 1 / scene->game.tick,
        .hit_test = scenario->hit_test,
        .projectile = {scene->model.bullet.mass, scene->model.bullet.diameter,
                       scenario->bullet_density},
        .is_point = scenario->radius == 0 && scene->model.bullet.length == 0,
        .notes = bref_model_notes(scenario),
    };
    if (bref_given(scenario, KEY_BLAST_DAMAGE) && !bref_given(scenario, KEY_BLAST_RADIUS)) {
        return bref_refuse(scenario, KEY_BLAST_RADIUS, err,
                           "it is missing, and blast-damage needs it (such as 4m)");
    }
    scene->blasts_to_origins = strcmp(scene->about.model, "microgame") == 0;
    BREF_TRY(bref_scene_read(scene, err));
    if (scene->load_count > 1) {
        qsort(scene->loads, scene->load_count, sizeof *scene->loads, by_time);
    }
    set_limits(scene);
    return anyone_shoots(scene) ? aim(scene, err) : BREF_OK;
}

bref_status bref_scene_new(const bref_scenario *scenario, bref_scene **out, bref_error *err)
{
    bref_scene *scene = calloc(1, sizeof *scene);
    if (scene) {
        scene->scenario = bref_scenario_copy(scenario);
    }
    const bref_status status = scene && scene->scenario ? build(scene, err) : bref_fail_memory(err);
    if (status != BREF_OK) {
        bref_scene_free(scene);
        scene = NULL;
    }
    *out = scene;
    return status;
}

void bref_scene_free(bref_scene *scene)
{
    if (scene) {
        for (size_t i = 0; i < scene->actor_count; i++) {
            free(scene->actors[i].waypoints);
        }
        free(scene->materials);
        free(scene->objects);
        free(scene->by_name);
        free(scene->actors);
        free(scene->loads);
        bref_scenario_free(scene->scenario);
        free(scene);
    }
}

const bref_scene_info *bref_scene_about(const bref_scene *scene)
{
    return &scene->about;
}
