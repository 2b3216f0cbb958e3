/* Cases' results as sheets and words. */
#include "cli/validate/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *verdict_word(bref_case_verdict verdict)
{
    return verdict == BREF_CASE_PASS ? "pass" : verdict == BREF_CASE_KNOWN ? "known" : "FAIL";
}

const char *evidence_title(bref_case_evidence evidence)
{
    static const char *const TITLES[] = {"Proved shots", "Measured flights", "Published tables",
                                         "Other calculators", "Engine logs"};
    return TITLES[evidence];
}

size_t tally_total(const size_t tally[VERDICT_COUNT])
{
    return tally[BREF_CASE_PASS] + tally[BREF_CASE_KNOWN] + tally[BREF_CASE_FAIL];
}

sheet *suite_evidence(const suite *cases)
{
    static const sheet_column COLUMNS[] = {{"evidence", NULL, KIND_TEXT},
                                           {NULL, "Evidence", KIND_TEXT},
                                           {"passed", "Pass", KIND_COUNT},
                                           {"known", "Known to disagree", KIND_COUNT},
                                           {"failed", "Fail", KIND_COUNT}};
    sheet *rows = SHEET_OF(COLUMNS);
    for (bref_case_evidence kind = 0; kind <= BREF_CASE_ENGINE; kind++) {
        if (tally_total(cases->tally_of[kind]) > 0) {
            sheet_add_text(rows, bref_case_evidence_name(kind));
            sheet_add_text(rows, evidence_title(kind));
            for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
                sheet_add(rows, (double)cases->tally_of[kind][verdict]);
            }
        }
    }
    return rows;
}

static char *count_sentence(const char *subject, const size_t tally[VERDICT_COUNT])
{
    return text_format("%s: %zu. Passed: %zu. Known disagreements: %zu. Failed: %zu.", subject,
                       tally_total(tally), tally[BREF_CASE_PASS], tally[BREF_CASE_KNOWN],
                       tally[BREF_CASE_FAIL]);
}

char *suite_counts(const suite *cases, const char *between)
{
    const size_t *engines = cases->tally_of[BREF_CASE_ENGINE];
    size_t reference[VERDICT_COUNT];

    if (tally_total(engines) == 0 || tally_total(engines) == cases->count) {
        return count_sentence("Cases", cases->tally);
    }
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        reference[verdict] = cases->tally[verdict] - engines[verdict];
    }
    char *first = count_sentence("Cases of the reference", reference);
    char *second = count_sentence("Engine logs, which test the presets", engines);
    char *both = text_format("%s%s%s", first, between, second);
    free(first);
    free(second);
    return both;
}

quantity_kind column_kind(const bref_case_column *column)
{
    static const quantity_kind BY_DIMENSION[] = {[BREF_NUMBER] = KIND_NUMBER,
                                                 [BREF_LENGTH] = KIND_OFFSET,
                                                 [BREF_SPEED] = KIND_SPEED,
                                                 [BREF_ACCELERATION] = KIND_ACCELERATION,
                                                 [BREF_TIME] = KIND_TIME,
                                                 [BREF_FREQUENCY] = KIND_FREQUENCY,
                                                 [BREF_ANGLE] = KIND_MRAD,
                                                 [BREF_MASS] = KIND_MASS,
                                                 [BREF_DENSITY] = KIND_DENSITY,
                                                 [BREF_PRESSURE] = KIND_PRESSURE,
                                                 [BREF_TEMPERATURE] = KIND_TEMPERATURE,
                                                 [BREF_ENERGY] = KIND_ENERGY,
                                                 [BREF_FRACTION] = KIND_PERCENT};
    static const struct {
        const char *name;
        quantity_kind kind;
    } BY_NAME[] = {{"range", KIND_DISTANCE},      {"altitude", KIND_POSITION},
                   {"x", KIND_POSITION},          {"y", KIND_POSITION},
                   {"z", KIND_POSITION},          {"latitude", KIND_COORDINATE},
                   {"longitude", KIND_COORDINATE}};
    for (size_t i = 0; i < sizeof BY_NAME / sizeof BY_NAME[0]; i++) {
        if (strcmp(column->name, BY_NAME[i].name) == 0) {
            return BY_NAME[i].kind;
        }
    }
    return BY_DIMENSION[column->dimension];
}

