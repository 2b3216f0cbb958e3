/* Rows of results, filled once and written as a table, CSV or JSON:
 *
 *     static const sheet_column COLUMNS[] = {{"model", "Model", KIND_TEXT},
 *                                            {"miss", "Miss", KIND_OFFSET}};
 *     sheet *rows = SHEET_OF(COLUMNS);
 *     sheet_add_text(rows, "unity");
 *     sheet_add(rows, 0.41);
 *     sheet_write_csv(rows, stdout);    // model,miss_m
 *     sheet_free(rows);
 *
 * Write errors are left in the stream, for whoever closes it. */
#ifndef OUTPUT_SHEET_H
#define OUTPUT_SHEET_H

#include "output/kind.h"
#include "output/text.h"

typedef struct sheet_column {
    const char *name;    /* gets the kind's suffix; NULL leaves the column out of CSV and JSON */
    const char *heading; /* NULL leaves it out of tables */
    quantity_kind kind;
} sheet_column;

typedef struct sheet sheet;

/* Every string is copied, here and below. Columns can be added until the first cell is. */
sheet *sheet_new(const sheet_column *columns, size_t count) __attribute__((returns_nonnull));
#define SHEET_OF(columns) sheet_new(columns, sizeof(columns) / sizeof((columns)[0]))
void sheet_add_column(sheet *rows, const char *name, const char *heading, quantity_kind kind);
void sheet_add_columns(sheet *rows, const sheet_column *columns, size_t count);
void sheet_free(sheet *rows);

/* These fill the next cells, left to right and row after row. NaN and NULL are missing values. */
void sheet_add(sheet *rows, double value);
void sheet_add_all(sheet *rows, const double *values, size_t count);
void sheet_add_text(sheet *rows, const char *text);

size_t sheet_row_count(const sheet *rows);
size_t sheet_column_count(const sheet *rows);

/* Its name has the suffix. */
const sheet_column *sheet_column_at(const sheet *rows, size_t column);
double sheet_number_at(const sheet *rows, size_t row, size_t column);
const char *sheet_text_at(const sheet *rows, size_t row, size_t column);

/* Aligned, under a line of headings and a line of units. */
void sheet_write_table(const sheet *rows, FILE *out, bool imperial);
void sheet_write_html(const sheet *rows, FILE *out, bool imperial);

/* Text that a spreadsheet would run as a formula gets a leading apostrophe. */
void sheet_write_csv(const sheet *rows, FILE *out);

/* Writes the object `head` (or NULL) with the rows as one more member, `key`. Cheap at any size. */
void sheet_write_json(const sheet *rows, FILE *out, const json_t *head, const char *key);

/* A new array of objects, to nest in a document: about 100 bytes a cell. */
json_t *sheet_to_json(const sheet *rows);

/* For rows without number: after one of these, each row is written as soon as it is full, and is
 * not kept. sheet_free() ends the output. */
void sheet_stream_csv(sheet *rows, FILE *out);
void sheet_stream_json(sheet *rows, FILE *out, const json_t *head, const char *key);

/* For rows that several threads or processes make, the same forms in parts: the start, the rows of
 * any number of sheets with the same columns, and the end. A table's columns then have fixed
 * widths. */
typedef enum sheet_form { FORM_TABLE, FORM_IMPERIAL_TABLE, FORM_CSV, FORM_JSON } sheet_form;

void sheet_write_start(const sheet *rows, FILE *out, sheet_form form);

/* Empties the sheet. `first`: no row has been written before. */
void sheet_move_rows(sheet *rows, FILE *out, sheet_form form, bool first);
void sheet_write_end(FILE *out, sheet_form form);

/* For those two, from table.c. */
void sheet_write_fixed(const sheet *rows, FILE *out, bool imperial, bool headings);

/* Writes any document, indented and with every digit. */
void json_write(const json_t *document, FILE *out);

#endif
