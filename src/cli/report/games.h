/* What the report's sections on game models share. */
#ifndef CLI_REPORT_GAMES_H
#define CLI_REPORT_GAMES_H

#include "cli/compare/compare.h"
#include "cli/report/report.h"

/* The shot of these sections, in words. */
extern const char REPORT_SHOT[];

/* A new scenario with that shot, and then the keys and values of `more`, up to a NULL key. */
bref_scenario *report_shot(const char *const more[][2]);

/* One part of a comparison of that shot, as a figure and a table. */
typedef struct report_comparison {
    const char *name, *models[3];
    compare_part (*make)(const comparison *setup);
    const char *caption;
    cli_quantities rates;
} report_comparison;

bref_status report_compare(report *page, const report_comparison *what, bref_error *err);

bref_status report_tutorial(report *page, bref_error *err);
bref_status report_formulas(report *page, bref_error *err);

#endif
