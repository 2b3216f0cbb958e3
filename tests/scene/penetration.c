#include "scenes.h"

#define PINE 500, 40e6
#define STEEL 7850, 3e9
#define PINE_WALL "[wall w]\ndistance = 10m\nmaterial = pine\n"

START_TEST(poncelets_law_is_integrated_to_its_closed_forms)
{
    const bref_projectile projectile = {ROUND_MASS, 0.008, 11340};
    gsl_rng *source = random_source(5);
    bref_material material = *bref_material_at(0);

    for (int i = 0; i < sample_size(4000); i++) {
        const double rho = material.density = log_uniform(source, 1, 2e4);
        const double y = material.strength = log_uniform(source, 1e2, 1e10);
        const double speed = log_uniform(source, 1, 5000);
        const double depth = depth_in(rho, y, speed);
        const double path =
            depth * (i % 2 ? uniform(source, 0, 0.999) : log_uniform(source, 1e-9, 0.9));
        const double vt = sqrt(2 * y / rho);
        const double tau = 2 * ROUND_MASS / (rho * ROUND_AREA * vt);
        bref_passage passage;

        ck_assert(!bref_penetrate(&material, &projectile, speed, INFINITY, &passage, NULL));
        assert_near(passage.distance / depth, 1, 1e-9);
        assert_near(passage.time / (tau * atan(speed / vt)), 1, 1e-9);
        ck_assert(passage.speed == 0);
        ck_assert(!bref_penetrate(&material, &projectile, speed, path, &passage, NULL));
        /* v^2 = vt^2 (exp(depth left / Xc) - 1): the same form, without its cancellation. */
        assert_near(passage.speed /
                        (vt * sqrt(expm1((depth - path) * rho * ROUND_AREA / ROUND_MASS))),
                    1, 1e-8);
        assert_near(bref_exit_speed(BREF_EXIT_PONCELET, &material, &projectile, speed, path) /
                        passage.speed,
                    1, 1e-8);
    }
    ck_assert_int_eq(bref_penetrate(&material, &projectile, NAN, 1, &(bref_passage){0}, NULL),
                     BREF_ERR_INPUT);
}
END_TEST

START_TEST(either_term_of_the_law_may_be_absent)
{
    const bref_outcome *water =
        play(STRAIGHT "[wall w]\ndistance = 1m\nthickness = 1m\nmaterial = water\n");
    const bref_outcome *sea =
        play(STRAIGHT "[plane p]\nposition = 1m, 0, 0\nnormal = -1, 0, 0\nmaterial = water\n");
    const bref_outcome *dry =
        play(STRAIGHT "[material pine]\ndrag-coefficient = 0\n" PINE_WALL "thickness = 5m\n");

    assert_near(water->events[1].velocity.x, 800 * exp(-500 * ROUND_AREA / ROUND_MASS), 1e-7);
    ck_assert_str_eq(story_of(sea), "hit p, stop p");
    /* Under drag alone, x = ln(1 + k v t) / k. */
    const double k = 500 * ROUND_AREA / ROUND_MASS;
    const bref_outcome *diving =
        play(STRAIGHT "duration = 2s\n[plane p]\nposition = 0, 1m, 0\nmaterial = water\n");
    assert_near(diving->shots->end.position.x, log1p(k * 800 * 2) / k, 1e-8);
    assert_near(dry->events[1].value, ROUND_MASS * 800 * 800 / (2 * 40e6 * ROUND_AREA), 1e-9);
}
END_TEST

START_TEST(an_oblique_path_is_longer_by_the_secant)
{
    const bref_outcome *played =
        play(STRAIGHT PINE_WALL "thickness = 10cm\nyaw = 60deg\ntilt = 30deg\n");
    const double path = 0.1 / (0.5 * cos(30 * DEGREE));

    assert_near(played->events[1].position.x, 10 + path, 1e-9);
    assert_near(played->events[1].velocity.x, speed_after(PINE, 800, path), 1e-7);
}
END_TEST

START_TEST(layers_that_touch_or_lie_within_each_other_are_each_crossed_once)
{
    const char *plate = "[wall plate]\nthickness = 2mm\nmaterial = steel\ndistance = ";
    const double radius = _i * 0.03;
    const bref_outcome *backed =
        play(STRAIGHT "radius = %gm\n" PINE_WALL "thickness = 10cm\n%s10.1m\n", radius, plate);
    const bref_outcome *cored =
        play(STRAIGHT "radius = %gm\n" PINE_WALL "thickness = 10cm\n%s10.04m\n", radius, plate);

    ck_assert_str_eq(story_of(backed), radius > 0 ? "hit w, hit plate, exit w, exit plate"
                                                  : "hit w, exit w, hit plate, exit plate");
    assert_near(backed->events[3].velocity.x,
                speed_after(STEEL, speed_after(PINE, 800, 0.1), 0.002), 1e-5);
    ck_assert_str_eq(story_of(cored), "hit w, hit plate, exit plate, exit w");
    assert_near(cored->events[3].velocity.x,
                speed_after(PINE, speed_after(STEEL, speed_after(PINE, 800, 0.04), 0.002), 0.058),
                1e-5);
}
END_TEST

