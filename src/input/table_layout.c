#include "input/table_layout.h"

#include "base/error.h"
#include "input/table_cell.h"
#include "input/words.h"

#include <string.h>

enum { SAMPLE_LINES = 40 };

typedef struct survey {
    char *const *lines;
    size_t count;
    bref_cells *cells;
    size_t sample[SAMPLE_LINES], sample_count; /* lines that are most likely rows */
    bool numeric[BREF_TABLE_MAX_COLUMNS];
    size_t numeric_count;
    bref_layout *layout;
} survey;

typedef struct tally {
    size_t numbers, texts, units;
} tally;

static bool is_number(const char *text)
{
    return bref_cell_read(text, '.').kind == BREF_CELL_NUMBER;
}

static size_t split(const survey *s, const char *line, char separator)
{
    bref_cells_split(s->cells, line, separator);
    return s->cells->count < BREF_TABLE_MAX_COLUMNS ? s->cells->count : BREF_TABLE_MAX_COLUMNS;
}

/* Counts the cells of the line last split: all, or those that `only` marks. */
static tally count_cells(const survey *s, const bool *only)
{
    tally sum = {0};
    for (size_t i = 0; i < s->cells->count && i < BREF_TABLE_MAX_COLUMNS; i++) {
        if (!only || only[i]) {
            const bref_cell_kind kind = bref_cell_read(s->cells->text[i], '.').kind;
            sum.numbers += kind == BREF_CELL_NUMBER;
            sum.texts += kind == BREF_CELL_TEXT;
            sum.units += kind == BREF_CELL_TEXT && bref_cell_is_unit(s->cells->text[i]);
        }
    }
    return sum;
}

static bool may_be_row(const char *line)
{
    return !bref_comment_text(line) && strpbrk(line, "0123456789");
}

/* Titles come first, so the sample is from the later half of the lines with digits. */
static void choose_sample(survey *s)
{
    size_t candidates = 0;
    for (size_t i = 0; i < s->count; i++) {
        candidates += may_be_row(s->lines[i]);
    }
    for (size_t i = s->count; i-- > 0 && s->sample_count < SAMPLE_LINES;) {
        if (may_be_row(s->lines[i]) && 2 * s->sample_count < candidates) {
            s->sample[s->sample_count++] = i;
        }
    }
}

/* The separator that leaves the greatest share of numbers. Earlier ones win a near tie, since
 * commas and blanks also stand inside numbers. */
static char choose_separator(const survey *s)
{
    static const char SEPARATORS[] = {'\t', ';', '|', ',', BREF_SPLIT_BLANKS};
    char best = ',';
    double best_share = 0;
    for (size_t k = 0; k < BREF_COUNT(SEPARATORS); k++) {
        double share = 0;
        for (size_t i = 0; i < s->sample_count; i++) {
            split(s, s->lines[s->sample[i]], SEPARATORS[k]);
            const tally line = count_cells(s, NULL);
            if (line.numbers + line.texts > 1) {
                share += (double)line.numbers / (double)(line.numbers + line.texts);
            }
        }
        if (share > 1.1 * best_share) {
            best = SEPARATORS[k];
            best_share = share;
        }
    }
    return best;
}

/* The usual width of a row, and which columns hold numbers. */
static void measure_rows(survey *s)
{
    size_t widths[BREF_TABLE_MAX_COLUMNS + 1] = {0};
    int votes[BREF_TABLE_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < s->sample_count; i++) {
        const size_t width = split(s, s->lines[s->sample[i]], s->layout->separator);
        widths[width]++;
        for (size_t k = 0; k < width; k++) {
            const bref_cell_kind kind = bref_cell_read(s->cells->text[k], '.').kind;
            votes[k] += 2 * (kind == BREF_CELL_NUMBER) - (kind == BREF_CELL_TEXT);
        }
    }
    for (size_t width = 1; width <= BREF_TABLE_MAX_COLUMNS; width++) {
        if (widths[width] > 0 && widths[width] >= widths[s->layout->width]) {
            s->layout->width = width;
        }
    }
    for (size_t k = 0; k < s->layout->width; k++) {
        s->numeric[k] = votes[k] > 0;
        s->numeric_count += s->numeric[k];
    }
}

