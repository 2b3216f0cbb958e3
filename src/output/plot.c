#include "output/plot.h"

#include "output/gnuplot.h"
#include "output/output.h"
#include "output/plot_script.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static plot_medium medium_of(const char *target)
{
    static const char *const ENDINGS[] = {[MEDIUM_SVG] = ".svg", ".png", ".pdf"};
    const char *dot = strrchr(target, '.');

    for (plot_medium medium = MEDIUM_SVG; dot && medium < MEDIUM_NONE; medium++) {
        if (strcasecmp(dot, ENDINGS[medium]) == 0) {
            return medium;
        }
    }
    return strcmp(target, "-") == 0 ? MEDIUM_TEXT : MEDIUM_NONE;
}

bool plot_target_ok(const char *target)
{
    return medium_of(target) != MEDIUM_NONE;
}

void plot_set(plot *figure, plot_variable variable)
{
    int place = 0;
    while (place < PLOT_MAX_VARIABLES - 1 && figure->variables[place].name) {
        place++;
    }
    figure->variables[place] = variable;
}

void plot_free_sheets(const plot *figure)
{
    for (int i = 0; i < PLOT_MAX_VARIABLES; i++) {
        sheet_free((sheet *)figure->variables[i].rows);
    }
}

int plot_width(const plot *figure)
{
    return figure->width ? figure->width : 800;
}

int plot_height(const plot *figure)
{
    return figure->height ? figure->height : 500;
}

/* The script and the data of one run of gnuplot. */
typedef struct plot_files {
    temporary *script, *data[PLOT_MAX_VARIABLES];
} plot_files;

static bool is_written(const temporary *file)
{
    return file && fflush(file->stream) == 0 && !ferror(file->stream);
}

static bref_status write_files(const plot *figure, plot_medium medium, plot_files *files,
                               bref_error *err)
{
    char *paths[PLOT_MAX_VARIABLES] = {0};
    bref_status status = BREF_OK;
    bool ready = true;

    for (int i = 0; ready && i < PLOT_MAX_VARIABLES; i++) {
        if (figure->variables[i].rows && (files->data[i] = temporary_new(NULL))) {
            paths[i] = files->data[i]->path;
            plot_write_data(figure->variables[i].rows, files->data[i]->stream);
        }
        ready = !figure->variables[i].rows || is_written(files->data[i]);
    }
    if (ready && (files->script = temporary_new(NULL))) {
        status = plot_write_script(figure, medium, paths, NULL, files->script->stream, err);
    }
    return is_written(files->script)
               ? status
               : write_fail(err, "no plot: no temporary file: %s", strerror(errno));
}

bref_status plot_draw(const plot *figure, const char *target, bref_error *err)
{
    if (!plot_target_ok(target)) {
        return write_fail(err, "cannot draw %s: a plot is a .svg, .png or .pdf file, or -", target);
    }
    plot_files files = {0};
    output picture;
    bref_status status = write_files(figure, medium_of(target), &files, err);

    status = status == BREF_OK ? output_open(&picture, target, err) : status;
    if (status == BREF_OK) {
        status = output_close(&picture, gnuplot_run(files.script->path, picture.stream, err), err);
    }
    for (int i = 0; i < PLOT_MAX_VARIABLES; i++) {
        temporary_free(files.data[i]);
    }
    temporary_free(files.script);
    return status;
}

/* A new string: the path and a dot, then the variable's name in small letters, or else "gp". */
static char *source_path(const char *target, const char *variable)
{
    char *path = text_format("%s.%s%s", target, variable ? variable : "gp", variable ? ".csv" : "");
    for (char *c = path + strlen(target); *c; c++) {
        *c = (char)tolower((unsigned char)*c);
    }
    return path;
}

bref_status plot_save_source(const plot *figure, const char *target, bref_error *err)
{
    const char *slash = strrchr(target, '/');
    /* To gnuplot, a name that starts with | or < is a command. */
    char *picture = text_format("./%s", slash ? slash + 1 : target);
    char *data[PLOT_MAX_VARIABLES] = {0};
    bref_status status = BREF_OK;
    output file;

    for (int i = 0; i < PLOT_MAX_VARIABLES && status == BREF_OK; i++) {
        const plot_variable *variable = &figure->variables[i];
        char *path = variable->rows ? source_path(target, variable->name) : NULL;
        if (path && (status = output_open(&file, path, err)) == BREF_OK) {
            data[i] = source_path(picture, variable->name);
            plot_write_data(variable->rows, file.stream);
            status = output_finish(&file, err);
        }
        free(path);
    }
    char *path = source_path(target, NULL);
    if (status == BREF_OK && (status = output_open(&file, path, err)) == BREF_OK) {
        fputs("# Run gnuplot on this file, in its folder, to draw the plot again.\n", file.stream);
        status = plot_write_script(figure, medium_of(target), data, picture, file.stream, err);
        status = output_close(&file, status, err);
    }
    for (int i = 0; i < PLOT_MAX_VARIABLES; i++) {
        free(data[i]);
    }
    free(path);
    free(picture);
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
