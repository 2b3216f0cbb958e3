#include "output/sheet.h"
#include "../support/support.h"

#include <stdlib.h>

static const sheet_column COLUMNS[] = {
    {"name", "Name", KIND_TEXT}, {"range", "Range", KIND_DISTANCE},   {"path", "Path", KIND_OFFSET},
    {NULL, "Hold", KIND_MOA},    {"latitude", NULL, KIND_COORDINATE}, {"hit", "Hit", KIND_FLAG}};

static void release_sheet(void *rows)
{
    sheet_free(rows);
}

static void release_json(void *json)
{
    json_decref(json);
}

static void fill(sheet *rows, const char *name)
{
    sheet_add_text(rows, name);
    sheet_add_all(rows, (double[]){914.4, -0.254, M_PI / 10800, M_PI / 4, 1}, 5);
    sheet_add_text(rows, NULL);
    sheet_add_all(rows, (double[]){NAN, -1e-9, INFINITY, -0.0, 0}, 5);
}

static sheet *example(const char *name)
{
    sheet *rows = keep(SHEET_OF(COLUMNS), release_sheet);
    fill(rows, name);
    return rows;
}

#define WRITTEN(call) (out = fopen("written", "w"), (call), fclose(out), read_file("written"))

static json_t *parsed(const char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    ck_assert_msg(json, "not JSON: %s", text);
    return keep(json, release_json);
}

START_TEST(a_table_is_aligned_in_the_chosen_units)
{
    FILE *out = NULL;
    ck_assert_str_eq(WRITTEN(sheet_write_table(example("\xC3\xA9\n1"), out, true)),
                     "Name   Range    Path  Hold  Hit\n"
                     "          yd      in   MOA\n"
                     "\xC3\xA9 1   1000.0  -10.00  1.00  yes\n"
                     "-          -    0.00     -   no\n");
}
END_TEST

START_TEST(csv_is_si_and_keeps_text_as_text)
{
    FILE *out = NULL;
    const char *csv = WRITTEN(sheet_write_csv(example("=1+\"a\",b"), out));
    assert_contains(csv, "name,range_m,path_m,latitude_deg,hit\n\"'=1+\"\"a\"\",b\",914.");
    assert_contains(csv, ",45,true\n,,-1");
    assert_contains(csv, ",0,false\n");
}
END_TEST

START_TEST(every_json_form_says_the_same)
{
    FILE *out = NULL;
    json_t *head = parsed("{\"air\": {\"density_kgm3\": 1.225}}");
    const sheet *rows = example("a\"\n\xFF");
    const char *whole = WRITTEN(sheet_write_json(rows, out, head, "rows"));
    sheet *streamed = SHEET_OF(COLUMNS);
    ck_assert_str_eq(WRITTEN((sheet_stream_json(streamed, out, head, "rows"),
                              fill(streamed, "a\"\n\xFF"), sheet_free(streamed))),
                     whole);
    json_t *const forms[] = {value_at(parsed(whole), "rows"),
                             keep(sheet_to_json(rows), release_json)};
    for (int i = 0; i < COUNT(forms); i++) {
        ck_assert_str_eq(string_at(forms[i], "0.name"), "a\"\n\xEF\xBF\xBD");
        assert_near(number_at(forms[i], "0.range_m"), 914.4, 0);
        ck_assert(json_is_true(value_at(forms[i], "0.hit")));
        ck_assert(json_is_null(value_at(forms[i], "1.range_m")));
    }
    assert_near(number_at(parsed(whole), "air.density_kgm3"), 1.225, 0);
}
END_TEST

START_TEST(streamed_csv_loses_no_digit_and_keeps_no_row)
{
    enum { ROWS = 5000 };
    static double values[ROWS];
    gsl_rng *source = random_source(1);
    FILE *out = fopen("rows.csv", "w");
    sheet *rows = sheet_new(&(sheet_column){"x", NULL, KIND_POSITION}, 1);
    sheet_stream_csv(rows, out);
    for (int i = 0; i < ROWS; i++) {
        values[i] = uniform(source, -1, 1) * pow(10, uniform(source, -30, 30));
        sheet_add(rows, values[i]);
    }
    ck_assert_uint_eq(sheet_row_count(rows), 0);
    sheet_free(rows);
    fclose(out);
    char *next = strchr(read_file("rows.csv"), '\n');
    for (int i = 0; i < ROWS; i++) {
        assert_near(strtod(next, &next), values[i], 0);
    }
}
END_TEST

START_TEST(lengths_are_spelled_in_the_unit_that_suits)
{
    static const struct {
        double metres;
        bool imperial;
        const char *text;
    } CASES[] = {{0.412, false, "41 cm"},   {2e-5, false, "0.02 mm"},    {0.033, true, "1.3 in"},
                 {0.9996, false, "1 m"},    {-15.134, false, "-15.1 m"}, {3e-9, true, "3 nm"},
                 {1234.4, false, "1234 m"}, {914.4, true, "1000 yd"},    {NAN, false, "-"}};
    for (int i = 0; i < COUNT(CASES); i++) {
        const spelling spelled = spell_length(CASES[i].metres, CASES[i].imperial);
        ck_assert_str_eq(spelled.text, CASES[i].text);
    }
    const spelling standard = spell_quantity(288.15, KIND_TEMPERATURE, true);
    ck_assert_str_eq(standard.text, "59.0 F");
}
END_TEST

START_TEST(markup_and_bad_bytes_stay_text_in_html)
{
    FILE *out = NULL;
    assert_contains(WRITTEN(sheet_write_html(example("<b>&\"'"), out, false)),
                    "<td>&lt;b&gt;&amp;&quot;&#39;</td>");
    ck_assert_str_eq(WRITTEN(text_write_xml(out, "\x01\xC0\x80\xE2\x82\xAC\xE2")),
                     " \xEF\xBF\xBD\xEF\xBF\xBD\xE2\x82\xAC\xEF\xBF\xBD");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_table_is_aligned_in_the_chosen_units);
    tcase_add_test(tests, csv_is_si_and_keeps_text_as_text);
    tcase_add_test(tests, every_json_form_says_the_same);
    tcase_add_test(tests, streamed_csv_loses_no_digit_and_keeps_no_row);
    tcase_add_test(tests, lengths_are_spelled_in_the_unit_that_suits);
    tcase_add_test(tests, markup_and_bad_bytes_stay_text_in_html);
}
