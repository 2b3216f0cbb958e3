/* A bc from measurements. */
#include "../game/games.h"

#include <gsl/gsl_randist.h>
#include <stdio.h>

#define ZEROED "--drag G7 --speed 800m/s --zero 100m --sight-height 5cm"

static outcome fit_table(const char *table, const char *options)
{
    write_file("m.csv", table);
    return ballref("fit --to bc --measured m.csv --format json %s", options);
}

/* W1 and W2 are an independent solver's answers. */
START_TEST(one_known_answer_gives_its_bc)
{
    static const char *const tables[] = {
        "range_m,speed_mps\n1000,317.159122\n", "range_m,time_s\n1000,2.03374048\n",
        "range_m,path_m\n1000,-15.13401819\n", "range_m,drop_cm\n1000,1513.401819\n",
        "range_m,drop_mrad\n1000,-15.13286293\n"};
    const outcome run = fit_table(tables[_i], "--drag G7 --speed 800m/s");

    ck_assert_msg(run.status == 0, "%s", run.err);
    assert_near(number_at(run.json, "value"), 0.243, 1e-7);
    ck_assert(json_is_true(value_at(run.json, "from_rounding")));
}
END_TEST

START_TEST(two_chronographs_need_no_muzzle_speed)
{
    const outcome run =
        fit_table("Test day\r\n\r\nDistance (m);Velocity (m/s)\r\n800;325,220585\r\n"
                  "400;\r\n0;940,000000\r\n",
                  "--drag G1");

    assert_near(number_at(run.json, "value"), 0.304, 1e-7);
    assert_near(number_at(run.json, "speed_mps"), 940, 1e-5);
}
END_TEST

/* The maker rounds its bc, and its table is met to 0.5 %. */
START_TEST(a_maker_s_speeds_give_its_quoted_bc)
{
    const outcome run =
        ballref("fit --to bc --drag G1 --atmosphere metro --format json --plot a.svg "
                "--measured '%s'",
                source_path("examples/measured-speeds.csv"));

    assert_near(number_at(run.json, "value"), 0.505, 0.003);
    assert_contains(read_file("a.svg"), "Residuals of bc");
}
END_TEST

typedef enum noise { SPEEDS, SPEEDS_AND_MUZZLE, PATHS_EVEN, PATHS_GROWING, NOISE_COUNT } noise;

static void write_noisy(const bref_trajectory *truth, noise kind, gsl_rng *source)
{
    FILE *file = fopen("m.csv", "w");

    ck_assert_ptr_nonnull(file);
    fputs(kind < PATHS_EVEN ? "range_m,speed_mps\n" : "range_m,path_m\n", file);
    for (const bref_row *row = truth->rows + 1; row <= last_row(truth); row++) {
        const double sd = kind < PATHS_EVEN ? 2 : kind == PATHS_EVEN ? 0.02 : 1e-4 * row->range;
        fprintf(file, "%g,%.6f\n", row->range,
                (kind < PATHS_EVEN ? row->speed : row->path) + gsl_ran_gaussian(source, sd));
    }
    fclose(file);
}

START_TEST(the_interval_holds_the_true_bc_95_times_in_100)
{
    const bref_trajectory *truth = fly(W1 "|range=800m");
    const bref_scenario *known =
        scenario_of("drag=G7%s", _i == SPEEDS_AND_MUZZLE ? "" : "|speed=800m/s");
    gsl_rng *source = random_source(37);
    const int trials = sample_size(300);
    int covered = 0;
    int patterned = 0;

    for (int i = 0; i < trials; i++) {
        bref_bc_fit *fit = NULL;
        bref_error err = {""};
        write_noisy(truth, (noise)_i, source);
        bref_bc_fit_file(known, "m.csv", NULL, &fit, &err);
        ck_assert_msg(fit, "%s", err.message);
        covered += fit->low <= 0.243 && 0.243 <= fit->high;
        patterned += fit->patterned;
        bref_bc_fit_free(fit);
    }
    printf("# noise %d: %d of %d intervals hold the bc\n", _i, covered, trials);
    fflush(stdout);
    assert_near(covered, 0.95 * trials, 3 * sqrt(trials * 0.95 * 0.05));
    ck_assert_int_le(patterned, 1 + trials / 20);
}
END_TEST

