/* The tutorial's model, against its recurrence written out and against known figures. */
#include "games.h"

#include "game/bands.h"
#include "game/ticker.h"

#define M855 "mass=62gr|diameter=0.224in|length=0.906in|twist=7in|pressure=29.92inHg|humidity=50%%"

/* W1's height at 1000 m by the plain recurrence. */
static double height_by_recurrence(double rate)
{
    double x = 0;
    double y = 0;
    double vx = 800;
    double vy = 0;

    while (x < 1000) {
        const double speed = hypot(vx, vy);
        const double loss = bref_power_bands_retardation(BREF_G7, speed) / 0.243 / speed / rate;
        vx -= loss * vx;
        vy -= loss * vy + 9.80665 / rate;
        x += vx / rate;
        y += vy / rate;
    }
    return y - (x - 1000) * vy / vx;
}

/* The figures from an independent solver are -0.188 m in all: -0.523 m and +0.334 m. That split is
 * the one against a run at 10 kHz, which itself is still 2.6 mm from the limit. */
START_TEST(on_w1_stepping_error_and_model_error_hide_each_other)
{
    const double reference = -15.13401819;
    const outcome run = ballref("run " W1_OPTIONS " --range 1000m --format json");
    bref_solver *solver = new_solver();
    const bref_scenario *shot = scenario_of(W1 "|range=1000m");
    const double at_50 = log_at_x(tick_log(W1 "|range=1000m"), 1000).y;
    const double at_10k = log_at_x(tick_log(W1 "|range=1000m|tick-rate=10kHz"), 1000).y;
    bref_tick_check check;

    assert_near(at_50 - reference, -0.188, 5e-4);
    assert_near(at_50 - at_10k, -0.523, 5e-4);
    assert_near(at_10k - reference, 0.334, 5e-4);
    ck_assert_str_eq(string_at(run.json, "checks.tick.model"), "tutorial");

    /* At 1 MHz the recurrence is 0.03 mm from its limit. */
    const double limit = height_by_recurrence(1e6);
    ck_assert_int_eq(bref_solver_check_tick(solver, shot, fly_scenario(solver, shot), &check, NULL),
                     BREF_OK);
    assert_near(check.last.stepping.up, height_by_recurrence(50) - limit, 3e-4);
    assert_near(check.last.physics.up, limit - reference, 3e-4);
}
END_TEST

static double stability(unsigned slips)
{
    bref_model model;
    ck_assert_int_eq(
        bref_model_build(scenario_of("drag=G7|bc=0.151|temperature=15C|" M855), &model, NULL),
        BREF_OK);
    return bref_tutorial_stability(slips, &model);
}

START_TEST(two_slips_in_the_stability_nearly_cancel)
{
    assert_near(stability(BREF_ALL_SLIPS), 2.46, 0.005);
    assert_near(stability(BREF_ALL_SLIPS & ~BREF_SLIP_CELSIUS), 47.2, 0.05);
    assert_near(stability(BREF_ALL_SLIPS & ~(BREF_SLIP_CELSIUS | BREF_SLIP_TWIST_UNITS)), 2.37,
                0.005);
}
END_TEST

/* The six steps of docs/game-models.md, with a wind of 3 m/s to the right at 40 degrees north. */
START_TEST(the_script_as_written_follows_its_six_steps)
{
    const bref_trajectory *log =
        tick_log("model=tutorial-as-written|drag=G7|bc=0.151|speed=900m/s|temperature=15C|" M855
                 "|wind-speed=3m/s|wind-from=9:00|latitude=40deg|azimuth=10deg|duration=1.5s");
    const double h = 0.02;
    const double omega = 7.2921159e-5;
    const double latitude = 40 * M_PI / 180;
    const double sg = stability(BREF_ALL_SLIPS);
    bref_vec3 r = {0, 0, 0};
    bref_vec3 v = {900, 0, 0};
    bref_vec3 last_turn = {0, 0, 0};
    double last_spin = 0;

    for (int n = 0; n < 75; n++) {
        const double t = n * h;
        const double lost = bref_power_bands_retardation(BREF_G7, vec3_norm(v)) / 0.151 * h;
        const bref_vec3 drag = vec3_scale(vec3_unit((bref_vec3){v.x, v.y, v.z + 3 * h}), lost);
        const double spin = 1.25 * (sg + 1.2) * pow(t, 1.83);
        const double eotvos =
            2 * omega * 900 / 0.3048 / 9.80665 * cos(latitude) * sin(atan2(v.x, v.z));
        const bref_vec3 turn = {0, eotvos * r.y, omega * vec3_norm(r) * t * sin(latitude)};

        v = vec3_add(vec3_sub(v, drag), (bref_vec3){0, -9.81 * h - eotvos * h, 3 * h});
        r = n < 2 ? r : vec3_add(r, vec3_sub(turn, last_turn));
        r.z += spin - last_spin;
        r = vec3_add_scaled(r, v, h);
        last_turn = turn;
        last_spin = spin;
    }
    assert_near(vec3_distance(last_row(log)->position, r), 0, 1e-9);
}
END_TEST

