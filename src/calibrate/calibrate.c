/* Fits a table in each way that its column may be meant, and takes the one that the rows show. */
#include "base/error.h"
#include "calibrate/measurements.h"
#include "calibrate/solve.h"

#include <math.h>
#include <stdlib.h>

/* A rival meaning is ruled out if it leaves this many times the scatter or, where the best leaves
 * only noise, if its log likelihood is this much lower. */
#define CLEARLY_WORSE 3.0
#define CLEARLY_LESS_LIKELY 10.0
/* Where two meanings are one line, rounding must not choose between them. */
#define CLEARLY_BETTER 0.99

const char *bref_calibration_target_name(bref_calibration_target target)
{
    return target == BREF_CALIBRATE_SPEED                 ? "speed"
           : (size_t)target < BREF_COUNT(BREF_DRAG_KINDS) ? BREF_DRAG_KINDS[target].name
                                                          : NULL;
}

static bref_status fit_as(const bref_scenario *scenario, const bref_measured_table *from,
                          bref_meaning as, bref_calibration_options options, bref_calibration **out,
                          bref_error *err)
{
    bref_calibration *fit = calloc(1, sizeof *fit);
    double rounding = 0;
    bref_status status =
        fit ? bref_measured_table_points(from, as, fit, &rounding, err) : bref_fail_memory(err);

    if (status == BREF_OK) {
        fit->target = options.target;
        status = bref_calibration_solve(scenario, options, rounding, fit, err);
        if (status != BREF_OK) {
            bref_error_prefix(err, "fitting %s: ", from->table->path);
        }
    }
    *out = status == BREF_OK ? fit : NULL;
    bref_calibration_free(status == BREF_OK ? NULL : fit);
    return status;
}

static bref_estimate headline(const bref_calibration *fit)
{
    return fit->curve ? fit->curve[fit->curve_count / 2].cd : fit->value;
}

static bref_status refuse_if_in_doubt(const bref_measured_table *from, const bref_calibration *best,
                                      const bref_calibration *rival, bref_error *err)
{
    if (!rival || rival->scatter >= CLEARLY_WORSE * best->scatter ||
        (!best->patterned &&
         (double)best->count * log(rival->scatter / best->scatter) > CLEARLY_LESS_LIKELY) ||
        fabs(headline(rival).value - headline(best).value) <= headline(best).sd) {
        return BREF_OK;
    }
    bref_error_set(err,
                   "this gives %s %.4g or %.4g, by what it is measured from: name it 'path' (above "
                   "the line of sight), 'sight drop' or 'bore drop'",
                   bref_calibration_target_name(best->target), headline(best).value,
                   headline(rival).value);
    return bref_table_blame(from->table, from->values.column, bref_table_first_line(from->table),
                            err);
}

static int by_line(const void *first, const void *second)
{
    const bref_measurement *a = first;
    const bref_measurement *b = second;
    return a->line != b->line ? a->line - b->line : (int)a->reading - (int)b->reading;
}

static bref_status fit_best_meaning(const bref_scenario *scenario, const bref_measured_table *from,
                                    bref_calibration_options options, bref_calibration **out,
                                    bref_error *err)
{
    bref_calibration *fits[BREF_MOST_MEANINGS] = {0};
    bref_calibration *best = NULL;
    bref_status status = BREF_OK;

    for (size_t i = 0; i < from->meaning_count && status != BREF_ERR_SYSTEM; i++) {
        status = fit_as(scenario, from, from->meanings[i], options, &fits[i], err);
        if (fits[i] && (!best || fits[i]->scatter < CLEARLY_BETTER * best->scatter)) {
            best = fits[i];
        }
    }
    if (best && status != BREF_ERR_SYSTEM) {
        status = BREF_OK;
        for (size_t i = 0; i < from->meaning_count && status == BREF_OK; i++) {
            status = refuse_if_in_doubt(from, best, fits[i], err);
        }
        qsort(best->points, best->count, sizeof *best->points, by_line);
        *out = status == BREF_OK ? best : NULL;
    }
    for (size_t i = 0; i < from->meaning_count; i++) {
        bref_calibration_free(fits[i] == *out ? NULL : fits[i]);
    }
    return status;
}

bref_status bref_calibrate(const bref_scenario *scenario, const bref_source *table,
                           bref_calibration_options options, bref_calibration **out,
                           bref_error *err)
{
    bref_columns columns;
    bref_measured_table from;

    *out = NULL;
    if (!bref_calibration_target_name(options.target)) {
        return bref_fail(err, BREF_ERR_INPUT, "there is no target %d", (int)options.target);
    }
    bref_status status = bref_columns_find(table, &columns, err);
    if (status == BREF_OK) {
        status = bref_measured_table_find(&columns, options.column, &from, err);
    }
    if (status == BREF_OK) {
        status = fit_best_meaning(scenario, &from, options, out, err);
    }
    bref_table_release(&columns.table);
    return status;
}

void bref_calibration_free(bref_calibration *fit)
{
    if (fit) {
        free(fit->points);
        free(fit->curve);
        free(fit);
    }
}

bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err)
{
    const bref_calibration_options options = {BREF_CALIBRATE_BC, false, column};
    bref_calibration *fit = NULL;

    *out = NULL;
    const bref_status status =
        bref_calibrate(scenario, &(bref_source){.name = path}, options, &fit, err);
    if (!fit) {
        return status;
    }
    *out = malloc(sizeof **out);
    if (*out) {
        **out = (bref_bc_fit){fit->reading,   fit->angular,     fit->grows,    fit->from_rounding,
                              fit->patterned, fit->drag.value,  fit->drag.sd,  fit->drag.low,
                              fit->drag.high, fit->speed.value, fit->speed.sd, fit->drag_per_speed,
                              fit->scatter,   fit->count,       fit->points};
        fit->points = NULL;
    }
    bref_calibration_free(fit);
    return *out ? BREF_OK : bref_fail_memory(err);
}

void bref_bc_fit_free(bref_bc_fit *fit)
{
    if (fit) {
        free(fit->points);
        free(fit);
    }
}
