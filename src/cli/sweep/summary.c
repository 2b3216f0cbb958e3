/* A sweep's statistics as a table, CSV or JSON. */
#include "cli/sweep/sweep.h"

#include <inttypes.h>
#include <math.h>

enum { MEAN, SD, LEAST, MOST, STATISTICS };
static const char *const NAMES[STATISTICS] = {"mean", "sd", "min", "max"};

typedef struct report {
    const sweep_columns *columns;
    const bref_sweep_summary *summary;
    bool with_group;
} report;

static double statistic(const report *totals, int which, size_t column)
{
    const bref_sweep_summary *summary = totals->summary;
    const bref_sweep_statistic *of[STATISTICS] = {&summary->mean, &summary->sd, &summary->min,
                                                  &summary->max};
    return column_number(&totals->columns->items[column], of[which]->values, &of[which]->result);
}

typedef struct named_estimate {
    const char *name, *heading;
    quantity_kind kind;
    bref_sweep_estimate found;
} named_estimate;

enum { MOST_ESTIMATES = 3 };

static size_t list_estimates(const report *totals, named_estimate list[MOST_ESTIMATES])
{
    if (!totals->with_group) {
        return 0;
    }
    list[0] = (named_estimate){"group_size_m", "Group size (extreme spread of five shots)",
                               KIND_OFFSET, totals->summary->group_size};
    list[1] = (named_estimate){"cep_m", "CEP (about the nominal shot)", KIND_OFFSET,
                               totals->summary->cep};
    list[2] = (named_estimate){"hit_probability", "Hit probability", KIND_PERCENT,
                               totals->summary->hit_probability};
    return isnan(list[2].found.value) ? 2 : 3;
}

static void print_json(const report *totals)
{
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals, list);
    json_t *document = json_pack("{sI sI sI}", "shots", (json_int_t)totals->summary->shots,
                                 "failed", (json_int_t)totals->summary->failed, "in_lanes",
                                 (json_int_t)totals->summary->in_lanes);

    for (int which = 0; which < STATISTICS; which++) {
        json_t *values = json_object();
        for (size_t i = 0; i < totals->columns->count; i++) {
            const sheet_column *column = sheet_column_at(totals->columns->rows, i);
            if (column->kind != KIND_TEXT) {
                json_object_set_new(
                    values, column->name,
                    json_of_number(kind_exported(column->kind, statistic(totals, which, i))));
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

static void print_csv(const report *totals)
{
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals, list);
    sheet *rows = sheet_new(&(sheet_column){"name", NULL, KIND_TEXT}, 1);

    for (int which = 0; which < STATISTICS; which++) {
        sheet_add_column(rows, NAMES[which], NULL, KIND_NUMBER);
    }
    sheet_add_column(rows, "low", NULL, KIND_NUMBER);
    sheet_add_column(rows, "high", NULL, KIND_NUMBER);
    add_figure(rows, "shots", (double)totals->summary->shots, NAN, NAN);
    add_figure(rows, "failed", (double)totals->summary->failed, NAN, NAN);
    for (size_t i = 0; i < totals->columns->count; i++) {
        const sheet_column *column = sheet_column_at(totals->columns->rows, i);
        if (column->kind != KIND_TEXT) {
            sheet_add_text(rows, column->name);
            for (int which = 0; which < STATISTICS; which++) {
                sheet_add(rows, kind_exported(column->kind, statistic(totals, which, i)));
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

static void print_table(const report *totals, bool imperial)
{
    static const sheet_column columns[] = {
        {NULL, "", KIND_TEXT},     {NULL, "Unit", KIND_TEXT},    {NULL, "Mean", KIND_NUMBER},
        {NULL, "SD", KIND_NUMBER}, {NULL, "Least", KIND_NUMBER}, {NULL, "Most", KIND_NUMBER}};
    named_estimate list[MOST_ESTIMATES];
    const size_t count = list_estimates(totals, list);
    sheet *rows = SHEET_OF(columns);

    for (size_t i = 0; i < totals->columns->count; i++) {
        const sheet_column *column = sheet_column_at(totals->columns->rows, i);
        const shown_unit unit = kind_unit(column->kind, imperial);
        if (column->heading && column->kind != KIND_TEXT) {
            sheet_add_text(rows, column->heading);
            sheet_add_text(rows, unit.name);
            for (int which = 0; which < STATISTICS; which++) {
                sheet_add(rows, (statistic(totals, which, i) - (which == SD ? 0 : unit.offset)) /
                                    unit.size);
            }
        }
    }
    printf("Shots: %" PRIu64 "; failed: %" PRIu64 "\n\n", totals->summary->shots,
           totals->summary->failed);
    sheet_write_table(rows, stdout, imperial);
    sheet_free(rows);
    for (const named_estimate *item = list; item < list + count; item++) {
        printf("%s%s: %s (95 %% confidence: %s to %s)\n", item == list ? "\n" : "", item->heading,
               spell_quantity(item->found.value, item->kind, imperial).text,
               spell_cell(item->found.low, item->kind, imperial).text,
               spell_cell(item->found.high, item->kind, imperial).text);
    }
}

void summary_print(const cli_request *request, const sweep_columns *columns,
                   const bref_sweep_summary *summary, bool with_group)
{
    const report *totals = &(report){columns, summary, with_group};

    if (request->format == FORMAT_JSON) {
        print_json(totals);
    } else if (request->format == FORMAT_CSV) {
        print_csv(totals);
    } else {
        print_table(totals, request->imperial);
    }
}
