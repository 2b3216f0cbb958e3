#include "../support/shots.h"

#include <gsl/gsl_randist.h>
#include <string.h>

#define SWEEP "sweep --drag G7 --bc 0.243 "
#define RANDOM                                                                                     \
    SWEEP "--zero 100m --range 600m --vary 'speed=normal(800m/s,4m/s)' --vary "                    \
          "'altitude=uniform(0,500m)' "

/* Without drag or gravity, these fall on a circular normal distribution with a deviation of 10 cm.
 */
#define CIRCULAR                                                                                   \
    "sweep --drag none --gravity 0 --speed 800m/s --range 1000m --vary "                           \
    "'elevation=normal(0,0.1mrad)' --vary 'bearing=normal(0,0.1mrad)' --summary --format json "    \
    "--hit-radius 20cm "

START_TEST(a_grid_is_in_order_and_each_line_is_that_run)
{
    const outcome swept = ballref(
        SWEEP
        "--vary speed=700m/s:900m/s:3 --vary drag=G1,G7 --vary 'range=500m,1000m' --format json");

    ck_assert_int_eq(swept.status, 0);
    ck_assert_uint_eq(json_array_size(value_at(swept.json, "rows")), 12);
    for (int i = 0; i < 12; i++) {
        json_t *line = value_at(swept.json, text_of("rows.%d", i));
        const char *drag = i / 2 % 2 ? "G7" : "G1";
        const int speed = 700 + 100 * (i / 4);
        const bref_row *end = last_row(
            fly("drag=%s|bc=0.243|speed=%dm/s|range=%dm", drag, speed, i % 2 ? 1000 : 500));
        ck_assert_str_eq(string_at(line, "in_drag"), drag);
        ck_assert(number_at(line, "in_speed_mps") == speed &&
                  number_at(line, "range_m") == end->range);
        assert_near(number_at(line, "y_m"), end->position.y, 1e-6);
    }
    assert_near(number_at(swept.json, "rows.7.y_m"), -15.13401819, 1e-6);
}
END_TEST

START_TEST(neither_threads_nor_shards_change_a_byte)
{
    const char *options = (const char *[]){"--format csv", "--format json", "--units imperial"}[_i];
    const char *command = text_of(
        "\"$BALLREF\" " RANDOM "--vary tolerance=1um,1mm --shots 3500 --seed 7 %s", options);

    ck_assert_int_eq(
        shell("%s --threads 1 >one && %s --threads 5 >five && cmp one five", command, command)
            .status,
        0);
    ck_assert_int_eq(shell("for i in 1 2 3; do %s --shard $i/3; done | cmp - one", command).status,
                     0);
    ck_assert_int_eq(
        shell("%s --summary --threads 1 >a && %s --summary --threads 4 | cmp - a", command, command)
            .status,
        0);
    ck_assert_int_eq(shell("%s --seed 8 | cmp -s - one", command).status, 1);
}
END_TEST

START_TEST(gnu_parallel_joins_the_shards_even_if_some_are_empty)
{
    const char *command =
        text_of("\"$BALLREF\" " SWEEP "--range 500m --format csv --vary speed=700m/s:900m/s:%d",
                _i ? 3 : 5000);
    const outcome joined = shell("%s >whole && HOME=$PWD parallel --will-cite -q --keep-order %s "
                                 "--shard {}/7 ::: 1 2 3 4 5 6 7 | cmp - whole",
                                 command, command);
    ck_assert_msg(joined.status == 0, "%s%s", joined.out, joined.err);
}
END_TEST

START_TEST(the_group_figures_are_those_of_the_circular_normal_distribution)
{
    /* Rayleigh's distribution. The mean extreme spread of five shots comes from
     * the direct simulation below. */
    const char *const names[] = {"cep_m", "hit_probability", "group_size_m"};
    double truths[] = {0.1 * sqrt(2 * log(2)), 1 - exp(-2), 0};
    gsl_rng *source = random_source(5);
    int covered[3] = {0};

    for (int group = 0; group < 200000; group++) {
        double shots[5][2];
        double widest = 0;
        for (int i = 0; i < 5; i++) {
            gsl_ran_bivariate_gaussian(source, 0.1, 0.1, 0, &shots[i][0], &shots[i][1]);
            for (int j = 0; j < i; j++) {
                widest = fmax(widest, hypot(shots[i][0] - shots[j][0], shots[i][1] - shots[j][1]));
            }
        }
        truths[2] += widest / 200000;
    }
    const int seeds = sample_size(200);
    for (int seed = 0; seed < seeds; seed++) {
        json_t *summary = ballref(CIRCULAR "--shots 2000 --seed %d --threads 1", seed).json;
        for (int i = 0; i < 3; i++) {
            json_t *found = value_at(summary, names[i]);
            covered[i] +=
                number_at(found, "low") <= truths[i] && truths[i] <= number_at(found, "high");
            ck_assert_double_lt(number_at(found, "high") - number_at(found, "low"),
                                0.1 * truths[i]);
        }
    }
    for (int i = 0; i < 3; i++) { /* 95 %, within three binomial deviations */
        assert_near(covered[i], 0.95 * seeds, 3 * sqrt(0.95 * 0.05 * seeds));
    }
}
END_TEST

