/* Each piece of the physics alone, and the defaults that follow from other keys. */
#include "../support/shots.h"

#include "base/vec3.h"

/* The US Standard Atmosphere, 1976, at 5000 m, to its printed digits. */
START_TEST(the_air_at_a_height_is_the_standards)
{
    json_t *row =
        value_at(ballref("run --show air --altitude 2000m --at 3km --format json").json, "rows.0");

    assert_near(number_at(row, "temperature_k"), 255.676, 5e-4);
    assert_near(number_at(row, "pressure_pa"), 54048, 0.5);
    assert_near(number_at(row, "density_kgm3"), 0.73643, 5e-6);
    assert_near(number_at(row, "sound_speed_mps"), 320.55, 5e-3);
}
END_TEST

START_TEST(the_drag_at_a_knot_is_the_tables)
{
    json_t *row = value_at(ballref("run --show drag --drag G7 --bc 0.25 --at 2 --format json").json,
                           "rows.0");
    const double speed = 2 * 340.294;

    assert_near(number_at(row, "cd"), 0.2980, 1e-12);
    assert_near(number_at(row, "deceleration_mps2"),
                M_PI / 8 * 1.225 * 0.2980 * speed * speed / (0.25 * 703.06958), 1e-3);
}
END_TEST

START_TEST(each_force_at_a_state_is_its_formula)
{
    const bref_scenario *scenario =
        scenario_of("air-friction=0.01|damping=0.2|magnus=0.1|wind-speed=10m/"
                    "s|wind-from=12:00|latitude=90deg|azimuth=0");
    bref_force_state at;

    ck_assert_int_eq(
        bref_scenario_forces(scenario, (bref_vec3){0, 50, 0}, (bref_vec3){20, 40, 0}, &at, NULL),
        BREF_OK);
    const bref_vec3 sum = {-15 - 4 - 4, -9.80665 - 20 + 3 - 8, 2 * 7.292115e-5 * 20};
    assert_near(at.drag.airspeed, 50, 1e-12);
    assert_near(vec3_distance(at.by_drag, (bref_vec3){-15, -20, 0}), 0, 1e-12);
    assert_near(vec3_distance(at.by_lift, (bref_vec3){-4, 3, 0}), 0, 1e-12);
    assert_near(vec3_distance(at.by_damping, (bref_vec3){-4, -8, 0}), 0, 1e-12);
    assert_near(vec3_distance(at.by_coriolis, (bref_vec3){0, 0, sum.z}), 0, 1e-12);
    assert_near(vec3_distance(at.acceleration, sum), 0, 1e-12);
    ck_assert_int_eq(bref_scenario_forces(scenario, (bref_vec3){NAN, 0, 0}, sum, &at, NULL),
                     BREF_ERR_INPUT);
}
END_TEST

START_TEST(a_key_that_is_not_given_has_its_true_default_or_none)
{
    const bref_scenario *high = scenario_of("altitude=5000m|range=800m|model=unity");

    assert_near(bref_scenario_number(scenario_of("drag=none"), "temperature"), 288.15, 1e-12);
    assert_near(bref_scenario_number(high, "temperature"), 255.676, 5e-4);
    assert_near(bref_scenario_number(high, "pressure"), 54048, 0.5);
    assert_near(bref_scenario_number(high, "zero-pressure"), 54048, 0.5);
    assert_near(bref_scenario_number(high, "sea-level-pressure"), 101325, 1e-9);
    assert_near(bref_scenario_number(high, "step"), 80, 0);
    assert_near(bref_scenario_number(high, "tick-rate"), 50, 1e-12);
    assert_near(bref_scenario_number(scenario_of("atmosphere=metro"), "humidity"), 0.78, 0);
    assert_near(bref_scenario_number(high, "elevation"), 0, 0);
    ck_assert(isnan(bref_scenario_number(high, "zero")) &&
              isnan(bref_scenario_number(high, "ground")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_air_at_a_height_is_the_standards);
    tcase_add_test(tests, the_drag_at_a_knot_is_the_tables);
    tcase_add_test(tests, each_force_at_a_state_is_its_formula);
    tcase_add_test(tests, a_key_that_is_not_given_has_its_true_default_or_none);
}
