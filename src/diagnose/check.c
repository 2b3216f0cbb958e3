#include "diagnose/check.h"

#include "base/constants.h"
#include "core/rows.h"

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

static bref_status take_published(const bref_columns *columns, bref_card *card, bref_check *check,
                                  bref_error *err)
{
    if (!columns->is_card) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: a published table needs a range column",
                         columns->table.path);
    }
    BREF_TRY(bref_card_take(columns, card, &check->assumptions, err));
    if (!(check->comparisons = calloc(card->count, sizeof *check->comparisons))) {
        return bref_fail_memory(err);
    }
    check->comparison_count = card->count;
    for (size_t i = 0; i < card->count; i++) {
        const double *value = card->rows[i].value;
        check->comparisons[i] =
            (bref_published_comparison){card->rows[i].range,
                                        {NAN, NAN, NAN},
                                        {NAN, NAN, NAN},
                                        {value[card->has[CARD_PATH] ? CARD_PATH : CARD_DROP],
                                         value[CARD_WINDAGE], value[CARD_SPEED]}};
    }
    if (!card->has[CARD_PATH] && card->has[CARD_DROP]) {
        bref_remark(&check->assumptions, "The published drop is from the line of sight.");
    }
    return BREF_OK;
}

static bref_status read_published(const bref_check_options *options, bref_check *check,
                                  bref_error *err)
{
    bref_columns columns;
    bref_card card = {0};
    bref_remarks unused = {0};
    bref_status status =
        bref_columns_read(options->published, options->published_columns, &columns, &unused, err);

    status = status == BREF_OK ? take_published(&columns, &card, check, err) : status;
    free(card.rows);
    bref_table_release(&columns.table);
    return status;
}

static bref_status compare_reference(bref_inquiry *inquiry, bref_error *err)
{
    const bref_solver *solver = inquiry->solver;
    bref_check *check = inquiry->check;
    const double farthest = check->comparisons[check->comparison_count - 1].range;
    size_t cursor = 0;

    BREF_TRY(bref_inquiry_fly(
        inquiry, bref_goal_at_range(&solver->model, farthest, solver->shot.launch.speed), err));
    for (size_t i = 0; i < check->comparison_count; i++) {
        bref_published_comparison *at = &check->comparisons[i];
        bref_row row;
        if (bref_row_fill_at_range(&solver->model, &solver->path, at->range, &cursor, &row)) {
            at->reference = (bref_card_figures){row.path, row.windage, row.speed};
        }
    }
    return BREF_OK;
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
        BREF_TRY(read_published(options, check, err));
    }
    check->is_card = inquiry->columns.is_card;
    check->row_count = inquiry->columns.table.row_count;
    if (!(check->rows = calloc(check->row_count, sizeof *check->rows))) {
        return bref_fail_memory(err);
    }
    BREF_TRY(check->is_card ? bref_check_card(inquiry, err) : bref_check_track(inquiry, err));
    return options->published ? compare_reference(inquiry, err) : BREF_OK;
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
        free(check->rows);
        free(check->comparisons);
        free(check);
    }
}
