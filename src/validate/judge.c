/* From a case file to its verdict. */
#include "validate/case.h"

#include "input/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A known disagreement is stated to two digits, and may move by this share of its size. */
#define KNOWN_SLACK 0.05

/* So that a difference of exactly one digit passes, whatever the conversion to SI rounds. */
#define CONVERSION_SLACK 1e-9

/* Widens each cell's tolerance by what a doubtful input is worth there. */
static void allow_effect(bref_case_work *work, const double *changed)
{
    for (size_t i = 0; i < work->result.column_count; i++) {
        bref_case_column *column = &work->columns[i];
        for (size_t row = 0; row < work->result.row_count; row++, changed++) {
            const double effect = fabs(*changed - column->computed[row]);
            column->allowed[row] += isnan(effect) ? 0 : effect;
        }
    }
}

static bref_status compute(bref_solver *solver, bref_case_work *work, double *values,
                           bref_error *err)
{
    const bref_ini *ini = &work->scenario->ini;
    const size_t rows = work->result.row_count;
    BREF_TRY(bref_case_fly(solver, work, (bref_case_change){0}, values, err));
    for (size_t i = 0; i < work->result.column_count; i++) {
        for (size_t row = 0; row < rows; row++) {
            work->columns[i].computed[row] = values[i * rows + row];
            work->columns[i].allowed[row] += work->bound_factors[i] * work->bounds[row];
        }
    }
    for (const bref_ini_entry *entry = ini->entries; entry < ini->entries + ini->count; entry++) {
        if (entry->key && bref_same_word(entry->section, BREF_DOUBTS_SECTION)) {
            BREF_TRY(bref_case_fly(solver, work, (bref_case_change){.entry = entry}, values, err));
            allow_effect(work, values);
        }
    }
    return BREF_OK;
}

static void judge_column(bref_case_column *column, size_t rows)
{
    bool reached = true;
    column->share = -1;
    for (size_t row = 0; row < rows; row++) {
        if (isnan(column->published[row])) {
            column->allowed[row] = NAN;
            continue;
        }
        const double difference = column->computed[row] - column->published[row];
        const double share = isnan(difference) ? INFINITY
                             : difference == 0 ? 0
                                               : fabs(difference) / column->allowed[row];
        reached = reached && !isnan(difference);
        if (share > column->share) {
            column->share = share;
            column->worst = row;
        }
        if (fabs(difference) > fabs(column->largest)) {
            column->largest = difference;
        }
    }
    const bool within = column->share <= 1 + CONVERSION_SLACK;
    const bool as_known =
        fabs(column->largest - column->known) <= KNOWN_SLACK * fabs(column->known);
    column->verdict = within && isnan(column->known)   ? BREF_CASE_PASS
                      : !within && as_known && reached ? BREF_CASE_KNOWN
                                                       : BREF_CASE_FAIL;
}

static bref_status judge(bref_solver *solver, bref_case_work *work, double *values, bref_error *err)
{
    bref_case *result = &work->result;
    const size_t rows = result->row_count;
    double own_share = 1;

    BREF_TRY(compute(solver, work, values, err));
    for (bref_case_column *column = work->columns; column < work->columns + result->column_count;
         column++) {
        judge_column(column, rows);
        result->verdict = column->verdict > result->verdict ? column->verdict : result->verdict;
        own_share = fmax(own_share, column->share);
    }
    result->wrong_share = NAN;
    if (!*result->wrong_model) {
        return BREF_OK;
    }
    BREF_TRY(bref_case_fly(solver, work, (bref_case_change){.section = BREF_WRONG_SECTION}, values,
                           err));
    for (size_t i = 0; i < result->column_count; i++) {
        bref_case_column wrong = work->columns[i];
        wrong.computed = values + i * rows;
        judge_column(&wrong, rows);
        result->wrong_share = fmax(result->wrong_share, wrong.share);
    }
    result->verdict = result->wrong_share > own_share ? result->verdict : BREF_CASE_FAIL;
    return BREF_OK;
}

static bref_status validate(bref_solver *solver, const char *path, bref_case_work *work,
                            bref_error *err)
{
    bref_case *result = &work->result;
    BREF_TRY(bref_scenario_read(work->scenario, path, err));
    BREF_TRY(bref_case_read_words(work, err));
    BREF_TRY(bref_case_read_rows(work, err));
    BREF_TRY(bref_case_read_amounts(work, err));

    double *values = calloc(result->column_count * result->row_count, sizeof *values);
    const bref_status status = values ? judge(solver, work, values, err) : bref_fail_memory(err);
    free(values);
    if (status != BREF_OK) {
        if (err && !strstr(err->message, path)) {
            bref_error_prefix(err, "%s: ", path);
        }
        return status;
    }
    result->files[0] = bref_scenario_file(work->scenario, 0);
    result->files[1] = work->table.path;
    result->files[2] = bref_scenario_file(work->scenario, 1);
    return BREF_OK;
}

bref_status bref_solver_validate(bref_solver *solver, const char *path, bref_case **out,
                                 bref_error *err)
{
    bref_case_work *work = calloc(1, sizeof *work);
    *out = NULL;
    if (!work) {
        return bref_fail_memory(err);
    }
    work->scenario = bref_scenario_new();
    const bref_status status =
        work->scenario ? validate(solver, path, work, err) : bref_fail_memory(err);
    if (status == BREF_OK) {
        *out = &work->result;
    } else {
        bref_case_free(&work->result);
    }
    return status;
}

void bref_case_free(bref_case *result)
{
    bref_case_work *work = (bref_case_work *)result;
    if (work) {
        bref_scenario_free(work->scenario);
        bref_table_release(&work->table);
        free(work->cells);
        free(work);
    }
}
