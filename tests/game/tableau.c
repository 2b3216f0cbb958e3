/* A user's own Runge-Kutta tableau. */
#include "games.h"

/* Each with the order that its author states. */
static const struct {
    const char *text;
    int order;
} METHODS[] = {
    {"0 |\n| 1", 1},
    {"0 |\n2/3 | 2/3\n| 1/4 3/4", 2},
    {"0 | 0 0 0\r\n1 | 1 0 0\r\n0.5 | 0.25 0.25 0\r\n----+----\r\n | 1/6 1/6 2/3 # Shu and "
     "Osher\r\n",
     3},
    {"0 |\n1/3 | 1/3\n2/3 | -1/3, 1\n1 | 1, -1, 1\n| 1/8, 3/8, 3/8, 1/8", 4},
    /* The classical method, with one coefficient in the wrong column. */
    {"0 |\n1/2 | 1/2\n1/2 | 1/2 0\n1 | 0 0 1\n| 1/6 1/3 1/3 1/6", 2},
    /* Dormand and Prince's pair. */
    {"0 |\n1/5 | 1/5\n3/10 | 3/40 9/40\n4/5 | 44/45 -56/15 32/9\n"
     "8/9 | 19372/6561 -25360/2187 64448/6561 -212/729\n"
     "1 | 9017/3168 -355/33 46732/5247 49/176 -5103/18656\n"
     "1 | 35/384 0 500/1113 125/192 -2187/6784 11/84\n"
     "| 35/384 0 500/1113 125/192 -2187/6784 11/84 0\n"
     "| 5179/57600 0 7571/16695 393/640 -92097/339200 187/2100 1/40",
     5},
    /* Butcher's, of seven stages. */
    {"0 |\n1/3 | 1/3\n2/3 | 0 2/3\n1/3 | 1/12 1/3 -1/12\n1/2 | -1/16 9/8 -3/16 -3/8\n"
     "1/2 | 0 9/8 -3/8 -3/4 1/2\n1 | 9/44 -9/11 63/44 18/11 0 -16/11\n"
     "| 11/120 0 27/40 27/40 -4/15 -4/15 11/120",
     6},
};

START_TEST(the_order_from_the_coefficients_is_the_stated_and_the_measured_one)
{
    write_file("method.txt", METHODS[_i].text);
    const outcome run =
        ballref("compare --air-friction 0.001 --speed 400m/s --elevation 5deg --duration 8s "
                "--models method.txt --show order --format json");

    ck_assert_msg(run.json, "%s", run.err);
    assert_near(number_at(run.json, "order.0.textbook"), METHODS[_i].order, 0);
    /* Dormand and Prince made their leading error so small that the next one shows. */
    ck_assert_double_gt(number_at(run.json, "order.0.measured"), METHODS[_i].order - 0.5);
    ck_assert_double_lt(number_at(run.json, "order.0.measured"),
                        METHODS[_i].order + (METHODS[_i].order == 5 ? 1.5 : 0.5));
}
END_TEST

START_TEST(a_file_plays_as_the_built_in_row_does_and_is_found_beside_its_scenario)
{
    shell("mkdir shots");
    write_file("shots/mine", "0 |\n1/2 | 1/2\n1 | -1 2\n| 1/6 2/3 1/6\n");
    write_file("shots/a.ini", "model = mine\ndrag = G7\nbc = 0.3\nspeed = 800m/s\nduration = 1s\n");
    const outcome own = ballref("tick shots/a.ini");

    ck_assert_str_eq(own.out, ballref("tick shots/a.ini --model kutta3").out);
    assert_contains(own.err, "3 stages and order 3");
    ck_assert_int_eq(ballref("compare shots/a.ini --show misses").status, 0);
}
END_TEST

START_TEST(a_file_does_not_hide_the_model_of_its_name)
{
    const char *shot = "model=euler|drag=none|speed=10m/s|duration=1s";
    const double before = last_row(tick_log("%s", shot))->position.y;

    write_file("euler", _i ? "0 |\n1 | 1\n| 1/2 1/2" : "t,x,y");
    assert_near(last_row(tick_log("%s", shot))->position.y, before, 0);
}
END_TEST

static const char *const BAD[][2] = {
    {"1/2 | 1/2\n| 1", "a.txt:1: stage 1 uses stage 1"},
    {"0 |\n1/2 | 1/3\n| 0 1", "a.txt:2: c is 0.5, but its row adds up to 0.333333333"},
    {"0 |\n1 | 1\n| 0.5 0.4", "do not add up to 1"},
    {"0 |\n1 | 1\n| 1/3 1/3 1/3", "3 weights for 2 stages"},
    {"0 |\n1 | 1/0\n| 0 1", "'1/0'"},
    {"0 |\n1 | sqrt(1)\n| 0 1", "'sqrt(1)'"},
    {"0 |\n1 | 1", "is missing"},
    {"", "is missing"},
    {"0 |\n| 1\n1 | 1", "a.txt:3: a stage follows"},
    {"t,x,y", "a.txt:1: a tableau has"},
    {"0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|\n0|",
     "limit is 20 stages"},
};

START_TEST(a_bad_tableau_is_refused_with_its_line)
{
    write_file("a.txt", BAD[_i][0]);
    assert_no_result(ballref("tick --model a.txt --drag none --speed 1m/s --duration 1s"), 2,
                     BAD[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_order_from_the_coefficients_is_the_stated_and_the_measured_one,
                        0, COUNT(METHODS));
    tcase_add_test(tests, a_file_plays_as_the_built_in_row_does_and_is_found_beside_its_scenario);
    tcase_add_loop_test(tests, a_file_does_not_hide_the_model_of_its_name, 0, 2);
    tcase_add_loop_test(tests, a_bad_tableau_is_refused_with_its_line, 0, COUNT(BAD));
}
