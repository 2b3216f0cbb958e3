/* The result of `check` for people. */
#include "cli/check/check.h"

#include "cli/check/card.h"
#include "cli/check/explanation.h"

#include <stdlib.h>
#include <string.h>

static void print_remarks(const char *heading, const bref_remarks *remarks, FILE *out)
{
    for (size_t i = 0; i < remarks->count; i++) {
        char *text = text_one_line(remarks->text[i]);
        fprintf(out, "%*s%s\n", (int)strlen(heading), i ? "" : heading, text);
        free(text);
    }
}

static void print_log(const bref_check *check, bool imperial, FILE *out)
{
    const bref_log_verdict *log = &check->log;

    if (log->impact_line) {
        fprintf(out, "A bounce or hit at line %d ends the flight: later rows are not judged.\n",
                log->impact_line);
    }
    if (log->basis == BREF_BY_OTHER_LOG && log->parting_row < check->row_count) {
        const bref_check_row *row = &check->rows[log->parting_row];
        fprintf(out, "The two logs part at line %d: %s, %s into the flight.\n", row->line,
                spell_quantity(row->range, KIND_DISTANCE, imperial).text,
                spell_quantity(row->time, KIND_TIME, imperial).text);
    }
    explanation_print(check, imperial, out);
    if (log->basis != BREF_BY_EXPLANATION) {
        fprintf(out, "At equal times it is up to %s from the %s.\n",
                spell_length(check->max_error, imperial).text,
                log->basis == BREF_BY_OTHER_LOG ? "other log" : "reference");
    }
}

void check_print_text(const checked_log *log, bool imperial, FILE *out)
{
    const bref_check *check = log->check;
    char *verdict = check_verdict(check, imperial);

    fprintf(out, "%s\n", verdict);
    free(verdict);
    if (check->is_card) {
        card_print(check, imperial, out);
    } else if (check->row_count > 1) {
        print_log(check, imperial, out);
    }
    print_remarks("", &check->doubts, out);
    print_remarks("Assumed: ", &check->assumptions, out);
    if (check->comparison_count) {
        sheet *rows = card_comparison_sheet(check);
        fputc('\n', out);
        sheet_write_table(rows, out, imperial);
        sheet_free(rows);
    }
    if (log->next_step) {
        char *step = text_one_line(log->next_step);
        fprintf(out, "Next: %s\n", step);
        free(step);
    }
}
