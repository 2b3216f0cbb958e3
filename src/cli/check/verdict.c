/* The first and the last line of a check: its verdict, and the next step. */
#include "cli/check/check.h"

#include "cli/check/card.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A line of clauses. */
typedef struct sentence {
    char *text;
    const char *joint;
} sentence;

/* Takes over `clause`. */
static void add_clause(sentence *line, char *clause)
{
    char *longer = text_format("%s%s%s", line->text, line->joint, clause);
    free(line->text);
    free(clause);
    *line = (sentence){longer, "; "};
}

static char *miss_clause(const bref_check *check, bool imperial)
{
    const bref_check_row *worst = &check->rows[check->worst_row];
    const spelling miss = spell_length(worst->miss.size, imperial);
    const spelling place = check->by_time ? spell_quantity(worst->time, KIND_TIME, imperial)
                                          : spell_quantity(worst->range, KIND_DISTANCE, imperial);
    const bool is_rounding =
        !(check->reasons & BREF_REASON_MISS) && worst->miss.size > check->within;

    if (check->log.fail_on == BREF_FAIL_ON_FINDINGS) {
        return text_format("worst miss %s at %s", miss.text, place.text);
    }
    return text_format("worst miss %s at %s (allowed %s%s)", miss.text, place.text,
                       spell_length(check->within, imperial).text,
                       is_rounding ? " beyond the printed rounding" : "");
}

static char *span_clause(const bref_check *check, bool imperial)
{
    const bref_check_row *first = &check->rows[0];
    const bref_check_row *last = &check->rows[check->row_count - 1];
    double farthest = last->range; /* a flight may turn back */

    for (const bref_check_row *row = first; row < last; row++) {
        farthest = fabs(row->range) > fabs(farthest) ? row->range : farthest;
    }
    return text_format("judged from %s to %s, over %s",
                       spell_quantity(first->range, KIND_DISTANCE, imperial).text,
                       spell_quantity(farthest, KIND_DISTANCE, imperial).text,
                       spell_quantity(last->time - first->time, KIND_TIME, imperial).text);
}

static const char *findings_clause(const bref_check *check)
{
    if (!check->explained) {
        return "the log is not explained";
    }
    if (check->log.basis == BREF_BY_EXPLANATION) {
        return "the log is explained";
    }
    return check->reasons & BREF_REASON_FINDINGS ? "it differs in more than its stepping"
                                                 : "no fault but its stepping";
}

char *check_verdict(const bref_check *check, bool imperial)
{
    const bref_log_verdict *log = &check->log;

    if (check->is_card) {
        return card_verdict(check, imperial);
    }
    sentence line = {text_format(check->pass ? "PASS" : "FAIL"), "  "};
    if (check->reasons & BREF_REASON_NOT_FINITE) {
        add_clause(&line, text_format("line %d is not finite", log->not_finite_line));
    }
    if (check->row_count < 2) {
        return line.text;
    }
    if (check->reasons & BREF_REASON_LAG) {
        const double percent = 100 * fabs(log->lag);
        add_clause(&line,
                   text_format(percent < 100 ? "%s by %.3g %% of its flight (allowed %.3g %%)"
                                             : "%s by %.0f %% of its flight (allowed %.3g %%)",
                               log->lag > 0 ? "ahead" : "behind", percent, 100 * log->lag_allowed));
    }
    if (check->reasons & BREF_REASON_COVERAGE) {
        add_clause(&line, text_format("it covers %.3g %% of the flight (90 %% is needed)",
                                      floor(1000 * fmax(0, log->coverage)) / 10));
    }
    if (log->basis == BREF_BY_EXPLANATION || log->fail_on == BREF_FAIL_ON_FINDINGS) {
        add_clause(&line, text_format("%s", findings_clause(check)));
    }
    if (log->basis != BREF_BY_EXPLANATION) {
        add_clause(&line, miss_clause(check, imperial));
    }
    add_clause(&line, span_clause(check, imperial));
    return line.text;
}