START_TEST(a_moving_wall_acts_on_the_speed_relative_to_it)
{
    const bref_outcome *through =
        play(STRAIGHT PINE_WALL "thickness = 10cm\nvelocity = -100m/s, 0, 0\n");
    const bref_outcome *stuck =
        play(STRAIGHT PINE_WALL "thickness = 5m\nvelocity = -100m/s, 0, 0\n");

    assert_near(through->events[1].velocity.x, speed_after(PINE, 900, 0.1) - 100, 1e-7);
    assert_near(stuck->events[1].position.x, 10 - 100 * stuck->events[1].time + depth_in(PINE, 900),
                1e-9);
    assert_near(stuck->events[1].velocity.x, -100, 0);
}
END_TEST

START_TEST(a_start_inside_a_wall_crosses_the_rest_of_it)
{
    const bref_outcome *played =
        play(STRAIGHT "[material pine]\nricochet = elastic\n"
                      "[wall w]\ndistance = -1m\nthickness = 1.1m\nmaterial = pine\n");
    ck_assert_str_eq(story_of(played), "hit w, exit w");
    assert_near(played->events[0].time, 0, 0);
    assert_near(played->events[1].velocity.x, speed_after(PINE, 800, 0.1), 1e-7);
}
END_TEST

START_TEST(the_exit_spread_fills_its_cone_evenly_and_follows_the_seed)
{
    const char *rest =
        "shots = 2000\n[material pine]\nspread = 4deg\n" PINE_WALL "thickness = 10cm\n";
    const bref_outcome *played = play(STRAIGHT "%s", rest);
    int inner = 0;
    int upward = 0;

    ck_assert_uint_eq(played->event_count, 4000);
    for (size_t i = 2000; i < 4000; i++) {
        const bref_vec3 v = played->events[i].velocity;
        const double angle = atan2(hypot(v.y, v.z), v.x);
        ck_assert(angle <= 4 * DEGREE);
        assert_near(vec3_norm(v), speed_after(PINE, 800, 0.1), 1e-7);
        inner += angle < 2 * DEGREE;
        upward += v.y > 0;
    }
    assert_near(inner, 500, 4 * 19.4); /* four standard deviations of the binomial */
    assert_near(upward, 1000, 4 * 22.4);
    ck_assert(play(STRAIGHT "%s", rest)->events[3999].velocity.y ==
              played->events[3999].velocity.y);
    ck_assert(play(STRAIGHT "seed = 2\n%s", rest)->events[3999].velocity.y !=
              played->events[3999].velocity.y);
}
END_TEST

START_TEST(the_tutorial_as_written_speeds_a_bullet_up_and_mended_takes_an_euler_step)
{
    const char *walls =
        "model = euler\n" PINE_WALL
        "thickness = 10cm\n[wall v]\ndistance = 50m\nthickness = 1cm\nmaterial = pine\n";
    const bref_outcome *written =
        play_game(BREF_HIT_RAY, STRAIGHT "exit-rule = tutorial-as-written\n%s", walls);
    const bref_outcome *mended =
        play_game(BREF_HIT_RAY, STRAIGHT "exit-rule = tutorial\n%s", walls);
    const double energy = ROUND_MASS * 800 * 800 / 2;
    const double drag = ROUND_AREA * 500 / ROUND_MASS;
    const double second = 4 * energy - (drag * 2 * energy + 40e6 * ROUND_AREA / 3) * 0.1;

    assert_near(written->events[1].velocity.x, 800 * sqrt(2), 1e-9);
    assert_near(written->events[3].velocity.x, sqrt(2 * second / ROUND_MASS), 1e-7);
    assert_near(mended->events[1].velocity.x,
                sqrt(2 * (energy - (drag * energy + 40e6 * ROUND_AREA) * 0.1) / ROUND_MASS), 1e-7);
    assert_near(play(STRAIGHT "exit-rule = tutorial\n%s", walls)->events[1].velocity.x,
                speed_after(PINE, 800, 0.1), 1e-7);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, poncelets_law_is_integrated_to_its_closed_forms);
    tcase_add_test(tests, either_term_of_the_law_may_be_absent);
    tcase_add_test(tests, an_oblique_path_is_longer_by_the_secant);
    tcase_add_loop_test(tests, layers_that_touch_or_lie_within_each_other_are_each_crossed_once, 0,
                        2);
    tcase_add_test(tests, a_moving_wall_acts_on_the_speed_relative_to_it);
    tcase_add_test(tests, a_start_inside_a_wall_crosses_the_rest_of_it);
    tcase_add_test(tests, the_exit_spread_fills_its_cone_evenly_and_follows_the_seed);
    tcase_add_test(tests,
                   the_tutorial_as_written_speeds_a_bullet_up_and_mended_takes_an_euler_step);
}
