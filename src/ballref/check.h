/* Judging a user's own results, and finding why they differ.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CHECK_H
#define BALLREF_CHECK_H

#include "game.h"

BREF_BEGIN_DECLS

typedef struct bref_check_options {
    double within;       /* the miss allowed; 0 is 1 cm */
    const char *columns; /* NULL, or what each column is: "t:ms,x:cm,y:cm", "Trajectory=path:in" */
    const char *axes;    /* NULL, an engine's name, or downrange, up and right: "x,z,-y" */
    const char *origin;  /* NULL, or the muzzle at time 0, in the log's own axes and units */
    const char *published, *published_columns; /* NULL, or a range card to set beside the log */
} bref_check_options;

typedef struct bref_finding {
    const char *cause;
    double value; /* SI; NaN if `words` says it */
    bref_dimension dimension;
    char words[96];
    char remark[160];
    bref_miss share; /* of the worst miss */
} bref_finding;

typedef struct bref_check_row {
    int line;
    double time, range;
    bref_miss miss;
    double error; /* at the same time; NaN for a card */
} bref_check_row;

/* Path, windage and speed at a published range; NaN where there is none. */
typedef struct bref_card_figures {
    double path, windage, speed;
} bref_card_figures;

typedef struct bref_published_comparison {
    double range;
    bref_card_figures log, reference, published;
} bref_published_comparison;

enum { BREF_MAX_FINDINGS = 8, BREF_MAX_RULES = 40, BREF_MAX_REMARKS = 16 };

typedef struct bref_remarks {
    size_t count;
    char text[BREF_MAX_REMARKS][240];
} bref_remarks;

typedef struct bref_check {
    bool pass;
    bool is_card; /* rows by range, not by tick */
    bool by_time; /* the range does not grow, so misses are taken at equal times */
    double within;
    double max_error;
    double max_speed_gap, max_time_gap; /* a card's, beyond its rounding, as shares; or NaN */
    double gap_allowed; /* for those, if the card has neither path nor windage; or NaN */
    size_t row_count, worst_row;
    bref_check_row *rows;

    bool explained;  /* down to the log's rounding; if not, the rules and findings come nearest */
    double residual; /* the greatest distance between the log and its explanation */
    const char *precision; /* "float32", "float64", or NULL if the log does not tell */
    double tick_rate;      /* 0 for uneven frames */
    int substeps;          /* of a scheme, between two rows */
    size_t rule_count, likely_rule_count, finding_count; /* the likely rules come first */
    const char *rules[BREF_MAX_RULES];
    bref_miss stepping;   /* the rule's own share of the worst miss */
    double midpoint_miss; /* what the midpoint rule would leave there; NaN for a card */
    bref_finding findings[BREF_MAX_FINDINGS];
    size_t convention_count;
    bref_finding conventions[BREF_MAX_FINDINGS]; /* differences that are no fault */
    bref_remarks assumptions, doubts;

    size_t comparison_count;
    bref_published_comparison *comparisons;
} bref_check;

/* Judges and diagnoses a per-tick log or a range card ("-" is standard input).
 * The caller frees *out, which is NULL on failure. */
bref_status bref_check_log(const bref_scenario *scenario, const char *path,
                           const bref_check_options *options, bref_check **out, bref_error *err);
void bref_check_free(bref_check *check);

BREF_END_DECLS

#endif
