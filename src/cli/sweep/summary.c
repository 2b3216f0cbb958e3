/* A sweep's statistics. Blocks are summed apart and merged in order, so threads change no digit. */
#include "cli/sweep/sweep.h"

#include <inttypes.h>
#include <math.h>

void moments_of(const sweep_block *block, size_t axis_count, moments *out)
{
    const size_t width = block->width;
    const double *origin = NULL; /* sums about one of the lines lose no digits */

    *out = (moments){0};
    for (const double *line = block->lines; line < block->lines + block->count * width;
         line += width) {
        if (isnan(line[axis_count])) {
            continue;
        }
        origin = origin ? origin : line;
        out->count++;
#pragma omp simd
        for (size_t i = 0; i < width; i++) {
            const double offset = line[i] - origin[i];
            out->mean[i] += offset;
            out->squares[i] += offset * offset;
            out->least[i] = offset < out->least[i] ? offset : out->least[i];
            out->most[i] = offset > out->most[i] ? offset : out->most[i];
        }
    }
    for (size_t i = 0; origin && i < width; i++) {
        out->squares[i] -= out->mean[i] * out->mean[i] / out->count;
        out->mean[i] = origin[i] + out->mean[i] / out->count;
        out->least[i] += origin[i];
        out->most[i] += origin[i];
    }
}

void moments_merge(moments *all, const moments *more, size_t width)
{
    const double count = all->count + more->count;

    for (size_t i = 0; i < width && more->count > 0; i++) {
        const double shift = more->mean[i] - all->mean[i];
        all->mean[i] += shift * (more->count / count);
        all->squares[i] += more->squares[i] + shift * shift * all->count * more->count / count;
        all->least[i] = all->count > 0 ? fmin(all->least[i], more->least[i]) : more->least[i];
        all->most[i] = all->count > 0 ? fmax(all->most[i], more->most[i]) : more->most[i];
    }
    all->count = count;
}

enum { MEAN, SD, LEAST, MOST, STATISTICS };
static const char *const NAMES[STATISTICS] = {"mean", "sd", "min", "max"};

static double statistic(const moments *all, int which, size_t column)
{
    if (all->count < (which == SD ? 2 : 1)) {
        return NAN;
    }
    return which == SD ? sqrt(fabs(all->squares[column]) / (all->count - 1))
                       : (which == MEAN    ? all->mean
                          : which == LEAST ? all->least
                                           : all->most)[column];
}

typedef struct named_estimate {
    const char *name, *heading;
    quantity_kind kind;
    estimate found;
} named_estimate;

enum { MOST_ESTIMATES = 3 };

static size_t list_estimates(const group *spread, named_estimate list[MOST_ESTIMATES])
{
    if (!spread) {
        return 0;
    }
    list[0] = (named_estimate){"group_size_m", "Group size (extreme spread of five shots)",
                               KIND_OFFSET, group_size(spread)};
    list[1] =
        (named_estimate){"cep_m", "CEP (about the nominal shot)", KIND_OFFSET, group_cep(spread)};
    list[2] = (named_estimate){"hit_probability", "Hit probability", KIND_PERCENT,
                               group_hit_probability(spread)};
    return isnan(list[2].found.value) ? 2 : 3;
}

static void print_json(const sweep_totals *totals)
{
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals->spread, list);
    json_t *document =
        json_pack("{sI sI sI}", "shots", (json_int_t)totals->shots, "failed",
                  (json_int_t)totals->failures, "in_lanes", (json_int_t)totals->in_lanes);

    for (int which = 0; which < STATISTICS; which++) {
        json_t *values = json_object();
        for (size_t i = 0; i < sheet_column_count(totals->columns); i++) {
            const sheet_column *column = sheet_column_at(totals->columns, i);
            if (column->kind != KIND_TEXT) {
                json_object_set_new(
                    values, column->name,
                    json_of_number(kind_exported(column->kind, statistic(&totals->all, which, i))));
            }
        }
        json_object_set_new(document, NAMES[which], values);
    }
    for (const named_estimate *item = list; item < list + count; item++) {
        json_object_set_new(document, item->name,
                            json_pack("{so so so}", "value", json_of_number(item->found.value),
                                      "low", json_of_number(item->found.low), "high",
                                      json_of_number(item->found.high)));
    }
    json_write(document, stdout);
    json_decref(document);
}

