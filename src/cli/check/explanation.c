#include "cli/check/explanation.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

void explanation_print_findings(const bref_check *check, bool imperial, FILE *out)
{
    print_findings(check->findings, check->finding_count, "", imperial, out);
    print_findings(check->conventions, check->convention_count, "no fault: ", imperial, out);
    fprintf(out, "Unexplained: %s, which is %s.\n", spell_length(check->residual, imperial).text,
            !check->explained ? "more than rounding: no known cause accounts for it"
            : check->precision && strcmp(check->precision, "float32") == 0 ? "float32 rounding"
                                                                           : "rounding");
}

void explanation_print(const bref_check *check, bool imperial, FILE *out)
{
    char *remark = check->midpoint_miss < check->stepping.size / 2
                       ? text_format("midpoint at the same rate would leave %s",
                                     spell_length(check->midpoint_miss, imperial).text)
                       : text_format("the rule's own error");
    print_rule(check, out);
    print_share("stepping", check->stepping, remark, imperial, out);
    free(remark);
    explanation_print_findings(check, imperial, out);
    if (check->likely_rule_count < check->rule_count) {
        char *names = join_rules(check, check->likely_rule_count, check->rule_count, ", ");
        fprintf(out, "These rules %s: %s.\n", check->explained ? "fit as well" : "come as near",
                names);
        free(names);
    }
}
