#include "diagnose/check.h"

#include "base/constants.h"
#include "diagnose/card/published.h"

#include <stdlib.h>

bref_status bref_inquiry_aim(bref_inquiry *inquiry, const bref_scenario *scenario, bref_error *err)
{
    bref_solver *solver = inquiry->solver;
    const bref_flyer flyer = bref_reference_flyer(&solver->integrator, &solver->path);
    return bref_launch_solve(scenario, &solver->model, &flyer, &solver->shot.launch, err);
}

bref_status bref_inquiry_fly(bref_inquiry *inquiry, bref_goal goal, bref_error *err)
{
    inquiry->solver->shot.goal = goal;
    return bref_solver_refly(inquiry->solver, fmin(inquiry->scenario->tolerance, 1e-7), err);
}

bref_goal bref_goal_at_range(const bref_model *model, double range, double speed)
{
    return (bref_goal){fmin(100 * range / speed + 10, BREF_MAX_FLIGHT_TIME), model->sight.along,
                       range, -INFINITY};
}

static bref_status inquire(bref_inquiry *inquiry, const char *path, bref_error *err)
{
    const bref_check_options *options = inquiry->options;
    bref_check *check = inquiry->check;

    check->within = options->within > 0 ? options->within : 0.01;
    check->max_error = check->max_speed_gap = check->max_time_gap = check->gap_allowed = NAN;
    check->midpoint_miss = NAN;
    BREF_TRY(bref_model_build(inquiry->scenario, &inquiry->solver->model, err));
    BREF_TRY(
        bref_columns_read(path, options->columns, &inquiry->columns, &check->assumptions, err));
    if (options->published) {
        BREF_TRY(bref_published_read(options, check, err));
    }
    check->is_card = inquiry->columns.is_card;
    check->row_count = inquiry->columns.table.row_count;
    if (!(check->rows = calloc(check->row_count, sizeof *check->rows))) {
        return bref_fail_memory(err);
    }
    BREF_TRY(check->is_card ? bref_check_card(inquiry, err) : bref_check_track(inquiry, err));
    check->pass = check->reasons == 0;
    return options->published ? bref_published_compare(inquiry, err) : BREF_OK;
}

bref_status bref_check_log(const bref_scenario *scenario, const char *path,
                           const bref_check_options *options, bref_check **out, bref_error *err)
{
    bref_inquiry inquiry = {.scenario = scenario,
                            .options = options,
                            .solver = bref_solver_new(),
                            .check = calloc(1, sizeof(bref_check))};
    const bref_status status =
        inquiry.solver && inquiry.check ? inquire(&inquiry, path, err) : bref_fail_memory(err);

    bref_table_release(&inquiry.columns.table);
    bref_solver_free(inquiry.solver);
    *out = status == BREF_OK ? inquiry.check : NULL;
    if (status != BREF_OK) {
        bref_check_free(inquiry.check);
    }
    return status;
}

void bref_check_free(bref_check *check)
{
    if (check) {
        bref_scenario_free(check->identified);
        free(check->rows);
        free(check->comparisons);
        free(check);
    }
}

const char *bref_reason_name(bref_reason reason)
{
    static const char *const names[] = {"miss", "lag",  "coverage", "not-finite", "speed",
                                        "time", "hold", "energy",   "findings"};
    for (size_t i = 0; i < BREF_COUNT(names); i++) {
        if ((unsigned)reason == 1U << i) {
            return names[i];
        }
    }
    return NULL;
}
