#include "diagnose/identify/subsets.h"

#include "diagnose/identify/fit.h"

#include <stdlib.h>
#include <string.h>

enum { BEAM_WIDTH = 12, MOST_COLUMNS = 24 };

/* The normal equations resolve this share of a sum of squares. */
static const double RESOLUTION = 1e-11;

/* Subsets are alike within this share of the mean square, and this much cost. */
static const double SAME_EFFECT = 0.02;
static const double SAME_COST = 0.3;
/* Without a change that is needed, the mean square is at least this many times greater. */
static const double LEAST_WORTH = 1.25;

typedef struct search {
    const bref_regression *regression;
    double *products; /* of each two columns; 0 until it is needed */
} search;

static double product(const search *s, size_t a, size_t b)
{
    const bref_regression *r = s->regression;
    double *known = &s->products[a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a];

    if (*known == 0) {
        const double *left = r->columns + a * r->rows;
        const double *right = r->columns + b * r->rows;
        double sums[4] = {0}; /* apart, so that no addition waits for the last */
        size_t i = 0;
        for (; i + 4 <= r->rows; i += 4) {
            for (size_t k = 0; k < 4; k++) {
                sums[k] += left[i + k] * right[i + k];
            }
        }
        for (; i < r->rows; i++) {
            sums[0] += left[i] * right[i];
        }
        *known = sums[0] + sums[1] + sums[2] + sums[3] + 0x1p-1000;
    }
    return *known;
}

/* Eliminates each column in turn, as stepwise regression does (Efroymson's sweep). The last row is
 * the residual's, and what is left of its square is returned. */
static double sweep(double normal[][MOST_COLUMNS + 1], size_t count)
{
    double lengths[MOST_COLUMNS + 1];

    for (size_t k = 0; k <= count; k++) {
        lengths[k] = normal[k][k];
    }
    for (size_t k = 0; k < count; k++) {
        for (size_t i = k + 1; i <= count && normal[k][k] > RESOLUTION * lengths[k]; i++) {
            const double factor = normal[i][k] / normal[k][k];
            for (size_t j = k + 1; j <= i; j++) {
                normal[i][j] -= factor * normal[j][k];
            }
        }
    }
    return fmax(normal[count][count], RESOLUTION * lengths[count]);
}

static double squares_left(const search *s, const bref_subset *subset)
{
    const bref_regression *r = s->regression;
    size_t free[MOST_COLUMNS];
    size_t fixed[BREF_MOST_CHANGES + 1] = {0};
    size_t count = 0;
    size_t fixed_count = 1;
    double normal[MOST_COLUMNS + 1][MOST_COLUMNS + 1];

    for (size_t i = 0; i < r->present_count && count < MOST_COLUMNS; i++) {
        free[count] = 1 + i;
        count += r->present_slots[i] & subset->slots ? 0 : 1;
    }
    for (size_t i = 0; i < subset->count; i++) {
        const bref_change *change = &r->changes[subset->changes[i]];
        fixed[fixed_count] = change->offset;
        fixed_count += change->offset ? 1 : 0;
        for (size_t k = 0; k < change->count && count < MOST_COLUMNS; k++) {
            free[count++] = change->first + k;
        }
    }
    memset(normal[count], 0, sizeof normal[count]);
    for (size_t k = 0; k < fixed_count; k++) {
        for (size_t i = 0; i < count; i++) {
            normal[count][i] += product(s, fixed[k], free[i]);
        }
        for (size_t i = 0; i < fixed_count; i++) {
            normal[count][count] += product(s, fixed[k], fixed[i]);
        }
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k <= i; k++) {
            normal[i][k] = product(s, free[i], free[k]);
        }
    }
    return fmax(sweep(normal, count), RESOLUTION * product(s, 0, 0));
}

static void remove_at(bref_subsets *list, size_t place)
{
    list->count--;
    memmove(&list->at[place], &list->at[place + 1], (list->count - place) * sizeof *list->at);
}

