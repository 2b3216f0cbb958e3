/* `ballref compare`, and the studies behind it. */
#include "../game/games.h"

#include "base/vec3.h"

#define VACUUM "--drag none --speed 100m/s --range 200m"

static const double G = 9.80665;
static const char *const SCHEMES[] = {"euler",    "semi-implicit", "trapezoid", "verlet",
                                      "midpoint", "heun",          "rk4"};

static json_t *compared(const char *options)
{
    const outcome run = ballref("compare %s --format json", options);
    ck_assert_msg(run.status == 0 && run.json, "%s: %s", options, run.err);
    return run.json;
}

/* With Cd frozen over its stages, rk4 would measure 1 on the table's drag. */
START_TEST(measured_orders_are_the_textbook_s)
{
    static const int textbook[] = {1, 1, 1, 2, 2, 2, 4};
    json_t *orders =
        compared(_i ? "--drag G1 --bc 0.1 --speed 200m/s --elevation 40deg --show order"
                    : W1_OPTIONS " --range 1000m --show order");

    for (int i = 0; i < COUNT(SCHEMES); i++) {
        json_t *row = value_at(orders, text_of("order.%d", i));
        ck_assert_str_eq(string_at(row, "model"), SCHEMES[i]);
        assert_near(number_at(row, "textbook"), textbook[i], 0);
        assert_near(number_at(row, "measured"), textbook[i], 0.1);
        ck_assert_double_gt(number_at(row, "measured_as_given"), fmin(textbook[i], 2) - 0.1);
    }
}
END_TEST

/* In a vacuum Euler is g t h / 2 high at a tick, and an exact scheme's chord sags by g h^2 / 8. */
START_TEST(misses_in_a_vacuum_are_the_known_ones)
{
    json_t *result = compared(VACUUM " --models euler,rk4 --rates 10Hz,50Hz --step 100m");

    ck_assert_uint_eq(json_array_size(value_at(result, "misses")), 8);
    assert_near(number_at(result, "misses.0.up_m"), G * 1 * 0.1 / 2, 1e-9);
    assert_near(number_at(result, "misses.3.up_m"), G * 2 * 0.02 / 2, 1e-9);
    assert_near(number_at(result, "models.0.max_error_m"), G * 2 * 0.1 / 2, 1e-9);
    assert_near(number_at(result, "models.2.max_miss_m"), G * 0.1 * 0.1 / 8, 1e-9);
    assert_near(number_at(result, "models.3.evaluations"), 400, 4);
}
END_TEST

START_TEST(the_worst_miss_is_that_of_a_dense_search)
{
    gsl_rng *source = random_source(23);

    for (int i = 0; i < sample_size(70); i++) {
        const char *shot =
            text_of("drag=G%d|bc=%g|speed=%gm/s|elevation=%gdeg|range=300m|step=5cm", i % 2 ? 1 : 7,
                    uniform(source, 0.1, 0.5), uniform(source, 250, 900), uniform(source, 0, 2));
        const char *game =
            text_of("model=%s|tick-rate=%gHz", SCHEMES[i % 7], uniform(source, 8, 200));
        bref_study *study = study_of("%s", shot);
        const bref_trajectory *log = tick_log("%s|%s", shot, game);
        double worst = 0;

        for (size_t k = 0; k < study->trajectory->row_count; k++) {
            const bref_vec3 truth = study->trajectory->rows[k].position;
            worst = fmax(worst, vec3_distance(log_at_x(log, truth.x), truth));
        }
        /* A step of 5 cm can pass a corner by a little. */
        assert_near(play_of(study, game_of(study, "%s", game)).max_miss, worst, 0.005 * worst);
    }
}
END_TEST

