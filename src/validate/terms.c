/* The sections of a case file that say where its table is from and how closely it must be met. */
#include "validate/case.h"

#include "input/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define WORDS(section, key, field, needed)                                                         \
    {                                                                                              \
        section, key, offsetof(bref_case_work, field), needed                                      \
    }

static const struct {
    const char *section, *key;
    size_t field;
    bool needed;
} PROSE[] = {
    WORDS("case", "title", result.title, false),  WORDS("case", "origin", result.origin, true),
    WORDS("case", "kind", result.kind, false),    WORDS("case", "source", result.source, false),
    WORDS("case", "note", result.note, false),    WORDS("case", "rows", rows_file, false),
    WORDS("case", "ignore", ignored, false),      WORDS("tolerance", "reason", result.reason, true),
    WORDS("known", "cause", result.cause, false), WORDS("case", "evidence", evidence, false),
};

static const char *const EVIDENCE[] = {"proved",     "measured", "published",
                                       "calculator", "engine",   NULL};

const char *bref_case_evidence_name(bref_case_evidence evidence)
{
    return (size_t)evidence < BREF_COUNT(EVIDENCE) ? EVIDENCE[evidence] : NULL;
}

/* allowed = digits x the last printed place + share x the value + amount + bounds x the row's own
 */
typedef struct allowance {
    double digits, share, amount, bounds;
} allowance;

/* Puts an entry's file, line and key before the message. */
static bref_status blame(const bref_case_work *work, const bref_ini_entry *entry, bref_error *err)
{
    bref_error_prefix(err, "%s:%d: %s: ", work->scenario->path, entry->line,
                      entry->key ? entry->key : "section");
    return BREF_ERR_INPUT;
}

static const char **prose_field(bref_case_work *work, size_t index)
{
    return (const char **)(void *)((char *)work + PROSE[index].field);
}

/* Past the last if the entry is not prose. */
static size_t prose_index(const bref_ini_entry *entry)
{
    size_t i = 0;
    while (i < BREF_COUNT(PROSE) && !(bref_same_word(entry->section, PROSE[i].section) &&
                                      bref_same_word(entry->key, PROSE[i].key))) {
        i++;
    }
    return i;
}

static const char *case_key_at(size_t index, const void *unused)
{
    (void)unused;
    return strcmp(PROSE[index].section, "case") == 0 ? PROSE[index].key : NULL;
}

static bref_status check_section(const bref_ini_entry *entry, bref_error *err)
{
    static const char *const SECTIONS[] = {"case",
                                           BREF_BASELINE_SECTION,
                                           BREF_WRONG_SECTION,
                                           "tolerance",
                                           BREF_DOUBTS_SECTION,
                                           "known",
                                           "rows",
                                           NULL};
    size_t index = 0;
    return bref_section_is_foreign(entry->section)
               ? bref_choose_word(entry->section, bref_word_in_array, SECTIONS, &index, err)
               : BREF_OK;
}

static bref_status check_unique(const bref_ini *ini, const bref_ini_entry *entry, bref_error *err)
{
    for (const bref_ini_entry *other = ini->entries; other < entry; other++) {
        if (other->key && bref_same_word(other->section, entry->section) &&
            bref_same_word(other->key, entry->key)) {
            return bref_fail(err, BREF_ERR_INPUT, "it is given on line %d too", other->line);
        }
    }
    return BREF_OK;
}

static bref_status take_words(bref_case_work *work, const bref_ini_entry *entry, bref_error *err)
{
    if (!entry->key) {
        return check_section(entry, err);
    }
    BREF_TRY(check_unique(&work->scenario->ini, entry, err));
    const size_t index = prose_index(entry);
    if (index < BREF_COUNT(PROSE)) {
        *prose_field(work, index) = entry->value;
    } else if (bref_same_word(entry->section, BREF_WRONG_SECTION)) {
        const size_t used = strlen(work->wrong_model);
        snprintf(work->wrong_model + used, sizeof work->wrong_model - used, "%s%s = %s",
                 used ? "; " : "", entry->key, entry->value);
    } else if (bref_same_word(entry->section, "case")) {
        return bref_fail(err, BREF_ERR_INPUT,
                         "unknown in [case]; did you mean '%s'? Scenario keys go above [case]",
                         bref_nearest_word(entry->key, case_key_at, NULL));
    }
    return BREF_OK;
}

/* A game model's case is no evidence for the reference, whatever it says. */
static bref_status take_evidence(bref_case_work *work, bref_error *err)
{
    size_t index = BREF_CASE_CALCULATOR;

    if (*work->evidence &&
        bref_choose_word(work->evidence, bref_word_in_array, EVIDENCE, &index, err) != BREF_OK) {
        bref_error_prefix(err, "%s: evidence: ", work->scenario->path);
        return BREF_ERR_INPUT;
    }
    work->result.evidence =
        bref_given(work->scenario, KEY_MODEL) ? BREF_CASE_ENGINE : (bref_case_evidence)index;
    return BREF_OK;
}

bref_status bref_case_read_words(bref_case_work *work, bref_error *err)
{
    const bref_ini *ini = &work->scenario->ini;
    for (size_t i = 0; i < BREF_COUNT(PROSE); i++) {
        *prose_field(work, i) = "";
    }
    for (size_t i = 0; i < ini->count; i++) {
        if (take_words(work, &ini->entries[i], err) != BREF_OK) {
            return blame(work, &ini->entries[i], err);
        }
    }
    for (size_t i = 0; i < BREF_COUNT(PROSE); i++) {
        if (PROSE[i].needed && !**prose_field(work, i)) {
            return bref_fail(err, BREF_ERR_INPUT, "%s: a case needs '%s' in its section [%s]",
                             work->scenario->path, PROSE[i].key, PROSE[i].section);
        }
    }
    work->result.wrong_model = work->wrong_model;
    return take_evidence(work, err);
}

