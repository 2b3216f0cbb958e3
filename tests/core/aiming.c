#include "../support/oracle.h"

#include "base/vec3.h"

#include <stdio.h>

static bref_status try_run(bref_solver *solver, const bref_scenario *scenario, bref_error *err)
{
    bref_trajectory *flown = NULL;
    const bref_status status = bref_solver_run(solver, scenario, 0, &flown, err);
    bref_trajectory_free(flown);
    return status;
}

static bref_row end_of(bref_solver *solver, const bref_scenario *scenario, int index,
                       double *elevation)
{
    bref_trajectory *flown = NULL;
    bref_error err;

    if (bref_solver_run(solver, scenario, 0, &flown, &err) != BREF_OK) {
        ck_abort_msg("target %d: %s", index, err.message);
        return (bref_row){0};
    }
    const bref_row end = *last_row(flown);
    *elevation = flown->launch.elevation;
    bref_trajectory_free(flown);
    return end;
}

/* Each target is a point of a real flight, so it can be hit: no later than that by the low arc, and
 * no sooner by the high. */
START_TEST(ten_thousand_targets_from_real_flights_are_all_hit)
{
    gsl_rng *source = random_source(3);
    bref_solver *solver = new_solver();
    const int count = sample_size(10000);
    double worst = 0;

    for (int i = 0; i < count; i++) {
        oracle_shot shot = random_shot(source, i % 4 != 0);
        shot.elevation = i % 50 == 1 ? M_PI / 2 : i % 50 == 2 ? -M_PI / 2 : shot.elevation;
        const bool high = i % 3 == 0;
        if (i % 40 == 3) { /* a slow, steep shot that a zone's wind blows back */
            shot = (oracle_shot){.family = -1,
                                 .air_friction = log_uniform(source, 0.02, 0.5),
                                 .speed = uniform(source, 20, 100),
                                 .elevation = uniform(source, 0.5, 1.57),
                                 .temperature = 288,
                                 .pressure = 1e5};
        } else if (i % 10 == 6) {
            add_game_force(source, &shot);
            shot.power_bands &= !high; /* a long fall can be trapped where two bands do not join */
        }
        bref_scenario *scenario = scenario_of_shot(&shot);
        double elevation = 0;

        set_number(scenario, "duration",
                   i % 4 ? uniform(source, 0.1, 40) : uniform(source, 0.05, 3));
        if (i % 40 == 3) {
            set_keys(scenario,
                     text_of("wind-zones=%.17gm/s from %.17grad at %.17gm|duration=%.17gs",
                             uniform(source, 2, 12), uniform(source, -1, 1),
                             uniform(source, 0.1, 1) / shot.air_friction, uniform(source, 0.3, 5)));
        }
        const bref_row point = end_of(solver, scenario, i, &elevation);
        bref_scenario_set(scenario, "duration", NULL, NULL);
        bref_scenario_set(scenario, "elevation", NULL, NULL);
        set_keys(scenario, text_of("target=%.17gm,%.17gm,%.17gm|arc=%s", point.position.x,
                                   point.position.y, point.position.z, high ? "high" : "low"));
        const bref_row hit = end_of(solver, scenario, i, &elevation);
        const double miss = vec3_distance(hit.position, point.position);
        if (!(miss <= 1e-6) ||
            (high ? hit.time < point.time - 1e-3 : hit.time > point.time + 1e-3)) {
            ck_abort_msg("target %d: missed by %g m at %g s; the real flight took %g s", i, miss,
                         hit.time, point.time);
        }
        worst = fmax(worst, miss);
    }
    printf("# %d targets: worst miss %.3g m\n", count, worst);
    fflush(stdout);
}
END_TEST

/* The wind blows a flatter shot back through the target, but a steep one comes down on it later. */
START_TEST(the_high_arc_through_a_wind_zone_is_the_latest_of_its_hits)
{
    const bref_trajectory *flown = fly("cd=0.6|mass=5g|diameter=65mm|speed=90m/s|wind-zones=7.5m/s "
                                       "from 12:00 at 2.5m|target=2.117m,4.540m|arc=high");

    assert_near(flown->launch.elevation * 180 / M_PI, 81, 0.5);
    assert_near(vec3_distance(last_row(flown)->position, (bref_vec3){2.117, 4.540, 0}), 0, 1e-6);
}
END_TEST