static const char *card_of(const char *heading, bool from_bore, double sign)
{
    const bref_trajectory *truth = fly(W1 "|zero=100m|sight-height=5cm|range=800m");
    const char *card = text_of("range_m,%s\n", heading);

    for (const bref_row *row = truth->rows; row <= last_row(truth); row++) {
        card = text_of("%s%g,%.1f\n", card, row->range,
                       sign * 100 * (from_bore ? row->drop : row->path));
    }
    return card;
}

/* The card's rounding, 0.5 mm, is worth 3e-5 of bc at the last row. */
START_TEST(the_rows_show_which_drop_is_meant)
{
    const outcome run = fit_table(card_of("drop_cm", _i / 2, _i % 2 ? 1 : -1), ZEROED);

    ck_assert_str_eq(string_at(run.json, "reading"), _i / 2 ? "drop" : "path");
    assert_near(number_at(run.json, "value"), 0.243, 3e-5);
    assert_near(number_at(run.json, "max_miss_m"), 0, 1e-3);
}
END_TEST

START_TEST(a_wrong_family_leaves_a_pattern)
{
    ballref("run " W1_OPTIONS " --range 1000m --format csv --output m.csv");

    assert_contains(ballref("fit --to bc --drag G1 --measured m.csv").err, "follow a curve");
    ck_assert_str_eq(ballref("fit --to bc --drag G7 --measured m.csv").err, "");
}
END_TEST

START_TEST(the_effect_of_the_muzzle_speed_is_that_of_a_second_fit)
{
    const char *table = "range_m,speed_mps\n300,630\n500,520\n";
    json_t *slow = fit_table(table, "--drag G7 --speed 800m/s").json;
    json_t *fast = fit_table(table, "--drag G7 --speed 800.1m/s").json;
    const double slope = (number_at(fast, "value") - number_at(slow, "value")) / 0.1;

    assert_near(number_at(slow, "bc_per_mps"), slope, 0.02 * fabs(slope));
}
END_TEST

START_TEST(tables_that_fix_no_bc_are_refused)
{
    static const char *const cases[][3] = {
        {"range,speed\n100,700\n", ZEROED, "m.csv:1"},
        {"100,700\n200,650\n", ZEROED, "range_m,speed_mps"},
        {"range_m,speed_mps\n100,700\n200,6x0\n300,600\n", ZEROED, "m.csv:3"},
        {"range_m,speed_mps\n100,700\n-200,650\n", ZEROED, "m.csv:3"},
        {"range_m,speed_mps\n0,800\n", ZEROED, "beyond the muzzle"},
        {"range_m,speed_mps\n100,700\n", "--drag G7", "2 or more ranges"},
        {"range_m,speed_mps\n100,900\n200,950\n", ZEROED, "no bc"},
        {"range_m,path_cm\n100,0.0\n", ZEROED, "do not fix"},
        {"range_m,path_cm\n500,-200\n", "--drag G7", "speed"},
        {"range_m,drop_cm\n500,260\n", ZEROED, "bore drop"},
        {"range_m,speed_mps\n100,700\n", "--speed 800m/s", "drag family"},
        {"range_m,speed_mps\n100,700\n", ZEROED " --column drop", "no column 'drop'"}};
    const outcome run = fit_table(cases[_i][0], cases[_i][1]);

    assert_no_result(run, 2, cases[_i][2]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, one_known_answer_gives_its_bc, 0, 5);
    tcase_add_test(tests, two_chronographs_need_no_muzzle_speed);
    tcase_add_test(tests, a_maker_s_speeds_give_its_quoted_bc);
    tcase_add_loop_test(tests, the_interval_holds_the_true_bc_95_times_in_100, 0, NOISE_COUNT);
    tcase_add_loop_test(tests, the_rows_show_which_drop_is_meant, 0, 4);
    tcase_add_test(tests, a_wrong_family_leaves_a_pattern);
    tcase_add_test(tests, the_effect_of_the_muzzle_speed_is_that_of_a_second_fit);
    tcase_add_loop_test(tests, tables_that_fix_no_bc_are_refused, 0, 12);
}
