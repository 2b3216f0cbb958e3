#include "diagnose/card/report.h"

#include "diagnose/card/remainder.h"
#include "diagnose/card/verdict.h"

#include <string.h>

static const char *const FIXES[CAUSE_COUNT] = {
    [CAUSE_SPEED] = "Start the shot at the scenario's muzzle speed, in the calculator's own unit.",
    [CAUSE_ELEVATION] = "Find the bore's elevation from the scenario's zero, to a millimetre.",
    [CAUSE_BEARING] = "Start the shot in the vertical plane of the line of sight.",
    [CAUSE_GRAVITY] = "Use the scenario's gravity.",
    [CAUSE_DRAG_FAMILY] = "Use the scenario's drag table, or give the calculator's own as --drag.",
    [CAUSE_DRAG_FORM] = "Take Mach from the velocity less the wind.",
    [CAUSE_AIR] = "Compare the calculator's air with that of 'ballref run --show air'.",
    [CAUSE_DRAG_SCALE] = "Compare the calculator's bc and drag with 'ballref run --show drag'.",
    [CAUSE_WIND] = "Take the drag against the velocity less the scenario's wind.",
    [CAUSE_CORIOLIS] =
        "Integrate -2 Omega x v with the other forces, for the latitude and azimuth.",
    [CAUSE_SPIN_DRIFT] = "Give the calculator and the scenario the same twist, or neither any.",
    [CAUSE_TIME_STEP] = "Step by the midpoint rule or by Runge-Kutta.",
    [CAUSE_INCLINE] = "Tilt the launch by the incline, and measure from the tilted line of sight.",
    [CAUSE_CANT] = "Roll the bore and the sight height about the line of sight.",
    [CAUSE_SIGHT_LINE] =
        "Zero and measure as docs/model.md says under Sights, or state your own way.",
    [CAUSE_UNITS] = "Name the column's true unit in its heading, or with --columns.",
};

/* The sample's flight must be that of a hypothesis with this cause. */
static bref_finding describe(const bref_card_sample *sample, const bref_card_cause *cause,
                             const double *numbers)
{
    bref_finding finding =
        cause->kind <= CAUSE_IS_PLAIN ? bref_finding_of(cause->name) : (bref_finding){.value = NAN};

    BREF_SAY(&finding, words, "%s", cause->words ? cause->words : "");
    BREF_SAY(&finding, remark, "%s", cause->remark ? cause->remark : "");
    BREF_SAY(&finding, fix, "%s",
             cause->name < CAUSE_COUNT && FIXES[cause->name] ? FIXES[cause->name] : "");
    finding.value = cause->has_value ? numbers[0] : NAN;
    if (cause->describe) {
        cause->describe(&sample->facts, &sample->flight, numbers, &finding);
    }
    return finding;
}

/* ---- Doubts ---- */

typedef struct phrase {
    char text[120];
} phrase;

/* What an answer has that the findings have not: "wind (reversed)". Empty if it names nothing. */
static phrase phrase_of(bref_card_sample *sample, const bref_card_hypothesis *answer,
                        const bref_card_hypothesis *found)
{
    phrase out = {""};

    bref_card_predict(sample, answer);
    for (const bref_card_term *term = answer->terms; term < answer->terms + answer->count; term++) {
        if (!bref_card_is_named(term) || bref_card_has_cause(found, term->cause)) {
            continue;
        }
        const bref_finding finding = describe(sample, term->cause, term->numbers);
        bref_append(out.text, sizeof out.text, "%s%s", *out.text ? " with " : "", finding.cause);
        if (*finding.words || !term->cause->fitted) {
            const char *words = *finding.words ? finding.words : finding.remark;
            bref_append(out.text, sizeof out.text, " (%.*s)", (int)strcspn(words, ":;"), words);
        } else {
            const char *unit = bref_si_unit(finding.dimension);
            bref_append(out.text, sizeof out.text, " (%s%.5g%s%s)", *unit ? "" : "x ",
                        finding.value, *unit ? " " : "", unit);
        }
    }
    return out;
}

/* A card on which the tied answers would differ. */
static const char *deciding_card(const bref_card_sample *sample, const bref_card_answers *answers,
                                 const bref_card_hypothesis *found)
{
    const char *shown_by = NULL;

    for (size_t i = 0; i < bref_card_count_ties(answers); i++) {
        for (size_t k = 0; k < answers->list[i].count; k++) {
            const bref_card_term *term = &answers->list[i].terms[k];
            if (!bref_card_is_named(term) || bref_card_has_cause(found, term->cause)) {
                continue;
            }
            if (term->stage == STAGE_PATH && term->cause->stages & STAGE_SPEED &&
                !sample->facts.card->leading[CARD_SPEED]) {
                return "a column of speeds";
            }
            shown_by = shown_by ? shown_by : term->cause->shown_by;
        }
    }
    return shown_by ? shown_by : "a longer card, or one with more digits";
}