START_TEST(means_and_deviations_are_those_of_the_distributions)
{
    const double shots = 100000;
    json_t *summary =
        ballref("sweep --drag none --gravity 0 --duration 2s --vary 'speed=uniform(100m/s,400m/s)' "
                "--vary 'temperature=normal(15C,9F)' --shots %g --summary --format json",
                shots)
            .json;

    ck_assert(number_at(summary, "shots") == shots);
    assert_near(number_at(summary, "mean.x_m"), 500, 4 * 600 / sqrt(12 * shots));
    assert_near(number_at(summary, "sd.x_m"), 600 / sqrt(12), 1);
    assert_near(number_at(summary, "min.x_m"), 200, 0.1);
    assert_near(number_at(summary, "max.x_m"), 800, 0.1);
    assert_near(number_at(summary, "mean.in_temperature_k"), 288.15, 4 * 5 / sqrt(shots));
    assert_near(number_at(summary, "sd.in_temperature_k"), 5, 4 * 5 / sqrt(2 * shots));
}
END_TEST

START_TEST(random_shots_share_the_nominal_aim_unless_told_otherwise)
{
    const char *aim = _i ? "--target 600m,0" : "--zero 600m --range 600m";
    const char *command = text_of(
        SWEEP "%s --vary 'speed=normal(800m/s,4m/s)' --shots 20000 --summary --format json", aim);
    const double elevation = fly(W1 "|zero=600m")->launch.elevation;
    const double slope =
        (last_row(fly(W1 "|speed=801m/s|elevation=%.17grad|range=600m", elevation))->path -
         last_row(fly(W1 "|speed=799m/s|elevation=%.17grad|range=600m", elevation))->path) /
        2;
    json_t *held = ballref("%s", command).json;

    assert_near(number_at(held, "mean.elevation_rad"), elevation, 2e-9);
    assert_near(number_at(held, "sd.path_m") / number_at(held, "sd.in_speed_mps"), slope,
                1e-3 * slope);
    ck_assert_double_lt(number_at(ballref("%s --re-aim --shots 500", command).json, "sd.path_m"),
                        1e-6);
}
END_TEST

START_TEST(a_table_of_shots_is_read_in_its_own_units)
{
    write_file("shots.csv", "\xEF\xBB\xBFMy loads\r\nSpeed (fps);Note;BC;Wind speed (mph)\r\n"
                            "2624,671916010499;calm;0,243;0\r\n\r\n2700;;0,3;10\r\n");
    const outcome swept =
        ballref("sweep --drag G7 --range 1000m --wind-from 3:00 --from shots.csv --format json");

    assert_near(number_at(swept.json, "rows.0.y_m"), -15.13401819, 1e-6);
    assert_near(number_at(swept.json, "rows.1.in_wind_speed_mps"), 4.4704, 1e-12);
    ck_assert_double_lt(number_at(swept.json, "rows.1.z_m"), -1);
    ck_assert_int_eq(shell("\"$BALLREF\" " SWEEP
                           "--range 99m --vary speed=1m/s:900m/s:9 --format csv >a.csv; cut -d, "
                           "-f1 a.csv | \"$BALLREF\" " SWEEP
                           "--range 99m --from - --format csv | cmp - a.csv")
                         .status,
                     0);
}
END_TEST

START_TEST(a_table_sets_words_and_its_names_come_through)
{
    write_file("loads.csv", "id,Name,drag model,bc,x_m\n007,\"Match, 175\",G7,0.243,a\n"
                            "8,Hunter,G1,0.243,b\n9,Again,G7,0.243,c\n");
    const outcome swept = ballref("sweep --range 1000m --vary speed=700m/s,800m/s --from loads.csv "
                                  "--format json");

    ck_assert_msg(swept.status == 0, "%s", swept.err);
    assert_contains(swept.err, "Name");
    ck_assert_str_eq(string_at(swept.json, "rows.3.id"), "007");
    ck_assert_str_eq(string_at(swept.json, "rows.3.Name"), "Match, 175");
    ck_assert_str_eq(string_at(swept.json, "rows.4.in_drag"), "G1");
    ck_assert_str_eq(string_at(swept.json, "rows.4.column_5_x_m"), "b");
    assert_near(number_at(swept.json, "rows.5.y_m"), -15.13401819, 1e-6);
    assert_near(number_at(swept.json, "rows.4.y_m"),
                last_row(fly(W1 "|drag=G1|range=1000m"))->position.y, 1e-6);
}
END_TEST