/* To a few digits and with its unit. A `difference` takes no offset: 1 K is 1 C. */
static spelling spell_value(const bref_case_column *column, double value, bool difference,
                            bool imperial)
{
    const shown_unit unit = kind_unit(column_kind(column), imperial);
    spelling out = {"not reached"};
    if (isnan(value)) {
        return out;
    }
    if (difference && column->dimension == BREF_LENGTH) {
        return spell_length(value, imperial);
    }
    const double shown = (value - (difference ? 0 : unit.offset)) / unit.size + 0.0;
    snprintf(out.text, sizeof out.text, "%.*g%s%s", difference && fabs(shown) < 99 ? 2 : 6, shown,
             *unit.name ? " " : "", unit.name);
    return out;
}

static void add_cell_columns(sheet *rows)
{
    static const sheet_column COLUMNS[] = {{"quantity", "Quantity", KIND_TEXT},
                                           {NULL, "At", KIND_TEXT},
                                           {NULL, "Difference", KIND_TEXT},
                                           {NULL, "Allowed", KIND_TEXT},
                                           {"axis", NULL, KIND_TEXT},
                                           {"at_si", NULL, KIND_NUMBER},
                                           {"difference_si", NULL, KIND_NUMBER},
                                           {"allowed_si", NULL, KIND_NUMBER},
                                           {"share_of_allowed", NULL, KIND_NUMBER},
                                           {"largest_si", NULL, KIND_NUMBER},
                                           {"known_si", NULL, KIND_NUMBER}};
    sheet_add_columns(rows, COLUMNS, sizeof COLUMNS / sizeof *COLUMNS);
}

static void add_worst_cell(sheet *rows, const bref_case *result, const bref_case_column *column,
                           bool imperial)
{
    const size_t row = column->worst;
    const double at = result->axis.published[row];
    const double difference = column->computed[row] - column->published[row];
    sheet_add_text(rows, column->name);
    sheet_add_text(rows, spell_value(&result->axis, at, false, imperial).text);
    sheet_add_text(rows, spell_value(column, difference, true, imperial).text);
    sheet_add_text(rows, spell_value(column, column->allowed[row], true, imperial).text);
    sheet_add_text(rows, result->axis.name);
    sheet_add_all(rows,
                  (double[]){at, difference, column->allowed[row], column->share, column->largest,
                             column->known},
                  6);
}

/* Of those with the case's own verdict, the one that is farthest from passing. */
static const bref_case_column *deciding_column(const bref_case *result)
{
    const bref_case_column *worst = result->columns;
    for (size_t i = 1; i < result->column_count; i++) {
        const bref_case_column *column = &result->columns[i];
        if (column->verdict > worst->verdict ||
            (column->verdict == worst->verdict && column->share > worst->share)) {
            worst = column;
        }
    }
    return worst;
}

