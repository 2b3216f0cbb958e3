/* The result of `check` for people. */
#include "cli/check/check.h"

#include "cli/check/card.h"
#include "cli/check/explanation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *check_verdict(const bref_check *check, bool imperial)
{
    const bref_check_row *worst = &check->rows[check->worst_row];
    const char *verdict = check->pass ? "PASS" : "FAIL";

    if (check->is_card) {
        return card_verdict(check, imperial);
    }
    return text_format(
        "%s  worst miss %s at %s (allowed %s%s)", verdict,
        spell_length(worst->miss.size, imperial).text,
        check->by_time ? spell_quantity(worst->time, KIND_TIME, imperial).text
                       : spell_quantity(worst->range, KIND_DISTANCE, imperial).text,
        spell_length(check->within, imperial).text,
        check->pass && worst->miss.size > check->within ? " beyond the printed rounding" : "");
}

static void print_remarks(const char *heading, const bref_remarks *remarks, FILE *out)
{
    for (size_t i = 0; i < remarks->count; i++) {
        char *text = text_one_line(remarks->text[i]);
        fprintf(out, "%*s%s\n", (int)strlen(heading), i ? "" : heading, text);
        free(text);
    }
}

void check_print_text(const bref_check *check, bool imperial, FILE *out)
{
    char *verdict = check_verdict(check, imperial);
    fprintf(out, "%s\n", verdict);
    free(verdict);
    if (check->is_card) {
        card_print(check, imperial, out);
    } else {
        explanation_print(check, imperial, out);
        fprintf(out, "At equal times it is up to %s from the reference.\n",
                spell_length(check->max_error, imperial).text);
    }
    print_remarks("", &check->doubts, out);
    print_remarks("Assumed: ", &check->assumptions, out);
    if (check->comparison_count) {
        sheet *rows = card_comparison_sheet(check);
        fputc('\n', out);
        sheet_write_table(rows, out, imperial);
        sheet_free(rows);
    }
}
