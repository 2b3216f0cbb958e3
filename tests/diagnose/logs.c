/* Per-tick logs: real engines, the forms that a log takes, and what is not claimed. */
#include "forge.h"

static const bref_check_options PLAIN = {0};

static const struct {
    const char *engine, *run;
    double cap, damping; /* what it hides, if anything */
    bool first_tick;
} RECORDED[] = {
    {"box2d2", "damping100", 0, 0, false},
    {"box2d2", "quadratic", 120, 0, false},
    {"box2d2", "quadratic100", 0, 0, false},
    {"box2d2", "quadratic900", 120, 0, false},
    {"box2d3", "damping", 0, 0, false},
    {"box2d3", "quadratic", 0, 0, false},
    {"box2d3", "quadratic900", 400, 0, false},
    {"bullet", "damping", 0, 0, false},
    {"bullet", "quadratic", 0, 0, false},
    {"godot3", "quadratic", 0, 0, true},
    {"godot3", "quadratic900", 0, 0, true},
    {"godot3bullet", "damping", 0, 0.2, true},
    {"godot3bullet", "quadratic", 0, 0.1, true},
    {"godot3bullet", "quadratic900", 0, 0.1, true},
    {"jolt", "damping", 0, 0, false},
    {"jolt", "quadratic", 0, 0, false},
    {"opende", "damping", 0, 0, false},
    {"opende", "quadratic", 0, 0, false},
    {"opende", "quadratic900", 0, 0, false},
    {"physx", "damping", 0, 0, false},
    {"physx", "quadratic", 0, 0, false},
    {"physx", "quadratic50hz", 0, 0, false},
    {"physx", "quadratic900", 0, 0, false},
    {"rapier", "damping", 0, 0, false},
    {"rapier", "quadratic", 0, 0, false},
};

static double value_of(const bref_check *check, const char *cause)
{
    const bref_finding *finding = finding_of(check, cause);
    return finding ? finding->value : 0;
}

START_TEST(a_recorded_engine_is_named_with_what_it_hides)
{
    const char *run = RECORDED[_i].run;
    const bref_check *check = check_file(
        text_of("%s|speed=%dm/s|elevation=2deg",
                strstr(run, "damping") ? "damping=0.1" : "air-friction=0.001",
                strstr(run, "900")   ? 900
                : strstr(run, "100") ? 100
                                     : 400),
        source_path(text_of("validation/engine-logs/%s-%s.csv", RECORDED[_i].engine, run)), PLAIN);

    ck_assert(check->explained && names_rule(check, RECORDED[_i].engine));
    ck_assert(!names_rule(check, "euler") && !names_rule(check, "midpoint"));
    assert_near(value_of(check, "speed-cap"), RECORDED[_i].cap, 0.01);
    assert_near(value_of(check, "damping"), RECORDED[_i].damping, 1e-5);
    ck_assert_int_eq((int)check->finding_count,
                     (RECORDED[_i].cap > 0) + (RECORDED[_i].damping > 0) + RECORDED[_i].first_tick);
}
END_TEST

static const forged_shot RIFLE = {FORGED_G7, 0.243, .speed = 800, .elevation = 0.01,
                                  .gravity = 9.80665};

static forged_game usual_game(void)
{
    return (forged_game){"semi-implicit", 50, .ticks = 80, .format = "%.9g"};
}

static void plant(forged_game *game, fault which, double value)
{
    game->faults |= 1U << which;
    game->value[which] = value;
}

static const bref_check *check_game(const forged_shot *shot, const forged_game *game)
{
    forge_log(shot, game, "log.csv");
    return check_file(forge_scenario(shot), "log.csv", PLAIN);
}

/* In a vacuum, semi-implicit Euler is low by g h t / 2, at the right range. */
START_TEST(the_miss_is_the_closed_forms)
{
    const forged_shot shot = {FORGED_NONE, .speed = 100, .gravity = 9.80665};
    const forged_game game = usual_game();
    const bref_check *check = check_game(&shot, &game);
    const double low = 9.80665 * 0.02 * 1.6 / 2;

    assert_near(check->rows[check->worst_row].miss.up, -low, 1e-6);
    assert_near(check->max_error, low, 1e-6);
    assert_near(check->stepping.up, -low, 1e-6);
    assert_near(check->midpoint_miss, 0, 1e-6);
    ck_assert(!check->pass && check->finding_count == 0);
    const char *keys = forge_scenario(&shot);
    ck_assert(check_file(keys, "log.csv", (bref_check_options){.within = 1.01 * low})->pass);
    ck_assert(!check_file(keys, "log.csv", (bref_check_options){.within = 0.99 * low})->pass);
}
END_TEST

