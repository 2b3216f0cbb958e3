/* Cd, speed and the launch from filmed balls, and speed from a rifle's drops and times. */
#include "simulate.h"

#include <gsl/gsl_randist.h>

#define BALL "mass=57g|diameter=66mm"
#define BALL_OPTIONS "--mass 57g --diameter 66mm"

/* A fall from rest in uniform air: y = -ln(cosh(g t / w)) w^2 / g, with w the terminal speed. */
START_TEST(a_late_drop_gives_its_cd_release_and_height)
{
    const double g = 9.80665;
    const double terminal = sqrt(2 * 0.057 * g / (1.225 * 0.55 * M_PI * 0.033 * 0.033));
    const double release = _i == 0 ? 0.23 : _i == 1 ? -0.3 : 1234.5;
    const char *text = _i == 1 ? "t,y,vy\n" : "Time (s),Height (m),Velocity (m/s)\n";

    for (int i = 0; i < 40; i++) {
        const double time = i / 15.0 + (_i == 2 ? 1234 : 0);
        const double phase = g * fmax(time - release, 0) / terminal;
        text = text_of("%s%.9f,%.6f,-1\n", text, time,
                       40 - log(cosh(phase)) * terminal * terminal / g);
    }
    write_file("m.csv", text);
    const outcome run =
        ballref("fit --to cd " BALL_OPTIONS " --air uniform --measured m.csv --format json");
    ck_assert_msg(run.json, "%s", run.err);
    assert_near(number_at(run.json, "value"), 0.55, 1e-5);
    assert_near(number_at(run.json, "release_s"), release, 1e-5);
    assert_near(number_at(run.json, "height_m"), 40, 1e-5);
}
END_TEST

/* y = 2 + x - g x^2 / v^2 in a vacuum at 45 degrees, filmed from the other side. */
START_TEST(a_parabola_without_times_gives_its_launch)
{
    const char *text = "";

    for (int x = 0; x <= 24; x += 2) {
        text = text_of("%s%d; %.6f\n", text, 100 - x, 2 + x - 10.0 * x * x / 225);
    }
    write_file("m.dat", text);
    const outcome run = ballref("fit --to speed --drag none --gravity 10m/s2 --measured m.dat "
                                "--columns x:m,height:m --format json");
    ck_assert_msg(run.json, "%s", run.err);
    assert_near(number_at(run.json, "value"), 15, 1e-5);
    assert_near(number_at(run.json, "elevation_rad"), M_PI / 4, 1e-6);
    assert_near(number_at(run.json, "height_m"), 2, 1e-5);
}
END_TEST

typedef enum film { DROP, TOSS, UNTIMED, TIMED, LATE, KNOWN_SPEED, FILM_COUNT } film;

/* `memory` is the share of one frame's error that the next keeps. */
static void write_film(table *rows, const bref_solver *flight, film kind, double memory,
                       gsl_rng *source)
{
    const double release = kind == UNTIMED || kind == TIMED ? 0 : uniform(source, 0.1, 0.4);
    const double sd = log_uniform(source, 0.005, 0.04);
    const double rate = uniform(source, 15, 40);
    double errors[2] = {gsl_ran_gaussian(source, sd), gsl_ran_gaussian(source, sd)};

    table_start(rows, kind <= TOSS ? "t_s,y_m" : kind == UNTIMED ? "x_m,y_m" : "t_s,x_m,y_m");
    for (int i = 0; i < 2.5 * rate; i++) {
        const bref_vec3 at = row_at_time(flight, fmax(i / rate - release, 0)).position;
        for (int k = 0; k < 2; k++) {
            errors[k] =
                memory * errors[k] + gsl_ran_gaussian(source, sd * sqrt(1 - memory * memory));
        }
        if (kind != UNTIMED) {
            fprintf(rows->stream, "%.6f,", i / rate);
        }
        if (kind > TOSS) {
            fprintf(rows->stream, "%.4f,", at.x + errors[0]);
        }
        fprintf(rows->stream, "%.4f\n", 30 + at.y + errors[1]);
    }
}

START_TEST(a_film_s_cd_is_held_even_if_its_errors_are_smooth)
{
    static const char *const NAMES[] = {"drop", "toss", "untimed", "timed", "late", "known speed"};
    gsl_rng *source = random_source(7UL + (unsigned)_i);
    score all = {0};

    for (film kind = 0; kind < FILM_COUNT; kind++) {
        score of_kind = {0};
        for (int trial = 0; trial < sample_size(40); trial++) {
            const double cd = uniform(source, 0.3, 1.5);
            const double speed = kind == DROP ? 0 : uniform(source, 12, 35);
            const bref_scenario *truth =
                scenario_of(BALL "|cd=%.17g|speed=%.17gm/s|elevation=%gdeg|duration=3s", cd, speed,
                            kind == TOSS ? 90 : uniform(source, 10, 65));
            table rows;
            write_film(&rows, true_flight(truth), kind, _i ? 0.7 : 0, source);
            const bref_calibration *fit = table_fit(
                &rows, scenario_of(kind == KNOWN_SPEED ? BALL "|speed=%.17gm/s" : BALL, speed),
                BREF_CALIBRATE_CD);
            score_add(&of_kind, fit->value, cd);
            score_add(&all, fit->value, cd);
        }
        assert_held(&of_kind, NAMES[kind], 0.9);
    }
    assert_held(&all, _i ? "all, with smooth errors" : "all, with white noise", _i ? 0.92 : 0.95);
}
END_TEST

