/* `ballref check` and `ballref vectors` as users run them. */
#include "../support/oracle.h"

#include "core/drag_curve.h"

#define SHOT "check --drag none --gravity 10m/s2 --speed 100m/s "

/* y = -5 t^2 exactly, and the same 2 cm too low at its end. */
static void write_logs(void)
{
    write_file("good.csv",
               "t,x,y\n0,0,0\n0.1,10.000,-0.050\n0.2,20.000,-0.200\n0.3,30.000,-0.450\n");
    write_file("<bad>.csv",
               "t,x,y\n0,0,0\n0.1,10.000,-0.050\n0.2,20.000,-0.200\n0.3,30.000,-0.470\n");
}

START_TEST(the_c_logger_makes_the_example_and_its_fault_is_found)
{
    const char *ini = source_path("examples/unity-shot.ini");
    const outcome fresh = shell("${CC:-cc} '%s' -lm -o logger && ./logger | "
                                "\"$BALLREF\" check '%s' --axes unity --log - --format json",
                                source_path("examples/loggers/logger.c"), ini);
    const outcome shipped = ballref("check '%s' --axes unity --format json --log '%s'", ini,
                                    source_path("examples/unity-shot.csv"));

    ck_assert(fresh.status == 1 && shipped.status == 1);
    ck_assert_int_eq((int)json_array_size(value_at(fresh.json, "findings")), 1);
    ck_assert_str_eq(string_at(fresh.json, "findings.0.cause"), "damping");
    assert_near(number_at(fresh.json, "findings.0.value"), 0.05, 1e-5);
    ck_assert_str_eq(string_at(fresh.json, "precision"), "float32");
    assert_contains(fresh.out, "\"unity\"");
    assert_near(number_at(shipped.json, "max_miss_m"), number_at(fresh.json, "max_miss_m"), 1e-4);
}
END_TEST

START_TEST(the_exit_status_is_the_verdict)
{
    write_logs();
    const outcome good = ballref(SHOT "--log good.csv");
    const outcome bad = ballref(SHOT "--log '<bad>.csv' --format json");

    ck_assert(good.status == 0 && bad.status == 1);
    assert_contains(good.out, "PASS");
    assert_contains(good.out, "without a unit are in metres");
    ck_assert(json_is_false(value_at(bad.json, "pass")));
    assert_near(number_at(bad.json, "max_miss_m"), 0.02, 1e-7);
    ck_assert_int_eq(ballref(SHOT "--log '<bad>.csv' --within 3cm").status, 0);
}
END_TEST

START_TEST(several_logs_give_junit_csv_and_a_plot)
{
    write_logs();
    const char *both = SHOT "--log good.csv --log '<bad>.csv'";
    const outcome result = ballref("%s --format json --junit out.xml --plot out.svg", both);

    ck_assert_int_eq(result.status, 1);
    ck_assert(json_is_true(value_at(result.json, "logs.0.pass")));
    assert_contains(read_file("out.xml"), "tests=\"2\" failures=\"1\"");
    assert_contains(read_file("out.xml"), "name=\"&lt;bad&gt;.csv\">\n    <failure message=\"FAIL");
    assert_contains(read_file("out.svg"), "good.csv");
    assert_contains(ballref("%s --format csv", both).out, "\n<bad>.csv,5,");
}
END_TEST

START_TEST(a_published_table_stands_beside_the_log_and_the_reference)
{
    write_logs();
    write_file("table.csv", "Range (m),Path (cm)\n25,-31\n40,-80\n");
    const outcome result = ballref(SHOT "--log good.csv --published table.csv --format json");

    assert_near(number_at(result.json, "published.0.log_path_m"), -0.325, 1e-9);
    assert_near(number_at(result.json, "published.0.reference_path_m"), -0.3125, 1e-7);
    assert_near(number_at(result.json, "published.0.published_path_m"), -0.31, 1e-9);
    ck_assert(json_is_null(value_at(result.json, "published.1.log_path_m")));
}
END_TEST

static const char *const BAD[][3] = {
    {"t,x,y\n0,0,0\n0.1,10,oops\n0.2,20,-0.2\n", "", "log.csv:3: column 'y'"},
    {"t,x,y\n0,0,0\n0.2,20,-0.2\n0.1,10,-0.1\n", "", "log.csv:4: the time does not advance"},
    {"t,x,y\n0,0,0\n", "", "at least two rows"},
    {"t,x,y\n0,1,1\n1,1,1\n", "", "never moves"},
    {"tick,x,y\n0,0,0\n1,2,0\n", "", "needs a tick-rate"},
    {"a,b,c\n0,0,0\n1,2,0\n", "", "--columns"},
    {"Range,Path\n0,0\n100,-5\n", "", "needs a unit"},
    {"t,x,y\n0,0,0\n1,2,0\n", "--axes unty", "unity"},
    {"t,x,y\n0,0,0\n1,2,0\n", "--columns t,x:kg,y", "kg"},
    {"t,x,y\n0,0,0\n1,2,0\n", "--within 1", "--within"},
};