START_TEST(the_shares_add_up_to_the_miss)
{
    forged_game game = usual_game();
    plant(&game, FAULT_DRAG_SCALE, 1.2);
    plant(&game, FAULT_GRAVITY, 9);
    const bref_check *check = check_game(&RIFLE, &game);

    ck_assert_int_eq((int)check->finding_count, 2);
    ck_assert(finding_of(check, "gravity")->share.up > 0);
    ck_assert(finding_of(check, "drag-scale")->share.up < 0);
    assert_near(check->stepping.up + check->findings[0].share.up + check->findings[1].share.up,
                check->rows[check->worst_row].miss.up, 1e-4);
}
END_TEST

START_TEST(any_start_heading_and_clock_give_the_same_finding)
{
    forged_shot shot = RIFLE;
    forged_game game = usual_game();
    shot.wind_speed = 6;
    shot.wind_from = 1.2;
    game.velocities = _i & 1;
    game.heading = _i & 2 ? 2.3 : 0;
    game.jitter = _i & 4 ? 0.3 : 0;
    game.start[0] = -420;
    game.start[1] = 35;
    plant(&game, FAULT_WIND, -1);
    const bref_check *check = check_game(&shot, &game);

    ck_assert(check->explained && check->finding_count == 1 && names_rule(check, "semi-implicit"));
    assert_near(value_of(check, "wind"), -1, 1e-3);
    assert_near(check->tick_rate, _i & 4 ? 0 : 50, 1e-9);
}
END_TEST

/* Each turns t, x, y, z of the plain log into another game's columns. */
static const struct {
    const char *header, *fields;
    bref_check_options options;
} FORMS[] = {
    {"t,x,y,z", "$1,$4,$3,$2", {.axes = "unity"}},
    {"t,x,y,z", "$1,$4,$3,-$2", {.axes = "godot"}},
    {"t,x,y,z", "$1,100*$2,100*$4,100*$3", {.axes = "unreal"}},
    {"t,x,y,z", "$1,$2/0.0254,-$4/0.0254,$3/0.0254", {.axes = "source"}},
    {"Time (ms),PosX (ft),PosY (ft),PosZ (ft)",
     "1000*$1,$2/0.3048,$3/0.3048,$4/0.3048",
     {.axes = NULL}},
    {"frame,x,y,z", "NR+98,$2,$3,$4", {.axes = NULL}},
    {"a,b,c,d,e", "100*$4,7,100*$3,100*$2,$1", {.columns = "z:cm,-,y:cm,x:cm,t"}},
};

START_TEST(axes_units_and_tick_numbers_change_nothing)
{
    forged_shot shot = RIFLE;
    forged_game game = usual_game();
    shot.wind_speed = 6;
    shot.wind_from = M_PI / 2;
    game.format = "%.12g";
    const bref_check *plain = check_game(&shot, &game);

    ck_assert_int_eq(shell("awk -F, -v OFS=, -v OFMT=%%.9g 'NR == 1 { print \"%s\"; next } "
                           "{ print %s }' log.csv >other.csv",
                           FORMS[_i].header, FORMS[_i].fields)
                         .status,
                     0);
    const bref_check *other = check_file(text_of("%s|tick-rate=50Hz", forge_scenario(&shot)),
                                         "other.csv", FORMS[_i].options);
    ck_assert(other->explained && other->finding_count == 0);
    assert_near(other->rows[80].miss.up, plain->rows[80].miss.up, 1e-5);
    assert_near(other->rows[80].miss.right, plain->rows[80].miss.right, 1e-5);
}
END_TEST

START_TEST(without_a_speed_the_launch_is_the_logs)
{
    forged_game game = usual_game();
    game.scheme = "midpoint";
    game.velocities = _i;
    plant(&game, FAULT_DRAG_SCALE, 1.1);
    forge_log(&RIFLE, &game, "log.csv");
    const bref_check *check = check_file("drag=G7|bc=0.243", "log.csv", PLAIN);

    ck_assert(check->explained && check->finding_count == 1);
    assert_near(value_of(check, "drag-scale"), 1.1, 1e-3);
}
END_TEST

START_TEST(a_launch_cut_down_in_row_0_is_the_cap)
{
    forged_game game = usual_game();
    game.velocities = true;
    plant(&game, FAULT_SPEED, 500);
    const bref_check *check = check_game(&RIFLE, &game);

    ck_assert(check->finding_count == 1 && names_rule(check, "jolt"));
    assert_near(value_of(check, "speed-cap"), 500, 1e-3);
    assert_contains(check->doubts.text[0], "speed 500");
}
END_TEST

