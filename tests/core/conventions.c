/* Signs, conventions and edge cases on which other solvers have been reported to fail. */
#include "../support/shots.h"

#include "fast/air_series.h"
#include "input/model.h"

#include <gsl/gsl_spline.h>

#define BULLET "|mass=175gr|diameter=0.308in|length=1.24in"

START_TEST(the_last_row_is_there_once)
{
    static const struct {
        const char *keys;
        size_t count;
    } cases[] = {{"range=1000m|step=100m", 11},
                 {"range=1000yd|step=300ft", 11},
                 {"range=1000m|step=300m", 5},
                 {"range=0.7m|step=0.1m", 8},
                 {"range=50m|step=80m", 2},
                 {"duration=0.3s|interval=0.1s", 4},
                 {"range=333m", 11},
                 {"duration=1s|step=500m", 3},
                 {"range=100m|interval=0.1s", 3}};
    const bref_scenario *scenario = scenario_of(W1 "|%s", cases[_i].keys);
    const bref_trajectory *flown = fly_scenario(new_solver(), scenario);

    ck_assert_uint_eq(flown->row_count, cases[_i].count);
    ck_assert(last_row(flown)->range == bref_scenario_number(scenario, "range") ||
              last_row(flown)->time == bref_scenario_number(scenario, "duration"));
}
END_TEST

START_TEST(a_range_out_of_reach_keeps_the_rows_that_were_reached)
{
    /* With damping d the shot never passes v / d = 450 m. */
    const bref_trajectory *flown = fly("damping=1|speed=450m/s|range=1000m|step=100m");
    ck_assert(flown->notes & BREF_NOTE_OUT_OF_REACH);
    ck_assert_uint_eq(flown->row_count, 5);
}
END_TEST

START_TEST(vertical_and_dropped_shots_fired_east_are_ordinary)
{
    const bref_row *down =
        last_row(fly("drag=G1|bc=0.3|speed=0|duration=10s|latitude=45deg|azimuth=90deg"));
    const bref_row *up = last_row(fly(W1 "|elevation=90deg|latitude=45deg|azimuth=90deg"));

    ck_assert(down->position.x > 0 && down->position.y < -300);   /* a dropped body lands east */
    ck_assert(up->position.x < 0 && fabs(up->position.y) < 1e-9); /* a thrown one, west */
}
END_TEST

START_TEST(humidity_thins_the_air_and_quickens_sound)
{
    const bref_air_state dry = fly(W1 "|range=1m|pressure=1013hPa|temperature=20C")->air;
    const bref_air_state wet =
        fly(W1 "|range=1m|pressure=1013hPa|temperature=20C|humidity=100%%")->air;

    assert_near(dry.density, 1.204, 0.0005);
    assert_near(wet.density, 1.193, 0.0005);
    ck_assert_double_gt(wet.sound_speed, dry.sound_speed + 1);
}
END_TEST

START_TEST(sea_level_pressure_and_temperature_shift_the_standard_air)
{
    /* US 1976 at 2000 m: 275.15 K and 79501 Pa. */
    const bref_air_state air =
        fly(W1 "|range=1m|altitude=2000m|sea-level-pressure=1000hPa|temperature=30C")->air;
    assert_near(air.pressure, 79501 * 1000 / 1013.25, 0.5);
    assert_near(air.density, air.pressure / (287.05287 * 303.15), 1e-12);
    /* Army Standard Metro is 0.0751265 lb/ft3, by a moisture formula good to 0.1 %. */
    assert_near(fly(W1 "|range=1m|atmosphere=metro")->air.density, 0.0751265 * 16.018463, 0.0012);
}
END_TEST

START_TEST(the_air_series_equals_the_formula_within_its_reach)
{
    gsl_rng *source = random_source(5);
    for (int i = 0; i < 300; i++) {
        bref_air air;
        const double altitude = uniform(source, -5000, 86000);
        ck_assert_int_eq(bref_air_build(scenario_of("altitude=%.17gm|temperature=%gK", altitude,
                                                    uniform(source, 170, 400)),
                                        &air, NULL),
                         BREF_OK);
        const bref_air_series series = bref_air_series_at(&air, &air.layer, 0);
        const double height = i % 2 ? series.reach : -series.reach;
        const bref_air_sample exact = bref_air_in_layer(&air, &air.layer, height);
        bref_air_sample sum = {0, 0};
        for (int n = BREF_AIR_TERMS - 1; n >= 0; n--) {
            sum = (bref_air_sample){sum.density * height + series.density[n],
                                    sum.slowness * height + series.slowness[n]};
        }
        assert_near(sum.density / exact.density, 1, 3e-13);
        assert_near(sum.slowness / exact.slowness, 1, 3e-13);
    }
}
END_TEST

