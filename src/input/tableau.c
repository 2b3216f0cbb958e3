/* Reads a Butcher tableau as the textbooks print it. */
#include "input/tableau.h"

#include "base/error.h"
#include "input/quantity.h"
#include "input/source.h"
#include "input/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How far a node c may lie from the sum of its row: room for coefficients of eight digits. */
#define ROW_SUM_SLACK 1e-6

typedef struct reading {
    bref_tableau *tableau;
    int weight_rows;
} reading;

/* A decimal number, or one over another. */
static bref_status parse_fraction(const char *word, double *value, bref_error *err)
{
    const char *rest = NULL;
    double below = 1;

    if (bref_number_parse(word, value, &rest, NULL) != BREF_OK ||
        (*rest == '/' && bref_number_parse(rest + 1, &below, &rest, NULL) != BREF_OK) ||
        (*rest && strcmp(rest, ",") != 0) || !isfinite(*value / below)) {
        return bref_fail(err, BREF_ERR_INPUT, "'%.40s' is not a number, or a fraction such as 2/3",
                         word);
    }
    *value /= below;
    return BREF_OK;
}

static bref_status parse_row(char *text, double row[BREF_MAX_STAGES], int *count, bref_error *err)
{
    char *rest = NULL;

    *count = 0;
    for (char *word = strtok_r(text, " \t;", &rest); word; word = strtok_r(NULL, " \t;", &rest)) {
        if (*count == BREF_MAX_STAGES) {
            return bref_fail(err, BREF_ERR_INPUT, "the limit is %d stages", BREF_MAX_STAGES);
        }
        BREF_TRY(parse_fraction(word, &row[(*count)++], err));
    }
    return BREF_OK;
}

static bref_status add_stage(bref_tableau *tableau, const char *node, char *coefficients,
                             bref_error *err)
{
    const int stage = tableau->stages;
    double c = 0;
    double sum = 0;
    int count = 0;

    if (stage == BREF_MAX_STAGES) {
        return bref_fail(err, BREF_ERR_INPUT, "the limit is %d stages", BREF_MAX_STAGES);
    }
    BREF_TRY(parse_fraction(node, &c, err));
    BREF_TRY(parse_row(coefficients, tableau->a[stage], &count, err));
    for (int j = 0; j < count; j++) {
        if (j >= stage && tableau->a[stage][j] != 0) {
            return bref_fail(err, BREF_ERR_INPUT,
                             "stage %d uses stage %d: the method must be explicit", stage + 1,
                             j + 1);
        }
        sum += tableau->a[stage][j];
    }
    if (!(fabs(sum - c) <= ROW_SUM_SLACK)) {
        return bref_fail(err, BREF_ERR_INPUT, "c is %.9g, but its row adds up to %.9g", c, sum);
    }
    tableau->stages++;
    return BREF_OK;
}

/* An embedded pair has a second row, for step control, which fixed ticks do not need. */
static bref_status add_weights(reading *state, char *weights, bref_error *err)
{
    double unused[BREF_MAX_STAGES];
    int count = 0;

    BREF_TRY(
        parse_row(weights, state->weight_rows++ == 0 ? state->tableau->b : unused, &count, err));
    return count == state->tableau->stages || (count > 0 && count == state->tableau->stages - 1)
               ? BREF_OK
               : bref_fail(err, BREF_ERR_INPUT, "there are %d weights for %d stages", count,
                           state->tableau->stages);
}

static bref_status take_line(reading *state, char *line, bref_error *err)
{
    line[strcspn(line, "#")] = '\0';
    line = bref_trim(line);
    char *bar = strchr(line, '|');

    if (line[strspn(line, "-+=_| \t")] == '\0') { /* empty, or the rule above the weights */
        return BREF_OK;
    }
    if (!bar) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "a tableau has a line 'c | a a ...' for each stage, then '| b b ...'");
    }
    if (bar == line) {
        return add_weights(state, bar + 1, err);
    }
    *bar = '\0';
    return state->weight_rows > 0 ? bref_fail(err, BREF_ERR_INPUT, "a stage follows the weights")
                                  : add_stage(state->tableau, bref_trim(line), bar + 1, err);
}

static bref_status read_lines(bref_lines *lines, bref_tableau_file *file, bref_error *err)
{
    reading state = {&file->tableau, 0};
    char *line = NULL;
    int order = 0;

    BREF_TRY(bref_lines_next(lines, &line, err));
    while (line) {
        if (take_line(&state, line, err) != BREF_OK) {
            bref_error_prefix(err, "%d: ", lines->number);
            return BREF_ERR_INPUT;
        }
        BREF_TRY(bref_lines_next(lines, &line, err));
    }
    BREF_TRY(bref_tableau_order(&file->tableau, &order, err));
    if (order == 0) {
        return bref_fail(err, BREF_ERR_INPUT, "%d: %s", lines->number,
                         state.weight_rows
                             ? "the weights do not add up to 1; fractions such as 1/6 are exact"
                             : "the line of weights, '| b b ...', is missing");
    }
    snprintf(file->summary, sizeof file->summary,
             "a Runge-Kutta tableau of %d stage%s and order %d%s", file->tableau.stages,
             file->tableau.stages > 1 ? "s" : "", order,
             state.weight_rows > 1 ? ", by its first row of weights" : "");
    return BREF_OK;
}

static bref_tableau_file *new_file(const char *path)
{
    bref_tableau_file *file = calloc(1, sizeof *file + strlen(path) + 1);

    if (file) {
        stpcpy(file->path, path);
        file->about = (bref_game_info){file->path, file->summary, BREF_TEXTBOOK, 60};
    }
    return file;
}

bref_status bref_tableau_read(const char *path, bref_tableau_file **out, bref_error *err)
{
    bref_lines *lines = NULL;

    *out = new_file(path);
    bref_status status =
        *out ? bref_lines_open(&(bref_source){.name = path}, &lines, err) : bref_fail_memory(err);
    status = status == BREF_OK ? read_lines(lines, *out, err) : status;
    bref_lines_close(lines);
    if (status != BREF_OK) {
        bref_error_prefix(err, "%s:", path);
        free(*out);
        *out = NULL;
    }
    return status;
}

bref_tableau_file *bref_tableau_copy(const bref_tableau_file *file)
{
    bref_tableau_file *copy = new_file(file->path);

    if (copy) {
        copy->tableau = file->tableau;
        memcpy(copy->summary, file->summary, sizeof copy->summary);
    }
    return copy;
}
