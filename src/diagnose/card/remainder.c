#include "diagnose/card/remainder.h"

#include "diagnose/card/verdict.h"

typedef struct leftover {
    double gap, range; /* of the cell that is furthest beyond its limit */
    double excess;     /* that gap over its limit */
    double factor;     /* the one factor on the prediction that comes nearest */
} leftover;

/* A column that repeats another may be worked out from that one's rounded cells. */
static double limit_at(const bref_card_sample *whole, const bref_card_series *series, size_t index,
                       bref_card_cell cell)
{
    const bref_card_series *leading = whole->facts.card->leading[series->quantity];
    const double inherited =
        series == leading ? 0 : fmax(0, bref_card_sample_cell(whole, leading, index).rounding);
    /* Energies in ft lbf are often divided by 450,240, for a gravity of 32.16 ft/s2. */
    const double constants = series->quantity == CARD_ENERGY ? 1e-3 * fabs(cell.value) : 0;

    return bref_card_cell_limit(whole, series->quantity, index,
                                cell.rounding + inherited + constants);
}

static leftover left_of(const bref_card_sample *whole, const bref_card_series *series,
                        double factor)
{
    leftover left = {0};
    double product = 0;
    double square = 0;

    for (size_t i = 0; i < whole->count; i++) {
        const bref_card_cell cell = bref_card_sample_cell(whole, series, i);
        if (isnan(cell.value)) {
            continue;
        }
        const double predicted = whole->predicted[i].of[series->quantity];
        const double limit = limit_at(whole, series, i, cell);
        const double gap = cell.value - factor * predicted;
        product += cell.value * predicted / (limit * limit);
        square += predicted * predicted / (limit * limit);
        left.excess = fmax(left.excess, fabs(gap) / limit);
        if (fabs(gap) > fabs(left.gap) && (fabs(gap) > limit || left.excess <= 1)) {
            left.gap = gap;
            left.range = whole->facts.card->rows[i].range;
        }
    }
    left.factor = product / square;
    return left;
}

static void describe(const bref_card_sample *whole, const bref_card_series *series, leftover left,
                     bref_remainder *remainder)
{
    static const char *const sides[CARD_QUANTITIES][2] = {
        {"slow", "fast"}, {"low", "high"},   {"early", "late"}, {"low", "high"},
        {"low", "high"},  {"left", "right"}, {"left", "right"}, {"left", "right"}};
    const bref_dimension dimension = bref_card_dimension(series->quantity);
    const bool is_small = dimension != BREF_SPEED && dimension != BREF_ENERGY && fabs(left.gap) < 1;
    char *text = remainder->text;

    bref_append(text, sizeof remainder->text, "%s'%.30s' is up to %.*g %s%s %s at %.5g m",
                *text ? "; " : "", series->heading, fabs(left.gap) < 999 ? 3 : 6,
                fabs(left.gap) * (is_small ? 1e3 : 1), is_small ? "m" : "", bref_si_unit(dimension),
                sides[series->quantity][left.gap > 0], left.range);
    const double least_change = 0.005; /* a factor nearer to 1 says nothing */
    const double near_mirror = 0.1;    /* of a factor to -1 */
    if (fabs(left.factor - 1) > least_change && isfinite(left.factor) &&
        left_of(whole, series, left.factor).excess <= 1) {
        bref_append(text, sizeof remainder->text, " (x %.4g in every row)", left.factor);
    } else if (series->quantity == CARD_WINDAGE && fabs(left.factor + 1) < near_mirror) {
        bref_append(text, sizeof remainder->text, " (about as far to the other side)");
    }
}

static bool is_listed(const bref_remainder *remainder, const char *name)
{
    bool listed = false;
    for (size_t k = 0; k < remainder->column_count; k++) {
        listed = listed || remainder->columns[k].name == name;
    }
    return listed;
}

bool bref_card_measure_remainder(const bref_card_sample *whole, bref_check *check)
{
    const bref_card *card = whole->facts.card;
    bref_remainder *remainder = &check->remainder;
    const bool nothing_named = check->finding_count == 0 && check->convention_count == 0;

    const bool speed_is_left =
        card->leading[CARD_SPEED] && left_of(whole, card->leading[CARD_SPEED], 1).excess > 1;

    for (size_t i = 0; i < whole->count; i++) {
        const bref_card_values own = bref_card_values_at(whole, i);
        check->residual =
            fmax(check->residual, bref_card_miss(whole, i, &own, &whole->predicted[i]).size);
    }
    /* A quantity is given once, though several columns may show it. An energy follows the speed. */
    for (size_t k = 0; k < card->series_count; k++) {
        const bref_card_series *series = &card->series[k];
        const char *name = bref_card_quantity_name(series->quantity);
        const leftover left = left_of(whole, series, 1);
        if ((left.excess > 1 || (nothing_named && !check->card.columns[k].pass)) &&
            !is_listed(remainder, name)) {
            remainder->columns[remainder->column_count++] = (bref_remainder_column){
                name, left.gap, bref_card_dimension(series->quantity), left.range};
            if (series->quantity != CARD_ENERGY || !speed_is_left) {
                describe(whole, series, left, remainder);
            }
        }
    }
    bref_append(remainder->text, sizeof remainder->text, "%s", *remainder->text ? "." : "");
    return remainder->column_count > 0;
}
