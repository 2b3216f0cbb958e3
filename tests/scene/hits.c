/* Where and when the reference hits. */
#include "scenes.h"

#include <stdio.h>
#include <stdlib.h>

#define LOB "drag = none\nspeed = 50m/s\nelevation = 30deg\n"
#define LOB_VX (50 * cos(30 * DEGREE))

static bref_waypoint first_hit(const bref_outcome *played)
{
    ck_assert(played->shots[0].struck != BREF_NONE);
    return played->shots[0].first_hit;
}

START_TEST(a_parabola_meets_a_wall_a_floor_and_an_oncoming_wall_on_time)
{
    const double t = 100 / LOB_VX;
    const bref_waypoint wall = first_hit(play(LOB "[wall w]\ndistance = 100m\nthickness = 1mm\n"));

    assert_near(wall.time, t, 1e-11);
    assert_near(wall.position.y, 25 * t - GRAVITY * t * t / 2, 1e-9);
    assert_near(first_hit(play(LOB "[plane p]\nposition = 0, 0, 0\n")).time, 50 / GRAVITY, 1e-11);
    assert_near(first_hit(play(LOB "radius = 20cm\n[wall w]\ndistance = 100m\nthickness = 1mm\n"
                                   "velocity = -7m/s, 0, 3m/s\n"))
                    .time,
                99.8 / (LOB_VX + 7), 1e-11);
}
END_TEST

START_TEST(a_ceiling_is_hit_a_micrometre_below_the_apex_and_missed_one_above)
{
    const char *ceiling = LOB "[plane p]\nnormal = 0, -1, 0\n";
    const double apex = 625 / (2 * GRAVITY);

    assert_near(first_hit(play("%sposition = 0, %.17gm, 0\n", ceiling, apex - 1e-6)).time,
                25 / GRAVITY - sqrt(2e-6 / GRAVITY), 1e-8);
    ck_assert_str_eq(story_of(play("%sposition = 0, %.17gm, 0\n", ceiling, apex + 1e-6)), "");
}
END_TEST

START_TEST(a_ball_touches_a_corner_as_a_ball_and_not_as_a_cube)
{
    /* The box's corner is 6 cm above and 6 cm beside the path: 8.49 cm from it. */
    const char *box = "[box b]\nposition = 11m, 1.06m, 1.06m\nsize = 2m, 2m, 2m\n";

    ck_assert_str_eq(story_of(play(STRAIGHT "radius = 8cm\n%s", box)), "");
    assert_near(first_hit(play(STRAIGHT "radius = 9cm\n%s", box)).position.x, 10 - 0.03, 1e-12);
}
END_TEST

START_TEST(no_shot_slips_between_boxes_that_touch)
{
    const bref_outcome *played =
        play(STRAIGHT "[box left]\nposition = 10m, 0, -1m\nsize = 1cm, 2m, 2m\n"
                      "[box right]\nposition = 10m, 0, 1m\nsize = 1cm, 2m, 2m\n");
    ck_assert_str_eq(story_of(played), "hit right, exit right");
}
END_TEST

START_TEST(a_hit_lies_on_the_path_that_run_gives_with_every_effect_on)
{
    const char *keys = "drag = G7\nbc = 0.243\nspeed = 800m/s\nzero = 300m\nmass = 175gr\n"
                       "diameter = 0.308in\nlength = 1.24in\ntwist = 10in\nwind-speed = 5m/s\n"
                       "wind-from = 4:00\nlatitude = 50deg\nazimuth = 20deg\n";
    /* The foil takes a few parts in 1e12 of the speed, but the flight starts anew behind it. */
    const bref_outcome *played =
        play("%s[material foil]\ndensity = 0.001kg/m3\nstrength = 0\n[wall near]\ndistance = 400m\n"
             "thickness = 1um\nmaterial = foil\n[wall far]\ndistance = 1200m\nthickness = 1m\n",
             keys);
    json_t *run = ballref("run scene.ini --range 1200m --tolerance 1e-8m --format json").json;
    const bref_impact *hit = &played->events[2];

    assert_near(hit->position.x, 1200, 1e-9);
    assert_near(hit->position.y, number_at(run, "rows.-1.y_m"), 2e-6);
    assert_near(hit->position.z, number_at(run, "rows.-1.windage_m"), 2e-6);
    assert_near(hit->time, number_at(run, "rows.-1.time_s"), 1e-8);
}
END_TEST

START_TEST(ignored_objects_and_layers_are_passed_by)
{
    const bref_outcome *played =
        play(STRAIGHT "ignore = me, leaves\n[sphere me]\nposition = 0, 0, 0\nradius = 1m\n"
                      "[part arm]\nof = me\nposition = 2m, 0, 0\nradius = 10cm\n"
                      "[wall bush]\ndistance = 5m\nthickness = 1m\nlayer = leaves\n"
                      "[wall far]\ndistance = 20m\nthickness = 1m\nmaterial = solid\n"
                      "[wall near]\ndistance = 10m\nthickness = 1m\nmaterial = solid\n");
    ck_assert_str_eq(story_of(played), "hit near, stop near");
}
END_TEST

START_TEST(a_shot_ends_at_its_range_ground_or_duration)
{
    const char *wall = "[wall w]\ndistance = 100m\nthickness = 1m\n";

    ck_assert_str_eq(story_of(play(LOB "range = 100m\n%s", wall)), "hit w, stop w");
    ck_assert_int_eq(play(LOB "range = 99.999m\n%s", wall)->shots->ending, BREF_SHOT_RANGE);
    assert_near(play(LOB "duration = 2s\n%s", wall)->shots->end.position.x, 2 * LOB_VX, 1e-9);
    assert_near(play("drag = none\nspeed = 50m/s\nground = -2m\n%s", wall)->shots->end.time,
                sqrt(4 / GRAVITY), 1e-9);
}
END_TEST

