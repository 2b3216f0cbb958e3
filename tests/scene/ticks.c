/* What a game's tests make of the same hits. */
#include "scenes.h"

/* 16 m a tick. */
#define STEPPED STRAIGHT "model = euler\ntick-rate = 50Hz\n"
#define THIN_WALL "[wall w]\ndistance = 100m\nthickness = 5cm\nmaterial = pine\n"

START_TEST(a_ray_finds_the_wall_that_an_overlap_test_jumps)
{
    const bref_scene *scene = scene_of(STEPPED THIN_WALL);
    const bref_outcome *reference = play_scene(scene, BREF_HIT_EXACT);
    bref_hit_errors errors;

    ck_assert(!bref_outcome_compare(reference, play_scene(scene, BREF_HIT_OVERLAP), &errors, NULL));
    ck_assert(errors.missed == 1 && errors.same == 0);
    ck_assert(!bref_outcome_compare(reference, play_scene(scene, BREF_HIT_RAY), &errors, NULL));
    ck_assert(errors.missed == 0 && errors.same == 1);
    assert_near(errors.place, 0, 1e-12);
    assert_near(errors.time, 7 * 0.02 - 0.125, 1e-12);
}
END_TEST

START_TEST(eulers_hit_is_high_by_half_a_tick_of_fall)
{
    /* At tick n it has fallen g h^2 n (n - 1) / 2, and the wall is at tick 5. */
    const bref_outcome *game =
        play_game(BREF_HIT_RAY, "drag = none\nspeed = 800m/s\nmodel = euler\n"
                                "tick-rate = 50Hz\n[wall w]\ndistance = 80m\nthickness = 1m\n");
    assert_near(game->events[0].position.y, -GRAVITY * 0.0004 * 10, 1e-12);
}
END_TEST

START_TEST(a_sphere_cast_has_the_radius_and_the_tip_that_a_ray_lacks)
{
    const bref_scene *beside =
        scene_of(STEPPED "radius = 20cm\n[sphere s]\nposition = 50m, 0, 60cm\nradius = 50cm\n");
    const bref_scene *ahead =
        scene_of(STEPPED "length = 50cm\n[wall w]\ndistance = 16.3m\nthickness = 1m\n");

    ck_assert_str_eq(story_of(play_scene(beside, BREF_HIT_RAY)), "");
    assert_near(play_scene(beside, BREF_HIT_SPHERE_CAST)->events[0].position.x, 50 - sqrt(0.13),
                1e-12);
    assert_near(play_scene(ahead, BREF_HIT_RAY)->events[0].time, 0.04, 1e-12);
    assert_near(play_scene(ahead, BREF_HIT_SPHERE_CAST)->events[0].time, 0.02, 1e-12);
}
END_TEST

START_TEST(a_game_misses_a_target_that_has_moved_on_by_the_end_of_the_tick)
{
    /* It crosses the path at 0.125 s, and is 30 cm past it at 0.14 s. */
    const bref_scene *scene =
        scene_of(STEPPED "[sphere s]\nposition = 100m, 0, -2.5m\nradius = 25cm\n"
                         "velocity = 0, 0, 20m/s\n");
    ck_assert_uint_eq(play_scene(scene, BREF_HIT_EXACT)->shots->struck, 0);
    ck_assert_str_eq(story_of(play_scene(scene, BREF_HIT_RAY)), "");
}
END_TEST

START_TEST(hitscan_takes_no_time_and_uneven_frames_keep_their_times)
{
    assert_near(play_game(BREF_HIT_RAY, STRAIGHT "model = hitscan\n" THIN_WALL)->events[1].time, 0,
                0);
    /* The ticks end at 10, 50, 60, 100, 110, 150 and 160 ms. The second shot leaves at 50 ms. */
    const bref_outcome *game =
        play_game(BREF_HIT_RAY, STRAIGHT "model = euler\nframe-times = 10ms, 40ms\n"
                                         "shots = 2\nshot-interval = 20ms\n" THIN_WALL);
    assert_near(game->shots[0].first_hit.time, 0.15, 1e-12);
    assert_near(game->shots[1].first_hit.time, 0.2, 1e-12);
}
END_TEST

