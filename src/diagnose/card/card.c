#include "diagnose/card/card.h"

#include <math.h>
#include <stdlib.h>

static const double FARTHEST = 1e7;

static bref_status unit_of(const bref_table *table, const bref_column *column,
                           bref_dimension dimension, bref_unit *unit, bref_error *err)
{
    if (bref_table_unit(table, column, dimension, unit, err) == BREF_OK) {
        return BREF_OK;
    }
    if (err) {
        bref_append(err->message, sizeof err->message,
                    ". Units can also be given with --columns, such as "
                    "range:yd,speed:fps,-,path:in");
    }
    return BREF_ERR_INPUT;
}

/* Evenly spaced ranges were asked for, and are exact. Others were converted or measured. */
static bool evenly_spaced(const double *range, size_t count)
{
    for (size_t i = 2; i < count; i++) {
        if (fabs(remainder(range[i], range[1] - range[0])) > 1e-9 * range[i] &&
            fmod(range[i], 5) != 0) {
            return false;
        }
    }
    return true;
}

static bref_status take_ranges(const bref_columns *columns, bref_card *card, bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *column = columns->of[ROLE_RANGE];
    bref_unit unit;
    BREF_TRY(bref_table_require(table, column, false, err));
    BREF_TRY(unit_of(table, column, BREF_LENGTH, &unit, err));
    const bool exact = evenly_spaced(column->values, card->count);
    for (size_t i = 0; i < card->count; i++) {
        const double range = column->values[i];
        if (range < 0 || range * unit.scale > FARTHEST) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: the range %g is not from 0 to %g m",
                             table->path, table->lines[i], range, FARTHEST);
        }
        card->rows[i] = (bref_card_row){
            .line = table->lines[i],
            .range = range * unit.scale,
            .range_rounding =
                exact || range == 0 ? 0 : bref_column_rounding(column, range) * unit.scale,
            .value = {NAN, NAN, NAN, NAN, NAN}};
    }
    return BREF_OK;
}

/* An offset may be given as the angle that it subtends, which says nothing at the muzzle. */
static bref_status take_entry(const bref_table *table, const bref_column *column,
                              bref_card_entry entry, bref_card *card, bref_error *err)
{
    const bref_dimension dimension = entry == CARD_SPEED  ? BREF_SPEED
                                     : entry == CARD_TIME ? BREF_TIME
                                                          : BREF_LENGTH;
    bref_unit unit = {1, 0};
    BREF_TRY(bref_table_require(table, column, true, err));
    const bool angle = dimension == BREF_LENGTH && bref_unit_find(column->unit, BREF_ANGLE, &unit);
    if (!angle && (*column->unit || entry != CARD_TIME)) {
        BREF_TRY(unit_of(table, column, dimension, &unit, err));
    }
    for (size_t i = 0; i < card->count; i++) {
        bref_card_row *row = &card->rows[i];
        const double value = column->values[i] * unit.scale;
        if (fabs(value) > FARTHEST) {
            return bref_fail(err, BREF_ERR_INPUT, "%s:%d: %g is too large", table->path, row->line,
                             column->values[i]);
        }
        row->value[entry] = !angle ? value : row->range > 0 ? tan(value) * row->range : NAN;
        row->rounding[entry] =
            bref_column_rounding(column, column->values[i]) * unit.scale * (angle ? row->range : 1);
        card->has[entry] = card->has[entry] || !isnan(row->value[entry]);
    }
    return BREF_OK;
}

/* A path bends down, whichever way the card counts it. */
static bool counts_downward(const bref_card *card, bref_card_entry entry)
{
    const bref_card_row *first = card->rows;
    const bref_card_row *last = &card->rows[card->count - 1];
    while (first < last && isnan(first->value[entry])) {
        first++;
    }
    while (first < last && isnan(last->value[entry])) {
        last--;
    }
    double bulge = 0;
    double noise = 0;
    for (const bref_card_row *row = first + 1; row < last; row++) {
        const double share = (row->range - first->range) / (last->range - first->range);
        const double chord =
            first->value[entry] + share * (last->value[entry] - first->value[entry]);
        if (!isnan(row->value[entry] - chord)) {
            bulge += row->value[entry] - chord;
            noise += row->rounding[entry];
        }
    }
    return fabs(bulge) > noise ? bulge < 0 : last->value[entry] > 0;
}

