/* Scenes for tests, from the text of their files. What is returned lives until the test ends. */
#ifndef TESTS_SCENE_SCENES_H
#define TESTS_SCENE_SCENES_H

#include "../support/support.h"
#include "base/vec3.h"

#include <string.h>

#define GRAVITY 9.80665
#define DEGREE (M_PI / 180)

/* Straight lines at 800 m/s, with a round of 10 g and 8 mm. */
#define STRAIGHT "drag = none\ngravity = 0\nspeed = 800m/s\nmass = 10g\ndiameter = 8mm\n"
#define ROUND_MASS 0.01
#define ROUND_AREA (M_PI * 0.004 * 0.004)

const bref_scene *scene_of(const char *text);
const bref_outcome *play_scene(const bref_scene *scene, bref_hit_test test);
#define play(...) play_scene(scene_of(text_of(__VA_ARGS__)), BREF_HIT_EXACT)
#define play_game(test, ...) play_scene(scene_of(text_of(__VA_ARGS__)), test)

/* "hit fence, exit fence" */
const char *story_of(const bref_outcome *played);

/* Poncelet's closed forms for that round, with a drag coefficient of 1. */
double depth_in(double density, double strength, double speed);
double speed_after(double density, double strength, double speed, double path);

#endif