sheet *suite_summary(const suite *cases, bool imperial)
{
    static const sheet_column COLUMNS[] = {{"case", "Case", KIND_TEXT}, {NULL, "Result", KIND_TEXT},
                                           {"status", NULL, KIND_TEXT}, {"kind", NULL, KIND_TEXT},
                                           {"origin", NULL, KIND_TEXT}, {"rows", NULL, KIND_COUNT}};
    static const char *const STATUS[] = {"pass", "known", "fail"};
    sheet *rows = SHEET_OF(COLUMNS);
    add_cell_columns(rows);
    sheet_add_column(rows, "evidence", NULL, KIND_TEXT);
    sheet_add_column(rows, "wrong_share_of_allowed", NULL, KIND_NUMBER);
    for (size_t i = 0; i < cases->count; i++) {
        const bref_case *result = cases->cases[i].result;
        sheet_add_text(rows, cases->cases[i].name);
        sheet_add_text(rows, verdict_word(result->verdict));
        sheet_add_text(rows, STATUS[result->verdict]);
        sheet_add_text(rows, result->kind);
        sheet_add_text(rows, result->origin);
        sheet_add(rows, (double)result->row_count);
        add_worst_cell(rows, result, deciding_column(result), imperial);
        sheet_add_text(rows, bref_case_evidence_name(result->evidence));
        sheet_add(rows, result->wrong_share);
    }
    return rows;
}

sheet *case_summary(const bref_case *result, bool imperial)
{
    sheet *rows = sheet_new(NULL, 0);
    add_cell_columns(rows);
    sheet_add_column(rows, NULL, "Result", KIND_TEXT);
    for (size_t i = 0; i < result->column_count; i++) {
        add_worst_cell(rows, result, &result->columns[i], imperial);
        sheet_add_text(rows, verdict_word(result->columns[i].verdict));
    }
    return rows;
}

sheet *case_rows(const bref_case *result)
{
    static const char *const PARTS[] = {"published", "computed", "difference", "allowed"};
    sheet *rows = sheet_new(NULL, 0);
    sheet_add_column(rows, result->axis.name, result->axis.name, column_kind(&result->axis));
    for (size_t i = 0; i < 4 * result->column_count; i++) {
        const bref_case_column *column = &result->columns[i / 4];
        char *name = text_format("%s_%s", PARTS[i % 4], column->name);
        sheet_add_column(rows, name, column->name, column_kind(column));
        free(name);
    }
    for (size_t row = 0; row < result->row_count; row++) {
        sheet_add(rows, result->axis.published[row]);
        for (size_t i = 0; i < result->column_count; i++) {
            const double published = result->columns[i].published[row];
            const double computed = result->columns[i].computed[row];
            const double allowed = result->columns[i].allowed[row];
            sheet_add_all(rows, (double[]){published, computed, computed - published, allowed}, 4);
        }
    }
    return rows;
}

sheet *case_curve(const bref_case *result)
{
    const sheet_column columns[] = {
        {result->axis.name, NULL, column_kind(&result->axis)},
        {result->columns[0].name, NULL, column_kind(&result->columns[0])}};
    sheet *curve = SHEET_OF(columns);
    for (int i = 0; i < BREF_CASE_CURVE_POINTS; i++) {
        sheet_add_all(curve, (double[]){result->curve_at[i], result->curve[i]}, 2);
    }
    return curve;
}

static char *column_difference(const bref_case_column *column, bool imperial)
{
    const spelling largest = spell_value(column, column->largest, true, imperial);
    if (isnan(column->computed[column->worst])) {
        return text_format("%s not reached", column->name);
    }
    if (column->verdict == BREF_CASE_KNOWN || isnan(column->known)) {
        return text_format("%s %s", column->name, largest.text);
    }
    return text_format("%s %s, but the case states a disagreement of %s", column->name,
                       column->share <= 1 ? "within its tolerance" : largest.text,
                       spell_value(column, column->known, true, imperial).text);
}

char *case_differences(const bref_case *result, bool imperial)
{
    const bool is_too_loose = result->verdict > deciding_column(result)->verdict;
    char *list = is_too_loose
                     ? text_format("its wrong model (%s) does no worse", result->wrong_model)
                     : text_format("%s", "");
    for (size_t i = 0; i < result->column_count; i++) {
        if (result->columns[i].verdict != BREF_CASE_PASS) {
            char *item = column_difference(&result->columns[i], imperial);
            char *longer = text_format("%s%s%s", list, *list ? "; " : "", item);
            free(item);
            free(list);
            list = longer;
        }
    }
    return list;
}