/* Of subsets that fill the same slots to the same effect, one is kept. */
static void insert(bref_subsets *list, const bref_subset *subset)
{
    size_t place = 0;

    for (size_t i = 0; i < list->count; i++) {
        const bref_subset *other = &list->at[i];
        if (other->slots == subset->slots &&
            fabs(other->mean_square - subset->mean_square) <= SAME_EFFECT * subset->mean_square &&
            fabs(other->cost - subset->cost) < SAME_COST) {
            if (other->merit <= subset->merit) {
                return;
            }
            remove_at(list, i);
            break;
        }
    }
    while (place < list->count && list->at[place].merit <= subset->merit) {
        place++;
    }
    if (place < BREF_MOST_SUBSETS) {
        list->count += list->count < BREF_MOST_SUBSETS ? 1 : 0;
        memmove(&list->at[place + 1], &list->at[place], (list->count - 1 - place) * sizeof *subset);
        list->at[place] = *subset;
    }
}

/* Each change must lower the residual, unless it lowers the cost. This is the dearer test, so it
 * is made only of a subset that would be kept. */
static bool is_all_needed(const search *s, const bref_subset *subset, const bref_subsets *kept)
{
    const bref_regression *r = s->regression;
    const double least = LEAST_WORTH * (subset->mean_square + r->least_mean_square);

    if (kept->count == BREF_MOST_SUBSETS && subset->merit >= kept->at[kept->count - 1].merit) {
        return false;
    }
    for (size_t k = subset->count; k-- > 0;) {
        const bref_change *change = &r->changes[subset->changes[k]];
        bref_subset fewer = *subset;
        fewer.changes[k] = fewer.changes[--fewer.count];
        fewer.slots &= ~change->slots;
        if (change->cost >= 0 &&
            squares_left(s, &fewer) / (double)r->rows + r->least_mean_square < least) {
            return false;
        }
    }
    return true;
}

static void extend(const search *s, const bref_subset *from, bref_subsets *out)
{
    const bref_regression *r = s->regression;

    for (size_t i = 0; i < r->change_count; i++) {
        const bref_change *change = &r->changes[i];
        bref_subset subset = *from;
        subset.changes[subset.count++] = i;
        subset.slots |= change->slots;
        subset.cost += change->cost;
        if (change->slots & from->slots || subset.cost > r->most_cost) {
            continue;
        }
        subset.mean_square = squares_left(s, &subset) / (double)r->rows;
        subset.merit = bref_merit_of(subset.cost, subset.mean_square + r->least_mean_square,
                                     r->rows, r->is_strict);
        if (from->count == 0 &&
            (out->closest.count == 0 || subset.mean_square < out->closest.mean_square)) {
            out->closest = subset;
        }
        if (isfinite(subset.merit) && (from->count == 0 || is_all_needed(s, &subset, out))) {
            insert(out, &subset);
        }
    }
}

bref_status bref_best_subsets(const bref_regression *regression,
                              bref_subsets out[BREF_MOST_CHANGES], bref_error *err)
{
    const size_t columns = regression->column_count;
    const search s = {regression, calloc(columns * (columns + 1) / 2, sizeof *s.products)};

    if (!s.products) {
        return bref_fail_memory(err);
    }
    memset(out, 0, BREF_MOST_CHANGES * sizeof *out);
    extend(&s, &(bref_subset){.cost = regression->cost}, &out[0]);
    for (size_t size = 1; size < regression->most_changes; size++) {
        /* Every single change that is kept is extended: the right one may help little alone. */
        const size_t width = size == 1 ? BREF_MOST_SUBSETS : BEAM_WIDTH;
        for (size_t i = 0; i < out[size - 1].count && i < width; i++) {
            extend(&s, &out[size - 1].at[i], &out[size]);
        }
    }
    free(s.products);
    return BREF_OK;
}