START_TEST(steep_and_far_targets_are_hit_by_the_independent_solver_too)
{
    static const bref_vec3 targets[] = {{1266.553, 2804.898, 0}, {3256.851, 1608.141, 0}};
    const bref_trajectory *flown =
        fly("drag=G7|bc=0.22|speed=800m/s|target=%.3fm,%.3fm|arc=%s", targets[_i / 2].x,
            targets[_i / 2].y, _i % 2 ? "high" : "low");
    const oracle_shot shot = {.family = 4,
                              .bc = 0.22,
                              .speed = 800,
                              .temperature = 288.15,
                              .pressure = 101325,
                              .elevation = flown->launch.elevation};
    const bref_row target = {.time = last_row(flown)->time, .position = targets[_i / 2]};
    oracle flight = oracle_start(&shot);

    assert_near(oracle_distance(&flight, &target, false), 0, 1e-6);
}
END_TEST

START_TEST(both_arcs_in_a_vacuum_follow_the_closed_form)
{
    const double root = sqrt(1e8 - 9.80665 * (9.80665 * 600 * 600 + 2 * 80 * 1e4));
    assert_near(fly("drag=none|speed=100m/s|target=600m,80m")->launch.elevation,
                atan((1e4 - root) / (9.80665 * 600)), 2e-9);
    assert_near(fly("drag=none|speed=100m/s|target=600m,80m|arc=high")->launch.elevation,
                atan((1e4 + root) / (9.80665 * 600)), 2e-9);
}
END_TEST

START_TEST(the_greatest_reach_on_a_slope_in_a_vacuum_follows_the_closed_form)
{
    const double slope = (const double[]){0, 0.5, -0.7, M_PI / 2}[_i];
    bref_reach reach;

    ck_assert_int_eq(
        bref_solver_reach(new_solver(),
                          scenario_of("drag=none|speed=100m/s|incline=%.17grad", slope), &reach,
                          NULL),
        BREF_OK);
    assert_near(reach.distance, 1e4 / (9.80665 * (1 + sin(slope))), 2e-6);
    assert_near(reach.elevation, M_PI / 4 - slope / 2, 1e-4);
}
END_TEST

START_TEST(targets_are_hit_right_up_to_the_greatest_reach_and_no_farther)
{
    const char *const keys = _i ? "drag=G1|bc=0.759|speed=930m/s|wind-speed=10m/"
                                  "s|wind-from=2:00|latitude=50deg|azimuth=70deg"
                                : "drag=G1|bc=0.759|speed=930m/s";
    bref_solver *solver = new_solver();
    bref_reach reach;
    bref_error err;

    ck_assert_int_eq(bref_solver_reach(solver, scenario_of("%s", keys), &reach, NULL), BREF_OK);
    for (int digits = -3; digits <= 5; digits++) {
        const double gap = pow(10, -digits);
        for (int high = 0; high < 2; high++) {
            const bref_trajectory *flown =
                fly("%s|target=%.17gm,0|arc=%s", keys, reach.distance - gap, high ? "high" : "low");
            assert_near(
                vec3_distance(last_row(flown)->position, (bref_vec3){reach.distance - gap, 0, 0}),
                0, 1e-6);
            ck_assert(high == (flown->launch.elevation > reach.elevation));
        }
        ck_assert_int_eq(
            try_run(solver, scenario_of("%s|target=%.17gm,0", keys, reach.distance + gap), &err),
            BREF_ERR_OUT_OF_REACH);
        assert_contains(err.message, text_of("greatest reach in that direction is %.1f",
                                             floor(reach.distance * 10) / 10));
    }
    /* No plain shot goes farther. */
    for (int degrees = 25; degrees < 50 && _i == 0; degrees++) {
        ck_assert_double_le(last_row(fly("%s|elevation=%ddeg", keys, degrees))->range,
                            reach.distance);
    }
}
END_TEST

