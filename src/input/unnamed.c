#include "input/unnamed.h"

#include <math.h>
#include <string.h>

/* How a column goes from row to row. */
typedef struct trend {
    bool is_whole;
    size_t rises, falls, unit_rises, repeats;
} trend;

static trend trend_of(const bref_table *table, size_t index)
{
    const double *values = table->columns[index].values;
    trend found = {.is_whole = table->columns[index].decimals <= 0};
    for (size_t row = 1; row < table->row_count; row++) {
        const double step = values[row] - values[row - 1];
        found.rises += step > 0;
        found.falls += step < 0;
        found.unit_rises += step == 1;
        found.repeats += step == 0;
    }
    return found;
}

/* Whole numbers that mostly rise by one count ticks; by more, they may be milliseconds. */
static bref_role kind_of_clock(trend found)
{
    return found.is_whole && 2 * found.unit_rises > found.rises ? ROLE_TICK : ROLE_TIME;
}

/* A clock goes back only where a new shot starts. */
static bool could_be_clock(trend found)
{
    return found.rises > 2 * found.falls;
}

static bool is_free(const bref_columns *columns, size_t index)
{
    return columns->roles[index] == ROLE_COUNT && !columns->table.columns[index].words;
}

static void take_vector(bref_columns *columns, size_t first, size_t size)
{
    const bref_role role = columns->of[ROLE_X] ? ROLE_VX : ROLE_X;
    for (size_t axis = 0; axis < size && (axis > 0 || !columns->of[role]); axis++) {
        bref_columns_assign(columns, first + axis, (bref_role)(role + axis));
    }
}

/* Whether it rises as a clock of fixed ticks does, and its would-be velocity says otherwise. */
static bool is_time_and_no_x(const bref_table *table, size_t index)
{
    const double longest_tick = 0.25; /* s */
    const double *times = table->columns[index].values;
    const size_t last = table->row_count - 1;
    const double tick = (times[last] - times[0]) / (double)last;
    const double rounding = 2 * bref_column_rounding(&table->columns[index], times[last]);
    return tick <= longest_tick && fabs(times[1] - times[0] - tick) <= rounding + 1e-6 * tick &&
           trend_of(table, index + 2).repeats < last;
}

/* An id, or a count of ticks beside the time, among the plain numbers that go on to `end`. */
static bool comes_before_clock(const bref_table *table, size_t index, size_t end)
{
    const trend found = trend_of(table, index);
    const size_t later = end - index - 1;
    return found.is_whole && could_be_clock(trend_of(table, index + 1)) &&
           (!could_be_clock(found) || 2 * found.repeats > found.rises || later == 7 ||
            (later == 4 && is_time_and_no_x(table, index + 1)));
}

/* Plain numbers end in x,y, x,y,z, x,y,vx,vy or x,y,z,vx,vy,vz, after a clock and perhaps an id.
 * Constants before the clock, such as a process's number, are a prefix. */
static void take_vectors_by_count(bref_columns *columns)
{
    const bref_table *table = &columns->table;
    size_t end = table->column_count;
    while (end > 0 && !is_free(columns, end - 1)) {
        end--;
    }
    size_t first = end;
    while (first > 0 && is_free(columns, first - 1)) {
        first--;
    }
    while (first < end && !columns->of[ROLE_TIME] && !columns->of[ROLE_TICK]) {
        const trend found = trend_of(table, first++);
        const bool leads_clock = first < end && comes_before_clock(table, first - 1, end);
        if (!leads_clock && found.rises + found.falls > 0) {
            break;
        }
    }
    const size_t count = end - first;
    const size_t size = count == 2 || count == 4 ? 2 : count == 3 || count == 6 ? 3 : 0;
    for (size_t at = first; size > 0 && at < end; at += size) {
        take_vector(columns, at, size);
    }
}

/* Of the columns that are left, the best clock is one with decimals, and then the steadiest. */
static void take_clock(bref_columns *columns)
{
    const bref_table *table = &columns->table;
    size_t best = table->column_count;
    trend best_trend = {0};
    for (size_t k = 0; k < table->column_count; k++) {
        const trend found = is_free(columns, k) ? trend_of(table, k) : (trend){0};
        if (could_be_clock(found) &&
            (best == table->column_count || found.is_whole < best_trend.is_whole ||
             (found.is_whole == best_trend.is_whole && found.rises > best_trend.rises))) {
            best = k;
            best_trend = found;
        }
    }
    if (best < table->column_count) {
        bref_columns_assign(columns, best, kind_of_clock(best_trend));
    }
}

/* Whole numbers that repeat, or come round again, before the position. */
static void take_id(bref_columns *columns)
{
    const bref_table *table = &columns->table;
    for (size_t k = 0; &table->columns[k] < columns->of[ROLE_X] && !columns->of[ROLE_ID]; k++) {
        const trend found = is_free(columns, k) ? trend_of(table, k) : (trend){0};
        const bool alternates = 4 * found.falls > found.rises;
        const bool lasts = found.rises > 0 && found.repeats > 8 * found.rises;
        if (found.is_whole && (alternates || lasts)) {
            bref_columns_assign(columns, k, ROLE_ID);
        }
    }
}

void bref_guess_log_columns(bref_columns *columns, bref_remarks *assumptions)
{
    const bref_table *table = &columns->table;
    bref_role before[BREF_TABLE_MAX_COLUMNS];
    char order[160] = "";

    memcpy(before, columns->roles, sizeof before);
    for (size_t k = 0; k < table->column_count; k++) {
        if (is_free(columns, k)) {
            take_vector(columns, k, (size_t)table->columns[k].vector_size);
        }
    }
    if (!columns->of[ROLE_X] && !columns->of[ROLE_Y]) {
        take_vectors_by_count(columns);
    }
    if (!columns->of[ROLE_X]) {
        return;
    }
    if (!columns->of[ROLE_TIME] && !columns->of[ROLE_TICK]) {
        take_clock(columns);
    }
    take_id(columns);
    if (memcmp(before, columns->roles, sizeof before) == 0) {
        return;
    }
    for (size_t k = 0; k < table->column_count; k++) {
        const char *name = bref_role_name(columns->roles[k], NULL);
        bref_append(order, sizeof order, "%s%s", k ? "," : "", name ? name : "-");
    }
    bref_remark(assumptions, "There is no header: the columns are %s.", order);
}
