/* A comparison of game models, in parts. `ballref compare` and the report both show them. */
#ifndef CLI_COMPARE_COMPARE_H
#define CLI_COMPARE_COMPARE_H

#include "cli/compare/list.h"
#include "output/plot.h"

typedef struct comparison {
    const bref_scenario *scenario;
    bref_study *study;
    const bref_game_info *own; /* the scenario's model, or NULL */
    const bref_game_info *models[LIST_MOST];
    size_t model_count;
    size_t probed_count; /* so many of the first get their order, cost and float32 floor */
    quantity_list rates; /* empty: the scenario's clock, or each model's own */
    double within;
    bool imperial;
} comparison;

/* Flies the reference and chooses the models: `names` between commas, or NULL for the default.
 * The caller frees setup->study, and sets the last three members. */
bref_status compare_prepare(comparison *setup, const bref_scenario *scenario, const char *names,
                            bref_error *err);

/* A new scenario for one model, or for the exact law if that is NULL. */
bref_scenario *compare_game(const comparison *setup, const bref_game_info *model);

/* The same, fired along the reference's bore. */
bref_scenario *compare_same_bore(const comparison *setup, const bref_game_info *model);

/* Plays at a tick rate, or on the game's own clock if that is 0. If false, `err` may say why, and
 * *play is a game that fell short. */
bool compare_play(const comparison *setup, bref_scenario *game, double rate, bref_play *play,
                  bref_error *err);

typedef struct compare_part {
    sheet *data;      /* for programs */
    sheet *table;     /* for people; NULL if that is `data` too */
    sheet *curves[2]; /* that the figure draws */
    plot figure;
    char *title;
    json_t *remarks; /* sentences that go below the table */
    json_t *facts;   /* further members of the JSON document */
    bool failed;
} compare_part;

/* Takes over the title and the data. */
compare_part compare_part_new(char *title, sheet *data);
void compare_part_release(compare_part *part);

/* Takes over the sentence. */
void compare_remark(compare_part *part, char *sentence);

/* Says what in a play will surprise its author: a speed cap, or damping that nobody asked for. */
void compare_warn(json_t *remarks, const bref_play *play, bool imperial);

/* Adds a column named after its heading, which it takes over. */
void compare_add_column(sheet *rows, char *heading, quantity_kind kind);

/* Adds a row with one point of one series, counted from 0. */
void compare_add_point(sheet *curves, size_t series, double x, double y);

/* Where a row lies along the study: its range, or its time. */
sheet_column compare_axis(const bref_study *study);
double compare_place(const bref_study *study, const bref_row *row);

compare_part compare_misses(const comparison *setup);
compare_part compare_frame_rates(const comparison *setup);
compare_part compare_within(const comparison *setup);
compare_part compare_orders(const comparison *setup);
compare_part compare_costs(const comparison *setup);
compare_part compare_floors(const comparison *setup);

#endif