START_TEST(the_lowest_rate_in_a_vacuum_is_the_known_one)
{
    json_t *result = compared(VACUUM " --models euler,trapezoid,rk4 --within 1cm --show within");

    assert_near(number_at(result, "within.0.tick_rate_hz"), ceil(G * 2 / 2 / 0.01), 0);
    assert_near(number_at(result, "within.1.tick_rate_hz"), ceil(sqrt(G / 8 / 0.01)), 0);
    assert_near(number_at(result, "within.2.tick_rate_hz"), ceil(sqrt(G / 8 / 0.01)), 0);
    ck_assert_str_eq(string_at(result, "cheapest.model"), "trapezoid");
}
END_TEST

START_TEST(no_rate_below_the_lowest_will_do)
{
    gsl_rng *source = random_source(29);

    for (int i = 0; i < sample_size(60); i++) {
        const char *shot = text_of("drag=G%d|bc=%g|speed=%gm/s|range=%gm", i % 3 ? 7 : 1,
                                   uniform(source, 0.15, 0.5), uniform(source, 350, 900),
                                   uniform(source, 200, 1200));
        bref_study *study = study_of("%s", shot);
        bref_scenario *game = game_of(study, "model=%s", SCHEMES[3 + i % 4]);
        const double within = exp(uniform(source, log(0.002), log(0.2)));
        bref_play lowest;

        ck_assert_int_eq(bref_study_lowest_rate(study, game, within, &lowest, NULL), BREF_OK);
        for (int rate = 1; rate <= lowest.tick_rate; rate++) {
            bref_play play;
            set_number(game, "tick-rate", rate);
            bref_study_play(study, game, &play, NULL);
            ck_assert_msg((play.max_miss <= within) == (rate == lowest.tick_rate),
                          "%s: %s misses by %g of %g at %d Hz; the lowest is %g Hz", shot,
                          play.about->name, play.max_miss, within, rate, lowest.tick_rate);
        }
    }
}
END_TEST

START_TEST(no_rate_mends_a_speed_cap)
{
    const outcome run =
        ballref("compare " W1_OPTIONS " --range 500m --models jolt --within 1cm --format json");

    ck_assert_int_eq(run.status, 1);
    ck_assert(json_is_null(value_at(run.json, "cheapest")));
    ck_assert(json_is_false(value_at(run.json, "within.0.meets")));
}
END_TEST

START_TEST(the_spread_over_frame_rates_is_that_of_the_logs)
{
    const char *shot = "model=euler|drag=G7|bc=0.4|speed=850m/s|range=2000m";
    const double spread = log_at_x(tick_log("%s|tick-rate=60Hz", shot), 2000).y -
                          log_at_x(tick_log("%s|tick-rate=140Hz", shot), 2000).y;
    json_t *result = compared("--drag G7 --bc 0.4 --speed 850m/s --range 2000m --models euler "
                              "--rates 60fps,140fps --show frame-rate");

    assert_near(number_at(result, "frame_rate.0.spread_m"), spread, 1e-9);
    assert_near(number_at(result, "frame_rate.0.spread_rad"), spread / 2000, 1e-9);
    assert_near(number_at(compared(VACUUM " --show frame-rate"), "frame_rate.0.spread_m"),
                G * 2 / 2 * (1.0 / 30 - 1.0 / 240), 1e-9);
}
END_TEST

START_TEST(what_makes_shots_fall_short_is_named_with_its_value)
{
    const char *fast = ballref("compare " W1_OPTIONS " --range 300m --show misses").out;
    const char *slow = ballref("compare --damping 0 --speed 100m/s --range 100m --show misses").out;

    assert_contains(fast, "jolt has a speed cap of 500.0 m/s");
    assert_contains(fast, "box2d2 has a speed cap of 120.0 m/s");
    assert_contains(fast, "godot4 slows the shot with a default damping of 0.1 /s");
    ck_assert_ptr_null(strstr(slow, "speed cap"));
    ck_assert_ptr_null(strstr(slow, "godot3 slows"));
}
END_TEST

