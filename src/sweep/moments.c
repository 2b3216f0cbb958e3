#include "sweep/moments.h"

#include <math.h>
#include <string.h>

static void read_shot(const bref_sweep_block *block, size_t shot, double line[])
{
    memcpy(line, (const char *)&block->results[shot] + offsetof(bref_shot_result, row),
           BREF_RESULT_NUMBERS * sizeof *line);
    for (size_t i = 0; i < block->value_count; i++) {
        line[BREF_RESULT_NUMBERS + i] = block->values[shot * block->value_count + i];
    }
}

/* Sums about the first shot, which lose no digits. */
static inline void add_column(bref_moments *sums, size_t column, double value, double origin)
{
    const double offset = value - origin;

    sums->mean[column] += offset;
    sums->squares[column] += offset * offset;
    sums->min[column] = value < sums->min[column] ? value : sums->min[column];
    sums->max[column] = value > sums->max[column] ? value : sums->max[column];
}

void bref_moments_of(const bref_sweep_block *block, bref_moments *out)
{
    /* An even number of columns lets the compiler take them in pairs. */
    const size_t width = (BREF_RESULT_NUMBERS + block->value_count + 1) & ~(size_t)1;
    double origin[BREF_MOMENT_COLUMNS] = {0};
    double line[BREF_MOMENT_COLUMNS] = {0};
    bref_moments sums = {0};

    for (size_t shot = 0; shot < block->count; shot++) {
        if (block->results[shot].status != BREF_OK) {
            continue;
        }
        read_shot(block, shot, line);
        if (sums.count++ == 0) {
            memcpy(origin, line, sizeof line);
            memcpy(sums.min, line, sizeof line);
            memcpy(sums.max, line, sizeof line);
        }
        for (size_t i = 0; i < width; i++) {
            add_column(&sums, i, line[i], origin[i]);
        }
    }
    for (size_t i = 0; i < width && sums.count > 0; i++) {
        sums.squares[i] -= sums.mean[i] * sums.mean[i] / sums.count;
        sums.mean[i] = origin[i] + sums.mean[i] / sums.count;
    }
    *out = sums;
}

/* The pairwise update of Chan, Golub and LeVeque. */
void bref_moments_merge(bref_moments *all, const bref_moments *more)
{
    const double count = all->count + more->count;

    for (size_t i = 0; i < BREF_MOMENT_COLUMNS && more->count > 0; i++) {
        const double shift = more->mean[i] - all->mean[i];
        all->mean[i] += shift * (more->count / count);
        all->squares[i] += more->squares[i] + shift * shift * all->count * more->count / count;
        all->min[i] = all->count > 0 ? fmin(all->min[i], more->min[i]) : more->min[i];
        all->max[i] = all->count > 0 ? fmax(all->max[i], more->max[i]) : more->max[i];
    }
    all->count = count;
}

static bref_sweep_statistic statistic_of(const double columns[], bool known)
{
    bref_sweep_statistic statistic = {0};
    double line[BREF_MOMENT_COLUMNS];

    for (size_t i = 0; i < BREF_MOMENT_COLUMNS; i++) {
        line[i] = known ? columns[i] : NAN;
    }
    memcpy((char *)&statistic.result + offsetof(bref_shot_result, row), line,
           BREF_RESULT_NUMBERS * sizeof *line);
    memcpy(statistic.values, line + BREF_RESULT_NUMBERS, sizeof statistic.values);
    return statistic;
}

void bref_moments_summarize(const bref_moments *all, bref_sweep_summary *out)
{
    double deviations[BREF_MOMENT_COLUMNS];

    for (size_t i = 0; i < BREF_MOMENT_COLUMNS; i++) {
        deviations[i] = sqrt(fabs(all->squares[i]) / (all->count - 1));
    }
    out->mean = statistic_of(all->mean, all->count > 0);
    out->sd = statistic_of(deviations, all->count > 1);
    out->min = statistic_of(all->min, all->count > 0);
    out->max = statistic_of(all->max, all->count > 0);
}
