/* Flights whose answer is known. Each row must be within its own bound, and that within 1 um. */
#include "../support/shots.h"

#include "base/vec3.h"

#define G 9.80665
#define OMEGA 7.292115e-5

static void assert_within_bound(const bref_row *row, bref_vec3 exact)
{
    const double formula_rounding = 1e-15 * vec3_norm(exact);
    assert_near(vec3_distance(row->position, exact), 0, row->error + formula_rounding);
    ck_assert_double_le(row->error, 1e-6);
}

#define EACH_ROW(trajectory)                                                                       \
    for (const bref_row *row = (trajectory)->rows; row <= last_row(trajectory); row++)

START_TEST(known_answers_of_an_independent_solver_are_met)
{
    /* They are given to 1e-8, and speeds to 1e-6. */
    const bref_row *w1 = last_row(fly(W1 "|range=1000m"));
    const bref_row *w2 = last_row(fly("drag=G1|bc=0.304|speed=940m/s|range=800m"));

    assert_near(w1->time, 2.03374048, 1e-8);
    assert_near(w1->position.y, -15.13401819, 1e-8);
    assert_near(w1->speed, 317.159122, 1e-6);
    assert_near(w2->time, 1.51860459, 1e-8);
    assert_near(w2->position.y, -8.18022956, 1e-8);
    assert_near(w2->speed, 325.220585, 1e-6);
    assert_near(fly(W1 "|zero=1000m|range=1000m")->launch.elevation, 0.0151306861, 1e-10);
}
END_TEST

START_TEST(a_shot_in_a_vacuum_is_a_parabola_and_its_events_are_found)
{
    const bref_trajectory *flown =
        fly("drag=none|speed=100m/s|elevation=30deg|sight-height=1m|ground=-20m");
    const double along = 50 * sqrt(3);
    const double times[] = {(50 - sqrt(2500 - 2 * G)) / G, 50 / G, (50 + sqrt(2500 - 2 * G)) / G,
                            (50 + sqrt(2500 + 40 * G)) / G};
    const bref_event_kind kinds[] = {BREF_EVENT_SIGHT_LINE, BREF_EVENT_APEX, BREF_EVENT_SIGHT_LINE,
                                     BREF_EVENT_GROUND};

    EACH_ROW(flown)
    {
        assert_within_bound(
            row, (bref_vec3){along * row->time, (50 - G * row->time / 2) * row->time, 0});
    }
    ck_assert_uint_eq(flown->event_count, 4);
    for (int i = 0; i < 4; i++) {
        ck_assert_int_eq(flown->events[i].kind, kinds[i]);
        assert_near(flown->events[i].row.time, times[i], 1e-12);
    }
    assert_near(last_row(flown)->position.y, -20, 1e-11);
}
END_TEST

START_TEST(a_vertical_shot_with_quadratic_drag_follows_tan_up_and_tanh_down)
{
    const double k = (const double[]){0.0005, 0.01, 0.2}[_i % 3];
    const double speed = (const double[]){0, 40, 900}[_i / 3];
    const double terminal = sqrt(G / k);
    const double rise = terminal / G * atan(speed / terminal);
    const double top = log1p(speed * speed / (terminal * terminal)) / (2 * k);
    const bref_trajectory *flown = fly(
        "air-friction=%.17g|speed=%.17gm/s|elevation=90deg|duration=40s|interval=0.25s", k, speed);

    for (const bref_row *row = flown->rows + 1; row <= last_row(flown); row++) {
        const double phase = (row->time - rise) * G / terminal;
        assert_within_bound(
            row, (bref_vec3){0, top + (phase < 0 ? log(cos(phase)) : -log(cosh(phase))) / k, 0});
        ck_assert(row->position.x == 0);
    }
}
END_TEST

START_TEST(linear_damping_follows_its_exponential)
{
    const double d = _i ? 0.4 : -0.1;
    const bref_trajectory *flown = fly("damping=%g|speed=300m/s|elevation=0.5rad|duration=12s", d);

    EACH_ROW(flown)
    {
        const double spent = -expm1(-d * row->time) / d;
        assert_within_bound(row,
                            (bref_vec3){300 * cos(0.5) * spent,
                                        300 * sin(0.5) * spent - G * (row->time - spent) / d, 0});
    }
}
END_TEST

