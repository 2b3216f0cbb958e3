/* The cases that `ballref validate` has found and run, and how they are shown. */
#ifndef CLI_VALIDATE_SUITE_H
#define CLI_VALIDATE_SUITE_H

#include "cli/command.h"
#include "cli/report/report.h"

typedef struct suite_case {
    char *name; /* its path below the folder that was given, without ".ini" */
    bref_case *result;
} suite_case;

enum { VERDICT_COUNT = BREF_CASE_FAIL + 1, EVIDENCE_COUNT = BREF_CASE_ENGINE + 1 };

typedef struct suite {
    size_t count;
    suite_case *cases;
    size_t tally[VERDICT_COUNT], tally_of[EVIDENCE_COUNT][VERDICT_COUNT];
} suite;

/* ---- find.c ---- */

/* Runs a case file, or every *.ini in and below a folder, in the order of their names. */
cli_exit suite_add(suite *cases, bref_solver *solver, const char *path);
void suite_release(suite *cases);

/* ---- sheets.c ---- */

const char *verdict_word(bref_case_verdict verdict);

/* The kind that shows a column's values. */
quantity_kind column_kind(const bref_case_column *column);

/* "Proved shots", "Measured flights"... */
const char *evidence_title(bref_case_evidence evidence);

size_t tally_total(const size_t tally[VERDICT_COUNT]);

/* A new sheet with a row for each kind of evidence that there is. */
sheet *suite_evidence(const suite *cases);

/* A new string of a sentence or two that count the reference's cases and the engines' apart. */
char *suite_counts(const suite *cases, const char *between);

/* A new sheet with a row for each case, at the cell that decides it. */
sheet *suite_summary(const suite *cases, bool imperial);

/* A new sheet with a row for each column of a case. */
sheet *case_summary(const bref_case *result, bool imperial);

/* A new sheet with a case's rows: published, computed, their difference and what is allowed. */
sheet *case_rows(const bref_case *result);

/* A new sheet with a case's first quantity all along its flight. */
sheet *case_curve(const bref_case *result);

/* A new string such as "path -52 cm", for the columns that do not pass. */
char *case_differences(const bref_case *result, bool imperial);

/* ---- report_claim.c ---- */

/* The report's opening: what is claimed, the evidence for it, and what it does not show. */
void report_claim(report *page, const suite *cases, bool is_whole_suite);

/* ---- report_cases.c ---- */

/* Draws the one case's plot, or the overview of several. */
cli_exit suite_draw(const cli_request *request, const suite *cases);

void report_cases(report *page, const suite *cases);

#endif
