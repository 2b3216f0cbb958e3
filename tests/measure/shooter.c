/* Holds, clicks, lead and danger space, against the parabola of a vacuum. */
#include "../support/shots.h"

#define VACUUM "drag=none|gravity=10m/s2|speed=100m/s|"
#define VACUUM_OPTIONS "--drag none --gravity 10m/s2 --speed 100m/s "

/* A level shot falls 5 m in 100 m, and takes 1 s. */
START_TEST(a_hold_is_the_angle_of_the_fall_and_clicks_are_whole)
{
    const bref_row *row = last_row(fly(VACUUM "range=100m|bearing=0"));

    assert_near(bref_row_hold(row).up, atan(0.05), 1e-9);
    assert_near(bref_row_clicks(row, 1e-4).up, 500, 0);
    assert_near(bref_row_clicks(row, 3e-4).up, 167, 0);
    assert_near(bref_row_clicks(last_row(fly(VACUUM "range=100m|bearing=2mrad")), 1e-4).right, -20,
                0);
}
END_TEST

START_TEST(the_lead_is_the_targets_way_in_the_time_of_flight)
{
    const bref_lead lead = bref_row_lead(last_row(fly(VACUUM "range=200m")), 3);

    assert_near(lead.distance, 6, 1e-8);
    assert_near(lead.angle, atan(0.03), 1e-10);
}
END_TEST

static bref_danger_space last_space(const char *keys, double height)
{
    const bref_scenario *scenario = scenario_of(VACUUM "%s", keys);
    const bref_trajectory *trajectory = fly_scenario(new_solver(), scenario);
    bref_danger_space spaces[16];

    ck_assert_uint_le(trajectory->row_count, COUNT(spaces));
    ck_assert_int_eq(bref_trajectory_danger_spaces(trajectory, scenario, height, spaces, NULL),
                     BREF_OK);
    ck_assert(isnan(spaces[0].near_range) && isnan(spaces[0].far_range));
    return spaces[trajectory->row_count - 1];
}

/* y = -x^2 / 2000 stands x (R - x) / 2000 above its chord to R, measured upright. */
START_TEST(the_danger_space_ends_where_the_parabola_leaves_the_target)
{
    gsl_rng *source = random_source(3);

    for (int i = 0; i < sample_size(200); i++) {
        const double range = uniform(source, 20, 300);
        const double height = log_uniform(source, 0.05, 5);
        const double upright = height / 2 * hypot(1, range / 2000);
        const double near_square = range * range / 4 - 2000 * upright;
        const bref_danger_space space = last_space(text_of("range=%.17gm", range), height);

        assert_near(space.near_range, near_square > 0 ? range / 2 + sqrt(near_square) : 0, 1e-4);
        assert_near(space.far_range, range / 2 + sqrt(range * range / 4 + 2000 * upright), 1e-4);
    }
}
END_TEST

/* From 1 m below the eye, y = x / 10 - 1 - 1.01 x^2 / 2000 rises through the line of sight. */
START_TEST(a_rising_shot_enters_by_the_bottom_and_leaves_by_the_top)
{
    const double bend = 1.01 / 2000;
    const double crossing = (0.1 - sqrt(0.01 - 4 * bend)) / (2 * bend);
    const bref_danger_space space = last_space(
        text_of("elevation=%.17grad|sight-height=1m|range=%.17gm", atan(0.1), crossing), 1);

    assert_near(space.near_range, (0.1 - sqrt(0.01 - 2 * bend)) / (2 * bend), 1e-4);
    assert_near(space.far_range, (0.1 - sqrt(0.01 - 6 * bend)) / (2 * bend), 1e-4);
}
END_TEST

START_TEST(the_ground_ends_a_danger_space_and_a_straight_shot_has_no_end)
{
    assert_near(last_space("range=40m|ground=-1.25m", 2).far_range, 50, 1e-4);
    ck_assert(isnan(last_space("range=40m|gravity=0", 2).far_range));
}
END_TEST

START_TEST(run_prints_them_in_every_format)
{
    const char *options =
        VACUUM_OPTIONS "--range 100m --click 0.1mrad --lead 2m/s --danger-space 1m";
    json_t *row = value_at(ballref("run %s --format json", options).json, "rows.-1");

    assert_near(number_at(row, "clicks_up"), 500, 0);
    assert_near(number_at(row, "lead_m"), 2, 1e-8);
    assert_near(number_at(row, "lead_rad"), atan(0.02), 1e-10);
    assert_near(number_at(row, "danger_far_m"), 50 + sqrt(2500 + 1000 * hypot(1, 0.05)), 1e-4);
    assert_contains(ballref("run %s --format csv", options).out,
                    "clicks_up,clicks_right,lead_m,lead_rad,danger_near_m,danger_far_m");
    assert_contains(ballref("run %s", options).out, "Hits from");
    ck_assert_int_eq(ballref("run " VACUUM_OPTIONS "--range 100m --danger-space -1m").status, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_hold_is_the_angle_of_the_fall_and_clicks_are_whole);
    tcase_add_test(tests, the_lead_is_the_targets_way_in_the_time_of_flight);
    tcase_add_test(tests, the_danger_space_ends_where_the_parabola_leaves_the_target);
    tcase_add_test(tests, a_rising_shot_enters_by_the_bottom_and_leaves_by_the_top);
    tcase_add_test(tests, the_ground_ends_a_danger_space_and_a_straight_shot_has_no_end);
    tcase_add_test(tests, run_prints_them_in_every_format);
}
