/* The names, formats and exit statuses that other people's scripts rely on. */
#include "samples.h"

#include <stdlib.h>

static outcome succeeding(const char *line, const char *more)
{
    const outcome result = shell("%s %s", line, more);
    ck_assert_msg(result.status == 0, "%s %s: exit status %d: %.500s", line, more, result.status,
                  result.err);
    return result;
}

START_TEST(every_command_has_a_sample)
{
    const char *help = strstr(ballref("--help").out, "Commands:\n");
    int count = 0;

    for (const char *line = strchr(help, '\n'); line[1] == ' '; line = strchr(line + 1, '\n')) {
        count++;
    }
    ck_assert_int_eq(count, SAMPLE_COUNT + 1); /* `export` has no rows or plot: see tests/export */
}
END_TEST

START_TEST(json_is_one_document_with_the_promised_names)
{
    const outcome result = succeeding(sample_line(_i), "--format json");

    ck_assert_msg(json_is_object(result.json), "not JSON: %.500s", result.out);
    for (const char *name = SAMPLES[_i].names; *name; name += *name == ' ') {
        const int length = (int)strcspn(name, " ");
        value_at(result.json, text_of("%.*s", length, name));
        name += length;
    }
}
END_TEST

START_TEST(csv_is_one_table_and_ignores_the_units_of_tables)
{
    const char *line = sample_line(_i);
    const char *csv = succeeding(line, "--format csv --units imperial").out;

    write_file("result.csv", csv);
    succeeding("python3 -c \"import csv; rows = list(csv.reader(open('result.csv'))); "
               "assert len(rows) > 1 and len({len(row) for row in rows}) == 1\"",
               "");
    const char *metric = succeeding(line, "--format csv").out;
    ck_assert_int_eq(strncmp(csv, metric, strcspn(csv, "\n") + 1), 0);
}
END_TEST

START_TEST(csv_has_the_rows_of_the_json_to_the_last_digit)
{
    const char *line = text_of("%s --earth wgs84 --latitude 45deg --azimuth 10deg", sample_line(0));
    json_t *row = value_at(succeeding(line, "--format json").json, "rows.-1");
    const char *name = succeeding(line, "--format csv | sed -n '1p;$p'").out;
    char *cell = strchr(name, '\n');
    size_t count = 0;

    for (; *cell && cell[1]; count++) {
        const int length = (int)strcspn(name, ",\r\n");
        const double expected = number_at(row, text_of("%.*s", length, name));
        ck_assert_double_eq(strtod(cell + 1, &cell), expected);
        name += length + 1;
    }
    ck_assert_uint_eq(count, json_object_size(row));
    assert_near(number_at(row, "latitude_deg"), 45, 0.01);
    assert_near(number_at(row, "longitude_deg"), 0, 0.01);
    assert_near(number_at(row, "altitude_m"), 0, 1);
}
END_TEST

START_TEST(a_log_is_csv_from_tick_zero)
{
    const char *start = "t,x,y,z,vx,vy,vz\n0,0,0,0,10,0,0\n";
    const outcome log = ballref("tick --model euler --drag none --speed 10m/s --duration 1s");
    ck_assert_int_eq(strncmp(log.out, start, strlen(start)), 0);
}
END_TEST

START_TEST(out_of_reach_exits_1)
{
    const char *throw = "run --drag none --speed 10m/s --gravity 10m/s2 --format json";
    const outcome target = ballref("%s --target 11m,0", throw);
    const outcome range = ballref("%s --elevation 45deg --ground 0 --range 20m --step 3m", throw);

    ck_assert(target.status == 1 && !*target.out);
    assert_contains(target.err, "out of reach");
    ck_assert_int_eq(range.status, 1);
    assert_near(number_at(range.json, "rows.3.range_m"), 9, 1e-6);
    ck_assert_double_le(number_at(range.json, "rows.-1.range_m"), 10 + 1e-6);
}
END_TEST

START_TEST(help_goes_to_standard_output_only_when_it_is_asked_for)
{
    const outcome help = shell("%s --help", sample_line(_i));
    ck_assert(help.status == 0 && !*help.err);
    assert_contains(help.out, "Examples:\n  ballref ");
}
END_TEST

static const char *const MISUSES[][2] = {
    {"--format xml", "--format: 'xml'"},
    {"--format", "--format: it needs a value"},
    {"--units furlongs", "--units: 'furlongs'"},
    {"--plot shot.jpg", "--plot: 'shot.jpg'"},
    {"--fromat json", "did you mean '--format'"},
    {"--sped 1m/s", "sped"},
    {"--speed 2700", "speed"},
    {"no-such-file.ini", "no-such-file.ini"},
};

START_TEST(a_misused_option_is_refused)
{
    const char *line = sample_line(_i);
    for (int i = 0; i < COUNT(MISUSES); i++) {
        assert_refused(shell("%s %s", line, MISUSES[i][0]), MISUSES[i][1]);
    }
}
END_TEST

START_TEST(a_file_that_is_no_scenario_is_refused)
{
    static const char *const makers[] = {"mkdir bad.ini", "cp \"$BALLREF\" bad.ini",
                                         "echo 'speed = fast' >bad.ini", "echo '[' >bad.ini"};
    write_sample_inputs();
    for (int i = 0; i < COUNT(makers); i++) {
        assert_refused(
            shell("rm -rf bad.ini; %s; \"$BALLREF\" %s bad.ini", makers[i], SAMPLES[_i].command),
            "bad.ini");
    }
}
END_TEST

START_TEST(a_missing_or_unknown_command_is_refused)
{
    assert_refused(ballref("%s", ""), "Usage:");
    assert_refused(ballref("rnu"), "unknown command 'rnu'; did you mean 'run'?");
    assert_refused(ballref("help nothing"), "unknown command 'nothing'");
}
END_TEST

START_TEST(a_key_that_cannot_act_on_the_model_gets_a_remark)
{
    assert_contains(shell("%s --model hitscan --substeps 4", sample_line(0)).err,
                    "substeps cannot act");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_key_that_cannot_act_on_the_model_gets_a_remark);
    tcase_add_test(tests, every_command_has_a_sample);
    tcase_add_loop_test(tests, json_is_one_document_with_the_promised_names, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tests, csv_is_one_table_and_ignores_the_units_of_tables, 0, SAMPLE_COUNT);
    tcase_add_test(tests, csv_has_the_rows_of_the_json_to_the_last_digit);
    tcase_add_test(tests, a_log_is_csv_from_tick_zero);
    tcase_add_test(tests, out_of_reach_exits_1);
    tcase_add_loop_test(tests, help_goes_to_standard_output_only_when_it_is_asked_for, 0,
                        SAMPLE_COUNT);
    tcase_add_loop_test(tests, a_misused_option_is_refused, 0, SAMPLE_COUNT);
    tcase_add_loop_test(tests, a_file_that_is_no_scenario_is_refused, 0, SAMPLES_WITH_INPUT);
    tcase_add_test(tests, a_missing_or_unknown_command_is_refused);
}
