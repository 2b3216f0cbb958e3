/* The reference against the game, with each of its hit tests. */
#include "scene/scene.h"

static bref_status compare_test(const bref_scene *scene, bref_hit_test test, size_t traced,
                                bref_scene_comparison *out, bref_error *err)
{
    const bool own = test == scene->about.hit_test;
    bref_outcome *game = NULL;

    if (test == BREF_HIT_SPHERE_CAST && scene->about.is_point && !own) {
        out->errors[test] = out->errors[BREF_HIT_RAY];
        return BREF_OK;
    }
    BREF_TRY(bref_scene_play(scene, test, own ? traced : 0, &game, err));
    const bref_status status = bref_outcome_compare(out->reference, game, &out->errors[test], err);
    out->game = own ? game : out->game;
    bref_outcome_free(own ? NULL : game);
    return status;
}

bref_status bref_scene_compare(const bref_scene *scene, size_t traced, bref_scene_comparison *out,
                               bref_error *err)
{
    *out = (bref_scene_comparison){.scene = scene, .tunnelling = {NAN, NAN}};
    for (bref_hit_test test = 0; test < BREF_HIT_EXACT; test++) {
        BREF_TRY(bref_scene_check_volley(scene, test, err));
    }
    BREF_TRY(bref_scene_play(scene, BREF_HIT_EXACT, traced, &out->reference, err));
    for (bref_hit_test test = 0; test < BREF_HIT_EXACT; test++) {
        BREF_TRY(compare_test(scene, test, traced, out, err));
    }
    out->impact_speed = scene->about.launch.speed;
    for (size_t i = 0; i < out->reference->shot_count; i++) {
        if (out->reference->shots[i].struck != BREF_NONE) {
            out->probe = &out->reference->shots[i];
            out->impact_speed = vec3_norm(out->probe->first_hit.velocity);
            return bref_scene_tunnelling(scene, out->probe, 0, 0, &out->tunnelling, err);
        }
    }
    return BREF_OK;
}

void bref_scene_comparison_release(bref_scene_comparison *comparison)
{
    bref_outcome_free(comparison->reference);
    bref_outcome_free(comparison->game);
}