START_TEST(a_target_is_hit_with_spin_drift_jump_and_a_round_earth)
{
    const char *const keys = W1
        "|mass=175gr|diameter=0.308in|length=1.24in|twist=10in|aerodynamic-jump=on|wind-speed=6m/s|"
        "wind-from=3:00|earth=wgs84|latitude=40deg|azimuth=200deg|cant=10deg|incline=5deg";
    const bref_trajectory *aimed = fly("%s|target=1500m,100m", keys);
    const bref_row *again =
        last_row(fly("%s|elevation=%.17grad|bearing=%.17grad|duration=%.17gs", keys,
                     aimed->launch.elevation, aimed->launch.bearing, last_row(aimed)->time));

    ck_assert_double_gt(again->spin_drift, 1);
    assert_near(vec3_distance(again->position, (bref_vec3){1500, 100, -again->spin_drift}), 0,
                1e-6);
}
END_TEST

START_TEST(a_zero_crosses_the_line_of_sight_and_its_error_is_in_the_bound)
{
    gsl_rng *source = random_source(4);
    bref_solver *solver = new_solver();

    for (int i = 0; i < sample_size(300); i++) {
        const oracle_shot shot = random_shot(source, false);
        const double zero = uniform(source, 0.02, 1) * fmin(2000 * shot.bc, shot.speed);
        bref_scenario *scenario = scenario_of(
            "drag=G%d|bc=%.17g|speed=%.17gm/s|sight-height=6cm|zero=%.17gm|range=%.17gm",
            i % 2 ? 1 : 7, shot.bc, shot.speed, zero, zero);
        const bref_row *end = last_row(fly_scenario(solver, scenario));
        assert_near(end->path, 0, fmin(end->error, 1e-6));
    }
}
END_TEST

START_TEST(a_zero_is_found_on_the_level_in_calm_air_and_then_kept)
{
    const double level = fly(W1 "|zero=300m|sight-height=5cm|range=300m")->launch.elevation;
    const bref_trajectory *tilted =
        fly(W1 "|zero=300m|sight-height=5cm|range=300m|incline=30deg|cant=20deg|wind-speed=9m/"
               "s|wind-from=12:00|latitude=0|azimuth=90deg");
    assert_near(tilted->launch.elevation, level, 1e-15);
}
END_TEST

START_TEST(point_blank_range_in_a_vacuum_follows_the_closed_form)
{
    const double g = 9.80665;
    const double climb = sqrt(2 * g * 0.4); /* to the zone's top, 0.3 m + 0.1 m above the muzzle */
    const double along = sqrt(1e4 - climb * climb);
    bref_point_blank blank;

    ck_assert_int_eq(bref_solver_point_blank(
                         new_solver(), scenario_of("drag=none|speed=100m/s|sight-height=30cm"), 0.2,
                         &blank, NULL),
                     BREF_OK);
    assert_near(blank.near_range, along * (climb - sqrt(2 * g * 0.2)) / g, 1e-6);
    assert_near(blank.zero, along * (climb + sqrt(2 * g * 0.1)) / g, 1e-6);
    assert_near(blank.far_range, along * (climb + sqrt(2 * g * 0.2)) / g, 1e-6);
}
END_TEST

START_TEST(a_chronograph_speed_is_taken_back_to_the_muzzle)
{
    /* Without gravity, quadratic drag gives v = v0 exp(-k x). */
    assert_near(
        fly("air-friction=0.002|gravity=0|speed=800m/s|chronograph=5m|range=10m")->launch.speed,
        800 * exp(0.01), 1e-9);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ten_thousand_targets_from_real_flights_are_all_hit);
    tcase_add_test(tests, the_high_arc_through_a_wind_zone_is_the_latest_of_its_hits);
    tcase_add_loop_test(tests, steep_and_far_targets_are_hit_by_the_independent_solver_too, 0, 4);
    tcase_add_test(tests, both_arcs_in_a_vacuum_follow_the_closed_form);
    tcase_add_loop_test(tests, the_greatest_reach_on_a_slope_in_a_vacuum_follows_the_closed_form, 0,
                        4);
    tcase_add_loop_test(tests, targets_are_hit_right_up_to_the_greatest_reach_and_no_farther, 0, 2);
    tcase_add_test(tests, a_target_is_hit_with_spin_drift_jump_and_a_round_earth);
    tcase_add_test(tests, a_zero_crosses_the_line_of_sight_and_its_error_is_in_the_bound);
    tcase_add_test(tests, a_zero_is_found_on_the_level_in_calm_air_and_then_kept);
    tcase_add_test(tests, point_blank_range_in_a_vacuum_follows_the_closed_form);
    tcase_add_test(tests, a_chronograph_speed_is_taken_back_to_the_muzzle);
}