static void doubt_ties(bref_card_sample *sample, const bref_card_answers *answers,
                       const bref_card_hypothesis *found, bref_remarks *doubts)
{
    const size_t most_listed = 3;
    char list[sizeof doubts->text[0]] = "";
    size_t listed = 0;
    bool is_open = false;

    for (size_t i = 0; i < bref_card_count_ties(answers); i++) {
        const phrase rival = phrase_of(sample, &answers->list[i], found);
        is_open = is_open || (!*rival.text && i > 0) ||
                  (!*rival.text && answers->list[i].count > found->count);
        if (*rival.text && !strstr(list, rival.text) && listed++ < most_listed) {
            bref_append(list, sizeof list, "%s%s", *list ? "; " : "", rival.text);
        }
    }
    if (listed == 0) {
        return;
    }
    const bool is_beside_findings = found->count == answers->list[0].count;
    bref_remark(doubts, "%s: %s%s.",
                is_beside_findings ? "This fits as well" : "The card cannot tell these apart", list,
                (is_open || listed == 1) && !is_beside_findings ? "; none of the known causes"
                : listed > most_listed                          ? "; and more"
                                                                : "");
    bref_remark(doubts, "To decide, check %s.", deciding_card(sample, answers, found));
}

/* A cause without a free number is preferred to one with, but the other is worth knowing of. */
static void doubt_runner_up(bref_card_sample *sample, const bref_card_answers *answers,
                            const bref_card_hypothesis *found, bref_remarks *doubts)
{
    const size_t next = bref_card_count_ties(answers);

    if (next < answers->count && answers->list[next].count == found->count) {
        const phrase rival = phrase_of(sample, &answers->list[next], found);
        if (*rival.text) {
            bref_remark(doubts, "This fits too, but is less likely: %s.", rival.text);
        }
    }
}

/* ---- Findings and conventions ---- */

/* Leaves out each convention that the card is met without. */
static void drop_idle_conventions(bref_card_sample *sample, bref_card_hypothesis *hypothesis)
{
    for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
        const unsigned before = sample->conventions;
        bref_card_hypothesis without = *hypothesis;
        sample->conventions &= ~(1U << k);
        if (sample->conventions != before) {
            bref_card_fit(sample, &without);
        }
        if (without.fits) {
            *hypothesis = without;
        } else {
            sample->conventions = before;
        }
    }
}

/* Its chi-square on the columns up to a stage, with the cell count as the least. */
static double squares_of(bref_card_sample *sample, bref_card_hypothesis hypothesis, unsigned stage)
{
    const unsigned stages = sample->stages;

    sample->stages &= 2 * stage - 1;
    bref_card_fit(sample, &hypothesis);
    sample->stages = stages;
    return fmax(hypothesis.misfit, (double)sample->count);
}

/* Where something unknown acts on its columns too, a cause must account for this many times as much
 * as it leaves, in the root mean square. */
static const double LEAST_DOMINANCE = 4;

static bool is_dominant(bref_card_sample *sample, const bref_card_hypothesis *best,
                        const bref_card_term *cause)
{
    bref_card_hypothesis with = {0};
    bref_card_hypothesis without = {0};
    bool is_alone = true;

    for (const bref_card_term *term = best->terms; term < best->terms + best->count; term++) {
        if (term->cause->kind == CAUSE_IS_COARSENESS ||
            (term->cause->kind == CAUSE_IS_UNKNOWN && term->stage == cause->stage)) {
            is_alone = false;
        } else if (term->stage <= cause->stage) {
            with.terms[with.count++] = *term;
            without.terms[without.count] = *term;
            without.count += term != cause;
        }
    }
    return is_alone || !(sample->stages & cause->stage) ||
           squares_of(sample, without, cause->stage) >
               LEAST_DOMINANCE * LEAST_DOMINANCE * squares_of(sample, with, cause->stage);
}

/* The established part of the best answer. Its conventions were fitted beside the other causes, so
 * they hold only if none of those moves more than the windage. */
static bref_card_hypothesis established_part(bref_card_sample *sample,
                                             const bref_card_answers *answers)
{
    bref_card_hypothesis best = answers->list[0];
    bool keeps_conventions = true;

    if (answers->stages) {
        bref_card_measure_conventions(sample, &best);
        bref_card_fit(sample, &best);
        drop_idle_conventions(sample, &best);
    }
    bref_card_hypothesis found = best;
    found.count = 0;
    for (const bref_card_term *term = best.terms; term < best.terms + best.count; term++) {
        if (term->stage == 0 ||
            (bref_card_is_established(answers, term) && is_dominant(sample, &best, term))) {
            found.terms[found.count++] = *term;
        } else {
            keeps_conventions = keeps_conventions && term->stage == STAGE_WINDAGE &&
                                term->cause->kind != CAUSE_IS_COARSENESS;
        }
    }
    if (!keeps_conventions) {
        memset(found.conventions, 0, sizeof found.conventions);
    }
    return found;
}

