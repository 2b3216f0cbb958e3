/* A hypothesis is scored by -2 ln of its posterior odds, in Laplace's approximation (MacKay,
 * Information Theory, Inference, and Learning Algorithms, chapter 28): chi-square, plus the prior
 * odds against its causes, plus what each fitted number costs for being free. */
#include "diagnose/card/fit.h"

#include "base/least_squares.h"

#include <string.h>

/* What a right calculator's own steps add to a cell, as a share of the drop or of the figure. The
 * coarse share is that of Euler steps of a millisecond. */
static const double OWN_STEPS = 1e-4;
static const double COARSE_STEPS = 1e-3;
/* Such a calculator may also print the step nearest to a row, this far (m) from it. */
static const double COARSE_RANGE = 0.3;
/* A cell is met within this many times its rounding and its share for steps: least squares leaves
 * some cells a little beyond their rounding. */
static const double SLACK = 1.5;
/* In standard deviations. */
static const double CONVENTION_LIMIT = 2.5;
/* Beside ln(1 + z^2) for a number that is z standard errors from its start, which follows from a
 * prior that is even in the logarithm of a fault's size. */
static const double NUMBER_COST = 2;
/* There are some thousand pairs of causes that show in the same columns, so one fits by chance far
 * more often than a single cause does. */
static const double SECOND_CAUSE_COST = 4;
/* A faint pull toward its start keeps a number defined where the card does not. */
static const double PULL = 0.01;

enum {
    MOST_CELLS = BREF_FIT_ROWS * CARD_QUANTITIES,
    MOST_NUMBERS = BREF_MAX_TERMS * 2,
    MOST_RESIDUALS = MOST_CELLS + BREF_CARD_CONVENTIONS + MOST_NUMBERS
};

typedef struct fitted_cell {
    size_t index;
    bref_card_quantity quantity;
    double value, deviation, limit;
} fitted_cell;

typedef struct fitting {
    bref_card_sample *sample;
    bref_card_hypothesis *hypothesis;
    size_t cell_count, number_count;
    fitted_cell cells[MOST_CELLS];
    double rounding_squares; /* the chi-square that rounding alone gives */
    struct {
        double *value;
        const bref_card_cause *cause;
    } numbers[MOST_NUMBERS];
} fitting;

unsigned bref_card_stage_of(const bref_card_sample *sample, bref_card_quantity quantity)
{
    const bref_card_series *const *leading = sample->facts.card->leading;

    if (!leading[quantity] ||
        (quantity == CARD_ENERGY && (leading[CARD_SPEED] || !sample->facts.has_mass))) {
        return 0;
    }
    return quantity <= CARD_ENERGY   ? STAGE_SPEED
           : quantity == CARD_TIME   ? STAGE_TIME
           : quantity < CARD_WINDAGE ? STAGE_PATH
                                     : STAGE_WINDAGE;
}

/* The size of which a calculator's steps leave a share. The drift is a small difference of two
 * times, so it is less exact. */
static double size_of(const bref_card_sample *sample, bref_card_quantity quantity, size_t index)
{
    const bref_row *row = &sample->reference_rows[index];
    const double value = fabs(sample->reference[index].of[quantity]);
    const double least = 0.01 + 1e-3 * row->range;

    return least * (quantity >= CARD_PATH ? 1 : 1e-3) + (quantity < CARD_PATH      ? value
                                                         : quantity < CARD_WINDAGE ? fabs(row->drop)
                                                                                   : 5 * value);
}

double bref_card_cell_limit(const bref_card_sample *sample, bref_card_quantity quantity,
                            size_t index, double rounding)
{
    return SLACK * (rounding + OWN_STEPS * size_of(sample, quantity, index));
}

bool bref_card_is_coarse(const bref_card_hypothesis *hypothesis)
{
    bool coarse = false;
    for (size_t k = 0; k < hypothesis->count; k++) {
        coarse = coarse || hypothesis->terms[k].cause->kind == CAUSE_IS_COARSENESS;
    }
    return coarse;
}

