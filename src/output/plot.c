/* Writes a plot's variables and data as files for gnuplot. */
#include "output/plot.h"

#include "output/gnuplot.h"
#include "output/number.h"
#include "output/temporary.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef enum medium { MEDIUM_NONE, MEDIUM_TEXT, MEDIUM_SVG, MEDIUM_PNG, MEDIUM_PDF } medium;

static medium medium_of(const char *target)
{
    const char *dot = strrchr(target, '.');
    return strcmp(target, "-") == 0       ? MEDIUM_TEXT
           : !dot                         ? MEDIUM_NONE
           : strcasecmp(dot, ".svg") == 0 ? MEDIUM_SVG
           : strcasecmp(dot, ".png") == 0 ? MEDIUM_PNG
           : strcasecmp(dot, ".pdf") == 0 ? MEDIUM_PDF
                                          : MEDIUM_NONE;
}

bool plot_target_ok(const char *target)
{
    return medium_of(target) != MEDIUM_NONE;
}

int plot_width(const plot *figure)
{
    return figure->width ? figure->width : 800;
}

int plot_height(const plot *figure)
{
    return figure->height ? figure->height : 500;
}

static void write_terminal(FILE *out, const plot *figure, medium kind)
{
    const int width = plot_width(figure);
    const int height = plot_height(figure);
    fputs("set encoding utf8\nset terminal ", out);
    if (kind == MEDIUM_TEXT) {
        fprintf(out, "dumb nofeed size 100,%d", height / 16);
    } else if (kind == MEDIUM_SVG) {
        fprintf(out, "svg size %d,%d dynamic font 'Helvetica,14' background 'white'", width,
                height);
    } else if (kind == MEDIUM_PNG) {
        fprintf(out, "pngcairo size %d,%d font 'Helvetica,10' fontscale 2 linewidth 2 pointscale 3",
                2 * width, 2 * height);
    } else {
        fprintf(out, "pdfcairo size %gin,%gin font 'Helvetica,13'", width / 120.0, height / 120.0);
    }
    fprintf(out, " noenhanced\nTEXT_ONLY = %d\nIMPERIAL = %d\n", kind == MEDIUM_TEXT,
            figure->imperial);
}

/* Every byte but a letter is an octal escape, so nothing in it can be syntax. */
static void write_string(FILE *out, const char *text)
{
    putc('"', out);
    for (const char *c = text; *c; c++) {
        const bool letter = (*c >= 'a' && *c <= 'z') || (*c >= 'A' && *c <= 'Z');
        fprintf(out, letter ? "%c" : "\\%03o", (unsigned char)*c);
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

static void write_data(FILE *out, const sheet *rows)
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
        fprintf(out, "\narray %s_%s[%zu]\n", name, ARRAYS[i], most);
    }
    size_t count = 0;
    for (size_t i = 0; i < most; i++) {
        const sheet_column *column = sheet_column_at(rows, i);
        if (column->name) {
            const shown_unit unit = kind_unit(column->kind, imperial);
            fprintf(out, "%s_heading[%zu] = ", name, ++count);
            write_label(out, column->heading ? column->heading : column->name);
            fprintf(out, "\n%s_unit[%zu] = '%s'; %s_size[%zu] = %.17e\n", name, count, unit.name,
                    name, count, kind_exported(column->kind, unit.size));
            fprintf(out, "%s_zero[%zu] = %.17e\n", name, count, unit.offset);
        }
    }
    fprintf(out, "%s_columns = %zu; %s_rows = %zu", name, count, name, sheet_row_count(rows));
}

static bool written(const temporary *file)
{
    return fflush(file->stream) == 0 && !ferror(file->stream);
}

/* A sheet's file is left in *data. */
static bool define(FILE *out, const plot_variable *variable, bool imperial, temporary **data)
{
    fprintf(out, "%s = ", variable->name);
    if (variable->rows) {
        *data = temporary_new(NULL);
        if (!*data) {
            return false;
        }
        write_data((*data)->stream, variable->rows);
        write_string(out, (*data)->path);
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
    return !*data || written(*data);
}

bref_status plot_draw(const plot *figure, const char *target, bref_error *err)
{
    if (!plot_target_ok(target)) {
        return write_fail(err, "cannot draw %s: a plot is a .svg, .png or .pdf file, or -", target);
    }
    temporary *data[PLOT_MAX_VARIABLES] = {0};
    temporary *prelude = temporary_new(NULL);
    bool ready = prelude != NULL;
    if (ready) {
        write_terminal(prelude->stream, figure, medium_of(target));
    }
    for (int i = 0; ready && i < PLOT_MAX_VARIABLES && figure->variables[i].name; i++) {
        ready = define(prelude->stream, &figure->variables[i], figure->imperial, &data[i]);
    }
    const bref_status status =
        ready && written(prelude)
            ? gnuplot_run(prelude->path, figure->script, target, err)
            : write_fail(err, "cannot draw %s: no temporary file: %s", target, strerror(errno));
    for (int i = 0; i < PLOT_MAX_VARIABLES; i++) {
        temporary_free(data[i]);
    }
    temporary_free(prelude);
    return status;
}

plot plot_lines(const sheet *rows, plot_lines_style style)
{
    return (plot){.script = "lines",
                  .imperial = style.imperial,
                  .variables = {{"DATA", .rows = rows},
                                {"TITLE", .text = style.title ? style.title : ""},
                                {"X_LABEL", .text = style.x_label ? style.x_label : ""},
                                {"Y_LABEL", .text = style.y_label ? style.y_label : ""},
                                {"LOG_X", .number = style.log_x},
                                {"LOG_Y", .number = style.log_y},
                                {"POINTS", .number = style.points},
                                {"LEVEL", .number = style.level},
                                {"NAMED_AT_ENDS", .number = style.named_at_ends}}};
}

bref_status plot_draw_lines(const sheet *rows, plot_lines_style style, const char *target,
                            bref_error *err)
{
    const plot figure = plot_lines(rows, style);
    return plot_draw(&figure, target, err);
}
