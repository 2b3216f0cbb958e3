#include "diagnose/card/report.h"

#include "diagnose/card/remainder.h"
#include "diagnose/card/verdict.h"
#include "diagnose/card/wording.h"

#include <string.h>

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
            bref_finding finding = bref_card_describe(whole, term->cause, term->numbers);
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
    const bref_card_values none = {{0}};

    for (size_t k = 0; k < BREF_CARD_CONVENTIONS; k++) {
        const bref_card_cause *convention = &BREF_CARD_CONVENTION[k];
        const double amount = found->conventions[k];
        const bref_card_values effect =
            bref_card_difference(amount, &whole->effects[k][row], &none);
        if (amount == 0) {
            continue;
        }

        bref_finding finding = bref_card_describe(
            whole, convention, &(double){amount * convention->scale * convention->start});
        *finding.fix = '\0';
        finding.share = bref_card_miss(whole, row, &effect, &none);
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
            const bref_finding measured = bref_card_describe(sample, term->cause, term->numbers);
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

    if (!bref_card_cause_applies(BREF_OWN_DRAG_CURVE, &sample->facts)) {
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
        bref_card_doubt_ties(fitted, answers, &found, &check->doubts);
    }
    if (!check->explained && !(answers->stages & STAGE_SPEED) &&
        fitted->facts.card->leading[CARD_SPEED] && check->reasons & BREF_REASON_MISS) {
        describe_unmet_speeds(fitted, &check->remainder);
    }
    if (check->explained && check->finding_count > 0 && bref_card_count_ties(answers) == 1) {
        bref_card_doubt_runner_up(fitted, answers, &found, &check->doubts);
    }
}