/* A coarse calculator may also cut its digits off, which doubles their rounding. */
static void gather_cells(fitting *fit, bref_card_quantity quantity)
{
    const bref_card_sample *sample = fit->sample;
    const bool coarse = bref_card_is_coarse(fit->hypothesis);

    for (size_t i = 0; i < sample->count; i++) {
        const bref_card_cell cell =
            bref_card_sample_cell(sample, sample->facts.card->leading[quantity], i);
        const double rounding =
            !coarse ? cell.rounding
                    : 2 * cell.rounding +
                          COARSE_RANGE * bref_card_change_per_metre(sample, quantity, i);
        const double steps = (coarse ? COARSE_STEPS : OWN_STEPS) * size_of(sample, quantity, i);
        const double variance = rounding * rounding / 3 + steps * steps;
        if (!isnan(cell.value)) {
            fit->cells[fit->cell_count++] =
                (fitted_cell){i, quantity, cell.value, sqrt(variance), SLACK * (rounding + steps)};
            fit->rounding_squares += cell.rounding * cell.rounding / 3 / variance;
        }
    }
}

static void gather(fitting *fit)
{
    for (bref_card_quantity quantity = 0; quantity < CARD_QUANTITIES; quantity++) {
        if (bref_card_stage_of(fit->sample, quantity) & fit->sample->stages) {
            gather_cells(fit, quantity);
        }
    }
    for (size_t k = 0; k < fit->hypothesis->count; k++) {
        bref_card_term *term = &fit->hypothesis->terms[k];
        for (size_t i = 0; i < term->cause->fitted && fit->number_count < MOST_NUMBERS; i++) {
            fit->numbers[fit->number_count].value = &term->numbers[i];
            fit->numbers[fit->number_count++].cause = term->cause;
        }
    }
}

static double weighted_gap(const fitting *fit, const fitted_cell *cell)
{
    return (cell->value - fit->sample->predicted[cell->index].of[cell->quantity]) / cell->deviation;
}

/* The conventions are so small that they act linearly: one ridge regression finds them. */
static bool fit_conventions(const fitting *fit)
{
    const bref_card_sample *sample = fit->sample;
    double matrix[MOST_CELLS + BREF_CARD_CONVENTIONS][BREF_CARD_CONVENTIONS];
    double gaps[MOST_CELLS + BREF_CARD_CONVENTIONS];
    bref_linear_fit result = {.solution = fit->hypothesis->conventions};

    for (size_t i = 0; i < fit->cell_count + BREF_CARD_CONVENTIONS; i++) {
        const fitted_cell *cell = i < fit->cell_count ? &fit->cells[i] : NULL;
        gaps[i] = cell ? weighted_gap(fit, cell) : 0;
        for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
            matrix[i][k] =
                !cell ? i - fit->cell_count == k
                : sample->conventions & 1U << k
                    ? sample->effects[k][cell->index].of[cell->quantity] / cell->deviation
                    : 0;
        }
    }
    return bref_fit_linear(&matrix[0][0], gaps, fit->cell_count + BREF_CARD_CONVENTIONS,
                           BREF_CARD_CONVENTIONS, &result) == BREF_OK;
}

/* x holds the numbers, in their scales and from their starts. */
static bool residuals_at(const double *x, void *context, double *residuals)
{
    fitting *fit = context;

    for (size_t k = 0; k < fit->number_count; k++) {
        const bref_card_cause *cause = fit->numbers[k].cause;
        *fit->numbers[k].value = cause->start + x[k] * cause->scale;
        *residuals++ = PULL * asinh(x[k]);
        /* Far past its limits a flight is of no use, and can be slow. */
        if (*fit->numbers[k].value < cause->least - 5 * cause->scale ||
            *fit->numbers[k].value > cause->most + 5 * cause->scale) {
            return false;
        }
    }
    if (!bref_card_predict(fit->sample, fit->hypothesis) || !fit_conventions(fit)) {
        return false;
    }
    bref_card_add_conventions(fit->sample, fit->hypothesis);
    for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
        *residuals++ = fit->hypothesis->conventions[k];
    }
    for (size_t i = 0; i < fit->cell_count; i++) {
        *residuals++ = weighted_gap(fit, &fit->cells[i]);
    }
    return true;
}

/* The variance of a number, with those before it free and those after it held. The product of these
 * is the determinant of the covariance. */
