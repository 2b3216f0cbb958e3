#include "simulate.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

void table_start(table *rows, const char *header)
{
    rows->stream = open_memstream(&rows->text, &rows->size);
    ck_assert_ptr_nonnull(rows->stream);
    fprintf(rows->stream, "%s\n", header);
}

static void release_fit(void *fit)
{
    bref_calibration_free(fit);
}

const bref_calibration *table_fit(table *rows, const bref_scenario *known,
                                  bref_calibration_target target)
{
    bref_calibration *fit = NULL;
    bref_error err = {""};

    fclose(rows->stream);
    bref_calibrate(known, &(bref_source){"simulated", rows->text, NULL},
                   (bref_calibration_options){.target = target}, &fit, &err);
    ck_assert_msg(fit, "%s\n%.1500s", err.message, rows->text);
    free(rows->text);
    return keep(fit, release_fit);
}

const bref_solver *true_flight(const bref_scenario *scenario)
{
    bref_solver *solver = new_solver();
    fly_scenario(solver, scenario);
    return solver;
}

bref_row row_at_time(const bref_solver *flight, double time)
{
    bref_row row = {.time = NAN};
    if (!bref_solver_row_at_time(flight, time, &row)) {
        ck_abort_msg("the flight ends before %g s", time);
    }
    return row;
}

bref_row row_at_range(const bref_solver *flight, double range)
{
    bref_row row = {.time = NAN};
    if (!bref_solver_row_at_range(flight, range, &row)) {
        ck_abort_msg("the flight ends before %g m", range);
    }
    return row;
}

void score_add(score *tally, bref_estimate estimate, double truth)
{
    if (tally->trials == MOST_TRIALS) {
        ck_abort_msg("too many trials");
    }
    tally->held += estimate.low <= truth && truth <= estimate.high;
    tally->errors[tally->trials++] = estimate.value / truth - 1;
}

double score_median(const score *tally, bool of_sizes)
{
    double errors[MOST_TRIALS];

    for (int i = 0; i < tally->trials; i++) {
        errors[i] = of_sizes ? fabs(tally->errors[i]) : tally->errors[i];
    }
    gsl_sort(errors, 1, (size_t)tally->trials);
    return gsl_stats_median_from_sorted_data(errors, 1, (size_t)tally->trials);
}

void assert_held(const score *tally, const char *name, double share)
{
    const double trials = tally->trials;

    printf("# %s: %.1f %% of %d held; median error %+.2f %%, in size %.2f %%\n", name,
           100 * tally->held / trials, tally->trials, 100 * score_median(tally, false),
           100 * score_median(tally, true));
    fflush(stdout);
    ck_assert_double_ge(tally->held, share * trials - 3 * sqrt(trials * share * (1 - share)));
}