/* From a frame before the first row to eight after it. */
START_TEST(an_exact_track_gives_its_cd_whenever_it_is_released)
{
    gsl_rng *source = random_source(3);

    for (int trial = 0; trial < sample_size(100); trial++) {
        const bool has_x = trial % 2;
        const double cd = uniform(source, 0.25, 1.2);
        const char *launch = text_of("speed=%gm/s|elevation=%gdeg", log_uniform(source, 8, 80),
                                     uniform(source, -20, 80));
        const bref_solver *flight =
            true_flight(scenario_of(BALL "|cd=%.17g|%s|duration=3s", cd, launch));
        const int count = (int)log_uniform(source, 14, 100);
        const double release = (log_uniform(source, 1, 10) - 2) * 2 / count;
        table rows;
        table_start(&rows, has_x ? "t_s,y_m,x_m" : "t_s,y_m");
        for (int i = 0; i < count; i++) {
            const bref_vec3 at = row_at_time(flight, fmax(2.0 * i / count - release, 0)).position;
            fprintf(rows.stream, "%.9f,%.7f", 2.0 * i / count, at.y);
            fprintf(rows.stream, has_x ? ",%.7f\n" : "\n", at.x);
        }
        const bref_scenario *known = scenario_of(has_x ? BALL : BALL "|%s", launch);
        assert_near(table_fit(&rows, known, BREF_CALIBRATE_CD)->value.value, cd, 2e-3 * cd);
    }
}
END_TEST

/* Of speeds, times or paths; with the bc known, or fitted too. */
START_TEST(the_speed_s_interval_holds_it_95_times_in_100)
{
    static const char *const HEADERS[] = {"range_m,speed_mps", "range_m,time_s", "range_m,path_m"};
    const int reading = _i / 2;
    const bool fits_bc = _i % 2;
    const bref_solver *flight = true_flight(scenario_of(W1 "|zero=100m|range=900m"));
    const bref_scenario *known = scenario_of("drag=G7|zero=100m%s", fits_bc ? "" : "|bc=0.243");
    gsl_rng *source = random_source(21UL + (unsigned)_i);
    score speed = {0};
    score bc = {0};

    for (int trial = 0; trial < sample_size(100); trial++) {
        table rows;
        table_start(&rows, HEADERS[reading]);
        for (int range = 200; range <= 900; range += 100) {
            const bref_row row = row_at_range(flight, range);
            const double values[][2] = {
                {row.speed, 2}, {row.time, 0.002}, {row.path, 1e-4 * range}};
            fprintf(rows.stream, "%d,%.5f\n", range,
                    values[reading][0] + gsl_ran_gaussian(source, values[reading][1]));
        }
        const bref_calibration *fit = table_fit(&rows, known, BREF_CALIBRATE_SPEED);
        score_add(&speed, fit->value, 800);
        score_add(&bc, fit->drag, 0.243);
    }
    assert_held(&speed, text_of("speed from %s", HEADERS[reading]), 0.95);
    if (fits_bc) {
        assert_held(&bc, "  and the bc with it", 0.95);
    }
}
END_TEST

START_TEST(a_scenario_s_own_speed_gives_way_only_if_it_is_asked_for)
{
    ballref("run " W1_OPTIONS " --range 600m --format csv --output m.csv");
    json_t *both =
        ballref("fit --to bc,speed --drag G7 --speed 780m/s --measured m.csv --format json").json;
    json_t *alone =
        ballref("fit --to bc --drag G7 --speed 780m/s --measured m.csv --format json").json;

    assert_near(number_at(both, "value"), 0.243, 1e-7);
    assert_near(number_at(both, "speed_mps"), 800, 1e-5);
    assert_near(number_at(alone, "speed_mps"), 780, 1e-9);
}
END_TEST

/* Without gravity, v = v0 exp(-k x) and v = v0 / (1 + k v0 t). */
START_TEST(speeds_against_range_or_time_give_an_air_friction)
{
    const char *text = _i ? "time_s,speed_mps\n" : "range_m,speed_mps\n";

    for (int i = 1; i <= 5; i++) {
        text = text_of("%s%d,%.7f\n", text, i, _i ? 50 / (1 + 0.02 * 50 * i) : 50 * exp(-0.02 * i));
    }
    write_file("m.csv", text);
    json_t *json =
        ballref("fit --to air-friction --gravity 0m/s2 --measured m.csv --format json").json;
    assert_near(number_at(json, "value"), 0.02, 1e-8);
    assert_near(number_at(json, "speed_mps"), 50, 1e-5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_late_drop_gives_its_cd_release_and_height, 0, 3);
    tcase_add_test(tests, a_parabola_without_times_gives_its_launch);
    tcase_add_loop_test(tests, a_film_s_cd_is_held_even_if_its_errors_are_smooth, 0, 2);
    tcase_add_loop_test(tests, the_speed_s_interval_holds_it_95_times_in_100, 0, 6);
    tcase_add_test(tests, an_exact_track_gives_its_cd_whenever_it_is_released);
    tcase_add_test(tests, a_scenario_s_own_speed_gives_way_only_if_it_is_asked_for);
    tcase_add_loop_test(tests, speeds_against_range_or_time_give_an_air_friction, 0, 2);
}
