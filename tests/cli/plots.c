/* What every plot takes, and what the plot of `run` shows. */
#include "samples.h"

#include <stdlib.h>

static const char *const OTHER_PLOTS[] = {
    "run shot.ini --budget",
    "validate \"$SOURCE_DIR/validation/jbm\"",
    "scene scene.ini --study depth",
    "sweep shot.ini --vary speed=700m/s:900m/s:3",
    "sweep shot.ini --vary speed=700m/s:900m/s:3 --vary bc=0.2:0.3:3",
};

static const char *plot_line(int index)
{
    const char *line = sample_line(index % SAMPLE_COUNT);
    return index < SAMPLE_COUNT ? line
                                : text_of("\"$BALLREF\" %s", OTHER_PLOTS[index - SAMPLE_COUNT]);
}

START_TEST(a_plot_takes_a_title_and_a_size_and_its_source_draws_it_again)
{
    const outcome result =
        shell("mkdir out && %s --plot 'out/|a 1.svg' --plot-title 'Fig. 1: \"x_1\" & `y`' "
              "--plot-size 6inx15.24cm --plot-source",
              plot_line(_i));
    ck_assert_msg(result.status == 0, "%s", result.err);
    const char *svg = read_file("out/|a 1.svg");
    const char *title = strstr(svg, "Fig. 1: \"x_1\" &amp; `y`");

    ck_assert_msg(title && !strstr(title + 1, "Fig. 1"), "%s: the title is not there once",
                  plot_line(_i));
    assert_contains(svg, "viewBox=\"0 0 720 720\"");
    ck_assert_int_eq(shell("mv out moved && cd moved && rm *.svg && gnuplot -d ./*.gp").status, 0);
    ck_assert_msg(strcmp(read_file("moved/|a 1.svg"), svg) == 0, "the source draws another plot");
}
END_TEST

START_TEST(a_plot_option_that_cannot_act_is_refused)
{
    const char *run = sample_line(0);
    assert_refused(shell("%s --plot-title a", run), "needs --plot");
    assert_refused(shell("%s --plot - --plot-source", run), "with a file");
    assert_refused(shell("%s --plot a.svg --plot-size 800", run), "800x500");
    assert_refused(shell("%s --plot a.svg --plot-size 1mmx9m", run), "800x500");
}
END_TEST

static double last_cell(const char *path, int column)
{
    return strtod(shell("tail -n 1 %s | cut -d, -f%d", path, column).out, NULL);
}

START_TEST(the_plot_of_run_has_both_checks)
{
    /* Explicit Euler in a vacuum is high by g h t / 2. */
    ballref("run --drag none --speed 100m/s --range 100m --model euler --tick-rate 50Hz --plot "
            "v.svg --plot-source");
    assert_near(last_cell("v.svg.tick.csv", 5), 9.80665 * 0.02 * 1 / 2, 1e-6);
    assert_contains(read_file("v.svg"), "No published table");

    /* The last published point lies on the flight, within the allowance of the check. */
    ballref("run --drag G7 --bc 0.243 --speed 2600fps --zero 100m --range 1010m --plot g.svg "
            "--plot-source");
    const double range = last_cell("g.svg.published.csv", 1);
    json_t *run =
        ballref("run --drag G7 --bc 0.243 --speed 2600fps --zero 100m --range %gm --format json",
                range)
            .json;
    ck_assert(range > 900);
    assert_near(last_cell("g.svg.published.csv", 2) / number_at(run, "rows.-1.speed_mps"), 1,
                0.005);
}
END_TEST

START_TEST(run_draws_odd_shots)
{
    static const char *const SHOTS[] = {"--speed 50m/s --elevation 90deg --duration 9s",
                                        "--speed 0 --duration 2s",
                                        "--speed 800m/s --target 1500m,300m --arc high",
                                        "--speed 800m/s --range 100m --model hitscan"};
    const outcome result =
        ballref("run --drag G1 --bc 0.3 %s --plot %s", SHOTS[_i / 2], _i % 2 ? "-" : "a.svg");
    ck_assert_msg(result.status == 0, "%s", result.err);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_plot_takes_a_title_and_a_size_and_its_source_draws_it_again, 0,
                        SAMPLE_COUNT + COUNT(OTHER_PLOTS));
    tcase_add_test(tests, a_plot_option_that_cannot_act_is_refused);
    tcase_add_test(tests, the_plot_of_run_has_both_checks);
    tcase_add_loop_test(tests, run_draws_odd_shots, 0, 8);
}