/* In single quotes, unless a shell would take it as it is. */
static char *shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-_.,/:%=";
    sentence word = {text_format("'"), ""};

    if (*text && !text[strspn(text, plain)]) {
        free(word.text);
        return text_format("%s", text);
    }
    for (; *text; text++) {
        add_clause(&word, *text == '\'' ? text_format("'\\''") : text_format("%c", *text));
        word.joint = "";
    }
    add_clause(&word, text_format("'"));
    return word.text;
}

/* Adds " --name value", or the value alone. */
static void add_word(sentence *command, const char *name, const char *value)
{
    if (value) {
        char *word = shell_word(value);
        command->joint = " ";
        add_clause(command, name ? text_format("--%s %s", name, word) : text_format("%s", word));
        free(word);
    }
}

static char *export_command(const cli_request *request, const bref_check *check)
{
    static const char *const languages[][2] = {{"unity", "csharp"},
                                               {"godot", "gdscript"},
                                               {"unreal", "cpp"},
                                               {"source", "cpp"},
                                               {"roblox", "lua"}};
    const char *axes = cli_value(request, "axes");
    const char *language = "javascript";
    sentence command = {text_format("ballref export"), " "};
    char rate[32];

    for (size_t i = 0; axes && i < sizeof languages / sizeof *languages; i++) {
        language = strcmp(axes, languages[i][0]) == 0 ? languages[i][1] : language;
    }
    add_word(&command, NULL, request->operand_count ? request->operands[0] : NULL);
    for (const cli_key *key = request->keys; key->name; key++) {
        add_word(&command, key->name, key->value);
    }
    add_word(&command, "to", language);
    snprintf(rate, sizeof rate, "%.6gHz", check->tick_rate);
    add_word(&command, "tick-rate",
             check->tick_rate > 0 && !bref_scenario_has(request->scenario, "tick-rate") ? rate
                                                                                        : NULL);
    if (!bref_scenario_has(request->scenario, "range") &&
        !bref_scenario_has(request->scenario, "duration") &&
        !bref_scenario_has(request->scenario, "target")) {
        snprintf(rate, sizeof rate, "%.4gs", check->rows[check->row_count - 1].time);
        add_word(&command, "duration", rate);
    }
    add_word(&command, "within", cli_value(request, "within"));
    add_word(&command, "axes", axes);
    return command.text;
}

/* The finding with a fix that has the greatest share of the miss, or NULL. */
static const bref_finding *greatest_finding(const bref_check *check)
{
    const bref_finding *greatest = NULL;
    for (size_t i = 0; i < check->finding_count; i++) {
        const bref_finding *finding = &check->findings[i];
        if (*finding->fix && (!greatest || finding->share.size > greatest->share.size)) {
            greatest = finding;
        }
    }
    return greatest;
}

static char *step_for_log(const cli_request *request, const bref_check *check)
{
    const bref_log_verdict *log = &check->log;

    if (log->basis == BREF_BY_EXPLANATION) {
        return text_format("Give the scenario that the game means to fly, with its drag.");
    }
    if (log->basis == BREF_BY_OTHER_LOG) {
        return text_format("Fly both with the same code, launch and fixed tick.");
    }
    char *command = export_command(request, check);
    char *step =
        text_format("%s: %s",
                    check->explained ? "Step more finely, or take code that is tested to the limit"
                                     : "Look for what is unexplained above, or take tested code",
                    command);
    free(command);
    return step;
}

char *check_next_step(const cli_request *request, const bref_check *check)
{
    const bref_finding *finding = greatest_finding(check);

    if (check->pass) {
        return NULL;
    }
    if (check->reasons & BREF_REASON_NOT_FINITE) {
        return text_format("Look for a division by zero, as in normalising a velocity of 0, or for "
                           "a drag that overshoots in one tick.");
    }
    if (finding) {
        return text_format("%s", finding->fix);
    }
    if (check->reasons & BREF_REASON_COVERAGE) {
        return text_format(
            check->log.basis == BREF_BY_OTHER_LOG
                ? "Log the whole flight on both sides, and compare their hit tests."
                : "Log the whole flight, or state the range that the log is to reach.");
    }
    if (check->is_card) {
        return text_format("Compare the card's inputs with the scenario's, and its rows with those "
                           "of 'ballref run'.");
    }
    return step_for_log(request, check);
}
