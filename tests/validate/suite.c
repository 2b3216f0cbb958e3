/* The cases that come with ballref: that they hold, and that they could fail. */
#include "../support/support.h"

#include <stdlib.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static size_t count_cases(json_t *json, const char *start, const char *status)
{
    size_t count = 0;
    size_t index = 0;
    json_t *item = NULL;
    json_array_foreach(value_at(json, "cases"), index, item)
    {
        count += starts_with(string_at(item, "case"), start) &&
                 starts_with(string_at(item, "status"), status);
    }
    return count;
}

START_TEST(no_case_fails_and_the_best_sources_are_met)
{
    const outcome result = ballref("validate --format json");
    ck_assert_msg(result.status == 0, "%s%s", result.err, ballref("validate | grep FAIL").out);
    ck_assert_uint_eq(count_cases(result.json, "jbm/g1-", "pass"), 3);
    ck_assert_uint_eq(count_cases(result.json, "jbm/g7-calm", "pass"), 1);
    ck_assert_uint_eq(count_cases(result.json, "nasa/", "pass"), 7);
    ck_assert_uint_ge(count_cases(result.json, "engines/", "pass"), 33);
    ck_assert_uint_eq(count_cases(result.json, "measured/radar-", "pass"), 2);
    ck_assert_uint_eq(count_cases(result.json, "calculators/explorer-g6", "pass"), 1);
    ck_assert_uint_ge(count_cases(result.json, "jbm/", "") +
                          count_cases(result.json, "makers/", "") +
                          count_cases(result.json, "calculators/", ""),
                      35);
}
END_TEST

START_TEST(the_summary_is_a_few_lines_that_count_engine_logs_apart)
{

    json_t *json = ballref("validate --format json").json;
    const size_t engines = count_cases(json, "engines/", "");

    ck_assert_int_le(strtol(shell("\"$BALLREF\" validate | wc -l").out, NULL, 10), 12);
    assert_contains(ballref("validate").out,
                    text_of("Cases of the reference: %zu.", count_cases(json, "", "") - engines));
    assert_contains(ballref("validate").out, text_of("test the presets: %zu.", engines));
    assert_contains(ballref("validate --each").out, "musket-balls: speed 16 m/s. Unexplained.");
}
END_TEST

START_TEST(every_measured_flight_has_a_wrong_model)
{
    json_t *json = ballref("validate '%s' --format json", source_path("validation/measured")).json;
    size_t index = 0;
    json_t *item = NULL;

    ck_assert_uint_ge(count_cases(json, "", ""), 6);
    json_array_foreach(value_at(json, "cases"), index, item)
    {
        ck_assert_str_eq(string_at(item, "evidence"), "measured");
        ck_assert_double_gt(number_at(item, "wrong_share_of_allowed"), 1.5);
    }
}
END_TEST

START_TEST(a_measured_flight_s_constant_comes_from_its_first_rows_alone)
{
    static const struct {
        const char *name, *key;
        int rows;
    } FITS[] = {{"radar-65-123gr", "bc", 6},
                {"radar-338-285gr", "bc", 6},
                {"soccer-ball", "cd", 22},
                {"table-tennis-ball", "cd", 15}};
    const char *path = source_path(text_of("validation/measured/%s.ini", FITS[_i].name));
    const char *stated = shell("sed -n 's/^%s = //p' '%s'", FITS[_i].key, path).out;

    shell("sed '1,/^.rows/d' '%s' | head -n %d >first.csv", path, FITS[_i].rows + 1);
    json_t *fit =
        ballref("fit '%s' --to %s --measured first.csv --format json", path, FITS[_i].key).json;
    assert_near(number_at(fit, "value"), strtod(stated, NULL), 0.0001);
}
END_TEST

/* The cases, and an edit to their inputs that must fail every one. */
static const char *const PLANTED[][2] = {
    {"jbm/g1-*", "s/^bc = 0.5$/bc = 0.5001/"},
    {"jbm/g1-*", "/^air = uniform/d"},
    {"jbm/g7-humid-* jbm/*saturated*", "/^humid-sound/d"},
    {"jbm/*spin*", "s/^twist = /twist = -/"},
    {"makers/federal-* makers/hornady-8*", "/^atmosphere = metro/d"},
    {"calculators/lob-coriolis-*", "s/^latitude = 45/latitude = 46/"},
    {"nasa/case[16789]*", "s/^earth = wgs84/earth = sphere/"},
    {"nasa/case[4-9]*", "s/^cd = 0.1$/cd = 0.10001/"},
    {"air/icao-* air/us-* air/pdas-*", "s/^duration/sea-level-pressure = 101300Pa\\\n&/"},
};

