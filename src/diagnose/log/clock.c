#include "diagnose/log/clock.h"

#include "game/rule.h"

#include <math.h>
#include <stdlib.h>

/* 0 if the scenario names none. */
static double stated_tick(const bref_scenario *scenario)
{
    const bref_rule *rule = NULL;
    if (bref_given(scenario, KEY_TICK_RATE)) {
        return 1 / scenario->tick_rate;
    }
    return bref_given(scenario, KEY_MODEL) &&
                   bref_rule_find(scenario->model, &rule, NULL) == BREF_OK
               ? 1 / rule->about.tick_rate
               : 0;
}

static bref_status require_rising(const bref_table *table, const bref_column *column, bool strictly,
                                  bref_error *err)
{
    const double *values = column->values;
    for (size_t i = 1; i < table->row_count; i++) {
        if (values[i] < values[i - 1] || (strictly && values[i] == values[i - 1])) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "%s:%d: the time does not advance (%.9g after %.9g): a log holds one "
                             "shot, a row a tick",
                             table->path, table->lines[i], values[i], values[i - 1]);
        }
    }
    return BREF_OK;
}

/* The tick numbers, if they are whole and rise; else NULL, and each row is the next tick. */
static const double *tick_numbers(const bref_table *table, const bref_column *column)
{
    if (!column || require_rising(table, column, true, NULL) != BREF_OK) {
        return NULL;
    }
    for (size_t i = 0; i < table->row_count; i++) {
        if (column->values[i] != floor(column->values[i])) {
            return NULL;
        }
    }
    return column->values;
}

static double ticks_to(const double *numbers, size_t row)
{
    return numbers ? numbers[row] - numbers[0] : (double)row;
}

/* A game's tick is a whole rate or a short decimal. Takes the nearer, if it is within `doubt`. */
static double round_tick(double tick, double doubt)
{
    const double by_rate = 1 / fmax(1, round(1 / tick));
    const double places = pow(10, 2 - floor(log10(tick)));
    const double by_digits = round(tick * places) / places;
    const bool rate_is_usual = (fmod(round(1 / tick), 5) == 0 || fmod(round(1 / tick), 8) == 0) &&
                               fabs(by_rate - tick) <= doubt;
    const double nearer =
        rate_is_usual || fabs(by_rate - tick) <= fabs(by_digits - tick) ? by_rate : by_digits;
    return fabs(nearer - tick) <= doubt ? nearer : tick;
}

static bool is_round(double tick)
{
    return fabs(remainder(1 / tick, 1)) < 1e-9 || fabs(remainder(tick, 1e-4)) < 1e-12;
}

/* Finds a fixed tick behind printed times, which may have been summed in float32. */
static void find_tick(bref_clock *clock, size_t count, const double *numbers)
{
    const double *times = clock->times;
    const double ticks = ticks_to(numbers, count - 1);
    const double tick = times[count - 1] / ticks;
    const double single = BREF_FLOAT32_ROUNDING * (fabs(clock->start) + times[count - 1]);
    const double slack = 2.001 * clock->rounding + 2 * single;

    for (size_t i = 1; i < count; i++) {
        const double done = ticks_to(numbers, i);
        const double step = done - ticks_to(numbers, i - 1);
        if (fabs(times[i] - times[i - 1] - step * tick) > 1.1 * slack + step * single ||
            fabs(times[i] - done * tick) > slack + done * single) {
            return;
        }
    }
    if (tick > 0) {
        const double doubt = fmin(slack / ticks + single, 0.01 * tick + slack / ticks);
        clock->tick = round_tick(tick, doubt);
        clock->doubt =
            clock->tick == tick && doubt > 1e-6 * tick && !is_round(tick) ? doubt / tick : 0;
    }
}

static void count_ticks(bref_clock *clock, size_t count, const double *numbers)
{
    for (size_t i = 0; i < count; i++) {
        clock->times[i] = ticks_to(numbers, i) * clock->tick;
    }
    clock->rounding = 0;
}

static bref_status take_times(const bref_columns *columns, double stated, double bare_unit,
                              bref_clock *clock, bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *column = columns->of[ROLE_TIME];
    const size_t count = table->row_count;
    bref_unit unit = {bare_unit, 0};

    BREF_TRY(bref_table_require(table, column, false, err));
    BREF_TRY(require_rising(table, column, false, err));
    if (*column->unit) {
        BREF_TRY(bref_table_unit(table, column, BREF_TIME, &unit, err));
    }
    for (size_t i = 0; i < count; i++) {
        clock->times[i] = (column->values[i] - column->values[0]) * unit.scale;
    }
    clock->start = column->values[0] * unit.scale;
    clock->rounding = unit.scale * fmax(bref_column_rounding(column, column->values[0]),
                                        bref_column_rounding(column, column->values[count - 1]));
    const double *numbers = tick_numbers(table, columns->of[ROLE_TICK]);
    find_tick(clock, count, numbers);
    if (clock->tick == 0) {
        if (bref_column_could_be_float32(column, count)) { /* then each sum may have rounded */
            clock->rounding += BREF_FLOAT32_ROUNDING * sqrt((double)count) *
                               (fabs(clock->start) + clock->times[count - 1]) / 2;
        }
        return require_rising(table, column, true, err);
    }
    count_ticks(clock, count, numbers);
    /* The log may hold only every few ticks of the rate that the scenario states. */
    const double apart = stated > 0 ? clock->tick / stated : 0;
    if (apart > 1.5 && fabs(apart - round(apart)) < 1e-9 * apart) {
        clock->tick = stated;
    }
    return BREF_OK;
}

static bref_status take_ticks(const bref_columns *columns, double stated, bref_clock *clock,
                              bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *column = columns->of[ROLE_TICK];

    BREF_TRY(bref_table_require(table, column, false, err));
    BREF_TRY(require_rising(table, column, true, err));
    if (!tick_numbers(table, column)) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: its tick numbers are not whole", table->path);
    }
    if (stated == 0) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "%s: the log counts ticks, so it needs a tick-rate (such as 60Hz)",
                         table->path);
    }
    clock->tick = stated;
    clock->start = column->values[0] * stated;
    count_ticks(clock, table->row_count, column->values);
    return BREF_OK;
}

bref_status bref_clock_take(const bref_columns *columns, const bref_scenario *scenario,
                            double bare_unit, bref_clock *out, bref_remarks *assumptions,
                            bref_error *err)
{
    *out = (bref_clock){.times = calloc(columns->table.row_count, sizeof *out->times)};
    if (!out->times) {
        return bref_fail_memory(err);
    }
    const double stated = stated_tick(scenario);
    if (!columns->of[ROLE_TIME]) {
        return take_ticks(columns, stated, out, err);
    }
    BREF_TRY(
        take_times(columns, bref_given(scenario, KEY_TICK_RATE) ? stated : 0, bare_unit, out, err));
    if (bref_given(scenario, KEY_TICK_RATE) && out->tick > 0 &&
        fabs(out->tick / stated - 1) > 1e-3) {
        bref_remark(assumptions,
                    "The log's own times are used: %.6g Hz, not the scenario's %.6g Hz.",
                    1 / out->tick, 1 / stated);
    }
    return BREF_OK;
}
