/* Planks, hit points, bots and turrets. */
#include "scenes.h"

#include <gsl/gsl_randist.h>

#define PLANK "[plank p]\ndistance = 10m\nthickness = 10cm\nmaterial = pine\nshatter-pressure = "
#define DUMMY                                                                                      \
    "[sphere dummy]\nposition = 10m, 0, 0\nradius = 10cm\nmaterial = cardboard\nhealth = 100\n"

START_TEST(a_resting_body_presses_by_its_weight_tilt_and_area_whatever_the_order_of_its_points)
{
    gsl_rng *source = random_source(3);
    for (int i = 0; i < 300; i++) {
        const bref_vec3 normal = vec3_unit(
            (bref_vec3){uniform(source, -1, 1), uniform(source, 0.1, 1), uniform(source, -1, 1)});
        /* A kite with diagonals of 3 m and 2 m; then a point within it, and a corner again. */
        static const double flat[6][2] = {{-1, 0}, {2, 0}, {0, 1}, {0, -1}, {0.3, 0.1}, {2, 0}};
        const size_t count = 4 + (size_t)i % 3;
        bref_vec3 points[6];
        bref_vec3 a;
        bref_vec3 b;
        double pressure = 0;

        vec3_basis(normal, &a, &b);
        for (size_t k = 0; k < count; k++) {
            points[k] = vec3_add_scaled(vec3_add_scaled((bref_vec3){40, 2, -7}, a, flat[k][0]), b,
                                        flat[k][1]);
        }
        gsl_ran_shuffle(source, points, count, sizeof *points);
        ck_assert(!bref_resting_pressure(60, GRAVITY, points, count, &pressure, NULL));
        assert_near(pressure, 60 * GRAVITY * normal.y / 3, 1e-10);
    }
}
END_TEST

START_TEST(a_plank_that_shatters_under_a_load_stops_blocking)
{
    /* 100 kg on half a square metre is 1961.33 Pa. */
    const char *body = "[body b]\non = p\nmass = 100kg\ncontacts = (0,0,0), (1m,0,0), (0,0,1m)\n";

    ck_assert_str_eq(story_of(play("drag = none\nspeed = 800m/s\n" PLANK "1961Pa\n%s", body)),
                     "load p, shatter p");
    ck_assert_str_eq(story_of(play("shots = 0\n" PLANK "1962Pa\n%s", body)), "load p");
}
END_TEST

START_TEST(a_hit_shatters_a_plank_past_its_contact_pressure_and_later_shots_fly_free)
{
    /* 500 x 800^2 / 2 + 40e6 is 200 MPa. The second shot is in the air when the first arrives. */
    const char *two = STRAIGHT "shots = 2\nshot-interval = 1ms\n" PLANK;
    const char *behind = "[wall w]\ndistance = 11m\nthickness = 1m\nmaterial = solid\n";

    ck_assert_str_eq(story_of(play("%s201MPa\n", two)), "hit p, exit p, hit p, exit p");
    for (bref_hit_test test = BREF_HIT_RAY; test <= BREF_HIT_EXACT; test++) {
        const bref_outcome *played = play_game(test, "%s199MPa\n%s", two, behind);
        ck_assert_str_eq(story_of(played), "hit p, shatter p, hit w, stop w, hit w, stop w");
        assert_near(played->events[1].value, 200e6, 1e-3);
        assert_near(played->events[4].velocity.x, 800, 1e-9);
    }
}
END_TEST

START_TEST(damage_goes_through_a_parts_multiplier_to_the_pool_once)
{
    const char *head = "[part head]\nof = dummy\nposition = -15cm, 0, 0\nradius = 10cm\nmaterial = "
                       "cardboard\nmultiplier = 2.5\n";
    const bref_outcome *volley =
        play(STRAIGHT "damage = 40\nshots = 5\nshot-interval = 1s\n" DUMMY);

    assert_near(play(STRAIGHT "damage = 30\n" DUMMY "%s", head)->objects[0].health, 25, 0);
    assert_near(play(STRAIGHT "damage = 30\ndamage-speed = 1000m/s\n" DUMMY)->objects[0].health, 76,
                1e-9);
    assert_near(volley->objects[0].gone_at, 2 + 9.9 / 800, 1e-12);
    ck_assert_uint_eq(volley->objects[0].hits, 3);
}
END_TEST

START_TEST(area_damage_falls_off_with_the_distance_to_each_pool)
{
    const bref_outcome *played =
        play(STRAIGHT "damage = 80\nblast-radius = 4m\n" DUMMY
                      "[box near]\nposition = 9.9m, 0, 2m\nsize = 1m, 1m, 2m\nhealth = 100\n"
                      "[part lid]\nof = near\nposition = 0, 1m, 0\nradius = 10cm\nmultiplier = 9\n"
                      "[sphere far]\nposition = 9.9m, 5m, 0\nradius = 90cm\nhealth = 100\n");

    assert_near(played->objects[0].health, 20, 1e-9);
    assert_near(played->objects[1].health, 40, 1e-9);
    assert_near(played->objects[3].health, 100, 0);
}
END_TEST

