/* The report of `ballref validate --out DIR`: index.html, built from sections. All text is plain,
 * and is escaped here. A failed write or plot is remembered and reported at the end. */
#ifndef CLI_REPORT_REPORT_H
#define CLI_REPORT_REPORT_H

#include "output/plot.h"

typedef struct report report;

#define REPORT_FORMAT(at) __attribute__((format(printf, at, (at) + 1)))

/* Whether tables and prose are to use imperial units. */
bool report_imperial(const report *page);

/* A heading opens a section, and is listed in the contents. */
void report_heading(report *page, const char *text);
void report_subheading(report *page, const char *text);
void report_paragraph(report *page, const char *format, ...) REPORT_FORMAT(2);

/* Shows the rows, and saves them as NAME.csv unless `name` is NULL. */
void report_table(report *page, const char *name, const sheet *rows);

/* Draws NAME.svg above a caption, and saves each of the plot's sheets: the first as NAME.csv, the
 * others as NAME-2.csv and so on. For the general plot, pass what plot_lines() returns. */
void report_figure(report *page, const char *name, const plot *figure, const char *caption, ...)
    REPORT_FORMAT(4);

/* The sections after the cases. Each starts with a heading, and fails only if the library does. */
bref_status report_earth(report *page, bref_error *err);
bref_status report_games(report *page, bref_error *err);
bref_status report_impacts(report *page, bref_error *err);

#endif