/* A single figure stands in the column of the means. */
static void add_figure(sheet *rows, const char *name, double value, double low, double high)
{
    sheet_add_text(rows, name);
    sheet_add_all(rows, (const double[]){value, NAN, NAN, NAN, low, high}, STATISTICS + 2);
}

static void print_csv(const sweep_totals *totals)
{
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals->spread, list);
    sheet *rows = sheet_new(&(sheet_column){"name", NULL, KIND_TEXT}, 1);

    for (int which = 0; which < STATISTICS; which++) {
        sheet_add_column(rows, NAMES[which], NULL, KIND_NUMBER);
    }
    sheet_add_column(rows, "low", NULL, KIND_NUMBER);
    sheet_add_column(rows, "high", NULL, KIND_NUMBER);
    add_figure(rows, "shots", (double)totals->shots, NAN, NAN);
    add_figure(rows, "failed", (double)totals->failures, NAN, NAN);
    for (size_t i = 0; i < sheet_column_count(totals->columns); i++) {
        const sheet_column *column = sheet_column_at(totals->columns, i);
        if (column->kind != KIND_TEXT) {
            sheet_add_text(rows, column->name);
            for (int which = 0; which < STATISTICS; which++) {
                sheet_add(rows, kind_exported(column->kind, statistic(&totals->all, which, i)));
            }
            sheet_add_all(rows, (const double[]){NAN, NAN}, 2);
        }
    }
    for (const named_estimate *item = list; item < list + count; item++) {
        add_figure(rows, item->name, item->found.value, item->found.low, item->found.high);
    }
    sheet_write_csv(rows, stdout);
    sheet_free(rows);
}

static void print_table(const sweep_totals *totals, bool imperial)
{
    static const sheet_column columns[] = {
        {NULL, "", KIND_TEXT},     {NULL, "Unit", KIND_TEXT},    {NULL, "Mean", KIND_NUMBER},
        {NULL, "SD", KIND_NUMBER}, {NULL, "Least", KIND_NUMBER}, {NULL, "Most", KIND_NUMBER}};
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals->spread, list);
    sheet *rows = SHEET_OF(columns);

    for (size_t i = 0; i < sheet_column_count(totals->columns); i++) {
        const sheet_column *column = sheet_column_at(totals->columns, i);
        const shown_unit unit = kind_unit(column->kind, imperial);
        if (column->heading && column->kind != KIND_TEXT) {
            sheet_add_text(rows, column->heading);
            sheet_add_text(rows, unit.name);
            for (int which = 0; which < STATISTICS; which++) {
                sheet_add(rows,
                          (statistic(&totals->all, which, i) - (which == SD ? 0 : unit.offset)) /
                              unit.size);
            }
        }
    }
    printf("Shots: %" PRIu64 "; failed: %" PRIu64 "\n\n", totals->shots, totals->failures);
    sheet_write_table(rows, stdout, imperial);
    sheet_free(rows);
    for (const named_estimate *item = list; item < list + count; item++) {
        printf("%s%s: %s (95 %% confidence: %s to %s)\n", item == list ? "\n" : "", item->heading,
               spell_quantity(item->found.value, item->kind, imperial).text,
               spell_cell(item->found.low, item->kind, imperial).text,
               spell_cell(item->found.high, item->kind, imperial).text);
    }
}

void summary_print(const cli_request *request, const sweep_totals *totals)
{
    if (request->format == FORMAT_JSON) {
        print_json(totals);
    } else if (request->format == FORMAT_CSV) {
        print_csv(totals);
    } else {
        print_table(totals, request->imperial);
    }
}
