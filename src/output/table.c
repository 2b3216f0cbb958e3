/* A sheet's forms for people: aligned text and HTML. */
#include "output/sheet.h"

#include "output/line.h"

#include <stddef.h>
#include <stdlib.h>

/* Lines of a table above row 0. */
enum { HEADING_LINE = -2, UNIT_LINE = -1 };

enum { COLUMN_GAP = 2, FIXED_NUMBER_WIDTH = 9, FIXED_TEXT_WIDTH = 16 };

static const char *unit_name(const sheet_column *column, bool imperial)
{
    return column->kind == KIND_LENGTH ? "" : kind_unit(column->kind, imperial).name;
}

/* A cell as it is shown. A number needs no memory of its own, so long tables are quick. */
typedef struct shown_cell {
    char *words; /* to free */
    spelling number;
} shown_cell;

static const char *shown_at(const sheet *rows, ptrdiff_t line, size_t index, bool imperial,
                            shown_cell *cell)
{
    const sheet_column *column = sheet_column_at(rows, index);
    const char *text = line == HEADING_LINE ? column->heading
                       : line == UNIT_LINE  ? unit_name(column, imperial)
                                            : sheet_text_at(rows, (size_t)line, index);
    cell->words = text ? text_one_line(text) : NULL;
    if (!text) {
        cell->number =
            spell_cell(sheet_number_at(rows, (size_t)line, index), column->kind, imperial);
    }
    return text ? cell->words : cell->number.text;
}

static size_t column_width(const sheet *rows, size_t column, bool imperial)
{
    size_t widest = 0;
    for (ptrdiff_t line = HEADING_LINE; line < (ptrdiff_t)sheet_row_count(rows); line++) {
        shown_cell cell;
        const size_t width = text_width(shown_at(rows, line, column, imperial, &cell));
        widest = width > widest ? width : widest;
        free(cell.words);
    }
    return widest;
}

/* Blanks are owed until text follows them, so no line ends in blanks and none is empty. */
static void write_line(const sheet *rows, ptrdiff_t line, const size_t *widths, FILE *out,
                       bool imperial)
{
    line_buffer buffer;
    size_t owed = 0;

    line_start(&buffer, out);
    for (size_t i = 0; i < sheet_column_count(rows); i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        if (!column->heading) {
            continue;
        }
        shown_cell cell;
        const char *text = shown_at(rows, line, i, imperial, &cell);
        const size_t width = text_width(text);
        const size_t padding = widths[i] > width ? widths[i] - width : 0;
        const size_t before = column->kind == KIND_TEXT ? 0 : padding;
        for (owed += before; owed > 0 && width > 0; owed--) {
            line_put(&buffer, " ");
        }
        line_put(&buffer, text);
        owed += padding - before + COLUMN_GAP;
        free(cell.words);
    }
    line_put(&buffer, buffer.used > 0 ? "\n" : "");
    line_flush(&buffer);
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
        shown_cell cell;
        fprintf(out, "<%s%s>", tag, column->kind == KIND_TEXT ? "" : " class=\"number\"");
        text_write_xml(out, shown_at(rows, line, i, imperial, &cell));
        if (line == HEADING_LINE && *unit_name(column, imperial)) {
            fprintf(out, " (%s)", unit_name(column, imperial));
        }
        fprintf(out, "</%s>", tag);
        free(cell.words);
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