START_TEST(rows_several_ticks_apart_are_substeps)
{
    const forged_game game = usual_game();
    forge_log(&RIFLE, &game, "log.csv");
    ck_assert_int_eq(shell("awk 'NR == 1 || NR %% 4 == 2' log.csv >few.csv").status, 0);
    const bref_check *check = check_file(forge_scenario(&RIFLE), "few.csv", PLAIN);

    ck_assert(check->explained && check->finding_count == 0 && names_rule(check, "semi-implicit"));
    ck_assert_int_eq(check->substeps, 4);
}
END_TEST

START_TEST(a_fault_is_not_passed_off_as_the_rounding_of_substeps)
{
    const forged_shot shot = {FORGED_NONE, .speed = 800, .elevation = M_PI / 6, .gravity = 9.80665};
    forged_game game = {"rk4",           64, .ticks = 192, .float32 = true, .velocities = true,
                        .format = "%.9g"};
    plant(&game, FAULT_GRAVITY, 9.8);
    const bref_check *check = check_game(&shot, &game);

    ck_assert_int_eq(check->substeps, 1);
    assert_near(value_of(check, "gravity"), 9.8, 2e-3);
}
END_TEST

START_TEST(a_first_tick_without_gravity_is_found_from_positions_alone)
{
    ck_assert_int_eq(shell("cut -d, -f1-4 '%s' >log.csv",
                           source_path("validation/engine-logs/godot3bullet-quadratic.csv"))
                         .status,
                     0);
    const bref_check *check =
        check_file("air-friction=0.001|speed=400m/s|elevation=2deg", "log.csv", PLAIN);

    ck_assert(names_rule(check, "godot3bullet") && finding_of(check, "first-tick"));
    ck_assert(!finding_of(check, "speed"));
}
END_TEST

/* Pairs of faults that, in positions alone, another launch or scheme can mimic. */
static const struct {
    forged_shot shot;
    forged_game game;
    fault faults[2];
    double values[2];
} MIMICKED[] = {
    {{FORGED_QUADRATIC, 1.654e-3, .speed = 378, .elevation = 0.0387, .gravity = 9.80665,
      .latitude = -0.765, .azimuth = 6.16},
     {"euler", 50, .ticks = 80, .format = "%.6f"},
     {FAULT_SPEED, FAULT_FIRST_TICK},
     {411.634, 2}},
    {{FORGED_QUADRATIC, 1.0465e-3, .speed = 823.08, .elevation = 0.04565, .gravity = 9.80665,
      .wind_speed = 6.416, .wind_from = 1.5174},
     {"rk4", 120, .ticks = 232, .format = "%.9g"},
     {FAULT_SPEED, FAULT_WIND},
     {771.4, 0}},
    {{FORGED_QUADRATIC, 8.002e-4, .speed = 716.865, .elevation = 0.04487, .gravity = 9.80665},
     {"semi-implicit", 100, .ticks = 168, .float32 = true, .format = "%.17g"},
     {FAULT_SPEED, FAULT_UNITS},
     {678.478, 0.01}},
};

START_TEST(a_pair_of_faults_is_not_taken_for_another_launch)
{
    forged_game game = MIMICKED[_i].game;
    plant(&game, MIMICKED[_i].faults[0], MIMICKED[_i].values[0]);
    plant(&game, MIMICKED[_i].faults[1], MIMICKED[_i].values[1]);
    const bref_check *check = check_game(&MIMICKED[_i].shot, &game);

    ck_assert(check->explained && check->finding_count == 2);
    ck_assert(finding_of(check, FAULT_NAMES[MIMICKED[_i].faults[1]]));
    assert_near(value_of(check, "speed"), game.value[FAULT_SPEED], 0.01);
}
END_TEST

START_TEST(two_rows_show_no_scheme_or_precision)
{
    const forged_game game = {"rk4", 50, .ticks = 1, .velocities = true, .format = "%.17g"};
    const bref_check *check = check_game(&RIFLE, &game);

    ck_assert(check->rule_count == 0 && !check->precision && isnan(check->stepping.size));
}
END_TEST

START_TEST(a_fit_down_to_the_last_digit_is_called_explained)
{
    const forged_shot shot = {FORGED_G7,        0.45,
                              .speed = 120,     .gravity = 9.80665,
                              .wind_speed = 10, .wind_from = 2 * M_PI / 3};
    forged_game game = {"midpoint", 60, .ticks = 90, .format = "%.17g"};
    plant(&game, FAULT_WIND, -1);
    plant(&game, FAULT_DRAG_FAMILY, 1);
    const bref_check *check = check_game(&shot, &game);

    ck_assert(check->explained && check->finding_count == 2);
    assert_near(value_of(check, "wind"), -1, 1e-4);
}
END_TEST

