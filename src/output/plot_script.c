#include "output/plot_script.h"

#include "output/data_folder.h"
#include "output/number.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POINTS_A_CHARACTER = 8, /* in the terminal; a line is twice that */
    FULL_TYPE_WIDTH = 800   /* points: a narrower plot gets smaller type */
};
#define LEAST_TYPE_SCALE 0.6 /* still legible in print */

static void write_terminal(FILE *out, const plot *figure, plot_medium medium)
{
    const int width = plot_width(figure);
    const int height = plot_height(figure);
    const double type = fmax(LEAST_TYPE_SCALE, fmin(1, (double)width / FULL_TYPE_WIDTH));

    fputs("set encoding utf8\nset terminal ", out);
    if (medium == MEDIUM_TEXT) {
        fprintf(out, "dumb nofeed size %d,%d", width / POINTS_A_CHARACTER,
                height / (2 * POINTS_A_CHARACTER));
    } else if (medium == MEDIUM_SVG) {
        fprintf(out, "svg size %d,%d dynamic font 'Helvetica,14' fontscale %g background 'white'",
                width, height, type);
    } else if (medium == MEDIUM_PNG) { /* two pixels a point */
        fprintf(out,
                "pngcairo size %d,%d font 'Helvetica,10' fontscale %g linewidth %g pointscale %g",
                2 * width, 2 * height, 2 * type, 2 * type, 3 * type);
    } else {
        fprintf(
            out,
            "pdfcairo size %gin,%gin font 'Helvetica,13' fontscale %g linewidth %g pointscale %g",
            (double)width / PLOT_POINTS_AN_INCH, (double)height / PLOT_POINTS_AN_INCH, type / 2,
            type, type);
    }
    fprintf(out, " noenhanced\nTEXT_ONLY = %d; IMPERIAL = %d; PLOT_WIDTH = %d; PLOT_HEIGHT = %d\n",
            medium == MEDIUM_TEXT, figure->imperial, width, height);
}

/* Any byte that could be syntax is an octal escape. gnuplot's escapes take up to four digits if
 * they start with 0, so a digit that follows one is escaped too. */
static void write_string(FILE *out, const char *text)
{
    bool escaped = false;
    putc('"', out);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        escaped = isdigit(*c) ? escaped : !isalpha(*c) && !strchr(" .,:-_/()", *c);
        fprintf(out, escaped ? "\\%03o" : "%c", *c);
    }
    putc('"', out);
}

/* A new string. gnuplot copies "&#x" and "]]>" into SVG as they are, so a blank splits them. */
static char *label_of(const char *text)
{
    char *line = text_one_line(text ? text : "");
    char *label = must_have(calloc(2 * strlen(line) + 1, 1));
    char *end = label;
    for (const char *c = line; *c; c++) {
        *end++ = *c;
        if (strncmp(c, "&#x", 3) == 0 || strncmp(c, "]]>", 3) == 0) {
            *end++ = ' ';
        }
    }
    free(line);
    return label;
}

static void write_label(FILE *out, const char *text)
{
    char *label = label_of(text);
    write_string(out, label);
    free(label);
}

/* gnuplot reads neither doubled quotes nor line breaks in a field. */
static void write_data_text(FILE *out, const char *text)
{
    char *label = label_of(text);
    for (char *quote = strchr(label, '"'); quote; quote = strchr(quote, '"')) {
        *quote = '\'';
    }
    fprintf(out, "\"%s\"", label);
    free(label);
}

static void write_data_cell(FILE *out, const sheet *rows, size_t row, size_t column)
{
    const quantity_kind kind = sheet_column_at(rows, column)->kind;
    const double value = kind_exported(kind, sheet_number_at(rows, row, column));
    char text[NUMBER_TEXT_SIZE];
    if (kind == KIND_TEXT) {
        write_data_text(out, sheet_text_at(rows, row, column));
    } else if (isfinite(value)) {
        fwrite(text, 1, number_text(value, text), out);
    } else {
        fputs("NaN", out);
    }
}

void plot_write_data(const sheet *rows, FILE *out)
{
    for (size_t line = 0; line <= sheet_row_count(rows); line++) {
        const char *separator = "";
        for (size_t i = 0; i < sheet_column_count(rows); i++) {
            if (!sheet_column_at(rows, i)->name) {
                continue;
            }
            fputs(separator, out);
            separator = ",";
            if (line == 0) {
                write_data_text(out, sheet_column_at(rows, i)->name);
            } else {
                write_data_cell(out, rows, line - 1, i);
            }
        }
        putc('\n', out);
    }
}

static void describe_columns(FILE *out, const char *name, const sheet *rows, bool imperial)
{
    const size_t most = sheet_column_count(rows);
    static const char *const ARRAYS[] = {"heading", "unit", "size", "zero"};
    for (size_t i = 0; i < sizeof ARRAYS / sizeof ARRAYS[0]; i++) {
        fprintf(out, "\narray %s_%s[%zu]", name, ARRAYS[i], most);
    }
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        if (column->name) {
            const shown_unit unit = kind_unit(column->kind, imperial);
            fprintf(out, "\n%s_heading[%zu] = ", name, ++count);
            write_label(out, column->heading ? column->heading : column->name);
            fprintf(out, "; %s_unit[%zu] = '%s'\n%s_size[%zu] = %.17e; ", name, count, unit.name,
                    name, count, kind_exported(column->kind, unit.size));
            fprintf(out, "%s_zero[%zu] = %.17e", name, count, unit.offset);
        }
    }
    fprintf(out, "\n%s_columns = %zu; %s_rows = %zu", name, count, name, sheet_row_count(rows));
}

static void define(FILE *out, const plot_variable *variable, const char *data, bool imperial)
{
    fprintf(out, "%s = ", variable->name);
    if (variable->rows) {
        write_string(out, data);
        describe_columns(out, variable->name, variable->rows, imperial);
    } else if (variable->text) {
        write_label(out, variable->text);
    } else if (!isfinite(variable->number)) {
        fputs("NaN", out);
    } else { /* gnuplot's conditions and indices take only integers */
        const bool whole = variable->number == (double)lround(fmod(variable->number, 1e9));
        fprintf(out, whole ? "%.0f" : "%.17e", variable->number);
    }
    putc('\n', out);
}

static bref_status append_script(FILE *out, const char *name, bref_error *err)
{
    char *relative = text_format("plots/%s.gp", name);
    char *path = data_path(relative);
    FILE *script = fopen(path, "r");
    bref_status status = BREF_OK;

    if (script) {
        bref_on_read(path);
        for (int c = '\n'; c != EOF; c = getc(script)) {
            putc(c, out);
        }
        fclose(script);
    } else {
        status = write_fail(err,
                            "no plot: cannot read %s (%s). BALLREF_DATA can name the folder that "
                            "holds plots/",
                            path, strerror(errno));
    }
    free(path);
    free(relative);
    return status;
}

bref_status plot_write_script(const plot *figure, plot_medium medium, char *const data[],
                              const char *picture, FILE *out, bref_error *err)
{
    write_terminal(out, figure, medium);
    if (picture) {
        fputs("set output ", out);
        write_string(out, picture);
        putc('\n', out);
    }
    for (int i = 0; i < PLOT_MAX_VARIABLES && figure->variables[i].name; i++) {
        define(out, &figure->variables[i], data[i], figure->imperial);
    }
    const bref_status status = append_script(out, "style", err);
    return status == BREF_OK ? append_script(out, figure->script, err) : status;
}
