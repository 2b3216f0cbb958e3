/* The report as a whole, and what only the cases' section needs of it. */
#ifndef CLI_REPORT_PAGE_H
#define CLI_REPORT_PAGE_H

#include "cli/command.h"
#include "cli/report/report.h"

/* By this an index.html is known for ours. */
#define REPORT_MARK "<title>ballref validation report</title>"

/* `folder` has been through output_take_folder(). */
report *report_new(const char *folder, bool imperial);

/* The list of contents goes here, and not at the top. */
void report_place_contents(report *page);

/* A part that the reader unfolds, headed by a name, a verdict ("pass", "known", "FAIL") and a
 * title. */
void report_fold(report *page, const char *anchor, const char *name, const char *verdict,
                 const char *title, bool open);
void report_end_fold(report *page);

/* A paragraph whose label leads to the folded part with that anchor. */
void report_link(report *page, const char *anchor, const char *label, const char *text);

/* A paragraph under a label, unless the text is empty. */
void report_fact(report *page, const char *label, const char *text);

/* Writes index.html, says what failed, and frees the report. */
cli_exit report_finish(report *page);

#endif
