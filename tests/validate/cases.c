/* The case format and its verdicts, on a shot in a vacuum whose rows have a closed form. */
#include "../support/support.h"

/* y = -g t^2 / 2 with g = 10 m/s2, at 100 m/s. */
#define SHOT "drag = none\nspeed = 100m/s\ngravity = 10m/s2\n"
#define WORDS "[case]\norigin = Galileo\n[tolerance]\nreason = exact\n"
#define ROWS "[rows]\nrange_m,path_m,time_s\n0,0.00,0.0\n100,-5.00,1.0\n200,-20.00,2.0\n"
#define ROWS_3_CM_HIGH "[rows]\nrange_m,path_m,time_s\n100,-5.00,1.0\n200,-19.97,2.0\n"

static outcome judge(const char *text)
{
    write_file("my.ini", text);
    return ballref("validate my.ini --format json");
}

static void assert_status(outcome result, const char *status)
{
    ck_assert_msg(result.json, "%s", result.err);
    ck_assert_str_eq(string_at(result.json, "cases.0.status"), status);
    ck_assert_int_eq(result.status, strcmp(status, "fail") == 0);
}

START_TEST(a_cell_may_be_off_by_one_printed_digit_and_no_more)
{
    assert_status(judge(SHOT WORDS "[rows]\nrange_m,path_m\n100,-5.01\n200,\n"), "pass");
    const outcome result = judge(SHOT WORDS ROWS_3_CM_HIGH);
    assert_status(result, "fail");
    ck_assert_str_eq(string_at(result.json, "cases.0.quantity"), "path");
    assert_near(number_at(result.json, "cases.0.at_si"), 200, 0);
    assert_near(number_at(result.json, "cases.0.difference_si"), -0.03, 1e-6);
    assert_near(number_at(result.json, "cases.0.allowed_si"), 0.01, 1e-12);
}
END_TEST

START_TEST(a_tolerance_is_the_sum_of_its_terms_and_of_the_doubtful_inputs)
{
    const outcome result =
        judge(SHOT WORDS "path = 0.5 digit + 1e+0mm + 0.1%\nall = 0\ntime = 1ms\n"
                         "[tolerance inputs]\ngravity = 9.99m/s2\n" ROWS_3_CM_HIGH);
    assert_status(result, "pass");
    assert_near(number_at(result.json, "cases.0.allowed_si"), 0.005 + 0.001 + 0.01997 + 0.02, 1e-6);
}
END_TEST

START_TEST(a_known_disagreement_fails_once_its_size_changes)
{
#define KNOWN(size) "[known]\ncause = a typing error\npath = " size "\n"
    assert_status(judge(SHOT WORDS KNOWN("-3cm") ROWS_3_CM_HIGH), "known");
    assert_contains(ballref("validate my.ini").out, "my: path -3 cm. a typing error");
    assert_status(judge(SHOT WORDS KNOWN("-3.3cm") ROWS_3_CM_HIGH), "fail");
    assert_status(judge(SHOT WORDS KNOWN("3cm") ROWS_3_CM_HIGH), "fail");
    assert_status(judge(SHOT WORDS KNOWN("-3cm") ROWS), "fail");
    assert_status(judge(SHOT WORDS KNOWN("-3cm") "[rows]\nrange_m,path_m,time_s\n200,-19.97,2.2\n"),
                  "fail");
}
END_TEST

START_TEST(a_row_out_of_reach_fails)
{
    assert_status(judge(SHOT "ground = -10m\n" WORDS ROWS), "fail");
    assert_contains(ballref("validate my.ini").out, "not reached");
}
END_TEST

START_TEST(rows_can_be_differences_or_have_inputs_of_their_own)
{
    assert_status(judge(SHOT WORDS "[case baseline]\ngravity = 8m/s2\n"
                                   "[rows]\ntime_s,y_m\n1,-1.000\n3,-9.000\n"),
                  "pass");
    assert_status(judge(SHOT WORDS "[rows]\nin_speed_mps,range_m,path_m\n"
                                   "50,100,-20.000\n200,100,-1.250\n"),
                  "pass");
}
END_TEST

