#include "input/table_cell.h"

#include "base/error.h"
#include "input/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HELD_DIGITS = 19, LARGEST_EXPONENT = 9999 };

/* The digits of a number, and the marks between them. */
typedef struct numeral {
    uint64_t mantissa;
    int digits; /* significant */
    int count;  /* all */
    int marks;
    char first_mark, last_mark; /* a blank or an apostrophe is ' ' */
    int before_first, after_last;
    bool grouped; /* the marks before the last are alike and three digits apart */
} numeral;

/* The length of the mark at `text`, or 0. */
static size_t mark_at(const char *text, char *mark)
{
    if (*text == '.' || *text == ',') {
        *mark = *text;
        return 1;
    }
    const char *next = *text == '\'' ? text + 1 : bref_skip_blanks(text);
    *mark = ' ';
    return bref_is_digit(*next) ? (size_t)(next - text) : 0;
}

static const char *scan_numeral(const char *text, numeral *out)
{
    numeral n = {.grouped = true};
    for (;;) {
        const char *start = text;
        for (; bref_is_digit(*text); text++) {
            if (n.digits < HELD_DIGITS) {
                n.mantissa = n.mantissa * 10 + (uint64_t)(*text - '0');
            }
            n.digits += n.mantissa > 0;
        }
        n.after_last = (int)(text - start);
        n.count += n.after_last;
        char mark = 0;
        const size_t length = *text ? mark_at(text, &mark) : 0;
        if (length == 0) {
            *out = n;
            return text;
        }
        if (n.marks++ == 0) {
            n.first_mark = mark;
            n.before_first = *start == '0' ? 0 : n.after_last;
        } else {
            n.grouped = n.grouped && n.after_last == 3 && n.last_mark == n.first_mark;
        }
        n.last_mark = mark;
        text += length;
    }
}

/* Decides whether the last mark starts the decimals or groups thousands. */
static void place_mark(const numeral *n, char mark, bref_cell *cell)
{
    const bool leads_groups = n->grouped && n->before_first >= 1 && n->before_first <= 3;
    const bool may_group = leads_groups && n->after_last == 3 && n->last_mark == n->first_mark;
    const bool may_divide =
        n->last_mark != ' ' && (n->marks == 1 || (leads_groups && n->last_mark != n->first_mark));

    if (may_group && may_divide) {
        cell->kind = !mark && n->last_mark == ',' ? BREF_CELL_AMBIGUOUS : BREF_CELL_NUMBER;
        cell->decimals = !mark || mark == n->last_mark ? 3 : 0;
    } else if (may_divide) {
        cell->decimals = n->after_last;
        cell->proven_mark = n->last_mark;
    } else if (!may_group) {
        cell->kind = BREF_CELL_TEXT;
    }
}

static const char *scan_exponent(const char *text, int *exponent)
{
    if (bref_lower(*text) != 'e' || !bref_is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) {
        return text;
    }
    char *end = NULL;
    *exponent =
        (int)fmax(-LARGEST_EXPONENT, fmin(LARGEST_EXPONENT, (double)strtol(text + 1, &end, 10)));
    return end;
}

/* The digits are at hand, and strtod() would double the time that a long log takes to read. */
static double scaled(uint64_t mantissa, int power)
{
    static const long double TENS[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,
                                       1e8L,  1e9L,  1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L,
                                       1e16L, 1e17L, 1e18L, 1e19L, 1e20L, 1e21L, 1e22L, 1e23L};
    const size_t size = (size_t)abs(power);
    const long double ten = size < BREF_COUNT(TENS) ? TENS[size] : powl(10, (long double)size);
    return (double)(power < 0 ? (long double)mantissa / ten : (long double)mantissa * ten);
}

static bool is_placeholder(const char *text)
{
    return text[strspn(text, "-=:\xE2\x80\x93\x94")] == '\0' || bref_same_word(text, "n/a") ||
           bref_same_word(text, "na");
}

