/* What `export` chooses, and what it refuses. */
#include "../support/shots.h"

static json_t *plan_of(const char *options)
{
    const outcome plan = ballref("export --to javascript --format json %s", options);
    ck_assert_msg(plan.status == 0, "%s: %s", options, plan.err);
    return plan.json;
}

/* The trapezoid rule is exact under a constant force. */
START_TEST(a_vacuum_takes_one_evaluation_and_no_drag)
{
    json_t *plan = plan_of("--drag none --speed 50m/s --elevation 30deg --within 0.01mm");

    ck_assert_str_eq(string_at(plan, "scheme"), "trapezoid");
    assert_near(number_at(plan, "rounds.0.substeps"), 1, 0);
    ck_assert(!strstr(string_at(plan, "code"), "airspeed"));
}
END_TEST

/* `compare` measures the schemes on its own: the choice meets the limit, and one that costs half as
 * much does not. */
START_TEST(no_cheaper_scheme_meets_the_limit)
{
    const char *shot = "--air-friction 0.002 --speed 500m/s --range 400m --tick-rate 60Hz";
    json_t *plan = plan_of(shot);

    ck_assert_str_eq(string_at(plan, "scheme"), "midpoint");
    assert_near(number_at(plan, "rounds.0.substeps"), 1, 0);
    ck_assert_double_gt(number_at(ballref("run %s --model trapezoid --format json", shot).json,
                                  "checks.tick.max_miss_m"),
                        0.01);
}
END_TEST

START_TEST(a_tighter_limit_takes_more_points_and_more_effects)
{
    const char *shot = W1_OPTIONS " --zero 100m --range 1000m --latitude 45deg --azimuth 90deg";
    json_t *loose = plan_of(text_of("%s --within 50cm", shot));
    json_t *tight = plan_of(text_of("%s --within 1mm", shot));

    ck_assert(!strstr(string_at(loose, "code"), "CORIOLIS"));
    assert_contains(string_at(tight, "code"), "CORIOLIS");
    ck_assert_double_le(number_at(loose, "rounds.0.drag_points"), 3);
    ck_assert_double_gt(number_at(tight, "rounds.0.drag_points"), 3);
}
END_TEST

START_TEST(the_head_gives_the_limit_the_speeds_and_the_range)
{
    const char *code =
        string_at(plan_of(W1_OPTIONS " --range 600m --speeds 700m/s,900m/s --within 2cm"), "code");

    assert_contains(code, "within 2 cm");
    assert_contains(code, "700 to 900 m/s");
    assert_contains(code, "600 m");
}
END_TEST

static const struct {
    const char *options, *message;
    int status;
} REFUSALS[] = {
    {"--to csharp " W1_OPTIONS " --range 1000m --within 1um", "no code is within", 1},
    {"--to lua " W1_OPTIONS " --elevation 30deg --earth wgs84", "flat Earth", 1},
    {"--to lua " W1_OPTIONS " --target 90km,0", "out of reach", 1},
    {"--to rust " W1_OPTIONS " --range 1m", "--to", 2},
    {W1_OPTIONS " --range 1m", "--to: it is missing", 2},
    {"--to lua " W1_OPTIONS " --range 1m --axes sideways", "axes", 2},
    {"--to lua " W1_OPTIONS " --range 1m --from windy.csv", "all the rounds of one file share", 2},
};

START_TEST(what_cannot_be_exported_is_refused_and_nothing_is_written)
{
    write_file("windy.csv", "name,wind speed (m/s),wind from (deg)\na,3,90\n");
    const outcome result = ballref("export %s --output code.txt", REFUSALS[_i].options);

    ck_assert_int_eq(result.status, REFUSALS[_i].status);
    assert_contains(result.err, REFUSALS[_i].message);
    ck_assert_int_ne(shell("test -e code.txt").status, 0);
}
END_TEST

START_TEST(its_inputs_are_not_written_over)
{
    write_file("shot.ini", "drag = G7\nbc = 0.243\nspeed = 800 m/s\nrange = 300 m\n");
    write_file("guns.csv", "name,bc\nrifle,0.3\n");
    assert_contains(ballref("export shot.ini --to lua --output shot.ini").err, "not overwritten");
    assert_contains(ballref("export shot.ini --to lua --from guns.csv --output guns.csv").err,
                    "not overwritten");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, its_inputs_are_not_written_over);
    tcase_add_test(tests, a_vacuum_takes_one_evaluation_and_no_drag);
    tcase_add_test(tests, no_cheaper_scheme_meets_the_limit);
    tcase_add_test(tests, a_tighter_limit_takes_more_points_and_more_effects);
    tcase_add_test(tests, the_head_gives_the_limit_the_speeds_and_the_range);
    tcase_add_loop_test(tests, what_cannot_be_exported_is_refused_and_nothing_is_written, 0,
                        COUNT(REFUSALS));
}
