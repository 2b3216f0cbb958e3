/* The result of `check` for people. */
#include "cli/check/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

char *check_verdict(const bref_check *check, bool imperial)
{
    const bref_check_row *worst = &check->rows[check->worst_row];
    const char *verdict = check->pass ? "PASS" : "FAIL";

    if (!isnan(check->gap_allowed)) {
        return text_format("%s  speeds and times are within %.3g %% beyond their rounding (allowed "
                           "%.2g %%)",
                           verdict, 100 * fmax(check->max_speed_gap, check->max_time_gap),
                           100 * check->gap_allowed);
    }
    return text_format("%s  worst miss %s at %s (allowed %s%s)", verdict,
                       spell_length(worst->miss.size, imperial).text,
                       check->by_time ? spell_quantity(worst->time, KIND_TIME, imperial).text
                                      : spell_quantity(worst->range, KIND_DISTANCE, imperial).text,
                       spell_length(check->within, imperial).text,
                       check->is_card || (check->pass && worst->miss.size > check->within)
                           ? " beyond the printed rounding"
                           : "");
}

/* The names from `first` up to `end`, as a list. The caller frees it. */
static char *join_rules(const bref_check *check, size_t first, size_t end, const char *between)
{
    char *list = text_format("%s", check->rules[first]);
    for (size_t i = first + 1; i < end; i++) {
        char *longer = text_format("%s%s%s", list, between, check->rules[i]);
        free(list);
        list = longer;
    }
    return list;
}

static bool is_scheme(const char *name)
{
    const bref_game_info *game = NULL;
    for (size_t i = 0; (game = bref_game_at(i)); i++) {
        if (strcmp(game->name, name) == 0) {
            return game->evidence == BREF_TEXTBOOK;
        }
    }
    return true;
}

static void print_rule(const bref_check *check, FILE *out)
{
    size_t schemes = 0;
    while (schemes < check->likely_rule_count && is_scheme(check->rules[schemes])) {
        schemes++;
    }
    const size_t named = schemes ? schemes : check->likely_rule_count;
    char *names = join_rules(check, 0, named, " or ");

    fprintf(out, "Your log %s %s", check->explained ? "is" : "comes nearest to", names);
    free(names);
    if (check->substeps > 1) {
        fprintf(out, " in %d substeps", check->substeps);
    }
    if (check->tick_rate > 0) {
        fprintf(out, " at %.6g Hz", check->tick_rate);
    } else {
        fputs(" on uneven frames", out);
    }
    if (check->precision) {
        fprintf(out, " in %s", check->precision);
    }
    if (named < check->likely_rule_count) {
        names = join_rules(check, named, check->likely_rule_count, ", ");
        fprintf(out, " (as in %s)", names);
        free(names);
    }
    fputs(".\n", out);
}

static char *label_of(const bref_finding *finding, bool imperial)
{
    if (*finding->words) {
        return text_format("%s: %s", finding->cause, finding->words);
    }
    switch (finding->dimension) {
    case BREF_SPEED:
        return text_format("%s %s", finding->cause,
                           spell_quantity(finding->value, KIND_SPEED, imperial).text);
    case BREF_ANGLE:
        return text_format("%s %.5g mrad", finding->cause, 1e3 * finding->value);
    case BREF_ACCELERATION:
        return text_format("%s %.5g m/s2", finding->cause, finding->value);
    case BREF_FREQUENCY:
        return text_format("%s %.4g /s", finding->cause, finding->value);
    default:
        return text_format("%s x %.4g", finding->cause, round(finding->value * 1e5) / 1e5 + 0.0);
    }
}

static void print_share(const char *label, bref_miss share, const char *remark, bool imperial,
                        FILE *out)
{
    const bool vertical = fabs(share.up) >= fabs(share.right);
    const char *side = !(share.size > 0) ? ""
                       : vertical        ? (share.up > 0 ? "high" : "low")
                                         : (share.right > 0 ? "right" : "left");
    fprintf(out, "  %-22s %8s %-5s  %s\n", label, spell_length(share.size, imperial).text, side,
            remark);
}

static void print_findings(const bref_finding *findings, size_t count, const char *note,
                           bool imperial, FILE *out)
{
    for (const bref_finding *finding = findings; finding < findings + count; finding++) {
        char *label = label_of(finding, imperial);
        char *remark = text_format("%s%s", note, finding->remark);
        print_share(label, finding->share, remark, imperial, out);
        free(label);
        free(remark);
    }
}

static void print_diagnosis(const bref_check *check, bool imperial, FILE *out)
{
    if (check->is_card) {
        fputs(check->finding_count ? (check->explained ? "Your card differs from the scenario in:\n"
                                                       : "Your card comes nearest with:\n")
              : check->explained   ? "Your card is the scenario's shot.\n"
                                   : "No known convention explains your card.\n",
              out);
    } else {
        char *remark = check->midpoint_miss < check->stepping.size / 2
                           ? text_format("midpoint at the same rate would leave %s",
                                         spell_length(check->midpoint_miss, imperial).text)
                           : text_format("the rule's own error");
        print_rule(check, out);
        print_share("stepping", check->stepping, remark, imperial, out);
        free(remark);
    }
    print_findings(check->findings, check->finding_count, "", imperial, out);
    print_findings(check->conventions, check->convention_count, "no fault: ", imperial, out);
    fprintf(out, "Unexplained: %s, which is %s.\n", spell_length(check->residual, imperial).text,
            !check->explained ? "more than rounding: no known cause accounts for it"
            : check->precision && strcmp(check->precision, "float32") == 0 ? "float32 rounding"
                                                                           : "rounding");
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
    print_diagnosis(check, imperial, out);
    print_remarks("", &check->doubts, out);
    if (check->likely_rule_count < check->rule_count) {
        char *names = join_rules(check, check->likely_rule_count, check->rule_count, ", ");
        fprintf(out, "These rules %s: %s.\n", check->explained ? "fit as well" : "come as near",
                names);
        free(names);
    }
    if (!check->is_card) {
        fprintf(out, "At equal times it is up to %s from the reference.\n",
                spell_length(check->max_error, imperial).text);
    } else if (check->max_speed_gap > 0 && isnan(check->gap_allowed)) {
        fprintf(out, "Its speeds are off by up to %.3g %% beyond their rounding.\n",
                100 * check->max_speed_gap);
    }
    print_remarks("Assumed: ", &check->assumptions, out);
    if (check->comparison_count) {
        sheet *rows = check_comparison_sheet(check);
        fputc('\n', out);
        sheet_write_table(rows, out, imperial);
        sheet_free(rows);
    }
}