/* Float32 numbers near 100 km are 7.8 mm apart, and below 256 m at most 0.015 mm. */
START_TEST(the_float32_floor_rises_far_from_the_origin)
{
    json_t *result = compared(VACUUM " --models verlet --show float32");

    assert_near(number_at(result, "float32.3.world_offset_m"), 1e5, 0);
    assert_near(log10(number_at(result, "float32.3.max_miss_m")), log10(7.8e-3), 0.7);
    assert_near(log10(number_at(result, "float32.0.max_miss_m")), log10(1.5e-5), 1);
}
END_TEST

static int evaluations_for(json_t *runs, const char *model, double error)
{
    double fewest = INFINITY;

    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        if (strcmp(string_at(run, "model"), model) == 0 && number_at(run, "max_error_m") <= error) {
            fewest = fmin(fewest, number_at(run, "evaluations"));
        }
    }
    ck_assert_msg(isfinite(fewest), "%s never gets within %g m", model, error);
    return (int)fewest;
}

/* The flight takes 2.0337 s. */
START_TEST(cost_covers_the_schemes_and_each_stepper_both_ways)
{
    json_t *runs = value_at(compared(W1_OPTIONS " --range 1000m --show cost"), "cost");
    json_t *names = json_object();

    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        json_object_set_new(names, string_at(run, "model"), json_true());
        if (strcmp(string_at(run, "model"), "heun") == 0) {
            assert_near(number_at(run, "evaluations"), 2 * 2.0337 * number_at(run, "tick_rate_hz"),
                        2.5);
        }
    }
    ck_assert_uint_eq(json_object_size(names), 7 + 2 * 5);
    json_decref(names);
}
END_TEST

/* The table of docs/compare-and-fit.md, to its printed digits. */
START_TEST(the_manual_s_table_of_schemes_holds)
{
    static const double table[][4] = {{0.13, 0.23, 798, 1623},   {0.46, 0.82, 2704, 5501},
                                      {0.16, 0.29, 954, 1941},   {0.89e-3, 2.3e-3, 19, 78},
                                      {0.64e-3, 1.2e-3, 16, 66}, {0.89e-3, 2.3e-3, 19, 78},
                                      {0.34e-3, 0.1e-3, 12, 100}};
    json_t *result = compared(W1_OPTIONS " --range 1000m --models schemes --within 1cm");

    for (int i = 0; i < COUNT(table); i++) {
        assert_near(number_at(result, text_of("models.%d.max_miss_m", i)), table[i][0],
                    0.04 * table[i][0]);
        assert_near(number_at(result, text_of("frame_rate.%d.spread_m", i)), table[i][1],
                    fmax(0.025 * table[i][1], 5e-5));
        assert_near(number_at(result, text_of("within.%d.tick_rate_hz", i)), table[i][2], 0);
        assert_near(number_at(result, text_of("within.%d.evaluations", i)), table[i][3], 0);
    }
}
END_TEST

START_TEST(the_manual_s_costs_of_knots_hold)
{
    static const char *const steppers[] = {"GSL rkck", "GSL rkck, no knots", "GSL rk8pd",
                                           "GSL rk8pd, no knots"};
    static const int table[][4] = {
        {275, 275, 281, 305}, {31, 73, 505, 1291}, {533, 533, 533, 533}, {79, 196, 365, 2653}};
    json_t *runs = value_at(compared(W1_OPTIONS " --range 1000m --models rk4 --show cost"), "cost");

    for (int i = 0; i < COUNT(table); i++) {
        for (int k = 0; k < 4; k++) { /* another rounding may add or save a step */
            assert_near(evaluations_for(runs, steppers[i], pow(100, -k)), table[i][k],
                        0.1 * table[i][k]);
        }
    }
}
END_TEST

