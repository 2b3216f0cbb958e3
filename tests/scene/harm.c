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

START_TEST(the_microgame_measures_area_damage_to_the_origin)
{
    /* The burst is 1 m from the box's face and 2 m from its origin. */
    const bref_scene *scene =
        scene_of(STRAIGHT "model = microgame\ndamage = 80\nblast-radius = 4m\n" DUMMY
                          "[box near]\nposition = 9.9m, 0, 2m\nsize = 1m, 1m, 2m\nhealth = 100\n");

    assert_near(play_scene(scene, BREF_HIT_EXACT)->objects[1].health, 100 - 80 * 0.75, 1e-9);
    assert_near(play_scene(scene, BREF_HIT_RAY)->objects[1].health, 100 - 80 * 0.5, 1e-9);
}
END_TEST

START_TEST(a_load_that_grows_breaks_its_plank_between_two_shots)
{
    /* On half a square metre, 1 kPa is the weight of 51 kg. */
    const bref_scene *scene = scene_of(
        "drag = none\nspeed = 800m/s\nshots = 2\nshot-interval = 2s\nmodel = euler\ntick-rate = "
        "10Hz\n"
        "[plank p]\ndistance = 10m\nthickness = 10cm\nmaterial = solid\nshatter-pressure = 1kPa\n"
        "[body b]\non = p\nmass = 50kg, 52kg, 90kg\ntime = 0.5s, 1.25s, 1.5s\n"
        "contacts = (0, 0, 0), (1m, 0, 0), (0, 0, 1m)\n");
    const bref_outcome *played = play_scene(scene, _i ? BREF_HIT_RAY : BREF_HIT_EXACT);

    ck_assert_str_eq(story_of(played), "hit p, stop p, load p, load p, shatter p");
    assert_near(played->events[2].value, 50 * GRAVITY / 0.5, 1e-9);
    assert_near(played->objects[0].gone_at, _i ? 1.3 : 1.25, 1e-12);
}
END_TEST

START_TEST(a_bot_closes_in_to_a_share_of_its_range_while_it_fires)
{
    const bref_outcome *played =
        play(STRAIGHT "shots = 0\n[sphere t]\nposition = 12m, 0, 0\nradius = 1m\nmaterial = solid\n"
                      "[bot b]\nposition = 0, 0, 0\nradius = 1mm\nspeed = 2m/s\ntarget = "
                      "t\nattack-range = 10m\nstop-ratio = 0.4\n");
    int shots_on_the_way = 0;

    for (size_t i = 0; i < played->shot_count; i++) {
        const bref_waypoint *start = &played->shots[i].start;
        assert_near(start->position.x, fmin(2 * start->time, 12 - 4), 1e-9);
        shots_on_the_way += start->time < 3.9;
    }
    ck_assert_int_eq(shots_on_the_way, 3);
}
END_TEST

START_TEST(a_bot_follows_a_lost_target_until_its_timeout)
{
    /* The runner gains 2 m/s, so it leaves the 20 m of sight after 2.5 s. */
    const bref_outcome *played = play(
        STRAIGHT "shots = 0\n[sphere t]\nposition = 15m, 0, 0\nradius = 1m\nvelocity = 3m/s, 0, 0\n"
                 "[bot b]\nposition = 0, 0, 0\nradius = 1mm\nspeed = 1m/s\ntarget = t\nsight-range "
                 "= 20m\nattack-range = 1m\ntarget-timeout = 4s\n");

    ck_assert_str_eq(story_of(played), "follow b, patrol b");
    assert_near(played->events[1].time, 2.5 + 4, 2e-3);
    assert_near(played->events[1].position.x, 2.5 + 4, 2e-3);
}
END_TEST

/* Balls cross a turret's line of sight, more at once than it keeps as neighbours. */
START_TEST(a_turret_sees_whenever_no_ball_is_on_its_line)
{
    enum { BALLS = 60 };
    gsl_rng *source = random_source(20 + (unsigned long)_i);
    const char *text =
        STRAIGHT "shots = 0\nduration = 4s\n[sphere t]\nposition = 99m, 0, 0\nradius = 1m\n"
                 "[turret u]\nposition = 0, 0, 0\nradius = 1mm\ntarget = t\nfire-delay = 60s\n";
    double start[BALLS];
    double speed[BALLS];

    for (int i = 0; i < BALLS; i++) {
        speed[i] = log_uniform(source, 0.1, 3);
        start[i] = -speed[i] * uniform(source, 0, 4);
        text = text_of(
            "%s[sphere b%d]\nposition = %dm, 0, %.17gm\nradius = 5mm\nvelocity = 0, 0, %.17gm/s\n",
            text, i, i + 1, start[i], speed[i]);
    }
    const bref_outcome *played = play("%s", text);
    const bref_impact *event = played->events;
    bool attacks = false;

    for (int tick = 0; tick < 4000; tick++) {
        bool clear = true;
        for (int i = 0; i < BALLS; i++) {
            clear = clear && fabs(start[i] + speed[i] * tick / 1000) > 0.005;
        }
        for (; event < played->events + played->event_count && event->time < (tick + 0.5) / 1000;
             event++) {
            attacks =
                event->kind == BREF_IMPACT_ATTACK || (attacks && event->kind != BREF_IMPACT_IDLE);
        }
        ck_assert_msg(attacks == clear, "tick %d", tick);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_microgame_measures_area_damage_to_the_origin);
    tcase_add_loop_test(tests, a_load_that_grows_breaks_its_plank_between_two_shots, 0, 2);
    tcase_add_test(tests, a_bot_closes_in_to_a_share_of_its_range_while_it_fires);
    tcase_add_test(tests, a_bot_follows_a_lost_target_until_its_timeout);
    tcase_add_loop_test(tests, a_turret_sees_whenever_no_ball_is_on_its_line, 0, sample_size(10));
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