static void count_upward(bref_card *card, bref_card_entry entry, const bref_column *column,
                         bref_remarks *assumptions)
{
    if (column && counts_downward(card, entry)) {
        for (size_t i = 0; i < card->count; i++) {
            card->rows[i].value[entry] *= -1;
        }
        bref_remark(assumptions, "The column '%.40s' is positive where the shot is low.",
                    *column->heading     ? column->heading
                    : entry == CARD_DROP ? "drop"
                                         : "hold");
    }
}

static int by_range(const void *a, const void *b)
{
    const double gap = ((const bref_card_row *)a)->range - ((const bref_card_row *)b)->range;
    return (gap > 0) - (gap < 0);
}

static bref_status check_content(const bref_table *table, const bref_card *card,
                                 bref_remarks *assumptions, bref_error *err)
{
    bool says_something = false;
    int gap_line = 0;
    for (size_t i = card->count; i-- > 0;) {
        const bref_card_row *row = &card->rows[i];
        for (int entry = 0; entry < CARD_ENTRIES && row->range > 0; entry++) {
            says_something = says_something || !isnan(row->value[entry]);
            gap_line = card->has[entry] && isnan(row->value[entry]) ? row->line : gap_line;
        }
    }
    if (gap_line) {
        bref_remark(assumptions, "Empty cells, the first in line %d, are not judged.", gap_line);
    }
    return says_something ? BREF_OK
                          : bref_fail(err, BREF_ERR_INPUT,
                                      "%s: the card has no figure beyond the muzzle", table->path);
}

bref_status bref_card_take(const bref_columns *columns, bref_card *out, bref_remarks *assumptions,
                           bref_error *err)
{
    const bref_table *table = &columns->table;
    const bref_column *const *of = columns->of;
    const bref_column *sources[CARD_ENTRIES] = {of[ROLE_PATH] ? of[ROLE_PATH] : of[ROLE_HOLD],
                                                of[ROLE_DROP], of[ROLE_WINDAGE], of[ROLE_SPEED],
                                                of[ROLE_TIME]};
    *out = (bref_card){.count = table->row_count};
    if (out->count > BREF_MAX_CARD_ROWS) {
        return bref_fail(err, BREF_ERR_INPUT, "%s: a range card has at most %d rows", table->path,
                         BREF_MAX_CARD_ROWS);
    }
    if (!(out->rows = calloc(out->count, sizeof *out->rows))) {
        return bref_fail_memory(err);
    }
    BREF_TRY(take_ranges(columns, out, err));
    for (bref_card_entry entry = 0; entry < CARD_ENTRIES; entry++) {
        if (sources[entry]) {
            BREF_TRY(take_entry(table, sources[entry], entry, out, err));
        }
    }
    if (of[ROLE_TIME] && !*of[ROLE_TIME]->unit) {
        bref_remark(assumptions, "Times without a unit are seconds.");
    }
    qsort(out->rows, out->count, sizeof *out->rows, by_range);
    count_upward(out, CARD_DROP, of[ROLE_DROP], assumptions);
    count_upward(out, CARD_PATH, of[ROLE_HOLD], assumptions);
    return check_content(table, out, assumptions, err);
}

void bref_card_entries(const bref_row *row, double entries[CARD_ENTRIES])
{
    entries[CARD_PATH] = row->path;
    entries[CARD_DROP] = row->drop;
    entries[CARD_WINDAGE] = row->windage;
    entries[CARD_SPEED] = row->speed;
    entries[CARD_TIME] = row->time;
}