START_TEST(bad_input_exits_2_with_its_cause_and_no_result)
{
    write_file("log.csv", BAD[_i][0]);
    const outcome result = ballref(SHOT "--log log.csv %s", BAD[_i][1]);
    ck_assert(result.status == 2 && !*result.out);
    assert_contains(result.err, BAD[_i][2]);
}
END_TEST

static double input_of(json_t *vector, const char *name)
{
    return json_number_value(value_at(vector, name)); /* 0 for null */
}

static json_t *vector_named(json_t *cases, const char *name)
{
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (strcmp(string_at(json_array_get(cases, i), "name"), name) == 0) {
            return json_array_get(cases, i);
        }
    }
    ck_abort_msg("there is no case %s", name);
    return NULL;
}

/* As another project would use them: from the exported inputs alone, with a solver of its own. */
START_TEST(an_independent_solver_meets_the_vectors)
{
    json_t *cases = value_at(ballref("vectors --format json").json, "cases");
    int met = 0;

    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *at = json_array_get(cases, i);
        const char *drag = string_at(at, "drag");
        if (input_of(at, "humidity") > 0 || input_of(at, "cant_rad") != 0 ||
            input_of(at, "gravity_mps2") != 9.80665) {
            continue;
        }
        const oracle_shot shot = {*drag != 'G'     ? -1
                                  : drag[1] == '1' ? BREF_G1
                                                   : BREF_G7,
                                  .rotating = json_is_number(value_at(at, "latitude_rad")),
                                  .bc = input_of(at, "bc"),
                                  .air_friction = input_of(at, "air_friction"),
                                  .damping = input_of(at, "damping"),
                                  .speed = input_of(at, "muzzle_speed_mps"),
                                  .elevation =
                                      input_of(at, "elevation_rad") + input_of(at, "incline_rad"),
                                  .altitude = input_of(at, "altitude_m"),
                                  .temperature = input_of(at, "temperature_k"),
                                  .pressure = input_of(at, "pressure_pa"),
                                  .wind_speed = input_of(at, "wind_speed_mps"),
                                  .wind_from = input_of(at, "wind_from_rad"),
                                  .latitude = input_of(at, "latitude_rad"),
                                  .azimuth = input_of(at, "azimuth_rad")};
        oracle flight = oracle_start(&shot);
        const bref_row last = {number_at(at, "rows.-1.time_s"),
                               .position = {number_at(at, "rows.-1.x_m"),
                                            number_at(at, "rows.-1.y_m"),
                                            number_at(at, "rows.-1.z_m")}};
        assert_near(oracle_distance(&flight, &last, false), 0, 2e-6);
        met++;
    }
    ck_assert_int_ge(met, 27);
}
END_TEST

START_TEST(each_vector_fails_code_that_lacks_its_effect_or_reverses_it)
{
    json_t *cases = value_at(ballref("vectors --format json --within 1m").json, "cases");
    for (size_t i = 1; i < json_array_size(cases); i++) {
        json_t *at = json_array_get(cases, i);
        for (int k = 0; k < 2; k++) {
            const char *name = json_string_value(value_at(at, k ? "mirror" : "baseline"));
            json_t *other = name ? vector_named(cases, name) : NULL;
            ck_assert(
                !other ||
                hypot(number_at(at, "rows.-1.path_m") - number_at(other, "rows.-1.path_m"),
                      number_at(at, "rows.-1.windage_m") - number_at(other, "rows.-1.windage_m")) >
                    number_at(at, "tolerance_m"));
        }
    }
    ck_assert_str_eq(shell("\"$BALLREF\" vectors --format csv | grep -c ^g7,").out, "9\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_c_logger_makes_the_example_and_its_fault_is_found);
    tcase_add_test(tests, the_exit_status_is_the_verdict);
    tcase_add_test(tests, several_logs_give_junit_csv_and_a_plot);
    tcase_add_test(tests, a_published_table_stands_beside_the_log_and_the_reference);
    tcase_add_loop_test(tests, bad_input_exits_2_with_its_cause_and_no_result, 0, COUNT(BAD));
    tcase_add_test(tests, an_independent_solver_meets_the_vectors);
    tcase_add_test(tests, each_vector_fails_code_that_lacks_its_effect_or_reverses_it);
}