/* An object for the brute-force search, which shares no code with the library's. */
typedef struct solid {
    bref_vec3 centre, half, velocity;
    double yaw, tilt, radius;
} solid;

static double gap_to(const solid *body, bref_vec3 point, double time)
{
    const bref_vec3 p = vec3_add_scaled(vec3_sub(point, body->centre), body->velocity, -time);
    const double ahead = p.x * cos(body->yaw) + p.z * sin(body->yaw);
    const bref_vec3 own = {ahead * cos(body->tilt) - p.y * sin(body->tilt),
                           ahead * sin(body->tilt) + p.y * cos(body->tilt),
                           p.z * cos(body->yaw) - p.x * sin(body->yaw)};
    return vec3_norm((bref_vec3){fmax(fabs(own.x) - body->half.x, 0),
                                 fmax(fabs(own.y) - body->half.y, 0),
                                 fmax(fabs(own.z) - body->half.z, 0)}) -
           body->radius;
}

static solid write_solid(FILE *file, gsl_rng *source, int index)
{
    solid body = {
        .centre = {uniform(source, 8, 60), uniform(source, -12, 12), uniform(source, -9, 9)}};
    const double pace = index % 2 ? 0 : 4;

    body.velocity = (bref_vec3){uniform(source, -pace, pace), uniform(source, -pace, pace), 0};
    if (index % 3 == 1) {
        body.radius = uniform(source, 0.1, 1.5);
        fprintf(file, "[sphere o%d]\nradius = %.17gm\n", index, body.radius);
    } else {
        body.yaw = uniform(source, -0.7, 0.7);
        body.tilt = uniform(source, -0.7, 0.7);
        if (index % 30 == 0) { /* a wall of no real thickness, so its face is its middle */
            body.centre.x += 30;
            body.half = (bref_vec3){0, INFINITY, INFINITY};
            fprintf(file, "[wall o%d]\nthickness = 1um\n", index);
        } else {
            body.half = (bref_vec3){uniform(source, 0.001, 0.5), uniform(source, 0.1, 2),
                                    uniform(source, 0.1, 2)};
            fprintf(file, "[box o%d]\nsize = %.17gm, %.17gm, %.17gm\n", index, 2 * body.half.x,
                    2 * body.half.y, 2 * body.half.z);
        }
        fprintf(file, "yaw = %.17grad\ntilt = %.17grad\n", body.yaw, body.tilt);
    }
    fprintf(file, "position = %.17gm, %.17gm, %.17gm\nvelocity = %.17gm/s, %.17gm/s, 0\n",
            body.centre.x, body.centre.y, body.centre.z, body.velocity.x, body.velocity.y);
    return body;
}

/* Steps by the gap over a bound on the closing speed, so it can pass nothing. */
static size_t march(const solid bodies[], size_t count, bref_vec3 velocity, double radius,
                    double *time)
{
    for (*time = 0; *time < 4;) {
        bref_vec3 point = vec3_scale(velocity, *time);
        double least = INFINITY;
        point.y -= GRAVITY * *time * *time / 2;
        for (size_t i = 0; i < count; i++) {
            least = fmin(least, gap_to(&bodies[i], point, *time) - radius);
            if (least < 1e-10) {
                return i;
            }
        }
        *time += least / 70;
    }
    return BREF_NONE;
}

START_TEST(the_nearest_hit_among_random_moving_shapes_is_that_of_a_brute_force_search)
{
    gsl_rng *source = random_source(11 + (unsigned long)_i);
    const double radius = _i % 2 ? 0.25 : 0;
    solid bodies[90];
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);

    fprintf(file,
            "drag = none\nspeed = 35m/s\nelevation = 15deg\ndispersion = 15deg\nduration = 4s\n"
            "shots = %d\nradius = %gm\nseed = %d\n",
            sample_size(150), radius, _i);
    for (int i = 0; i < COUNT(bodies); i++) {
        bodies[i] = write_solid(file, source, i);
    }
    fclose(file);
    const bref_outcome *played = play_scene(scene_of(keep(text, free)), BREF_HIT_EXACT);
    for (const bref_shot_record *shot = played->shots; shot < played->shots + played->shot_count;
         shot++) {
        double time = 0;
        ck_assert_uint_eq(shot->struck,
                          march(bodies, COUNT(bodies), shot->start.velocity, radius, &time));
        if (shot->struck != BREF_NONE) {
            assert_near(shot->first_hit.time, time, 1e-7);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_parabola_meets_a_wall_a_floor_and_an_oncoming_wall_on_time);
    tcase_add_test(tests, a_ceiling_is_hit_a_micrometre_below_the_apex_and_missed_one_above);
    tcase_add_test(tests, a_ball_touches_a_corner_as_a_ball_and_not_as_a_cube);
    tcase_add_test(tests, no_shot_slips_between_boxes_that_touch);
    tcase_add_test(tests, a_hit_lies_on_the_path_that_run_gives_with_every_effect_on);
    tcase_add_test(tests, ignored_objects_and_layers_are_passed_by);
    tcase_add_test(tests, a_shot_ends_at_its_range_ground_or_duration);
    tcase_add_loop_test(
        tests, the_nearest_hit_among_random_moving_shapes_is_that_of_a_brute_force_search, 0, 6);
}
