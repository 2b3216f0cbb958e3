/* The miss against range of each model at each tick rate. */
#include "cli/compare/compare.h"

#include <math.h>
#include <stdlib.h>

/* With more rows than this, the table has a line for each, and not a column. */
enum { MOST_ROWS_ACROSS = 11 };

/* As many as there are colours. */
enum { MOST_IN_A_KEY = 7 };

static const sheet_column MISS_COLUMNS[] = {
    {"model", "Model", KIND_TEXT},     {"tick_rate", "Tick rate", KIND_FREQUENCY},
    {"range", "Range", KIND_DISTANCE}, {"time", "Time", KIND_TIME},
    {"up", "Up", KIND_OFFSET},         {"right", "Right", KIND_OFFSET},
    {"miss", "Miss", KIND_LENGTH},     {"along", "Long", KIND_OFFSET}};

static const sheet_column GAME_COLUMNS[] = {{"model", NULL, KIND_TEXT},
                                            {"tick_rate", NULL, KIND_FREQUENCY},
                                            {"max_miss", NULL, KIND_LENGTH},
                                            {"max_error", NULL, KIND_LENGTH},
                                            {"falls_short", NULL, KIND_FLAG},
                                            {"evaluations", NULL, KIND_COUNT},
                                            {"elevation", NULL, KIND_MRAD},
                                            {"speed_cap", NULL, KIND_SPEED},
                                            {"default_damping", NULL, KIND_NUMBER}};

static sheet *new_table(const comparison *setup)
{
    const bref_trajectory *reference = setup->study->trajectory;
    sheet *table = sheet_new(MISS_COLUMNS, 2);

    for (size_t i = 1; i < reference->row_count; i++) {
        const shown_unit unit = kind_unit(compare_axis(setup->study).kind, setup->imperial);
        const double place = bref_study_place(setup->study, &reference->rows[i]);
        compare_add_column(table, text_format("%.5g %s", place / unit.size, unit.name),
                           KIND_LENGTH);
    }
    sheet_add_column(table, "max_miss", "Worst", KIND_LENGTH);
    return table;
}

static void add_rows(const comparison *setup, const bref_play *play, bool flown, compare_part *part)
{
    const bref_trajectory *reference = setup->study->trajectory;
    bref_miss *misses = must_have(calloc(reference->row_count, sizeof *misses));

    if (flown) {
        bref_study_misses(setup->study, reference->rows, reference->row_count, misses);
    }
    if (part->table) {
        sheet_add_text(part->table, play->about->name);
        sheet_add(part->table, play->tick_rate);
    }
    for (size_t i = 1; i < reference->row_count; i++) {
        const bref_row *row = &reference->rows[i];
        const bref_miss miss = flown ? misses[i] : play->misses[0];
        sheet_add_text(part->data, play->about->name);
        sheet_add_all(part->data,
                      (double[]){play->tick_rate, row->range, row->time, miss.up, miss.right,
                                 miss.size, miss.along},
                      7);
        if (part->table) {
            sheet_add(part->table, miss.size);
        }
    }
    if (part->table) {
        sheet_add(part->table, play->max_miss);
    }
    free(misses);
}

static void play_one(const comparison *setup, size_t index, double rate, bref_play *play,
                     compare_part *part)
{
    const char *name = setup->names[index];
    bref_error err;
    const bool flown =
        compare_done(bref_study_play_at(setup->study, setup->games[index], rate, play, &err));

    bref_scenario_game(setup->games[index], &play->about, NULL);
    compare_warn(part->remarks, play, setup->imperial);
    if (!flown) {
        compare_remark(part, text_format("%s has no result: %s.", name, err.message));
    } else if (isinf(play->max_miss)) {
        compare_remark(part, text_format("%s does not get to the last row.", name));
    }
    add_rows(setup, play, flown, part);
}

static json_t *summary_of(const bref_play plays[], size_t count)
{
    sheet *games = SHEET_OF(GAME_COLUMNS);
    for (const bref_play *play = plays; play < plays + count; play++) {
        sheet_add_text(games, play->about->name);
        sheet_add_all(
            games,
            (double[]){play->tick_rate, play->max_miss, play->max_error, isinf(play->max_miss),
                       (double)play->evaluations, play->launch.elevation,
                       play->speed_cap > 0 ? play->speed_cap : NAN, play->unasked_damping},
            8);
    }
    json_t *summary = sheet_to_json(games);
    sheet_free(games);
    return summary;
}

static void draw(const comparison *setup, const bref_play plays[], size_t count, compare_part *part)
{
    const sheet_column axis = compare_axis(setup->study);
    sheet *curves = sheet_new(&axis, 1);

    for (const bref_play *play = plays; play < plays + count; play++) {
        compare_add_column(curves,
                           isnan(play->tick_rate)
                               ? text_format("%s", play->about->name)
                               : text_format("%s %.4g Hz", play->about->name, play->tick_rate),
                           KIND_OFFSET);
    }
    for (size_t i = 1; i < BREF_STUDY_POINTS; i++) {
        sheet_add(curves, bref_study_place(setup->study, &setup->study->points[i]));
        for (size_t k = 0; k < count; k++) {
            /* Specks near the muzzle would take up half of a log axis. */
            const double size = plays[k].misses[i].size;
            sheet_add(curves, size >= fmin(1e-5, plays[k].max_miss / 100) ? size : NAN);
        }
    }
    const bool named_at_ends = count > MOST_IN_A_KEY && count <= PLOT_MOST_NAMED;
    part->figure = plot_lines(curves, (plot_lines_style){.title = "Miss against the reference",
                                                         .y_label = "Miss",
                                                         .log_y = true,
                                                         .imperial = setup->imperial,
                                                         .named_at_ends = named_at_ends});
    plot_set(&part->figure, (plot_variable){"SPARSE_MARKS", .number = 1});
    part->figure.width = count > PLOT_MOST_NAMED ? 1100 : 800;
    part->figure.height = named_at_ends ? (int)fmax(520, 140 + 20.0 * (double)count)
                                        : 480 + 8 * (int)(count < 200 ? count : 200);
}

compare_part compare_misses(const comparison *setup)
{
    const size_t rate_count = setup->rates.count ? setup->rates.count : 1;
    bref_play *plays = must_have(calloc(setup->model_count * rate_count, sizeof *plays));
    size_t count = 0;
    compare_part part =
        compare_part_new(text_format("Miss: the distance from the reference at the same %s",
                                     setup->study->by_time   ? "time"
                                     : setup->study->is_flat ? "range"
                                                             : "range, or height where steep"),
                         SHEET_OF(MISS_COLUMNS));

    part.table = setup->study->trajectory->row_count <= MOST_ROWS_ACROSS ? new_table(setup) : NULL;
    for (size_t m = 0; m < setup->model_count; m++) {
        for (size_t r = 0; r < rate_count; r++) {
            bref_play *play = &plays[count++];
            play_one(setup, m, setup->rates.count ? setup->rates.values[r] : 0, play, &part);
            if (isnan(play->tick_rate)) { /* a formula is the same at every rate */
                break;
            }
        }
    }
    json_object_set_new(part.facts, "models", summary_of(plays, count));
    json_object_set(part.facts, "warnings", part.remarks);
    draw(setup, plays, count, &part);
    free(plays);
    return part;
}