/* The shares are taken by adding the causes one at a time, so they sum to the miss. */
static void add_findings(bref_card_sample *whole, const bref_card_hypothesis *found,
                         bref_check *check)
{
    const size_t row = check->worst_row;
    bref_card_values before = whole->reference[row];
    bref_card_hypothesis part = *found;

    for (part.count = 1; part.count <= found->count; part.count++) {
        const bref_card_term *term = &found->terms[part.count - 1];
        if (bref_card_is_named(term)) {
            const bool flown = bref_card_predict(whole, &part);
            const bref_card_values after = flown ? whole->predicted[row] : before;
            bref_finding finding = describe(whole, term->cause, term->numbers);
            finding.share = bref_card_miss(whole, row, &after, &before);
            bref_check_add_finding(check, &finding, true);
            before = after;
        }
    }
}

static void add_conventions(const bref_card_sample *whole, const bref_card_hypothesis *found,
                            bref_check *check)
{
    const size_t row = check->worst_row;

    for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
        const bref_card_cause *convention = &BREF_CARD_CONVENTION[k];
        const double amount = found->conventions[k];
        bref_card_values effect = whole->effects[k][row];
        if (amount == 0) {
            continue;
        }
        for (bref_card_quantity quantity = 0; quantity < CARD_QUANTITIES; quantity++) {
            effect.of[quantity] *= amount;
        }
        bref_finding finding =
            describe(whole, convention, &(double){amount * convention->scale * convention->start});
        *finding.fix = '\0';
        finding.share = bref_card_miss(whole, row, &effect, &(bref_card_values){{0}});
        bref_check_add_finding(check, &finding, false);
    }
}

/* What a smooth function has measured of an unknown cause, or else that the rest is coarseness. */
static void describe_unknown(const bref_card_sample *sample, const bref_card_hypothesis *best,
                             bref_remainder *remainder)
{
    bool has_unknown = false;

    for (size_t k = 0; k < best->count; k++) {
        has_unknown = has_unknown || best->terms[k].cause->kind == CAUSE_IS_UNKNOWN;
    }
    for (const bref_card_term *term = best->terms; term < best->terms + best->count; term++) {
        if (term->cause->kind == (has_unknown ? CAUSE_IS_UNKNOWN : CAUSE_IS_COARSENESS)) {
            const bref_finding measured = describe(sample, term->cause, term->numbers);
            bref_append(remainder->text, sizeof remainder->text, "%s%s",
                        *measured.remark ? " " : "", measured.remark);
        }
    }
}

/* Speeds that nothing meets may still be near a drag curve of their own. */
static void describe_unmet_speeds(bref_card_sample *sample, bref_remainder *remainder)
{
    bref_card_hypothesis curve = {
        1, {bref_card_term_of(BREF_OWN_DRAG_CURVE, STAGE_SPEED)}, .fits = false};

    if (!BREF_OWN_DRAG_CURVE->applies(&sample->facts, NULL)) {
        return;
    }
    sample->stages = STAGE_SPEED;
    bref_card_fit(sample, &curve);
    if (squares_of(sample, (bref_card_hypothesis){0}, STAGE_SPEED) >
        LEAST_DOMINANCE * LEAST_DOMINANCE * curve.misfit) {
        describe_unknown(sample, &curve, remainder);
    }
}

void bref_card_report(bref_card_sample *fitted, bref_card_sample *whole,
                      const bref_card_answers *answers, bref_check *check)
{
    bref_card_hypothesis found = established_part(fitted, answers);

    /* Causes that were fitted to some rows must reach them all. */
    if (!bref_card_predict(whole, &found)) {
        found = (bref_card_hypothesis){0};
    }
    add_findings(whole, &found, check);
    bref_card_measure_conventions(whole, &(bref_card_hypothesis){0});
    if (found.count > 0) {
        bref_card_measure_conventions(whole, &found);
    }
    bref_card_predict(whole, &found);
    add_conventions(whole, &found, check);
    bref_card_add_conventions(whole, &found);

    check->explained = !bref_card_measure_remainder(whole, check);
    if (!check->explained) {
        describe_unknown(fitted, &answers->list[0], &check->remainder);
    }
    if (!check->explained || check->finding_count > 0) {
        doubt_ties(fitted, answers, &found, &check->doubts);
    }
    if (!check->explained && !(answers->stages & STAGE_SPEED) &&
        fitted->facts.card->leading[CARD_SPEED] && check->reasons & BREF_REASON_MISS) {
        describe_unmet_speeds(fitted, &check->remainder);
    }
    if (check->explained && check->finding_count > 0 && bref_card_count_ties(answers) == 1) {
        doubt_runner_up(fitted, answers, &found, &check->doubts);
    }
}