/* The nearest line above `line` that holds anything but a comment or a rule; else `line`. */
static size_t line_above(const survey *s, size_t line)
{
    for (size_t i = line; i-- > 0;) {
        split(s, s->lines[i], s->layout->separator);
        const tally found = count_cells(s, NULL);
        if (!bref_comment_text(s->lines[i]) && found.numbers + found.texts > 0) {
            return i;
        }
    }
    return line;
}

/* The first sound row, or the damaged ones just above it, which must not pass for titles. */
static size_t find_first_row(const survey *s)
{
    size_t row = 0;
    for (; row < s->count; row++) {
        split(s, s->lines[row], s->layout->separator);
        const tally found = count_cells(s, s->numeric);
        if (may_be_row(s->lines[row]) && found.texts == 0 &&
            found.numbers >= (s->numeric_count > 1 ? 2 : 1)) {
            break;
        }
    }
    while (row < s->count) {
        const size_t above = line_above(s, row);
        const size_t width = split(s, s->lines[above], s->layout->separator);
        if (above == row || width > s->layout->width ||
            2 * count_cells(s, s->numeric).numbers < s->numeric_count) {
            break;
        }
        row = above;
    }
    return row;
}

/* Splits a line as a header; false if it is none. */
static bool split_header(const survey *s, const char *line)
{
    const bref_layout *layout = s->layout;
    if (split(s, line, layout->separator) != layout->width &&
        layout->separator == BREF_SPLIT_BLANKS &&
        split(s, line, BREF_SPLIT_WIDE_BLANKS) != layout->width) {
        return false;
    }
    const tally found = count_cells(s, NULL);
    return found.numbers == 0 && found.texts >= (layout->width > 1 ? 2 : 1);
}

/* Names the columns from the line last split. Each heading so far becomes the unit. */
static void take_headings(const survey *s, size_t line)
{
    bref_layout *layout = s->layout;
    layout->header = line;
    layout->width = s->cells->count;
    for (size_t k = 0; k < layout->width && k < BREF_TABLE_MAX_COLUMNS; k++) {
        const bref_column below = layout->columns[k];
        bref_column_name(&layout->columns[k], s->cells->text[k], below.heading);
    }
}

static void find_header(const survey *s)
{
    bref_layout *layout = s->layout;
    const size_t line = line_above(s, layout->first_row);
    layout->header = layout->first_row;
    if (line < layout->first_row && split_header(s, s->lines[line])) {
        const tally found = count_cells(s, NULL);
        const size_t names = 2 * found.units > found.texts ? line : 0;
        take_headings(s, line);
        const size_t above = line_above(s, names);
        if (above < names && split_header(s, s->lines[above]) && s->cells->count >= layout->width) {
            take_headings(s, above);
        }
    } else if (layout->first_row > 0) {
        /* NumPy and gnuplot write the header as a comment. */
        const char *comment = bref_comment_text(s->lines[layout->first_row - 1]);
        if (comment && split_header(s, comment) && s->cells->count == layout->width) {
            take_headings(s, layout->first_row - 1);
        }
    }
}

/* A column's decimal mark is the one that its own cells prove, or else that the others agree on. */
static void find_marks(const survey *s)
{
    bref_layout *layout = s->layout;
    bool points = false;
    bool commas = false;
    for (size_t i = layout->first_row; i < s->count; i++) {
        const size_t width = may_be_row(s->lines[i]) ? split(s, s->lines[i], layout->separator) : 0;
        for (size_t k = 0; k < width; k++) {
            if (!layout->marks[k] && is_number(s->cells->text[k])) {
                layout->marks[k] = bref_cell_read(s->cells->text[k], '.').proven_mark;
                points = points || layout->marks[k] == '.';
                commas = commas || layout->marks[k] == ',';
            }
        }
    }
    for (size_t k = 0; k < BREF_TABLE_MAX_COLUMNS; k++) {
        if (!layout->marks[k] && points != commas) {
            layout->marks[k] = points ? '.' : ',';
        }
    }
}

bool bref_layout_find(char *const *lines, size_t count, bref_cells *cells, bref_layout *out)
{
    survey s = {.lines = lines, .count = count, .cells = cells, .layout = out};
    choose_sample(&s);
    out->separator = choose_separator(&s);
    measure_rows(&s);
    out->first_row = find_first_row(&s);
    if (out->first_row == count) {
        return false;
    }
    find_header(&s);
    find_marks(&s);
    return true;
}