/* dv/dt = g - 2 Omega x v turns the velocity about the Earth's axis at the rate 2 Omega. */
START_TEST(coriolis_in_a_vacuum_follows_its_exact_solution)
{
    const double latitude = (const double[]){0.73, -0.9, 0, M_PI / 2}[_i];
    const double azimuth = (const double[]){0, 4, M_PI / 2, 1}[_i];
    const bref_vec3 axis = {cos(latitude) * cos(azimuth), sin(latitude),
                            -cos(latitude) * sin(azimuth)};
    const bref_vec3 given[2] = {{800 * cos(0.7), 800 * sin(0.7), 0}, {0, -G, 0}};
    const bref_trajectory *flown =
        fly("drag=none|speed=800m/s|elevation=0.7rad|latitude=%.17grad|azimuth=%.17grad", latitude,
            azimuth);

    EACH_ROW(flown)
    {
        bref_vec3 exact = {0, 0, 0};
        for (int order = 0; order < 2; order++) {
            /* The sum of (-2 Omega x)^n t^(n + order + 1) / (n + order + 1)! */
            bref_vec3 term =
                vec3_scale(given[order], order ? row->time * row->time / 2 : row->time);
            for (int n = 0; n < 12; n++) {
                exact = vec3_add(exact, term);
                term = vec3_scale(vec3_cross(axis, term), -2 * OMEGA * row->time / (n + order + 2));
            }
        }
        assert_within_bound(row, exact);
    }
}
END_TEST

START_TEST(a_wind_zone_and_a_bc_band_act_exactly_at_their_edges)
{
    /* Without gravity or wind, speed falls as exp(-k x). A tailwind w from x1 on does the same to
     * the airspeed, which starts there at v1 - w. */
    const double k = 0.002;
    const double v1 = 500 * exp(-k * 200);
    const double t1 = expm1(k * 200) / (k * 500);
    const bref_row *end = last_row(fly("air-friction=0.002|gravity=0|speed=500m/s|wind-zones=20m/s "
                                       "from 6:00 at 200m|duration=3s"));
    assert_within_bound(
        end, (bref_vec3){200 + 20 * (3 - t1) + log1p(k * (v1 - 20) * (3 - t1)) / k, 0, 0});

    /* Distances scale with bc, so two bands are two plain flights joined at the band's speed. */
    bref_solver *solver = new_solver();
    const bref_row *joint = last_row(fly("drag=G1|bc=0.4|gravity=0|speed=800m/s|range=300m"));
    const bref_row *rest =
        last_row(fly("drag=G1|bc=0.3|gravity=0|speed=%.17gm/s|range=200m", joint->speed));
    const bref_trajectory *banded = fly_scenario(
        solver, scenario_of("drag=G1|bc=0.4 above %.17gm/s, 0.3|gravity=0|speed=800m/s|range=500m",
                            joint->speed));
    assert_near(last_row(banded)->time, joint->time + rest->time, 1e-9);
}
END_TEST

/* Kepler's laws, seen from a sphere that turns under the orbit. */
START_TEST(a_shot_over_a_turning_sphere_keeps_its_energy_and_angular_momentum)
{
    const double radius = 6371007.3847;
    const bref_vec3 spin =
        vec3_scale((bref_vec3){cos(0.8) * cos(2.0), sin(0.8), -cos(0.8) * sin(2.0)}, OMEGA);
    const bref_trajectory *flown =
        fly("drag=none|earth=sphere|latitude=0.8rad|azimuth=2rad|speed=2000m/s|elevation=40deg");
    double energy[2];
    double momentum[2];

    for (int i = 0; i < 2; i++) {
        const bref_row *row = &flown->rows[i ? 7 : 0];
        const bref_vec3 r = vec3_add(row->position, (bref_vec3){0, radius, 0});
        const bref_vec3 v = vec3_add(row->velocity, vec3_cross(spin, r));
        energy[i] = vec3_dot(v, v) / 2 - 3.986004418e14 / vec3_norm(r);
        momentum[i] = vec3_norm(vec3_cross(r, v));
        assert_near(row->altitude, vec3_norm(r) - radius, 1e-8);
    }
    assert_near(energy[1] / energy[0], 1, 1e-12);
    assert_near(momentum[1] / momentum[0], 1, 1e-12);
    assert_near(last_row(flown)->altitude, 0, 1e-8);
}
END_TEST