START_TEST(a_case_that_names_a_model_judges_that_model)
{
    /* Semi-implicit Euler falls g h^2 n (n + 1) / 2 in n ticks. */
    shell("mkdir cases");
    write_file("cases/log.csv", "t,x,y,note\n0,0,0.000,a\n0.1,10,-0.100,b\n1,100,-5.500,c\n");
    write_file("cases/my.ini", SHOT "model = semi-implicit\ntick-rate = 10Hz\n"
                                    "[case]\nrows = log.csv\nignore = note\n" WORDS);
    assert_status(ballref("validate cases --format json"), "pass");
    shell("sed -i.old s/semi-implicit/euler/ cases/my.ini");
    assert_status(ballref("validate cases --format json"), "fail");
}
END_TEST

START_TEST(a_case_fails_if_its_wrong_model_passes_too)
{
    const outcome told = judge(SHOT WORDS "[case wrong]\ngravity = 9.9m/s2\n" ROWS);
    assert_status(told, "pass");
    assert_near(number_at(told.json, "cases.0.wrong_share_of_allowed"), 20, 1e-3);
    assert_status(judge(SHOT WORDS "[case wrong]\ngravity = 9.999m/s2\n" ROWS), "fail");
    assert_contains(ballref("validate my.ini").out, "(gravity = 9.999m/s2) does no worse");
}
END_TEST

/* With damping d, x = v (1 - exp(-d t)) / d. */
START_TEST(a_tolerance_can_be_the_run_s_own_bound)
{
#define DAMPED SHOT "damping = 1\ntolerance = 1mm\n" WORDS "x = bound\n[rows]\ntime_s,x_m\n"
    const outcome result = judge(text_of(DAMPED "2,%.15f\n", 100 * (1 - exp(-2))));
    assert_status(result, "pass");
    const outcome run = ballref("run my.ini --duration 2s --format json");
    assert_near(number_at(result.json, "cases.0.allowed_si"),
                number_at(run.json, "rows.-1.error_m"), 0);
    assert_status(judge(text_of(DAMPED "2,%.15f\n", 100.001 * (1 - exp(-2)))), "fail");
}
END_TEST

START_TEST(a_case_saved_by_a_german_spreadsheet_reads_the_same)
{
    assert_status(judge("\xEF\xBB\xBF" SHOT WORDS "[Rows]\r\nRange (m);Path (cm)\r\n\r\n"
                        "100;-500,0\r\n200;-2000,1\r\n"),
                  "pass");
}
END_TEST

static const char *const BAD[][2] = {
    {SHOT ROWS, "my.ini: a case needs 'origin'"},
    {SHOT "[case]\norigin = a\n" ROWS, "my.ini: a case needs 'reason'"},
    {SHOT WORDS, "either below [rows] or in the file"},
    {SHOT "[case]\ntitel = a\n" WORDS ROWS,
     "my.ini:5: titel: unknown in [case]; did you mean 'title'"},
    {SHOT "[case]\nevidence = prooved\n" WORDS ROWS, "my.ini: evidence: "},
    {SHOT WORDS "time = bound\n" ROWS, "my.ini:8: time: only a position"},
    {SHOT WORDS "path = 2\n" ROWS, "my.ini:8: path: '2' needs a unit"},
    {SHOT WORDS "path = -2cm\n" ROWS, "my.ini:8: path: '-2cm' is negative"},
    {SHOT WORDS "path = 1cm\npath = 1m\n" ROWS, "my.ini:9: path: it is given on line 8 too"},
    {SHOT WORDS "windage = 1cm\n" ROWS, "my.ini:8: windage: the rows have no such column"},
    {SHOT WORDS "[tolerance input]\nbc = 1\n" ROWS, "my.ini:8: "},
    {SHOT WORDS "[tolerance inputs]\nsped = 1m/s\n" ROWS, "my.ini:9: unknown key 'sped'"},
    {SHOT WORDS "[known]\npath = 1cm\n" ROWS, "my.ini:9: path: a disagreement needs its"},
    {SHOT WORDS "[rows]\nrange_m,pth_m\n1,2\n", "my.ini:9: column 'pth_m': unknown quantity"},
    {SHOT WORDS "[rows]\nrange_m,path\n1,2\n", "my.ini:9: column 'path': it needs a unit"},
    {SHOT WORDS "[rows]\nrange_m,path_m\n1,2\n2,x\n3,4\n", "my.ini:11: column 'path_m': 'x'"},
    {SHOT WORDS "[rows]\nrange_m,path_m,speed_mps\n1,2,\n", "column 'speed_mps': it is empty"},
    {SHOT WORDS "[rows]\npath_m,speed_mps\n1,2\n", "my.ini:9: the columns must be a range or"},
    {SHOT WORDS "[rows]\nrange_m,path_m\n-1,2\n", "my.ini:10: the range is negative"},
    {SHOT WORDS ROWS "[known]\ncause = late\n", "my.ini:13: text below the rows"},
    {"drag = G7\nspeed = 800m/s\n" WORDS ROWS, "my.ini: bc"},
};