START_TEST(columns_says_what_a_tables_headings_do_not)
{
    write_file("series.csv", "Shot,Reading\n1,2624.671916010499\n");
    const outcome swept =
        ballref(SWEEP "--range 1000m --from series.csv --columns Reading=speed:fps --format json");

    ck_assert_msg(swept.status == 0, "%s", swept.err);
    assert_near(number_at(swept.json, "rows.0.y_m"), -15.13401819, 1e-6);
}
END_TEST

/* Fired by `tick` with the elevation that the sweep prints, the game meets its zero. */
START_TEST(a_game_that_aims_itself_gives_its_own_elevation)
{
    const char *game = "--model euler --tick-rate 30Hz --range 600m --format json";
    json_t *swept = ballref(SWEEP "%s --zero 600m --aim-with model --vary '%s", game,
                            _i ? "speed=normal(800m/s,0m/s)' --shots 2" : "speed=800m/s'")
                        .json;
    json_t *rows = value_at(ballref("tick " W1_OPTIONS " %s --elevation %.17grad", game,
                                    number_at(swept, "rows.-1.elevation_rad"))
                                .json,
                            "rows");
    const double x[] = {number_at(rows, "-2.x_m"), number_at(rows, "-1.x_m")};
    const double y[] = {number_at(rows, "-2.y_m"), number_at(rows, "-1.y_m")};

    assert_near(y[0] + (y[1] - y[0]) * (600 - x[0]) / (x[1] - x[0]), 0, 1e-6);
    assert_near(number_at(swept, "rows.-1.miss_m"), 0, 2e-6);
    assert_near(number_at(swept, "rows.-1.path_m"), 0, 1e-6);
}
END_TEST

START_TEST(no_input_is_replaced_and_no_old_part_survives)
{
    const char *curve = "mach,cd\n0,0.2\n1,0.4\n3,0.3\n";
    const char *command =
        "sweep --mass 10g --diameter 8mm --speed 800m/s --range 100m --format csv";

    write_file("curve.csv", curve);
    write_file("loads.csv", "drag,altitude_m\ncurve.csv,0\n");
    ck_assert_int_eq(ballref("%s --vary drag=curve.csv --output curve.csv", command).status, 2);
    ck_assert_int_eq(ballref("%s --from loads.csv --output curve.csv", command).status, 2);
    ck_assert_str_eq(read_file("curve.csv"), curve);

    write_file("part.csv", "old\n");
    ck_assert_int_eq(
        ballref("%s --vary drag=curve.csv --shard 2/5 --output part.csv", command).status, 0);
    ck_assert_str_eq(read_file("part.csv"), "");
}
END_TEST

/* Each thread's stack is larger than the memory allowed, so none can be made. The sanitizers
 * reserve terabytes of addresses, and cannot start under that limit. */
#ifndef __SANITIZE_ADDRESS__
START_TEST(threads_that_cannot_be_made_are_an_error_only_if_they_were_asked_for)
{
    const char *command = "ulimit -s 4000000 && ulimit -v 2000000 && \"$BALLREF\" " SWEEP
                          "--range 99m --vary speed=700m/s:900m/s:5000 --format csv";

    if (shell("%s --threads 1", command).status != 0) {
        return; /* those limits are not ours to set */
    }
    const outcome refused = shell("%s --threads 3", command);
    ck_assert_int_eq(refused.status, 3);
    ck_assert_str_eq(refused.out, "");
    assert_contains(refused.err, "threads");
    ck_assert_str_eq(shell("%s | wc -l", command).out, "5001\n");
}
END_TEST
#endif

START_TEST(a_failed_shot_is_reported_and_the_sweep_goes_on)
{
    const outcome swept = ballref(
        SWEEP "--range 1000m --ground -20m --vary speed=800m/s,100m/s,900m/s --format json");

    ck_assert_int_eq(swept.status, 1);
    assert_contains(swept.err, "shot 2: ");
    assert_contains(swept.err, "1 of 3 shots failed");
    ck_assert(json_is_null(value_at(swept.json, "rows.1.y_m")));
    ck_assert(number_at(swept.json, "rows.2.range_m") == 1000);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"--vary speed=700:900:3", "unit"},
    {"--vary sped=700m/s:900m/s:3", "speed"},
    {"--vary speed=700m/s:900m/s", "FROM:TO:COUNT"},
    {"--vary speed=700m/s:900m/s:0", "count"},
    {"--vary 'speed=normal(800m/s,-4m/s)'", "negative"},
    {"--vary 'speed=gamma(800m/s,4m/s)'", "normal("},
    {"--vary speed=1m/s,2m/s --vary speed=3m/s", "twice"},
    {"--vary speed=1m/s:2m/s:1000000 --vary bc=0.1:1:1000000", "limit"},
    {"--vary speed=800m/s --shard 0/3", "from 1"},
    {"--vary speed=800m/s --shots 5", "random"},
    {"--vary speed=800m/s --solver quick", "gsl or lanes"},
    {"--vary speed=800m/s --zero 100m --vary elevation=0,1deg", "one of the two"},
    {"--vary bc=0.2,0.3", "speed: it is missing"},
    {"--speed 800m/s --vary model=euler,uler", "uler"},
    {"--speed 800m/s", "--vary"},
    {"--vary speed=800m/s --re-aim", "random"},
    {"--vary speed=800m/s --show time", "--plot"},
    {"--vary speed=800m/s --columns speed:mps", "--from"},
    {"--from bad.csv", "bad.csv:3: speed"},
};

