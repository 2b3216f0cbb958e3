/* Doppler tracks as a shooter's radar gives them: noise that may grow as the SNR falls, and late
 * returns that read too fast. */
#include "simulate.h"

#include <gsl/gsl_randist.h>

typedef enum tail {
    CLEAN,
    STRAYS,     /* no tail, but one row in twenty is far out */
    SPREAD,     /* every late row is up to `size` too fast */
    SOME,       /* some are */
    GROWING,    /* by more and more */
    MORE_OFTEN, /* more and more often */
    OFFSET,     /* all by about the same */
    RAMP,       /* by a bias that grows evenly, with some noise */
    BEND,       /* by a bias that grows as a square */
    TAIL_COUNT
} tail;

static const char *const TAIL_NAMES[] = {"clean",      "strays", "spread", "some", "growing",
                                         "more often", "offset", "ramp",   "bend"};

/* `depth` goes from 0 where the tail starts to 1 at the end. */
static double tail_error(tail kind, double depth, double size, gsl_rng *source)
{
    const double chance = gsl_rng_uniform(source);
    const double normal = gsl_ran_ugaussian(source);
    const double errors[] = {[CLEAN] = 0,
                             [STRAYS] = chance < 0.05 ? size * normal : 0,
                             [SPREAD] = size * (1.15 * chance - 0.15),
                             [SOME] = chance < 0.45 ? size * uniform(source, 0.1, 1) : 0,
                             [GROWING] = depth * size * fabs(normal) / 1.5,
                             [MORE_OFTEN] =
                                 chance < depth ? gsl_ran_exponential(source, size / 2) : 0,
                             [OFFSET] = size * (0.5 + normal / 12),
                             [RAMP] = size * (depth / 2 + normal / 10),
                             [BEND] = depth * depth * size / 2 * (1 + 0.3 * normal)};
    return depth > 0 || kind == STRAYS ? errors[kind] : 0;
}

static void write_track(table *rows, const bref_solver *flight, tail kind, bool has_snr,
                        gsl_rng *source)
{
    const int count = (int)uniform(source, 35, 140);
    const double length = uniform(source, 60, 140);
    const double onset = uniform(source, 0.45, 0.8);
    const double size = uniform(source, 8, 40);
    const double fading = uniform(source, 24, 34); /* dB */
    const double first_sd = log_uniform(source, 0.1, 0.8);
    const double growth = fmax(0, uniform(source, -0.4, 0.8)); /* 1: in step with the SNR */

    table_start(rows, has_snr ? "Time (s);Vel (m/s);Dist (m);SNR" : "Time (s);Vel (m/s);Dist (m)");
    for (int i = 0; i < count; i++) {
        const double along = (i + 3.0) / (count + 2);
        const bref_row row = row_at_range(flight, along * length);
        const double sd = first_sd * pow(10, growth * fading * (along - 0.25) / 20);
        const double error = gsl_ran_gaussian(source, sd) +
                             tail_error(kind, (along - onset) / (1 - onset), size, source);
        const double snr = 41 - fading * along + gsl_ran_gaussian(source, 0.8);
        fprintf(rows->stream, "%.6f;%.2f;%.2f", row.time, row.speed + error, row.range);
        fprintf(rows->stream, has_snr ? ";%.2f\n" : "\n", snr);
    }
}

START_TEST(the_bc_is_unbiased_and_its_interval_holds_9_times_in_10)
{
    const bref_scenario *known = scenario_of("drag=G7");
    gsl_rng *source = random_source(100UL + (unsigned)_i);
    score all = {0};
    score speeds = {0};

    for (tail kind = 0; kind < TAIL_COUNT; kind++) {
        score of_kind = {0};
        for (int trial = 0; trial < sample_size(100); trial++) {
            const double bc = uniform(source, 0.15, 0.35);
            const double speed = uniform(source, 600, 1000);
            const bref_scenario *truth =
                scenario_of("drag=G7|bc=%.17g|speed=%.17gm/s|range=150m", bc, speed);
            table rows;
            write_track(&rows, true_flight(truth), kind, _i, source);
            const bref_calibration *fit = table_fit(&rows, known, BREF_CALIBRATE_BC);
            score_add(&of_kind, fit->value, bc);
            score_add(&all, fit->value, bc);
            score_add(&speeds, fit->speed, speed);
        }
        assert_held(&of_kind, TAIL_NAMES[kind], 0.9);
        assert_near(score_median(&of_kind, false), 0, 0.002 + 0.02 / sqrt(of_kind.trials));
    }
    assert_held(&all, _i ? "all, with an SNR" : "all, without an SNR", 0.93);
    assert_held(&speeds, "their speeds", 0.93);
    assert_near(score_median(&all, true), 0, 0.003 + 0.03 / sqrt(all.trials));
}
END_TEST

/* Plain least squares makes this track's bc 22 % too high. */
START_TEST(the_rows_that_counted_little_are_named)
{
    const outcome run = ballref("fit --to bc --drag G7 --measured '%s' --plot track.svg",
                                source_path("examples/measured-radar.csv"));
    json_t *json = ballref("fit --to bc --drag G7 --measured '%s' --format json",
                           source_path("examples/measured-radar.csv"))
                       .json;

    assert_near(number_at(json, "value"), 0.25, 0.03 * 0.25);
    ck_assert(number_at(json, "low_95") < 0.25 && 0.25 < number_at(json, "high_95"));
    ck_assert_str_eq(string_at(json, "rows.0.use"), "no-snr");
    ck_assert_str_eq(string_at(json, "rows.5.use"), "used");
    ck_assert_str_eq(string_at(json, "rows.-1.use"), "late");
    assert_contains(run.out, "read too fast: lines ");
    assert_contains(read_file("track.svg"), "Left out");
}
END_TEST

START_TEST(one_mistyped_row_of_a_short_table_is_left_out)
{
    const bref_solver *flight = true_flight(scenario_of(W1 "|range=900m"));
    table rows;

    table_start(&rows, "range_m,speed_mps");
    for (int i = 0; i < 10; i++) {
        fprintf(rows.stream, "%d,%.0f\n", 100 * i,
                row_at_range(flight, 100 * i).speed * (i != _i % 10 ? 1
                                                       : _i < 10    ? 1.05
                                                                    : 0.1));
    }
    const bref_calibration *fit = table_fit(&rows, scenario_of("drag=G7"), BREF_CALIBRATE_BC);
    for (int i = 0; i < 10; i++) {
        ck_assert_int_eq(fit->points[i].use, i == _i % 10 ? BREF_ROW_OUTLIER : BREF_ROW_USED);
    }
    assert_near(fit->value.value, 0.243, 0.0005);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_bc_is_unbiased_and_its_interval_holds_9_times_in_10, 0, 2);
    tcase_add_test(tests, the_rows_that_counted_little_are_named);
    tcase_add_loop_test(tests, one_mistyped_row_of_a_short_table_is_left_out, 0, 20);
}
