/* Reads a user's measurements for a bc fit, and settles what their column of drops means. */
#include "calibrate/bc_fit.h"

#include "input/table.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 200000 };

/* Digits finer than this share of a value are beyond the solver. */
#define SOLVER_SHARE 1e-9

/* One way to take a column. */
typedef struct meaning {
    bref_reading reading;
    double sign;
} meaning;

/* People call three things "drop". The others have one meaning, or one but for the sign. */
static const meaning MEANINGS[] = {{BREF_READING_SPEED, 1}, {BREF_READING_TIME, 1},
                                   {BREF_READING_DROP, 1},  {BREF_READING_DROP, -1},
                                   {BREF_READING_PATH, 1},  {BREF_READING_PATH, -1}};

typedef struct quantity {
    const char *names[7];
    bref_dimension dimension;
    size_t first, count; /* of its meanings */
} quantity;

static const quantity RANGE = {{"range", "distance", "dist", "x"}, BREF_LENGTH, 0, 0};

/* In order of preference. */
static const quantity QUANTITIES[] = {
    {{"speed", "velocity", "vel", "v"}, BREF_SPEED, 0, 1},
    {{"path", "trajectory"}, BREF_LENGTH, 4, 1},
    {{"bore drop"}, BREF_LENGTH, 2, 2},
    {{"sight drop", "come up", "comeup"}, BREF_LENGTH, 4, 2},
    {{"drop"}, BREF_LENGTH, 2, 4},
    {{"time", "tof", "time of flight", "t"}, BREF_TIME, 1, 1},
};

typedef struct source {
    const bref_table *table;
    const bref_column *range, *column;
    const quantity *holds;
    bref_unit range_unit, unit;
    bool angular;
} source;

static const bref_column *find_column(const bref_table *table, const quantity *wanted)
{
    const bref_column *column = NULL;
    for (const char *const *name = wanted->names; *name && !column; name++) {
        column = bref_table_find(table, *name);
    }
    return column;
}

static bool is_one_of(const bref_column *column, const quantity *wanted)
{
    const char *const *name = wanted->names;
    while (*name && !bref_same_word(*name, column->name)) {
        name++;
    }
    return *name != NULL;
}

static bref_status choose_columns(source *from, const char *heading, bref_error *err)
{
    const bref_table *table = from->table;
    const bref_column *named = heading ? bref_table_find(table, heading) : NULL;
    const int line = table->header_line ? table->header_line : table->lines[0];

    if (heading && !named) {
        return bref_fail(err, BREF_ERR_INPUT, "%s:%d: there is no column '%.60s'", table->path,
                         line, heading);
    }
    from->range = find_column(table, &RANGE);
    for (size_t i = 0; i < BREF_COUNT(QUANTITIES) && !from->column; i++) {
        from->holds = &QUANTITIES[i];
        from->column = !named                          ? find_column(table, from->holds)
                       : is_one_of(named, from->holds) ? named
                                                       : NULL;
    }
    if (!from->range || !from->column) {
        return bref_fail(
            err, BREF_ERR_INPUT,
            "%s:%d: a bc is fitted to a column of range and one of speed, path, drop or "
            "time, named with their units: 'range_m,speed_mps'",
            table->path, line);
    }
    BREF_TRY(bref_table_require(table, from->range, true, err));
    BREF_TRY(bref_table_require(table, from->column, true, err));
    BREF_TRY(bref_table_unit(table, from->range, BREF_LENGTH, &from->range_unit, err));
    from->angular = from->holds->dimension == BREF_LENGTH &&
                    bref_unit_find(from->column->unit, BREF_ANGLE, &from->unit);
    return from->angular
               ? BREF_OK
               : bref_table_unit(table, from->column, from->holds->dimension, &from->unit, err);
}

/* Leaves out empty rows, and the muzzle's unless it has a speed. *rounding is the coarsest of the
 * rest. */
static bref_status take_points(const source *from, meaning as, bref_bc_fit *fit, double *rounding,
                               bref_error *err)
{
    const bref_table *table = from->table;
    const bool is_speed = as.reading == BREF_READING_SPEED;

    *fit = (bref_bc_fit){.reading = as.reading, .angular = from->angular};
    fit->points = calloc(table->row_count, sizeof *fit->points);
    if (!fit->points) {
        return bref_fail_memory(err);
    }
    for (size_t i = 0; i < table->row_count; i++) {
        const double range = from->range->values[i] * from->range_unit.scale;
        const double value = from->column->values[i] * from->unit.scale;
        if (isnan(value) || (!is_speed && range == 0)) {
            continue;
        }
        const bool bad_range = !(range >= 0 && range <= BREF_KEYS[KEY_RANGE].most);
        if (bad_range || (is_speed ? value <= 0 || value > BREF_KEYS[KEY_SPEED].most
                                   : fabs(value) > BREF_KEYS[KEY_RANGE].most)) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: %s: it is missing, or outside its limits",
                             table->path, table->lines[i],
                             (bad_range ? from->range : from->column)->heading);
        }
        fit->points[fit->count++] = (bref_measurement){range, as.sign * value + 0.0, NAN, NAN};
        const double printed = bref_column_rounding(from->column, from->column->values[i]);
        *rounding = fmax(*rounding, fmax(printed * from->unit.scale, SOLVER_SHARE * fabs(value)));
    }
    return fit->count > 0
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "%s: %s: there is no value beyond the muzzle",
                           table->path, from->column->heading);
}