START_TEST(float32_printed_in_another_unit_is_no_fault)
{
    const forged_shot shot = {FORGED_NONE, .speed = 340, .elevation = M_PI / 18, .gravity = 9.80665,
                              .latitude = M_PI / 4};
    const forged_game game = {"semi-implicit",   240,           .ticks = 400, .float32 = true,
                              .format = "%.17g", .heading = 2.5};
    forge_log(&shot, &game, "log.csv");
    ck_assert_int_eq(
        shell("awk -F, 'NR == 1 { print \"t,x_cm,y_cm,z_cm\"; next } { printf "
              "\"%%.9g,%%.9g,%%.9g,%%.9g\\n\", $1, 100 * $2, 100 * $3, 100 * $4 }' log.csv >cm.csv")
            .status,
        0);
    const bref_check *check = check_file(forge_scenario(&shot), "cm.csv", PLAIN);

    ck_assert(check->explained && check->finding_count == 0);
}
END_TEST

START_TEST(a_long_log_is_diagnosed_over_its_whole_length)
{
    forged_game game = {"euler", 10000, .ticks = 20000, .format = "%.4f"};
    plant(&game, FAULT_GRAVITY, 9.81);
    plant(&game, FAULT_DRAG_SCALE, 1.02);
    const bref_check *check = check_game(&RIFLE, &game);

    ck_assert(check->explained && check->finding_count == 2 && names_rule(check, "euler"));
    assert_near(value_of(check, "gravity"), 9.81, 2e-4);
    assert_near(value_of(check, "drag-scale"), 1.02, 1e-4);
}
END_TEST

START_TEST(what_no_cause_explains_is_called_unexplained)
{
    static const char *const changes[] = {"NR > 1 { $3 += 0.05 * sin(9 * $1) }",
                                          "NR == 61 { $3 += 0.05 }"};
    forged_game game = usual_game();
    game.float32 = true;
    forge_log(&RIFLE, &game, "log.csv");
    shell("awk -F, -v OFS=, -v CONVFMT=%%.9g '%s 1' log.csv >odd.csv", changes[_i]);
    const bref_check *check = check_file(forge_scenario(&RIFLE), "odd.csv", PLAIN);

    ck_assert(!check->explained && check->residual > 0.03 && check->finding_count == 0);
    ck_assert(check->residual < 0.06 && names_rule(check, "semi-implicit"));
    assert_contains(check->remainder.text, "up and down across the path");
}
END_TEST

START_TEST(a_vertical_shot_is_judged_at_equal_times)
{
    const forged_shot shot = {FORGED_NONE, .speed = 30, .elevation = M_PI / 2, .gravity = 9.80665};
    forged_game game = usual_game();
    game.scheme = "trapezoid";
    game.format = "%.6f";
    plant(&game, FAULT_GRAVITY, 10);
    const bref_check *check = check_game(&shot, &game);

    ck_assert(check->by_time && check->finding_count == 1);
    assert_near(check->rows[check->worst_row].miss.size, (10 - 9.80665) * 1.6 * 1.6 / 2, 1e-5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_recorded_engine_is_named_with_what_it_hides, 0, COUNT(RECORDED));
    tcase_add_test(tests, the_miss_is_the_closed_forms);
    tcase_add_test(tests, the_shares_add_up_to_the_miss);
    tcase_add_loop_test(tests, any_start_heading_and_clock_give_the_same_finding, 0, 8);
    tcase_add_loop_test(tests, axes_units_and_tick_numbers_change_nothing, 0, COUNT(FORMS));
    tcase_add_loop_test(tests, without_a_speed_the_launch_is_the_logs, 0, 2);
    tcase_add_test(tests, a_launch_cut_down_in_row_0_is_the_cap);
    tcase_add_test(tests, rows_several_ticks_apart_are_substeps);
    tcase_add_test(tests, a_fault_is_not_passed_off_as_the_rounding_of_substeps);
    tcase_add_test(tests, a_first_tick_without_gravity_is_found_from_positions_alone);
    tcase_add_loop_test(tests, a_pair_of_faults_is_not_taken_for_another_launch, 0,
                        COUNT(MIMICKED));
    tcase_add_test(tests, two_rows_show_no_scheme_or_precision);
    tcase_add_test(tests, a_fit_down_to_the_last_digit_is_called_explained);
    tcase_add_test(tests, float32_printed_in_another_unit_is_no_fault);
    tcase_add_test(tests, a_long_log_is_diagnosed_over_its_whole_length);
    tcase_add_loop_test(tests, what_no_cause_explains_is_called_unexplained, 0, 2);
    tcase_add_test(tests, a_vertical_shot_is_judged_at_equal_times);
}
