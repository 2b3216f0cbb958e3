/* Judging a user's own results, and finding why they differ.
 * SPDX-License-Identifier: GPL-3.0-or-later */
#ifndef BALLREF_CHECK_H
#define BALLREF_CHECK_H

#include "card.h"
#include "diagnosis.h"
#include "input.h"

BREF_BEGIN_DECLS

typedef enum bref_fail_on {
    BREF_FAIL_ON_MISS,
    BREF_FAIL_ON_FINDINGS /* accepts the game's own stepping, but no finding or remainder */
} bref_fail_on;

typedef struct bref_check_options {
    double within;       /* the miss allowed; 0 is 1 cm */
    const char *columns; /* NULL, or what each column is: "t:ms,x:cm,y:cm", "Trajectory=path:in" */
    const char *axes;    /* NULL, an engine's name, or downrange, up and right: "x,z,-y" */
    const char *origin;  /* NULL, or the muzzle at time 0, in the log's own axes and units */
    const char *published, *published_columns; /* NULL, or a range card to set beside the log */
    double lag; /* the share by which times, and a card's speeds, may be off; 0 is the default */
    bool has_heading;
    double heading;     /* of downrange, clockwise from the log's forward axis */
    double length_unit; /* what 1 is in a column of lengths without a unit; 0 is the axes' own */
    bref_fail_on fail_on;
    const bref_source *against; /* NULL, or another log to judge by, in place of the reference */
} bref_check_options;

/* Why a check failed. */
typedef enum bref_reason {
    BREF_REASON_MISS = 1 << 0,
    BREF_REASON_LAG = 1 << 1,
    BREF_REASON_COVERAGE = 1 << 2,
    BREF_REASON_NOT_FINITE = 1 << 3,
    BREF_REASON_SPEED = 1 << 4,
    BREF_REASON_TIME = 1 << 5,
    BREF_REASON_HOLD = 1 << 6,
    BREF_REASON_ENERGY = 1 << 7,
    BREF_REASON_FINDINGS = 1 << 8
} bref_reason;

/* "miss", "not-finite" and so on; NULL for anything but one reason. */
const char *bref_reason_name(bref_reason reason);

typedef struct bref_check_row {
    int line;
    double time, range;
    bref_miss miss;
    double error; /* at the same time; NaN for a card */
} bref_check_row;

enum { BREF_MAX_REMARKS = 16 };

typedef struct bref_remarks {
    size_t count;
    char text[BREF_MAX_REMARKS][240];
} bref_remarks;

enum { BREF_SHOT_NAME_SIZE = 64, BREF_MAX_SHOTS_IN_LOG = 5000 };

/* What a log is judged by. */
typedef enum bref_basis {
    BREF_BY_REFERENCE,
    BREF_BY_EXPLANATION, /* the scenario has no drag, so the log is only identified */
    BREF_BY_OTHER_LOG
} bref_basis;

typedef struct bref_log_verdict {
    char shot[BREF_SHOT_NAME_SIZE]; /* its id or its turn in the file; may be empty */
    bref_basis basis;
    bref_fail_on fail_on;
    size_t parting_row; /* the first whose miss is more than allowed; row_count if none is */
    double lag;         /* the most that it is ahead (+) or behind, as a share of its flight */
    double lag_allowed;
    double coverage; /* the share of the stated flight that it reaches; NaN if none is stated */
    double heading;  /* of downrange, clockwise from the log's forward axis */
    bool bearing_is_judged;
    int impact_line;     /* where a bounce or hit ends the flight; or 0 */
    int not_finite_line; /* of the first row with NaN or infinity; or 0 */
} bref_log_verdict;

typedef struct bref_check {
    bool pass;
    bool is_card; /* rows by range, not by tick */
    bool by_time; /* the range does not grow, so misses are taken at equal times */
    double within;
    double max_error;
    double max_speed_gap, max_time_gap; /* a card's, beyond its rounding, as shares; or NaN */
    double gap_allowed; /* for those, if the card has neither path nor windage; or NaN */
    size_t row_count, worst_row;
    bref_check_row *rows; /* the span judged is from the first to the last */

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

    unsigned reasons; /* bref_reason bits; 0 if and only if it passes */
    bref_remainder remainder;
    bref_scenario *identified; /* with which `tick` replays the log; or NULL */
    char *identified_text;     /* the same as a file's text; or NULL */
    bref_log_verdict log;
    bref_card_verdict card;
} bref_check;

/* A check for each shot of a log, or the one of a card. */
typedef struct bref_checks {
    bool pass; /* all do */
    size_t count;
    bref_check **shots;
} bref_checks;

/* Judges and diagnoses a per-tick log or a range card. `scenario` and `options` may be NULL.
 * The caller frees *out, which is NULL on failure. */
bref_status bref_check_source(const bref_scenario *scenario, const bref_source *source,
                              const bref_check_options *options, bref_checks **out,
                              bref_error *err);
void bref_checks_free(bref_checks *checks);

/* The same for a file ("-" is standard input). Of several shots it gives the first that fails, or
 * else the first. */
bref_status bref_check_log(const bref_scenario *scenario, const char *path,
                           const bref_check_options *options, bref_check **out, bref_error *err);
void bref_check_free(bref_check *check);

BREF_END_DECLS

#endif