START_TEST(wgs84_gravity_is_normal_gravity_and_points_down_at_every_latitude)
{
    const double latitude = _i * M_PI / 8 - M_PI / 2;
    const double sine2 = sin(latitude) * sin(latitude);
    /* Somigliana's formula with the constants of WGS 84. J4, which we leave out, is 1.3e-4 m/s2. */
    const double normal =
        9.7803253359 * (1 + 0.00193185265241 * sine2) / sqrt(1 - 0.00669437999013 * sine2);
    const bref_trajectory *flown =
        fly("drag=none|earth=wgs84|latitude=%.17grad|azimuth=1rad|speed=0|duration=1ms", latitude);

    assert_near(
        vec3_distance(vec3_scale(last_row(flown)->velocity, 1000), (bref_vec3){0, -normal, 0}), 0,
        1.3e-4);
    assert_near(flown->rows[0].latitude, latitude, 1e-11);
}
END_TEST

START_TEST(geodetic_coordinates_give_the_chord_that_was_flown)
{
    const bref_trajectory *flown =
        fly("drag=none|earth=wgs84|latitude=-37deg|longitude=175deg|azimuth=60deg|altitude=900m|"
            "speed=2500m/s|elevation=30deg|duration=200s");
    const double e2 = 0.00669437999014;
    bref_vec3 fixed[2];

    for (int i = 0; i < 2; i++) {
        const bref_row *row = i ? last_row(flown) : flown->rows;
        const double normal = 6378137 / sqrt(1 - e2 * pow(sin(row->latitude), 2));
        const double out = (normal + row->altitude) * cos(row->latitude);
        fixed[i] = (bref_vec3){out * cos(row->longitude), out * sin(row->longitude),
                               (normal * (1 - e2) + row->altitude) * sin(row->latitude)};
    }
    assert_near(vec3_distance(fixed[0], fixed[1]), vec3_norm(last_row(flown)->position), 1e-4);
    ck_assert(last_row(flown)->latitude > flown->rows[0].latitude &&
              last_row(flown)->longitude > flown->rows[0].longitude);
}
END_TEST

START_TEST(the_least_tolerance_is_met_or_reported)
{
    const bref_trajectory *near = fly(W1 "|range=1000m|tolerance=1e-9m");
    const bref_trajectory *far = fly("drag=none|speed=9000m/s|elevation=45deg|tolerance=1e-9m");

    ck_assert(last_row(near)->error <= 1e-9 && !(near->notes & BREF_NOTE_TOLERANCE_UNMET));
    ck_assert(last_row(far)->error > 1e-9 && far->notes & BREF_NOTE_TOLERANCE_UNMET);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, known_answers_of_an_independent_solver_are_met);
    tcase_add_test(tests, a_shot_in_a_vacuum_is_a_parabola_and_its_events_are_found);
    tcase_add_loop_test(tests, a_vertical_shot_with_quadratic_drag_follows_tan_up_and_tanh_down, 0,
                        9);
    tcase_add_loop_test(tests, linear_damping_follows_its_exponential, 0, 2);
    tcase_add_loop_test(tests, coriolis_in_a_vacuum_follows_its_exact_solution, 0, 4);
    tcase_add_test(tests, a_wind_zone_and_a_bc_band_act_exactly_at_their_edges);
    tcase_add_test(tests, a_shot_over_a_turning_sphere_keeps_its_energy_and_angular_momentum);
    tcase_add_loop_test(tests, wgs84_gravity_is_normal_gravity_and_points_down_at_every_latitude, 0,
                        9);
    tcase_add_test(tests, geodetic_coordinates_give_the_chord_that_was_flown);
    tcase_add_test(tests, the_least_tolerance_is_met_or_reported);
}