START_TEST(coriolis_goes_right_in_the_north_whatever_the_azimuth_and_east_flies_high)
{
    const double still = last_row(fly(W1 "|range=1000m"))->path;

    ck_assert_double_gt(last_row(fly(W1 "|range=1000m|latitude=42deg|azimuth=0"))->windage, 0.05);
    ck_assert_double_gt(last_row(fly(W1 "|range=1000m|latitude=42deg|azimuth=180deg"))->windage,
                        0.05);
    ck_assert_double_lt(last_row(fly(W1 "|range=1000m|latitude=-42deg|azimuth=0"))->windage, -0.05);
    ck_assert_double_gt(last_row(fly(W1 "|range=1000m|latitude=42deg|azimuth=90deg"))->path,
                        still + 0.05);
    ck_assert_double_lt(last_row(fly(W1 "|range=1000m|latitude=42deg|azimuth=270deg"))->path,
                        still - 0.05);
}
END_TEST

START_TEST(the_eotvos_term_is_an_acceleration)
{
    const bref_row *end =
        last_row(fly("drag=none|gravity=0|speed=800m/s|latitude=60deg|azimuth=90deg|duration=1s"));
    assert_near(end->velocity.y, 2 * 7.292115e-5 * 800 * 0.5, 1e-8);
}
END_TEST

START_TEST(wind_from_the_right_drifts_left_by_the_lag_rule)
{
    const bref_row *end = last_row(fly(W1 "|range=600m|wind-speed=4m/s|wind-from=3:00"));
    const bref_row *lifted = last_row(fly(W1 "|range=600m|gravity=0|wind-up=4m/s"));

    /* Didion's rule is exact in a pure crosswind. */
    assert_near(end->windage, -4 * (end->time - 600.0 / 800), 1e-6);
    assert_near(lifted->path, 4 * (lifted->time - 600.0 / 800), 1e-6);
    ck_assert_double_lt(last_row(fly(W1 "|range=600m|wind-speed=4m/s|wind-from=12:00"))->speed,
                        end->speed - 1);
}
END_TEST

START_TEST(spin_drift_follows_the_twist_and_stays_out_of_the_point_mass)
{
    const bref_trajectory *right = fly(W1 BULLET "|range=1000m|twist=10in");
    const bref_row *end = last_row(right);

    assert_near(end->windage, 0.0254 * 1.25 * (right->stability + 1.2) * pow(end->time, 1.83),
                1e-12);
    ck_assert(end->position.z == 0 && end->spin_drift == end->windage);
    assert_near(last_row(fly(W1 BULLET "|range=1000m|twist=1:10in left"))->windage, -end->windage,
                1e-12);
}
END_TEST

START_TEST(a_wind_from_the_right_lifts_a_right_hand_bullet)
{
    const char *const keys = W1 BULLET "|range=100m|wind-speed=10mph|wind-from=90deg";
    const bref_trajectory *plain = fly("%s|twist=10in", keys);
    const double moa = 10 * (0.01 * plain->stability - 0.0024 * 1.24 / 0.308 + 0.032);

    assert_near(last_row(fly("%s|twist=10in|aerodynamic-jump=on", keys))->path -
                    last_row(plain)->path,
                100 * moa * M_PI / 10800, 1e-6);
    ck_assert_double_lt(last_row(fly("%s|twist=-10in|aerodynamic-jump=on", keys))->path,
                        last_row(plain)->path);
}
END_TEST

START_TEST(path_drop_and_height_are_three_things_on_an_incline)
{
    const double incline = 9 * M_PI / 180;
    const bref_row *end = last_row(
        fly("drag=none|speed=300m/s|incline=9deg|elevation=0.01rad|sight-height=5cm|duration=2s"));
    const double fall = 9.80665 * 2;

    assert_near(end->position.y, 600 * sin(incline + 0.01) - fall, 1e-9);
    assert_near(end->range, 600 * cos(0.01) - fall * sin(incline), 1e-9);
    assert_near(end->path, 600 * sin(0.01) - fall * cos(incline) - 0.05, 1e-9);
    assert_near(end->drop, end->path + 0.05 - end->range * tan(0.01), 1e-9);
}
END_TEST