START_TEST(a_bot_walks_its_round_into_the_line_of_fire)
{
    /* 6 m out and 10 m back at 2 m/s: it is on the line at 8 s, as the shot gets there. */
    const bref_outcome *played =
        play(STRAIGHT "shots = 2\nshot-interval = 7.9s\n[bot b]\nposition = 80.5m, 0, 4m\n"
                      "size = 1m, 1m, 1cm\nspeed = 2m/s\nwaypoints = (80.5m, 0, 10m), (80.5m, 0, "
                      "-10m)\nmaterial = solid\n");

    ck_assert_str_eq(story_of(played), "hit b, damage b, stop b");
    assert_near(played->events[0].time, 8, 1e-9);
}
END_TEST

START_TEST(a_bot_follows_attacks_and_follows_again)
{
    /* The runner is in sight at 1.25 s and in range 10/6 s later. It passes the bot, which has
     * stopped, and is out of range at 7.917 s and out of sight 5 s after that. */
    const bref_outcome *played = play(STRAIGHT "shots = 0\nduration = 14s\n"
                                               "[sphere runner]\nposition = 25m, 0, 0\nradius = "
                                               "1mm\nvelocity = -4m/s, 0, 0\nmaterial = solid\n"
                                               "[bot b]\nposition = 0, 0, 0\nradius = 1mm\nspeed "
                                               "= 2m/s\ntarget = runner\nsight-range = 20m\n"
                                               "attack-range = 10m\nfire-delay = 60s\n");
    static const double times[] = {
        1.25, 1.25 + 10.0 / 6, 0, 0, 0, 6.25 + 10.0 / 6, 11.25 + 10.0 / 6};

    ck_assert_str_eq(story_of(played),
                     "follow b, attack b, fire b, hit runner, stop runner, follow b, patrol b");
    for (int i = 0; i < COUNT(times); i++) {
        if (times[i] > 0) {
            assert_near(played->events[i].time, times[i], 0.005); /* decisions are 1 ms apart */
        }
    }
}
END_TEST

START_TEST(a_turret_holds_fire_while_its_target_is_hidden)
{
    /* The screen covers the line of sight from 1 s to 2 s. */
    const bref_outcome *played =
        play(STRAIGHT
             "shots = 0\nduration = 2.9s\n" DUMMY "[turret t]\nposition = 0, 0, 0\nradius = "
             "50cm\ntarget = dummy\nfire-delay = 0.6s\ndamage = 7\n"
             "[box screen]\nposition = 5m, 0, -3m\nsize = 1cm, 1m, 2m\nvelocity = 0, 0, 2m/s\n");
    static const double times[] = {0, 0.6, 2, 2.6};

    ck_assert_uint_eq(played->shot_count, 4);
    for (int i = 0; i < COUNT(times); i++) {
        assert_near(played->shots[i].start.time, times[i], 0.0011);
    }
    assert_near(played->objects[0].health, 72, 0);
    assert_near(played->objects[1].health, 100, 0);
}
END_TEST

START_TEST(the_tick_rate_decides_the_duel)
{
    /* Nine hits 0.11 s apart beat eight 0.15 s apart, but not once 0.11 s is rounded up to 0.15. */
    const char *duel = source_path("examples/scenes/duel.ini");
    json_t *slow = ballref("scene '%s' --format json", duel).json;
    json_t *fast = ballref("scene '%s' --format json --tick-rate 120Hz", duel).json;

    ck_assert_str_eq(string_at(slow, "objects.1.object"), "guard");
    assert_near(number_at(slow, "objects.1.gone_at_s"), 4.5 + 8 * 0.11 + 11.75 / 400, 0.002);
    assert_near(number_at(slow, "objects.0.game_health"), 0, 0);
    ck_assert(number_at(slow, "objects.1.game_health") > 0);
    assert_near(number_at(fast, "objects.1.game_health"), 0, 0);
    ck_assert(number_at(fast, "objects.0.game_health") > 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(
        tests, a_resting_body_presses_by_its_weight_tilt_and_area_whatever_the_order_of_its_points);
    tcase_add_test(tests, a_plank_that_shatters_under_a_load_stops_blocking);
    tcase_add_test(tests,
                   a_hit_shatters_a_plank_past_its_contact_pressure_and_later_shots_fly_free);
    tcase_add_test(tests, damage_goes_through_a_parts_multiplier_to_the_pool_once);
    tcase_add_test(tests, area_damage_falls_off_with_the_distance_to_each_pool);
    tcase_add_test(tests, a_bot_walks_its_round_into_the_line_of_fire);
    tcase_add_test(tests, a_bot_follows_attacks_and_follows_again);
    tcase_add_test(tests, a_turret_holds_fire_while_its_target_is_hidden);
    tcase_add_test(tests, the_tick_rate_decides_the_duel);
}