/* A difference, so 0.1 C is 0.1 K. */
static bref_status parse_difference(const char *text, bref_dimension dimension, double *value,
                                    bref_error *err)
{
    const char *spelling = NULL;
    double number = 0;
    bref_unit unit = {1, 0};
    BREF_TRY(bref_quantity_parse(text, dimension, value, err));
    BREF_TRY(bref_number_parse(text, &number, &spelling, err));
    bref_unit_find(spelling, dimension, &unit);
    *value = number * unit.scale;
    return BREF_OK;
}

static bref_status add_term(const char *term, bref_dimension dimension, allowance *sum,
                            bref_error *err)
{
    const char *unit = NULL;
    double number = 0;
    if (bref_same_word(term, "bound")) {
        sum->bounds++;
        return dimension == BREF_LENGTH
                   ? BREF_OK
                   : bref_fail(err, BREF_ERR_INPUT, "only a position has an error bound");
    }
    BREF_TRY(bref_number_parse(term, &number, &unit, err));
    unit = bref_skip_blanks(unit);
    if (number < 0) {
        return bref_fail(err, BREF_ERR_INPUT, "'%.60s' is negative", term);
    }
    if (bref_same_word(unit, "digit") || bref_same_word(unit, "digits")) {
        sum->digits += number;
    } else if (strcmp(unit, "%") == 0) {
        sum->share += number / 100;
    } else {
        BREF_TRY(parse_difference(term, dimension, &number, err));
        sum->amount += number;
    }
    return BREF_OK;
}

/* Such as "1 digit + 0.1% + 2mm". */
static bref_status parse_allowance(const char *text, bref_dimension dimension, allowance *sum,
                                   bref_error *err)
{
    *sum = (allowance){0};
    do {
        char term[80];
        size_t length = 0;
        while (text[length] &&
               (text[length] != '+' || (length > 0 && bref_lower(text[length - 1]) == 'e'))) {
            length++;
        }
        snprintf(term, sizeof term, "%.*s", (int)length, text);
        BREF_TRY(add_term(bref_trim(term), dimension, sum, err));
        text += length;
    } while (*text++);
    return BREF_OK;
}

static void allow(bref_case_work *work, size_t index, allowance sum)
{
    const bref_printed *printed = &work->outputs[index];
    bref_case_column *column = &work->columns[index];
    work->bound_factors[index] = sum.bounds;
    work->uses_bounds = work->uses_bounds || sum.bounds > 0;
    for (size_t row = 0; row < work->result.row_count; row++) {
        const double place =
            2 * bref_column_rounding(printed->column, printed->column->values[row]);
        column->allowed[row] = sum.digits * place * printed->unit.scale +
                               sum.share * fabs(column->published[row]) + sum.amount;
    }
}

static bref_status find_column(const bref_case_work *work, const char *name, size_t *index,
                               bref_error *err)
{
    const bref_observable *wanted = NULL;
    BREF_TRY(bref_observable_find(name, &wanted, err));
    for (*index = 0; *index < work->result.column_count; ++*index) {
        if (work->outputs[*index].observable == wanted) {
            return BREF_OK;
        }
    }
    return bref_fail(err, BREF_ERR_INPUT, "the rows have no such column to judge");
}

static bool is_for_all(const bref_ini_entry *entry)
{
    return bref_same_word(entry->key, "all");
}

static bref_status take_tolerance(bref_case_work *work, const bref_ini_entry *entry,
                                  bref_error *err)
{
    size_t first = 0;
    size_t end = work->result.column_count;
    if (!is_for_all(entry)) {
        BREF_TRY(find_column(work, entry->key, &first, err));
        end = first + 1;
    }
    for (size_t i = first; i < end; i++) {
        allowance sum;
        BREF_TRY(parse_allowance(entry->value, work->columns[i].dimension, &sum, err));
        allow(work, i, sum);
    }
    return BREF_OK;
}

static bref_status take_disagreement(bref_case_work *work, const bref_ini_entry *entry,
                                     bref_error *err)
{
    size_t index = 0;
    BREF_TRY(find_column(work, entry->key, &index, err));
    if (!*work->result.cause) {
        return bref_fail(err, BREF_ERR_INPUT, "a disagreement needs its 'cause'");
    }
    bref_case_column *column = &work->columns[index];
    return parse_difference(entry->value, column->dimension, &column->known, err);
}

/* `general` takes the entry `all`, and otherwise those that name a column. */
static bref_status take_amounts(bref_case_work *work, bool general, bref_error *err)
{
    const bref_ini *ini = &work->scenario->ini;
    for (const bref_ini_entry *entry = ini->entries; entry < ini->entries + ini->count; entry++) {
        if (!entry->key || prose_index(entry) < BREF_COUNT(PROSE) || is_for_all(entry) != general) {
            continue;
        }
        if ((bref_same_word(entry->section, "tolerance") &&
             take_tolerance(work, entry, err) != BREF_OK) ||
            (bref_same_word(entry->section, "known") &&
             take_disagreement(work, entry, err) != BREF_OK)) {
            return blame(work, entry, err);
        }
    }
    return BREF_OK;
}

bref_status bref_case_read_amounts(bref_case_work *work, bref_error *err)
{
    for (size_t i = 0; i < work->result.column_count; i++) {
        allow(work, i, (allowance){.digits = 1});
    }
    BREF_TRY(take_amounts(work, true, err));
    return take_amounts(work, false, err);
}