static bref_status fit_as(const bref_scenario *scenario, const source *from, meaning as,
                          bref_bc_fit *fit, bref_error *err)
{
    double rounding = 0;

    BREF_TRY(take_points(from, as, fit, &rounding, err));
    if (as.reading != BREF_READING_SPEED && !bref_given(scenario, KEY_SPEED)) {
        return bref_refuse(scenario, KEY_SPEED, err,
                           "it is missing, and only measured speeds can do without it");
    }
    bref_status status = bref_bc_fit_solve(scenario, rounding, fit, err);
    /* Shots scatter in angle, and a printed table in length. To take the first for the second makes
     * the interval too narrow, so that needs a log likelihood that is greater by 2. */
    if (status == BREF_OK && from->holds->dimension == BREF_LENGTH && !from->angular &&
        !fit->from_rounding) {
        const double constant = fit->scatter;
        fit->grows = true;
        status = bref_bc_fit_solve(scenario, rounding, fit, err);
        if (status != BREF_OK || fit->from_rounding ||
            (double)fit->count * log(fit->scatter / constant) > 2) {
            fit->grows = false;
            status = bref_bc_fit_solve(scenario, rounding, fit, err);
        }
    }
    if (status != BREF_OK) {
        bref_error_prefix(err, "fitting %s: ", from->table->path);
    }
    return status;
}

/* A rival meaning is ruled out if it leaves several times the scatter, or is of no consequence. */
static bool is_in_doubt(const bref_bc_fit *best, const bref_bc_fit *rival)
{
    return rival->scatter < 3 * best->scatter && fabs(rival->bc - best->bc) > best->bc_sd;
}

static bref_status fit_best_meaning(const bref_scenario *scenario, const source *from,
                                    bref_bc_fit *out, bref_error *err)
{
    bref_bc_fit fits[BREF_COUNT(MEANINGS)] = {{0}};
    bool fitted[BREF_COUNT(MEANINGS)] = {false};
    bref_status status = BREF_OK;
    bref_bc_fit *best = NULL;

    for (size_t i = 0; i < from->holds->count && status != BREF_ERR_SYSTEM; i++) {
        status = fit_as(scenario, from, MEANINGS[from->holds->first + i], &fits[i], err);
        fitted[i] = status == BREF_OK;
        /* Where the two are one line, rounding must not choose between them. */
        best = fitted[i] && (!best || fits[i].scatter < 0.99 * best->scatter) ? &fits[i] : best;
    }
    status = best && status != BREF_ERR_SYSTEM ? BREF_OK : status;
    for (size_t i = 0; i < from->holds->count; i++) {
        if (status == BREF_OK && best && fitted[i] && is_in_doubt(best, &fits[i])) {
            status =
                bref_fail(err, BREF_ERR_INPUT,
                          "%s:%d: %s: this gives bc %.4g or %.4g, by what it is measured from: "
                          "name it 'path' (above the line of sight), 'sight drop' or 'bore "
                          "drop'",
                          from->table->path, from->table->header_line, from->column->heading,
                          best->bc, fits[i].bc);
        }
        free(&fits[i] == best ? NULL : fits[i].points);
    }
    *out = best ? *best : (bref_bc_fit){0};
    return status;
}

static bref_status fit_table(const bref_scenario *scenario, const bref_table *table,
                             const char *column, bref_bc_fit *out, bref_error *err)
{
    source from = {.table = table};

    if (table->row_count > MOST_ROWS) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: it has %zu rows, and the limit is %d",
                         table->path, table->row_count, MOST_ROWS);
    }
    BREF_TRY(choose_columns(&from, column, err));
    return fit_best_meaning(scenario, &from, out, err);
}

bref_status bref_bc_fit_file(const bref_scenario *scenario, const char *path, const char *column,
                             bref_bc_fit **out, bref_error *err)
{
    bref_table table;

    *out = NULL;
    if (!bref_given(scenario, KEY_DRAG) || scenario->drag != BREF_DRAG_FAMILY) {
        return bref_refuse(scenario, KEY_DRAG, err, "a bc needs a drag family, such as G1 or G7");
    }
    BREF_TRY(bref_table_read(path, &table, err));
    *out = calloc(1, sizeof **out);
    const bref_status status =
        *out ? fit_table(scenario, &table, column, *out, err) : bref_fail_memory(err);
    bref_table_release(&table);
    if (status != BREF_OK) {
        bref_bc_fit_free(*out);
        *out = NULL;
    }
    return status;
}

void bref_bc_fit_free(bref_bc_fit *fit)
{
    if (fit) {
        free(fit->points);
        free(fit);
    }
}
