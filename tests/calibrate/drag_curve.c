/* A drag curve from radar. The truth is a standard curve other than the G7 that the fit starts
 * from, flown with a bc that is the bullet's own sectional density. */
#include "simulate.h"

#include "core/drag_curve.h"

#include <gsl/gsl_randist.h>

/* 175 gr and 0.3125 in make a sectional density of 0.256 lb/in2. */
#define BULLET "mass=175gr|diameter=0.3125in"
#define BULLET_OPTIONS "--mass 175gr --diameter 0.3125in"

static const struct {
    const char *name;
    bref_family family;
} TRUTHS[] = {{"G1", BREF_G1}, {"G2", BREF_G2}, {"G5", BREF_G5}, {"G6", BREF_G6}, {"G8", BREF_G8}};

/* Scores the band wherever the curve has a point of the true table. */
static void score_curve(const bref_calibration *fit, bref_family family, score *band)
{
    const bref_drag_table *truth = bref_drag_table_of(family);

    for (const bref_cd_estimate *at = fit->curve; at < fit->curve + fit->curve_count; at++) {
        for (size_t i = 0; i < truth->count; i++) {
            if (fabs(truth->points[i].mach - at->mach) < 1e-9) {
                score_add(band, at->cd, truth->points[i].cd);
            }
        }
    }
}

/* Long tracks pass through Mach 1. */
START_TEST(the_band_holds_the_true_curve)
{
    static const double LENGTHS[] = {120, 500, 1200};
    const bref_scenario *known = scenario_of(BULLET);
    gsl_rng *source = random_source(5UL + (unsigned)_i);
    score band = {0};

    for (int trial = 0; trial < sample_size(40); trial++) {
        const int which = trial % COUNT(TRUTHS);
        const bref_solver *flight =
            true_flight(scenario_of("drag=%s|bc=0.256|speed=%gm/s|range=1200m", TRUTHS[which].name,
                                    uniform(source, 600, 950)));
        const double sd = log_uniform(source, 0.05, 1);
        const int count = (int)log_uniform(source, 20, 200);
        table rows;
        table_start(&rows, "range_m,speed_mps");
        for (int i = 1; i <= count; i++) {
            const bref_row row = row_at_range(flight, LENGTHS[_i] * i / count);
            fprintf(rows.stream, "%.3f,%.3f\n", row.range,
                    row.speed + gsl_ran_gaussian(source, sd));
        }
        score_curve(table_fit(&rows, known, BREF_CALIBRATE_DRAG_CURVE), TRUTHS[which].family,
                    &band);
    }
    assert_held(&band, text_of("band over %g m", LENGTHS[_i]), 0.98);
    assert_near(score_median(&band, true), 0, (_i == 0 ? 0.01 : 0.005) + 0.03 / sqrt(band.trials));
}
END_TEST

START_TEST(the_curve_is_a_file_that_flies_the_measured_shot)
{
    const char *shot = "--speed 850m/s --range 1100m";
    ballref("run --drag G5 --bc 0.256 %s --step 10m --format csv --output m.csv", shot);
    const outcome fit = ballref("fit --to drag-curve " BULLET_OPTIONS
                                " --measured m.csv --output curve.txt --plot curve.svg");
    ck_assert_msg(fit.status == 0, "%s", fit.err);
    json_t *truth = ballref("run --drag G5 --bc 0.256 %s --format json", shot).json;
    const outcome run = ballref("run --drag curve.txt " BULLET_OPTIONS " %s --format json", shot);

    ck_assert_str_eq(run.err, "");
    assert_near(number_at(run.json, "rows.-1.y_m"), number_at(truth, "rows.-1.y_m"), 0.001);
    assert_near(number_at(run.json, "rows.-1.speed_mps"), number_at(truth, "rows.-1.speed_mps"),
                0.05);
    assert_contains(read_file("curve.svg"), "95 % band");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_band_holds_the_true_curve, 0, 3);
    tcase_add_test(tests, the_curve_is_a_file_that_flies_the_measured_shot);
}
