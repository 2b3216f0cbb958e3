#include "scenes.h"

static void free_scene(void *scene)
{
    bref_scene_free(scene);
}

static void free_outcome(void *played)
{
    bref_outcome_free(played);
}

const bref_scene *scene_of(const char *text)
{
    bref_scenario *scenario = bref_scenario_new();
    bref_scene *scene = NULL;
    bref_error err;

    write_file("scene.ini", text);
    const bool built = bref_scenario_read(scenario, "scene.ini", &err) == BREF_OK &&
                       bref_scene_new(scenario, &scene, &err) == BREF_OK;
    bref_scenario_free(scenario);
    ck_assert_msg(built, "%s", err.message);
    return keep(scene, free_scene);
}

const bref_outcome *play_scene(const bref_scene *scene, bref_hit_test test)
{
    bref_outcome *played = NULL;
    bref_error err;
    ck_assert_msg(bref_scene_play(scene, test, 0, &played, &err) == BREF_OK, "%s", err.message);
    return keep(played, free_outcome);
}

const char *story_of(const bref_outcome *played)
{
    static const char *const kinds[] = {"hit",     "exit",   "stop",   "ricochet", "load",
                                        "shatter", "blast",  "damage", "destroy",  "fire",
                                        "idle",    "patrol", "follow", "attack"};
    const char *story = "";
    for (size_t i = 0; i < played->event_count; i++) {
        const bref_impact *event = &played->events[i];
        story = text_of("%s%s%s %s", story, i ? ", " : "", kinds[event->kind],
                        event->object == BREF_NONE ? "-" : played->objects[event->object].name);
    }
    return story;
}

double depth_in(double density, double strength, double speed)
{
    return ROUND_MASS / (density * ROUND_AREA) * log1p(speed * speed * density / (2 * strength));
}

double speed_after(double density, double strength, double speed, double path)
{
    const double vt2 = 2 * strength / density;
    return sqrt((speed * speed + vt2) * exp(-path * density * ROUND_AREA / ROUND_MASS) - vt2);
}