bref_cell bref_cell_read(const char *text, char mark)
{
    /* Engines print a vector as "(1, 2, 3)", so a cell may hold one of the brackets.
     * Both are a spreadsheet's minus sign. */
    const char *start = bref_is_digit(*text) ? text : bref_skip_blanks(text);
    const bool opened = *start == '(';
    const char *at = start + opened;
    const bool typeset_minus = *at == '\xE2' && strncmp(at, "\xE2\x88\x92", 3) == 0;
    const bool negative = typeset_minus || *at == '-';
    at += typeset_minus ? 3 : (negative || *at == '+');

    numeral n;
    int exponent = 0;
    at = scan_exponent(scan_numeral(at, &n), &exponent);
    const bool closed = *at == ')';
    at += closed;
    if (n.count == 0 || (*at && *bref_skip_blanks(at))) {
        return (bref_cell){.kind = is_placeholder(start) ? BREF_CELL_EMPTY : BREF_CELL_TEXT,
                           .value = NAN};
    }
    bref_cell cell = {.kind = BREF_CELL_NUMBER, .digits = n.digits};
    if (n.marks > 0) {
        place_mark(&n, mark, &cell);
    }
    cell.decimals -= exponent;
    const int dropped = n.digits > HELD_DIGITS ? n.digits - HELD_DIGITS : 0;
    cell.value =
        (negative || (opened && closed) ? -1 : 1) * scaled(n.mantissa, dropped - cell.decimals);
    if (cell.kind == BREF_CELL_TEXT || !isfinite(cell.value)) {
        return (bref_cell){.kind = BREF_CELL_TEXT, .value = NAN};
    }
    return cell;
}

/* Copies up to `length` bytes, without the blanks around them. */
static void copy_trimmed(char *to, size_t size, const char *from, size_t length)
{
    snprintf(to, size, "%.*s", (int)length, from);
    const char *trimmed = bref_trim(to);
    memmove(to, trimmed, strlen(trimmed) + 1);
}

static void copy_unit(char *to, size_t size, const char *from)
{
    from += strspn(from, " ([");
    copy_trimmed(to, size, from, strcspn(from, ")]"));
    for (char *bar = strchr(to, '_'); bar; bar = strchr(bar, '_')) {
        *bar = '/';
    }
}

bool bref_cell_is_unit(const char *text)
{
    char spelling[32];
    bref_unit unit;
    copy_unit(spelling, sizeof spelling, text);
    for (int dimension = BREF_LENGTH; *spelling && dimension <= BREF_FRACTION; dimension++) {
        if (bref_unit_find(spelling, (bref_dimension)dimension, &unit)) {
            return true;
        }
    }
    return false;
}

bref_cell bref_cell_read_with_unit(const char *text, char mark, bref_column *column)
{
    char number[48];
    const size_t length = strcspn(text, "abcdfghijklmnopqrstuvwxyzFMY");
    const char *unit = text + length;

    copy_trimmed(number, sizeof number, text, length);
    const bref_cell cell = bref_cell_read(number, mark);
    if (length >= sizeof number || cell.kind != BREF_CELL_NUMBER || !bref_cell_is_unit(unit) ||
        (*column->unit && !bref_same_word(column->unit, unit))) {
        return (bref_cell){.kind = BREF_CELL_TEXT, .value = NAN};
    }
    copy_unit(column->unit, sizeof column->unit, unit);
    return cell;
}

/* Where the unit starts: at a bracket, or at the longest ending that is one, as in "vx_m_s". */
static const char *unit_in(const char *heading)
{
    const char *bracket = strpbrk(heading, "([");
    if (bracket && bracket > heading) {
        return bracket;
    }
    const char *gap = strpbrk(heading, "_ /");
    while (gap && !bref_cell_is_unit(gap + 1)) {
        gap = strpbrk(gap + 1, "_ /");
    }
    return gap ? gap : heading + strlen(heading);
}

void bref_column_name(bref_column *column, const char *heading, const char *unit)
{
    copy_trimmed(column->heading, sizeof column->heading, heading, strlen(heading));
    const char *end = unit_in(column->heading);
    const size_t length = (size_t)(end - column->heading);
    char name[sizeof column->name];
    copy_trimmed(name, sizeof name, column->heading, length);
    memcpy(column->name, name, sizeof name);
    copy_unit(column->unit, sizeof column->unit,
              !is_placeholder(unit) ? unit : end + (*end != '\0'));
}
