/* The two kinds of file that are checked, and what they share. */
#ifndef BREF_DIAGNOSE_CHECK_H
#define BREF_DIAGNOSE_CHECK_H

#include "diagnose/card/card.h"
#include "measure/solver.h"

typedef struct bref_inquiry {
    const bref_scenario *scenario;
    const bref_check_options *options;
    bref_columns columns;
    bref_solver *solver; /* holds the reference */
    bref_check *check;

    /* For a log. What the scenario does not state of the solver's launch is the log's own. */
    bool speed_stated, aim_stated;
    bool identify_only; /* the user gave no drag: the scenario is a copy with drag = none */
} bref_inquiry;

/* Judges and diagnoses. With a published card, it fills in this one's side of each comparison. */
bref_status bref_check_card(bref_inquiry *inquiry, bref_error *err);

/* A check with room for so many rows, and the options' limits; NULL without memory. */
bref_check *bref_check_new(const bref_check_options *options, size_t row_count);

/* The scenario's launch, by the reference's physics. */
bref_status bref_inquiry_aim(bref_inquiry *inquiry, const bref_scenario *scenario, bref_error *err);

/* Flies the reference from the solver's launch. */
bref_status bref_inquiry_fly(bref_inquiry *inquiry, bref_goal goal, bref_error *err);

/* A goal at a range, with time for a flight that is far slower than `speed`. */
bref_goal bref_goal_at_range(const bref_model *model, double range, double speed);

#endif