START_TEST(cant_turns_the_bore_and_the_sight_height_about_the_line_of_sight)
{
    const bref_row *end = last_row(
        fly("drag=none|speed=300m/s|elevation=0.01rad|sight-height=5cm|cant=0.2rad|duration=1s"));
    const double rise = 300 * sin(0.01) - 0.05;

    assert_near(end->windage, rise * sin(0.2), 1e-9);
    assert_near(end->path, rise * cos(0.2) - 9.80665 / 2, 1e-9);
}
END_TEST

START_TEST(the_drag_curve_is_gsl_steffen_through_the_tables_own_values)
{
    bref_drag_curve *curve = keep(bref_drag_curve_of_family((bref_family)_i), free);
    gsl_spline *spline = gsl_spline_alloc(gsl_interp_steffen, curve->count);

    gsl_spline_init(spline, curve->mach, curve->cd, curve->count);
    for (size_t i = 1; i < curve->count; i++) {
        const bref_drag_piece *piece = &curve->pieces[BREF_STEFFEN][i];
        for (int quarter = 0; quarter <= 4; quarter++) {
            const double mach = quarter < 4
                                    ? piece->start + (curve->mach[i] - piece->start) * quarter / 4
                                    : curve->mach[i];
            const double x = mach - piece->start;
            assert_near(piece->cubic[0] +
                            x * (piece->cubic[1] + x * (piece->cubic[2] + x * piece->cubic[3])),
                        gsl_spline_eval(spline, mach, NULL), 1e-14);
        }
    }
    gsl_spline_free(spline);
}
END_TEST

/* G1 has no knot at Mach 0.65, and ends at Mach 5. */
START_TEST(drag_at_uneven_knots_and_past_the_end_is_the_tables)
{
    static const double cases[][2] = {{0.6, 0.2034}, {0.65, (0.2034 + 0.2165) / 2},
                                      {0.7, 0.2165}, {4.9, 0.4989},
                                      {5, 0.4988},   {6, 0.4988}};
    const double speed = cases[_i][0] * sqrt(1.4 * 287.05287 * 288.15);
    const bref_trajectory *flown = fly(
        "drag=G1|bc=1|drag-interpolation=linear|gravity=0|speed=%.17gm/s|duration=1e-5s", speed);
    const double deceleration = (speed - last_row(flown)->speed) / 1e-5;

    assert_near(deceleration / (M_PI / 8 * 1.225 * speed * speed / 703.06958), cases[_i][1], 1e-5);
    ck_assert(_i == 4 || (_i == 5) == !!(flown->notes & BREF_NOTE_LEFT_DRAG_TABLE));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_last_row_is_there_once, 0, 9);
    tcase_add_test(tests, a_range_out_of_reach_keeps_the_rows_that_were_reached);
    tcase_add_test(tests, vertical_and_dropped_shots_fired_east_are_ordinary);
    tcase_add_test(tests, humidity_thins_the_air_and_quickens_sound);
    tcase_add_test(tests, sea_level_pressure_and_temperature_shift_the_standard_air);
    tcase_add_test(tests, the_air_series_equals_the_formula_within_its_reach);
    tcase_add_test(tests,
                   coriolis_goes_right_in_the_north_whatever_the_azimuth_and_east_flies_high);
    tcase_add_test(tests, the_eotvos_term_is_an_acceleration);
    tcase_add_test(tests, wind_from_the_right_drifts_left_by_the_lag_rule);
    tcase_add_test(tests, spin_drift_follows_the_twist_and_stays_out_of_the_point_mass);
    tcase_add_test(tests, a_wind_from_the_right_lifts_a_right_hand_bullet);
    tcase_add_test(tests, path_drop_and_height_are_three_things_on_an_incline);
    tcase_add_test(tests, cant_turns_the_bore_and_the_sight_height_about_the_line_of_sight);
    tcase_add_loop_test(tests, the_drag_curve_is_gsl_steffen_through_the_tables_own_values, 0,
                        BREF_FAMILY_COUNT);
    tcase_add_loop_test(tests, drag_at_uneven_knots_and_past_the_end_is_the_tables, 0, 6);
}
