/* No table, and no lack of memory, takes the host down. GSL's aborting handler is on. */
#include "simulate.h"

#include <stdlib.h>
#include <sys/resource.h>

static bref_status calibrate(const char *text, const bref_scenario *known,
                             bref_calibration_target target)
{
    bref_calibration *fit = NULL;
    bref_error err = {""};
    const bref_status status =
        bref_calibrate(known, &(bref_source){"table", text, NULL},
                       (bref_calibration_options){.target = target}, &fit, &err);

    ck_assert_msg(fit ? status == BREF_OK : status != BREF_OK && *err.message, "%s", text);
    if (fit) {
        const bref_estimate e = fit->curve ? fit->curve->cd : fit->value;
        ck_assert_msg(e.low <= e.value && e.value <= e.high && isfinite(e.sd + fit->scatter),
                      "target %d: %g in %g to %g, from\n%s", target, e.value, e.low, e.high, text);
    }
    bref_calibration_free(fit);
    return status;
}

START_TEST(ranges_headed_km_by_mistake_are_refused)
{
    bref_bc_fit *fit = NULL;
    bref_error err = {""};

    write_file("m.csv", "range_km,speed_mps\n100,760\n200,702\n300,647\n");
    ck_assert_int_eq(bref_bc_fit_file(scenario_of("drag=G7"), "m.csv", NULL, &fit, &err),
                     BREF_ERR_INPUT);
    assert_contains(err.message, "check the units");
}
END_TEST

/* Real rows under wrong headings, at wrong scales, repeated or shuffled. */
START_TEST(any_table_gives_an_interval_or_a_message)
{
    static const char *const HEADERS[] = {"range_m,speed_mps", "range_km,speed_fps", "x_m,height_m",
                                          "range_yd,path_cm",  "range_m,drop_mrad",  "t_s,height_m",
                                          "range_m,time_s",    "t_ms,speed_mps"};
    static const char *const LAUNCHES[] = {"", "|speed=800m/s", "|speed=0m/s", "|speed=20m/s",
                                           "|zero=100m"};
    gsl_rng *source = random_source(11);
    int fitted = 0;

    for (int trial = 0; trial < sample_size(100); trial++) {
        const bref_calibration_target target = (bref_calibration_target)(trial % 5);
        const double step = log_uniform(source, 0.01, 300);
        const double size = log_uniform(source, 0.1, 2000);
        const double noise = gsl_rng_uniform(source) < 0.3 ? 0 : log_uniform(source, 1e-4, 2);
        const double slope = uniform(source, -0.05, 0.01);
        const char *text = HEADERS[gsl_rng_uniform_int(source, COUNT(HEADERS))];
        for (int i = (int)log_uniform(source, 1, 30); i > 0; i--) {
            const double place = noise > 0.3 ? floor(uniform(source, 0, 4)) : i;
            text = text_of("%s\n%g,%g", text, step * place,
                           size * (1 + slope * place + noise * uniform(source, -1, 1)));
        }
        const bref_scenario *known = scenario_of(
            "mass=10g|diameter=8mm%s%s",
            target == BREF_CALIBRATE_BC || target == BREF_CALIBRATE_SPEED ? "|drag=G1" : "",
            LAUNCHES[gsl_rng_uniform_int(source, COUNT(LAUNCHES))]);
        fitted += calibrate(text_of("%s\n", text), known, target) == BREF_OK;
    }
    ck_assert_int_ge(fitted, sample_size(100) / 20);
}
END_TEST

/* The address space is widened until the fit succeeds. Sanitizers need more of it than any limit.
 */
START_TEST(a_lack_of_memory_is_an_error)
{
    const bref_scenario *known = scenario_of("drag=G7");
    const bref_solver *flight = true_flight(scenario_of(W1 "|range=400m"));
    struct rlimit limit;
    table rows;
    int refusals = 0;

    table_start(&rows, "range_m,speed_mps");
    for (int i = 0; i < 4000; i++) {
        fprintf(rows.stream, "%.1f,%.1f\n", i / 10.0, row_at_range(flight, i / 10.0).speed);
    }
    fclose(rows.stream);
    ck_assert_int_eq(getrlimit(RLIMIT_AS, &limit), 0);
    bref_status status = BREF_ERR_SYSTEM;
    for (rlim_t size = 0; status == BREF_ERR_SYSTEM; size += 1 << 16, refusals++) {
        bref_calibration *fit = NULL;
        setrlimit(RLIMIT_AS, &(struct rlimit){size, limit.rlim_max});
        status = bref_calibrate(known, &(bref_source){"table", rows.text, NULL},
                                (bref_calibration_options){0}, &fit, NULL);
        setrlimit(RLIMIT_AS, &limit);
        bref_calibration_free(fit);
    }
    free(rows.text);
    ck_assert_int_eq(status, BREF_OK);
    ck_assert_int_gt(refusals, 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ranges_headed_km_by_mistake_are_refused);
    tcase_add_test(tests, any_table_gives_an_interval_or_a_message);
    if (sample_size(10) == 10) {
        tcase_add_test(tests, a_lack_of_memory_is_an_error);
    }
}
