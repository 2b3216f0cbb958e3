/* A published card, set beside the log and the reference. */
#include "diagnose/card/published.h"

#include "core/rows.h"
#include "diagnose/card/reading.h"

#include <stdlib.h>

static bref_status take_published(const bref_columns *columns, bref_card *card, bref_check *check,
                                  bref_error *err)
{
    if (!columns->is_card) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: a published table needs a range column",
                         columns->table.path);
    }
    BREF_TRY(bref_card_take(columns, card, &check->assumptions, err));
    bref_card_settle(&(bref_card_reading){.card = card, .check = check});
    check->comparisons = calloc(card->row_count, sizeof *check->comparisons);
    if (!check->comparisons) {
        return bref_fail_memory(err);
    }
    check->comparison_count = card->row_count;
    for (size_t i = 0; i < card->row_count; i++) {
        check->comparisons[i] = (bref_published_comparison){
            card->rows[i].range, {NAN, NAN, NAN}, {NAN, NAN, NAN}, bref_card_figures_at(card, i)};
    }
    return BREF_OK;
}

bref_status bref_published_read(const bref_check_options *options, bref_check *check,
                                bref_error *err)
{
    bref_columns columns;
    bref_card card = {0};
    bref_remarks unused = {0};
    bref_status status = bref_columns_of_results(
        &(bref_source){options->published, .columns = options->published_columns}, &columns,
        &unused, err);

    status = status == BREF_OK ? take_published(&columns, &card, check, err) : status;
    free(card.rows);
    bref_table_release(&columns.table);
    return status;
}

bref_status bref_published_compare(bref_inquiry *inquiry, bref_error *err)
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