START_TEST(bad_input_is_named_and_prints_no_result)
{
    write_file("bad.csv", "speed_mps\n800\n-5\n");
    const outcome refused = ballref(SWEEP "--range 500m %s", REFUSALS[_i][0]);

    ck_assert_int_eq(refused.status, 2);
    ck_assert_str_eq(refused.out, "");
    assert_contains(refused.err, REFUSALS[_i][1]);
}
END_TEST

START_TEST(a_stopped_sweep_leaves_nothing_that_looks_whole)
{
    const char *endless =
        "\"$BALLREF\" " RANDOM "--shots 10000000000 --format csv --bound --threads 1";

    write_file("kept.csv", "old\n");
    shell("timeout -s INT 0.5 %s --output kept.csv", endless);
    ck_assert_str_eq(shell("ls -A | grep -c ballref-; cat kept.csv").out, "0\nold\n");
    shell("timeout -s INT 0.5 %s >cut.csv", endless);
    assert_contains(shell("tail -n 1 cut.csv").out, "INCOMPLETE");

    const outcome full = shell("%s >/dev/full", endless);
    ck_assert_int_eq(full.status, 3);
    assert_contains(full.err, "No space left");
    ck_assert_int_eq(shell("ulimit -f 100; %s --output kept.csv", endless).status, 3);
    ck_assert_str_eq(read_file("kept.csv"), "old\n");
}
END_TEST

START_TEST(a_terminal_gets_a_progress_bar)
{
    write_file("long.sh",
               "timeout 2 \"$BALLREF\" " RANDOM "--shots 10000000000 --summary --threads 1\n");
    assert_contains(shell("script -qc 'sh long.sh' /dev/null </dev/null").out, " s left");
}
END_TEST

START_TEST(each_kind_of_sweep_has_its_plot)
{
    static const char *const cases[][2] = {
        {RANDOM, "CEP"},
        {SWEEP "--model unity --vary speed=700m/s:900m/s:4 --vary range=100m,300m,900m",
         "Miss by speed and range"},
        {SWEEP "--range 500m --vary speed=700m/s:900m/s:9 --show time", "Time (s)"}};
    const outcome drawn = ballref("%s --plot out.svg", cases[_i][0]);

    ck_assert_msg(drawn.status == 0, "%s", drawn.err);
    assert_contains(read_file("out.svg"), cases[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_grid_is_in_order_and_each_line_is_that_run);
    tcase_add_loop_test(tests, neither_threads_nor_shards_change_a_byte, 0, 3);
    tcase_add_loop_test(tests, gnu_parallel_joins_the_shards_even_if_some_are_empty, 0, 2);
    tcase_add_test(tests, the_group_figures_are_those_of_the_circular_normal_distribution);
    tcase_add_test(tests, means_and_deviations_are_those_of_the_distributions);
    tcase_add_loop_test(tests, random_shots_share_the_nominal_aim_unless_told_otherwise, 0, 2);
    tcase_add_test(tests, a_table_of_shots_is_read_in_its_own_units);
    tcase_add_test(tests, a_table_sets_words_and_its_names_come_through);
    tcase_add_test(tests, columns_says_what_a_tables_headings_do_not);
    tcase_add_loop_test(tests, a_game_that_aims_itself_gives_its_own_elevation, 0, 2);
    tcase_add_test(tests, no_input_is_replaced_and_no_old_part_survives);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(tests, threads_that_cannot_be_made_are_an_error_only_if_they_were_asked_for);
#endif
    tcase_add_test(tests, a_failed_shot_is_reported_and_the_sweep_goes_on);
    tcase_add_loop_test(tests, bad_input_is_named_and_prints_no_result, 0, COUNT(REFUSALS));
    tcase_add_test(tests, a_stopped_sweep_leaves_nothing_that_looks_whole);
    tcase_add_test(tests, a_terminal_gets_a_progress_bar);
    tcase_add_loop_test(tests, each_kind_of_sweep_has_its_plot, 0, 3);
}
