/* The closed forms, and their aim. */
#include "games.h"

#include "game/formula.h"

static const double G = 9.80665;

/* The wind blows from the right, so the air moves along -z. */
START_TEST(the_closed_form_is_its_formula_in_the_frame_of_the_air)
{
    const double d = _i ? -0.2 : 0.4;
    const bref_trajectory *log =
        tick_log("model=closed-form|damping=%g|speed=500m/s|elevation=0.1rad|wind-speed=6m/s|"
                 "wind-from=3:00|duration=3s",
                 d);

    for (const bref_row *row = log->rows; row < log->rows + log->row_count; row += 20) {
        const double t = row->time;
        assert_near(row->position.x, 500 * cos(0.1) * t / (1 + d * t), 1e-10);
        assert_near(row->position.y, (500 * sin(0.1) * t - G * t * t / 2) / (1 + d * t), 1e-10);
        assert_near(row->position.z, -6 * t + 6 * t / (1 + d * t), 1e-10);
        assert_near(row->velocity.x, 500 * cos(0.1) / pow(1 + d * t, 2), 1e-10);
    }
}
END_TEST

START_TEST(the_closed_form_has_a_greatest_range_and_a_pole)
{
    const char *game = "tick --model closed-form --speed 500m/s";

    ck_assert_int_eq(ballref("%s --damping 0.5 --range 990m --tick-rate 1Hz", game).status, 0);
    ck_assert_int_eq(ballref("%s --damping 0.5 --range 1001m --tick-rate 1Hz", game).status, 1);
    const outcome rocket = ballref("%s --damping -0.5 --duration 3s", game);
    ck_assert_str_eq(rocket.out, "");
    assert_contains(rocket.err, "pole");
}
END_TEST

/* Flat fire leaves out terms in the slope squared, so weak gravity and wind bring it to the truth.
 */
START_TEST(the_logarithmic_form_is_exact_in_flat_fire)
{
    const char *shot = "air-friction=0.001|speed=800m/s|gravity=0.01m/s2|wind-speed=0.01m/s|"
                       "wind-from=9:00|duration=2s";
    const bref_vec3 form = last_row(tick_log("model=closed-form-log|%s", shot))->position;
    const bref_vec3 truth = last_row(fly("%s|tolerance=1nm", shot))->position;

    assert_near(form.x, log(1 + 0.001 * 800 * 2) / 0.001, 1e-6);
    assert_near(form.y, truth.y, 1e-8);
    assert_near(form.z, truth.z, 1e-8);
}
END_TEST

START_TEST(hitscan_follows_the_bore)
{
    const bref_trajectory *log = tick_log("model=hitscan|" W1 "|elevation=0.02rad|range=1000m");
    assert_near(log_at_x(log, 1000).y, 1000 * tan(0.02), 1e-9);
}
END_TEST

START_TEST(a_level_zero_solves_its_equation_on_both_arcs)
{
    const double low = tick_log("model=closed-form|damping=0.4|speed=800m/s|zero=900m|duration=1s")
                           ->launch.elevation;
    const double high =
        tick_log("model=closed-form|damping=0.4|speed=800m/s|zero=900m|arc=high|duration=1s")
            ->launch.elevation;

    assert_near(sin(low) * (800 * cos(low) - 0.4 * 900), G * 900 / (2 * 800), 1e-10);
    assert_near(sin(high) * (800 * cos(high) - 0.4 * 900), G * 900 / (2 * 800), 1e-9);
    ck_assert_double_gt(high, low + 0.5);
}
END_TEST

/* The target is a point of a known flight, and the quartic gets no flights of its own to try. */
START_TEST(the_quartic_aims_in_any_wind_without_iteration)
{
    gsl_rng *source = random_source(17);

    for (int i = 0; i < sample_size(2000); i++) {
        const double speed = uniform(source, 50, 1000);
        const double d = uniform(source, 0.001, 1);
        const double wind = uniform(source, 0, 10);
        const double angle = uniform(source, -1, 1);
        const double t = log_uniform(source, 0.02, 3);
        const double along = t / (1 + d * t);
        const bref_vec3 target = {speed * cos(angle) * along,
                                  (speed * sin(angle) - G * t / 2) * along, wind * (t - along)};
        const bref_scenario *scenario = scenario_of(
            "model=closed-form|damping=%.17g|wind-speed=%.17gm/s|wind-from=9:00", d, wind);
        bref_model model;
        bref_game game;
        bref_aim aim;

        bref_model_build(scenario, &model, NULL);
        bref_game_build(scenario, &model, &game, NULL);
        const bref_flyer flyer = {.context = &game};
        const bref_aim_task task = {.flyer = &flyer,
                                    .model = &game.model,
                                    .speed = speed,
                                    .target = target,
                                    .arc = BREF_LOW_ARC,
                                    .tolerance = 1e-7};
        ck_assert_msg(bref_closed_form_aim(&task, &aim), "shot %d has no root", i);
        /* The known flight may be the high arc. */
        const double s = aim.time;
        ck_assert_double_le(s, t * (1 + 1e-6));
        assert_near((speed * aim.direction.y - G * s / 2) * s / (1 + d * s), target.y, 1e-6);
        assert_near(wind * s + (speed * aim.direction.z - wind) * s / (1 + d * s), target.z, 1e-6);
        assert_near(speed * aim.direction.x * s / (1 + d * s), target.x, 1e-6);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_closed_form_is_its_formula_in_the_frame_of_the_air, 0, 2);
    tcase_add_test(tests, the_closed_form_has_a_greatest_range_and_a_pole);
    tcase_add_test(tests, the_logarithmic_form_is_exact_in_flat_fire);
    tcase_add_test(tests, hitscan_follows_the_bore);
    tcase_add_test(tests, a_level_zero_solves_its_equation_on_both_arcs);
    tcase_add_test(tests, the_quartic_aims_in_any_wind_without_iteration);
}