START_TEST(a_faulty_case_is_named_and_nothing_is_printed)
{
    const outcome result = judge(BAD[_i][0]);
    assert_contains(result.err, BAD[_i][1]);
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.out, "");
}
END_TEST

START_TEST(a_folder_without_cases_is_no_pass)
{
    ck_assert_int_eq(ballref("validate .").status, 2);
    ck_assert_int_eq(ballref("validate missing").status, 2);
}
END_TEST

START_TEST(the_report_keeps_a_users_words_as_text)
{
    write_file("<a> `b`.ini", SHOT "[case]\ntitle = <script>'`\nnote = a & b\n" WORDS ROWS);
    const outcome result = ballref("validate . --out out/report --plot case.png");
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *page = read_file("out/report/index.html");
    assert_contains(page, "&lt;a&gt; `b` <span>&lt;script&gt;&#39;`");
    assert_contains(page, "a &amp; b");
    assert_contains(read_file("out/report/case-01--a---b-.svg"), "&lt;script>'`");
    assert_contains(read_file("out/report/case-01--a---b-.csv"), "range_m,published_path_m,");
    assert_contains(read_file("case.png"), "PNG");
}
END_TEST

START_TEST(without_gnuplot_the_numbers_still_come)
{
    write_file("my.ini", SHOT WORDS ROWS);
    const outcome result = shell("PATH=/nowhere \"$BALLREF\" validate my.ini --out report");
    ck_assert_int_eq(result.status, 3);
    assert_contains(result.out, "Passed: 1.");
    assert_contains(result.err, "cannot run gnuplot");
    ck_assert(!strstr(read_file("report/index.html"), "<img"));
    assert_contains(read_file("report/overview.csv"), "my,pass");
}
END_TEST

START_TEST(the_report_is_never_written_over_an_input)
{
    const char *rows = "range_m,path_m\n100,-5.00\n";
    write_file("overview.csv", rows);
    write_file("my.ini", SHOT "[case]\nrows = overview.csv\n" WORDS);
    ck_assert_int_eq(ballref("validate my.ini --out .").status, 2);
    ck_assert_str_eq(read_file("overview.csv"), rows);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_cell_may_be_off_by_one_printed_digit_and_no_more);
    tcase_add_test(tests, a_tolerance_is_the_sum_of_its_terms_and_of_the_doubtful_inputs);
    tcase_add_test(tests, a_known_disagreement_fails_once_its_size_changes);
    tcase_add_test(tests, a_row_out_of_reach_fails);
    tcase_add_test(tests, rows_can_be_differences_or_have_inputs_of_their_own);
    tcase_add_test(tests, a_case_that_names_a_model_judges_that_model);
    tcase_add_test(tests, a_case_fails_if_its_wrong_model_passes_too);
    tcase_add_test(tests, a_tolerance_can_be_the_run_s_own_bound);
    tcase_add_test(tests, a_case_saved_by_a_german_spreadsheet_reads_the_same);
    tcase_add_loop_test(tests, a_faulty_case_is_named_and_nothing_is_printed, 0, COUNT(BAD));
    tcase_add_test(tests, a_folder_without_cases_is_no_pass);
    tcase_add_test(tests, the_report_keeps_a_users_words_as_text);
    tcase_add_test(tests, without_gnuplot_the_numbers_still_come);
    tcase_add_test(tests, the_report_is_never_written_over_an_input);
}
