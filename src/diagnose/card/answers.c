#include "diagnose/card/answers.h"

bool bref_card_has_cause(const bref_card_hypothesis *hypothesis, const bref_card_cause *cause)
{
    bool found = false;
    for (size_t k = 0; k < hypothesis->count; k++) {
        found = found || hypothesis->terms[k].cause == cause;
    }
    return found;
}

static bool is_part_of(const bref_card_hypothesis *part, const bref_card_hypothesis *whole)
{
    bool all = true;
    for (size_t k = 0; all && k < part->count; k++) {
        all = bref_card_has_cause(whole, part->terms[k].cause);
    }
    return all;
}

void bref_card_keep(bref_card_answers *answers, size_t most, const bref_card_hypothesis *hypothesis)
{
    size_t place = answers->count;

    for (size_t i = 0; i < answers->count; i++) {
        const bref_card_hypothesis *kept = &answers->list[i];
        if (is_part_of(kept, hypothesis) &&
            (kept->count == hypothesis->count ||
             (kept->fits && bref_card_score(kept) <= bref_card_score(hypothesis)))) {
            return;
        }
    }
    for (; place > 0 && bref_card_score(&answers->list[place - 1]) > bref_card_score(hypothesis);
         place--) {
        if (place < most) {
            answers->list[place] = answers->list[place - 1];
        }
    }
    if (place < most) {
        answers->list[place] = *hypothesis;
        answers->count += answers->count < most;
    }
}

bool bref_card_is_named(const bref_card_term *term)
{
    return term->stage != 0 && term->cause->kind <= CAUSE_IS_PLAIN;
}

/* The term by which a hypothesis blames a cause; NULL if it does not. */
static const bref_card_term *term_for(const bref_card_hypothesis *hypothesis, bref_cause name)
{
    for (size_t k = 0; k < hypothesis->count; k++) {
        if (bref_card_is_named(&hypothesis->terms[k]) && hypothesis->terms[k].cause->name == name) {
            return &hypothesis->terms[k];
        }
    }
    return NULL;
}

/* A head wind differs from another drag by less than coarse steps may leave. Where an answer needs
 * those, a wind that the windage has not shown must win by odds of 40 to 1. */
static const double HEAD_WIND_TIE = 7.4;

static double tie_with(const bref_card_hypothesis *best)
{
    const bref_card_term *wind = term_for(best, CAUSE_WIND);
    return wind && wind->stage != STAGE_WINDAGE && bref_card_is_coarse(best) ? HEAD_WIND_TIE
                                                                             : BREF_CARD_TIE;
}

size_t bref_card_count_ties(const bref_card_answers *answers)
{
    const double tie = tie_with(&answers->list[0]);
    size_t count = 1;
    while (count < answers->count &&
           bref_card_score(&answers->list[count]) < bref_card_score(&answers->list[0]) + tie) {
        count++;
    }
    return count;
}

bool bref_card_is_established(const bref_card_answers *answers, const bref_card_term *term)
{
    bool established = bref_card_is_named(term) && !(answers->doubted & 1U << term->cause->name) &&
                       fabs(term->numbers[0] - term->cause->start) >= term->cause->doubtful;
    for (size_t i = 1; established && i < bref_card_count_ties(answers); i++) {
        established = term_for(&answers->list[i], term->cause->name) != NULL;
    }
    return established;
}