START_TEST(the_user_s_engine_keeps_its_quirks_to_itself)
{
    json_t *result = compared(VACUUM " --model heun --speed-cap 50m/s --show misses");

    ck_assert_str_eq(string_at(result, "models.0.model"), "heun");
    assert_near(number_at(result, "models.0.speed_cap_mps"), 50, 0);
    ck_assert(json_is_null(value_at(result, "models.1.speed_cap_mps")));
}
END_TEST

START_TEST(a_vertical_shot_is_compared_by_time)
{
    json_t *result = compared("--drag none --speed 50m/s --elevation 90deg --duration 8s");
    assert_near(number_at(result, "models.0.max_miss_m"), G * 8 / 60 / 2, 1e-9);
}
END_TEST

START_TEST(every_part_can_be_drawn)
{
    static const char *const parts[] = {"misses", "frame-rate", "order",
                                        "cost",   "float32",    "within --within 1cm"};
    const outcome run =
        ballref("compare " W1_OPTIONS " --range 300m --plot a.svg --show %s", parts[_i]);

    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_contains(read_file("a.svg"), "euler");
}
END_TEST

START_TEST(bad_options_are_named)
{
    static const char *const cases[][2] = {
        {"--models unty", "'unty'"}, {"--models ,", "--models"},   {"--model unty", "unity"},
        {"--rates 60", "--rates"},   {"--rates 30Hz,", "--rates"}, {"--rates 0.001Hz", "limits"},
        {"--within 0", "--within"},  {"--show all", "--show"},     {"--show within", "--within"},
        {"--step 1mm", "limit"}};
    const outcome run = ballref("compare " VACUUM " %s", cases[_i][0]);

    assert_no_result(run, 2, cases[_i][1]);
}
END_TEST

START_TEST(a_tick_rate_comes_with_the_misses_alone_and_its_plot_has_the_limit)
{
    const outcome result =
        ballref("compare " W1_OPTIONS " --range 500m --model unity --within 2cm --plot rates.svg");
    assert_contains(result.out, "Miss: the distance");
    assert_contains(result.out, "Cheapest within 2 cm");
    ck_assert_ptr_null(strstr(result.out, "Order of convergence"));
    assert_contains(read_file("rates.svg"), "Limit: 2 cm");
}
END_TEST

START_TEST(errors_that_are_all_zero_can_be_drawn)
{
    const outcome result =
        ballref("compare --drag none --gravity 0 --speed 50m/s --range 10m --show order --plot -");
    ck_assert_msg(result.status == 0, "%s", result.err);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_tick_rate_comes_with_the_misses_alone_and_its_plot_has_the_limit);
    tcase_add_test(tests, errors_that_are_all_zero_can_be_drawn);
    tcase_add_loop_test(tests, measured_orders_are_the_textbook_s, 0, 2);
    tcase_add_test(tests, misses_in_a_vacuum_are_the_known_ones);
    tcase_add_test(tests, the_worst_miss_is_that_of_a_dense_search);
    tcase_add_test(tests, the_lowest_rate_in_a_vacuum_is_the_known_one);
    tcase_add_test(tests, no_rate_below_the_lowest_will_do);
    tcase_add_test(tests, no_rate_mends_a_speed_cap);
    tcase_add_test(tests, the_spread_over_frame_rates_is_that_of_the_logs);
    tcase_add_test(tests, what_makes_shots_fall_short_is_named_with_its_value);
    tcase_add_test(tests, the_float32_floor_rises_far_from_the_origin);
    tcase_add_test(tests, cost_covers_the_schemes_and_each_stepper_both_ways);
    tcase_add_test(tests, the_manual_s_table_of_schemes_holds);
    tcase_add_test(tests, the_manual_s_costs_of_knots_hold);
    tcase_add_test(tests, the_user_s_engine_keeps_its_quirks_to_itself);
    tcase_add_test(tests, a_vertical_shot_is_compared_by_time);
    tcase_add_loop_test(tests, every_part_can_be_drawn, 0, 6);
    tcase_add_loop_test(tests, bad_options_are_named, 0, 10);
}