START_TEST(at_freezing_point_the_script_has_no_result)
{
    const outcome run = ballref("tick --model tutorial-as-written " W1_OPTIONS
                                " --mass 175gr --diameter 0.308in --length 1.24in --twist 10in "
                                "--temperature 0C --range 100m");

    assert_no_result(run, 2, "0 C");
}
END_TEST

/* The mended model's effects have the reference's signs and, but for its approximations, sizes: the
 * largest of those is that the sideways Coriolis offset takes the mean speed. */
START_TEST(the_mended_model_has_the_reference_s_effects)
{
    static const char *const effects[] = {
        "wind-speed=5m/s|wind-from=3:00", "altitude=1500m", "latitude=-50deg|azimuth=90deg",
        "latitude=30deg|azimuth=270deg",
        "mass=175gr|diameter=0.308in|length=1.24in|twist=10in left"};
    const char *shot = W1 "|range=500m|tick-rate=2kHz";
    const bref_vec3 game = vec3_sub(log_at_x(tick_log("%s|%s", shot, effects[_i]), 500),
                                    log_at_x(tick_log("%s", shot), 500));
    const bref_row *with = last_row(fly("%s|%s", shot, effects[_i]));
    const bref_vec3 truth = {0, with->path - last_row(fly("%s", shot))->path, with->windage};

    assert_near(vec3_distance(game, truth), 0, 0.15 * vec3_norm(truth));
}
END_TEST

/* The world's x lies ahead of a player who has turned right, and to the left of one who faces back.
 */
START_TEST(drift_along_the_world_s_x_turns_with_the_player)
{
    const char *shot = W1 "|mass=175gr|diameter=0.308in|length=1.24in|twist=10in|duration=1s";
    const bref_vec3 mended = last_row(tick_log("%s|world-heading=90deg", shot))->position;
    const bref_vec3 turned =
        last_row(tick_log("%s|world-heading=90deg|slips=drift-axis", shot))->position;
    const bref_vec3 back =
        last_row(tick_log("%s|world-heading=180deg|slips=drift-axis", shot))->position;

    ck_assert_double_gt(mended.z, 0.05);
    assert_near(turned.x - mended.x, mended.z, 1e-9);
    assert_near(turned.z, 0, 1e-9);
    assert_near(back.z, -mended.z, 1e-9);
}
END_TEST

START_TEST(the_g7_bands_jump_by_55_percent)
{
    const double edge = 1110 * 0.3048;
    assert_near(bref_power_bands_retardation(BREF_G7, edge + 1e-6) /
                    bref_power_bands_retardation(BREF_G7, edge - 1e-6),
                1.55, 0.005);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, on_w1_stepping_error_and_model_error_hide_each_other);
    tcase_add_test(tests, two_slips_in_the_stability_nearly_cancel);
    tcase_add_test(tests, the_script_as_written_follows_its_six_steps);
    tcase_add_test(tests, at_freezing_point_the_script_has_no_result);
    tcase_add_loop_test(tests, the_mended_model_has_the_reference_s_effects, 0, 5);
    tcase_add_test(tests, drift_along_the_world_s_x_turns_with_the_player);
    tcase_add_test(tests, the_g7_bands_jump_by_55_percent);
}
