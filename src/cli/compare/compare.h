/* A comparison of game models, in parts. `ballref compare` and the report both show them. */
#ifndef CLI_COMPARE_COMPARE_H
#define CLI_COMPARE_COMPARE_H

#include "cli/command.h"

enum { MOST_MODELS = 64 };

typedef struct comparison {
    bref_study *study;
    bref_scenario *exact_law; /* the scenario without its game */
    bref_scenario *games[MOST_MODELS];
    const char *names[MOST_MODELS];
    size_t model_count;
    size_t probed_count;  /* so many of the first get their order, cost and float32 floor */
    cli_quantities rates; /* empty: the scenario's clock, or each model's own */
    double within;
    bool imperial;
} comparison;

/* Flies the reference and chooses the models: `names` up to a NULL, or with none the default.
 * The caller sets the last three members, and releases it in any case. */
bref_status compare_prepare(comparison *setup, const bref_scenario *scenario,
                            const char *const names[], bref_error *err);
void compare_release(comparison *setup);

/* Whether a study's call succeeded. One that ran out of memory ends the program. */
bool compare_done(bref_status status);

typedef struct compare_part {
    sheet *data;  /* for programs */
    sheet *table; /* for people; NULL if that is `data` too */
    plot figure;  /* it owns its sheets */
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

/* Says what in a play will surprise its author: a speed cap, or a default that nobody asked for. */
void compare_warn(json_t *remarks, const bref_play *play, bool imperial);

/* Adds a column named after its heading, which it takes over. */
void compare_add_column(sheet *rows, char *heading, quantity_kind kind);

/* New curves against `x`, with a series for each of the probed models. */
sheet *compare_curves(const comparison *setup, sheet_column x, quantity_kind kind);

/* Adds a row with one point of one series, counted from 0. */
void compare_add_point(sheet *curves, size_t series, double x, double y);

/* The column of bref_study_place(), and its value at the study's end. */
sheet_column compare_axis(const bref_study *study);
double compare_end(const bref_study *study);

compare_part compare_misses(const comparison *setup);
compare_part compare_frame_rates(const comparison *setup);
compare_part compare_within(const comparison *setup);
compare_part compare_orders(const comparison *setup);
compare_part compare_costs(const comparison *setup);
compare_part compare_floors(const comparison *setup);

#endif