static double sequential_variance(const double *jacobian, size_t rows, size_t columns, size_t index)
{
    const size_t count = index + 1;
    double part[MOST_RESIDUALS * MOST_NUMBERS];
    double covariance[MOST_NUMBERS * MOST_NUMBERS];

    for (size_t i = 0; i < rows; i++) {
        memcpy(&part[i * count], &jacobian[i * columns], count * sizeof *part);
    }
    return bref_fit_linear(part, NULL, rows, count, &(bref_linear_fit){.covariance = covariance}) ==
                   BREF_OK
               ? covariance[count * count - 1]
               : NAN;
}

/* Moves x to the best fit, and returns what its freedom costs; NaN if there is no fit. */
static double fit_numbers(fitting *fit, size_t residual_count, double *x)
{
    const size_t count = fit->number_count;
    double steps[MOST_NUMBERS];
    double jacobian[MOST_RESIDUALS * MOST_NUMBERS];
    const bref_nonlinear_problem problem = {
        residuals_at, fit, residual_count, count, steps, .max_iterations = 20, .least_gain = 0.02};
    double cost = 0;

    for (size_t k = 0; k < count; k++) {
        steps[k] = 1e-2;
    }
    if (bref_fit_nonlinear(&problem, x, &(bref_nonlinear_fit){.jacobian = jacobian}) != BREF_OK) {
        return NAN;
    }
    for (size_t k = 0; k < count; k++) {
        double size = 0; /* the numbers of one function share their prior */
        for (size_t i = 0; i < count; i++) {
            size = fit->numbers[i].cause == fit->numbers[k].cause ? fmax(size, fabs(x[i])) : size;
        }
        cost += NUMBER_COST +
                log1p(size * size / sequential_variance(jacobian, residual_count, count, k));
    }
    return cost;
}

static bool is_within_limits(const fitting *fit)
{
    bool within = true;

    for (size_t k = 0; k < fit->number_count; k++) {
        const double value = *fit->numbers[k].value;
        within =
            within && value >= fit->numbers[k].cause->least && value <= fit->numbers[k].cause->most;
    }
    return within;
}

static bool meets_every_cell(const fitting *fit)
{
    bool met = true;

    for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
        met = met && fabs(fit->hypothesis->conventions[k]) <= CONVENTION_LIMIT;
    }
    for (const fitted_cell *cell = fit->cells; cell < fit->cells + fit->cell_count; cell++) {
        met = met && fabs(weighted_gap(fit, cell)) * cell->deviation <= cell->limit;
    }
    return met;
}

static bool is_second_of_stage(const bref_card_hypothesis *hypothesis, size_t index)
{
    const bref_card_term *term = &hypothesis->terms[index];
    return index > 0 && term->stage != 0 && term->stage == term[-1].stage &&
           term->cause->kind == CAUSE_IS_NAMED && term[-1].cause->kind == CAUSE_IS_NAMED;
}

void bref_card_fit(bref_card_sample *sample, bref_card_hypothesis *hypothesis)
{
    fitting fit = {.sample = sample, .hypothesis = hypothesis};
    double x[MOST_NUMBERS] = {0};
    double residuals[MOST_RESIDUALS] = {0};

    gather(&fit);
    const size_t residual_count = fit.number_count + BREF_CARD_CONVENTIONS + fit.cell_count;
    for (size_t k = 0; k < fit.number_count; k++) {
        x[k] = (*fit.numbers[k].value - fit.numbers[k].cause->start) / fit.numbers[k].cause->scale;
    }
    hypothesis->complexity = fit.number_count ? fit_numbers(&fit, residual_count, x) : 0;
    if (isnan(hypothesis->complexity) || !residuals_at(x, &fit, residuals) ||
        !is_within_limits(&fit)) {
        hypothesis->misfit = hypothesis->complexity = INFINITY;
        hypothesis->fits = false;
        return;
    }
    for (size_t k = 0; k < hypothesis->count; k++) {
        hypothesis->complexity += hypothesis->terms[k].cause->cost +
                                  (is_second_of_stage(hypothesis, k) ? SECOND_CAUSE_COST : 0);
    }
    hypothesis->misfit = -fit.rounding_squares;
    for (size_t i = 0; i < residual_count; i++) {
        hypothesis->misfit += residuals[i] * residuals[i];
    }
    hypothesis->fits = meets_every_cell(&fit);
}