START_TEST(the_share_that_tunnels_is_one_less_thickness_over_stride)
{
    static const double thicknesses[] = {0.05, 1, 4, 20};
    const double thickness = thicknesses[_i];
    const bref_scene *scene = scene_of(
        text_of(STEPPED "radius = 10cm\n[wall w]\ndistance = 100m\nthickness = %gm\nyaw = 60deg\n",
                thickness));
    const bref_shot_record *shot = play_scene(scene, BREF_HIT_EXACT)->shots;

    for (int rate = 20; rate < 5000; rate *= 3) {
        const double stride = 800.0 / rate;
        bref_tunnelling found;
        ck_assert(!bref_scene_tunnelling(scene, shot, rate, 0, &found, NULL));
        assert_near(found.closed_form, fmax(0, 1 - 2 * (thickness + 0.2) / stride), 1e-9);
        assert_near(found.share, found.closed_form, 0.001); /* one phase in 1000 */
        ck_assert(!bref_scene_tunnelling(scene, shot, rate, 0.5, &found, NULL));
        assert_near(found.share, fmax(0, 1 - 0.7 / stride), 0.001);
    }
}
END_TEST

START_TEST(that_share_of_walls_spread_over_a_stride_is_really_jumped)
{
    int jumped = 0;
    for (int i = 0; i < 64; i++) {
        jumped += play_game(BREF_HIT_OVERLAP, STEPPED "[wall w]\ndistance = %gm\nthickness = 4m\n",
                            96.1 + i * 0.25)
                      ->event_count == 0;
    }
    ck_assert_int_eq(jumped, 64 * (16 - 4) / 16);
}
END_TEST

START_TEST(a_muzzle_through_a_wall_hits_it_unless_the_guard_is_off)
{
    const char *wall =
        "eye-distance = 1m\n[wall w]\ndistance = -50cm\nthickness = 10cm\nmaterial = solid\n";

    assert_near(play(STEPPED "muzzle-guard = off\n%s", wall)->events[0].position.x, -0.5, 1e-12);
    for (bref_hit_test test = 0; test < BREF_HIT_EXACT; test++) {
        ck_assert_str_eq(story_of(play_game(test, STEPPED "%s", wall)), "hit w, stop w");
        ck_assert_str_eq(story_of(play_game(test, STEPPED "muzzle-guard = off\n%s", wall)), "");
    }
}
END_TEST

START_TEST(every_model_goes_through_each_layer_once)
{
    for (size_t i = 0; bref_game_at(i); i++) {
        const bref_outcome *game = play_game(
            BREF_HIT_RAY,
            "drag = G7\nbc = 0.243\nspeed = 390m/s\nmass = 50g\ndiameter = 8mm\nmodel = %s\n"
            "[wall a]\ndistance = 20.3m\nthickness = 7mm\nyaw = 20deg\n"
            "[wall b]\ndistance = 40.7m\nthickness = 7mm\nvelocity = 9m/s, 0, 0\n",
            bref_game_at(i)->name);
        ck_assert_str_eq(story_of(game), "hit a, exit a, hit b, exit b");
    }
}
END_TEST

START_TEST(a_game_that_blows_up_does_not_take_the_reference_with_it)
{
    const bref_scene *scene =
        scene_of("air-friction = 5\nspeed = 800m/s\nmodel = rk4\nduration = 1s\n"
                 "[sphere s]\nposition = 50cm, 0, 5m\nradius = 1cm\n");
    ck_assert_int_eq(play_scene(scene, BREF_HIT_RAY)->shots->ending, BREF_SHOT_BLOWN_UP);
    ck_assert_int_eq(play_scene(scene, BREF_HIT_EXACT)->shots->ending, BREF_SHOT_DURATION);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_ray_finds_the_wall_that_an_overlap_test_jumps);
    tcase_add_test(tests, eulers_hit_is_high_by_half_a_tick_of_fall);
    tcase_add_test(tests, a_sphere_cast_has_the_radius_and_the_tip_that_a_ray_lacks);
    tcase_add_test(tests, a_game_misses_a_target_that_has_moved_on_by_the_end_of_the_tick);
    tcase_add_test(tests, hitscan_takes_no_time_and_uneven_frames_keep_their_times);
    tcase_add_loop_test(tests, the_share_that_tunnels_is_one_less_thickness_over_stride, 0, 4);
    tcase_add_test(tests, that_share_of_walls_spread_over_a_stride_is_really_jumped);
    tcase_add_test(tests, a_muzzle_through_a_wall_hits_it_unless_the_guard_is_off);
    tcase_add_test(tests, every_model_goes_through_each_layer_once);
    tcase_add_test(tests, a_game_that_blows_up_does_not_take_the_reference_with_it);
}