START_TEST(a_small_planted_error_fails_the_cases)
{
    const outcome edited =
        shell("here=$PWD; cd '%s' && for f in %s; do sed '%s' $f >\"$here/${f#*/}\"; done",
              source_path("validation"), PLANTED[_i][0], PLANTED[_i][1]);
    ck_assert_int_eq(edited.status, 0);
    const outcome result = ballref("validate . --format json");
    ck_assert_msg(result.status == 1, "%s: %s", PLANTED[_i][1], result.err);
    ck_assert_uint_eq(count_cases(result.json, "", "fail"), count_cases(result.json, "", ""));
}
END_TEST

static const char *const FIGURES[] = {
    "claim",        "overview",       "flat-earth",   "convergence",    "cost",
    "frame-rate",   "float32",        "engines",      "tutorial-rates", "drag-bands",
    "closed-forms", "impact-layers",  "impact-depth", "impact-exit",    "impact-tunnelling",
    "impact-burst", "impact-ricochet"};
static const char *const TABLES[] = {"evidence", "tutorial-split", "tutorial-slips",
                                     "impact-hit-tests", "impact-duel"};

static void assert_data_offered(const char *page, const char *name)
{
    assert_contains(page, text_of("href=\"%s.csv\"", name));
    const char *rows = strchr(read_file(text_of("report/%s.csv", name)), '\n');
    ck_assert_msg(rows && strpbrk(rows, "123456789"), "%s.csv has no numbers", name);
}

START_TEST(the_report_has_every_section_and_every_file_that_it_links_to)
{
    const outcome result = ballref("validate --out report");
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *page = read_file("report/index.html");
    assert_contains(page, "Known disagreements");
    assert_contains(page, "</h1>\n<h2 id=\"section-1\">The standard G1 and G7 tables are met to");
    assert_contains(page, "What this does not show");
    for (int i = 0; i < COUNT(FIGURES); i++) {
        assert_contains(page, text_of("src=\"%s.svg\"", FIGURES[i]));
        assert_contains(read_file(text_of("report/%s.svg", FIGURES[i])), "</svg>");
        assert_data_offered(page, FIGURES[i]);
    }
    for (int i = 0; i < COUNT(TABLES); i++) {
        assert_data_offered(page, TABLES[i]);
    }
    for (const char *link = strstr(page, "href=\"#"); link; link = strstr(link, "href=\"#")) {
        link += strlen("href=\"#");
        assert_contains(page, text_of("id=\"%.*s\"", (int)strcspn(link, "\""), link));
    }
    ck_assert_str_eq(
        shell("cd report; grep -oE '(src|href)=\"[^#\"]+' index.html | cut -d'\"' -f2 | "
              "while read -r f; do test -s \"$f\" || echo \"$f\"; done")
            .out,
        "");
}
END_TEST

START_TEST(a_moved_program_finds_the_data_beside_it)
{
    const outcome result = shell("mkdir -p bin share/ballref/validation && cp \"$BALLREF\" bin && "
                                 "cp '%s' share/ballref/validation && bin/ballref validate",
                                 source_path("validation/spin/litz-drift.ini"));
    assert_contains(result.out, "Cases: 1. Passed: 1.");
    ck_assert_int_eq(shell("BALLREF_DATA=nowhere bin/ballref validate").status, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_case_fails_and_the_best_sources_are_met);
    tcase_add_loop_test(tests, a_small_planted_error_fails_the_cases, 0, COUNT(PLANTED));
    tcase_add_test(tests, the_report_has_every_section_and_every_file_that_it_links_to);
    tcase_add_test(tests, the_summary_is_a_few_lines_that_count_engine_logs_apart);
    tcase_add_test(tests, every_measured_flight_has_a_wrong_model);
    tcase_add_loop_test(tests, a_measured_flight_s_constant_comes_from_its_first_rows_alone, 0, 4);
    tcase_add_test(tests, a_moved_program_finds_the_data_beside_it);
}
