/* A sheet's forms for people: aligned text and HTML. */
#include "output/sheet.h"

#include <stddef.h>
#include <stdlib.h>

/* Lines of a table above row 0. */
enum { HEADING_LINE = -2, UNIT_LINE = -1 };

enum { COLUMN_GAP = 2, FIXED_NUMBER_WIDTH = 9, FIXED_TEXT_WIDTH = 16 };

static const char *unit_name(const sheet_column *column, bool imperial)
{
    return column->kind == KIND_LENGTH ? "" : kind_unit(column->kind, imperial).name;
}

/* A new string. */
static char *shown_at(const sheet *rows, ptrdiff_t line, size_t index, bool imperial)
{
    const sheet_column *column = sheet_column_at(rows, index);
    if (line < 0) {
        return text_one_line(line == HEADING_LINE ? column->heading : unit_name(column, imperial));
    }
    const char *text = sheet_text_at(rows, (size_t)line, index);
    const double value = sheet_number_at(rows, (size_t)line, index);
    return text_one_line(text ? text : spell_cell(value, column->kind, imperial).text);
}

static size_t column_width(const sheet *rows, size_t column, bool imperial)
{
    size_t widest = 0;
    for (ptrdiff_t line = HEADING_LINE; line < (ptrdiff_t)sheet_row_count(rows); line++) {
        char *text = shown_at(rows, line, column, imperial);
        const size_t width = text_width(text);
        widest = width > widest ? width : widest;
        free(text);
    }
    return widest;
}

/* Blanks are owed until text follows them, so no line ends in blanks and none is empty. */
static void write_line(const sheet *rows, ptrdiff_t line, const size_t *widths, FILE *out,
                       bool imperial)
{
    size_t owed = 0;
    bool written = false;
    for (size_t i = 0; i < sheet_column_count(rows); i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        if (!column->heading) {
            continue;
        }
        char *text = shown_at(rows, line, i, imperial);
        const size_t padding = widths[i] > text_width(text) ? widths[i] - text_width(text) : 0;
        const size_t before = column->kind == KIND_TEXT ? 0 : padding;
        owed += before;
        if (*text) {
            fprintf(out, "%*s%s", (int)owed, "", text);
            owed = 0;
            written = true;
        }
        owed += padding - before + COLUMN_GAP;
        free(text);
    }
    if (written) {
        putc('\n', out);
    }
}

void sheet_write_table(const sheet *rows, FILE *out, bool imperial)
{
    size_t *widths = must_have(calloc(sheet_column_count(rows) + 1, sizeof *widths));
    for (size_t i = 0; i < sheet_column_count(rows); i++) {
        widths[i] = sheet_column_at(rows, i)->heading ? column_width(rows, i, imperial) : 0;
    }
    for (ptrdiff_t line = HEADING_LINE; line < (ptrdiff_t)sheet_row_count(rows); line++) {
        write_line(rows, line, widths, out, imperial);
    }
    free(widths);
}

void sheet_write_fixed(const sheet *rows, FILE *out, bool imperial, bool headings)
{
    const ptrdiff_t end = headings ? 0 : (ptrdiff_t)sheet_row_count(rows);
    size_t *widths = must_have(calloc(sheet_column_count(rows) + 1, sizeof *widths));

    for (size_t i = 0; i < sheet_column_count(rows); i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        const size_t least = column->kind == KIND_TEXT ? FIXED_TEXT_WIDTH : FIXED_NUMBER_WIDTH;
        widths[i] = column->heading && text_width(column->heading) > least
                        ? text_width(column->heading)
                        : least;
    }
    for (ptrdiff_t line = headings ? HEADING_LINE : 0; line < end; line++) {
        write_line(rows, line, widths, out, imperial);
    }
    free(widths);
}

static void write_html_line(const sheet *rows, ptrdiff_t line, FILE *out, bool imperial)
{
    const char *tag = line == HEADING_LINE ? "th" : "td";
    fputs("<tr>", out);
    for (size_t i = 0; i < sheet_column_count(rows); i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        if (!column->heading) {
            continue;
        }
        char *text = shown_at(rows, line, i, imperial);
        fprintf(out, "<%s%s>", tag, column->kind == KIND_TEXT ? "" : " class=\"number\"");
        text_write_xml(out, text);
        if (line == HEADING_LINE && *unit_name(column, imperial)) {
            fprintf(out, " (%s)", unit_name(column, imperial));
        }
        fprintf(out, "</%s>", tag);
        free(text);
    }
    fputs("</tr>\n", out);
}

void sheet_write_html(const sheet *rows, FILE *out, bool imperial)
{
    fputs("<table>\n", out);
    write_html_line(rows, HEADING_LINE, out, imperial);
    for (size_t row = 0; row < sheet_row_count(rows); row++) {
        write_html_line(rows, (ptrdiff_t)row, out, imperial);
    }
    fputs("</table>\n", out);
}
