/* The columns are taken in stages: speeds, times, path, windage. Where the answers so far do not
 * meet a stage's columns, up to two causes are added, by a beam search. Each must also keep the
 * earlier columns met, so a path is never mended by a drag that the speeds deny. */
#include "diagnose/card/search.h"

/* An answer that is this much worse than the best is forgotten: it is 1,800 times less likely. */
static const double FORGOTTEN = 15;
/* A cause that takes less than this off chi-square does nothing that the card can show. */
static const double LEAST_GAIN = 1;
/* A cause that leaves this share of so large a chi-square has moved the flight to the card's, where
 * the conventions act otherwise. They are measured there again. */
static const double NEAR_SHARE = 0.01;
static const double FAR_MISFIT = 1000;

enum {
    BEAM_WIDTH = 4,
    MOST_ADDED = 2,
    MOST_RUNS = 2500 /* of the solver in a stage; past these, only the best parents are extended */
};

static const bref_card_causes *const TABLES[] = {&BREF_UNKNOWN_CAUSES, &BREF_DRAG_CAUSES,
                                                 &BREF_AIR_CAUSES,     &BREF_SIGHT_CAUSES,
                                                 &BREF_UNIT_CAUSES,    &BREF_WINDAGE_CAUSES};

typedef struct search {
    bref_card_sample *sample;
    unsigned stage;
    unsigned unmet; /* earlier stages that nothing met */
    bref_card_answers met, nearest;
    bref_card_answers named; /* the two best that a named cause makes of the first parent */
    double first_misfit;     /* that parent's */
} search;

static void file_away(search *job, const bref_card_hypothesis *hypothesis, size_t most_near)
{
    if (hypothesis->fits) {
        bref_card_keep(&job->met, BREF_MAX_ANSWERS, hypothesis);
    } else if (isfinite(hypothesis->misfit)) {
        bref_card_keep(&job->nearest, most_near, hypothesis);
    }
}

/* Beside a smooth function that could take its place, a cause would keep any value. */
static bool hides(const bref_card_term *unknown, const bref_card_term *other)
{
    const bool both_bend_drag = unknown->cause->stages & other->cause->stages & STAGE_SPEED &&
                                other->stage != STAGE_WINDAGE;
    return unknown->cause->kind == CAUSE_IS_UNKNOWN && other->cause->kind != CAUSE_IS_PLAIN &&
           other->cause->kind != CAUSE_IS_COARSENESS &&
           (unknown->stage == other->stage || both_bend_drag);
}

static bool exclude_each_other(const bref_card_term *a, const bref_card_term *b)
{
    const bref_card_cause *first = a->cause;
    const bref_card_cause *second = b->cause;

    /* A flight that has been levelled has no slope to be viewed from. */
    const bool both_of_slope = first->needs[0] == HAS_INCLINE && second->needs[0] == HAS_INCLINE &&
                               (first->name == CAUSE_INCLINE || second->name == CAUSE_INCLINE);

    return first == second || both_of_slope || (first->key && first->key == second->key) ||
           (first->change && first->change == second->change && first->key == second->key) ||
           (first->read && first->read == second->read && first->stages & second->stages) ||
           (first->drag && second->drag) || hides(a, b) || hides(b, a);
}

static bool may_add(const search *job, const bref_card_hypothesis *parent,
                    const bref_card_term *term)
{
    const bref_card_cause *cause = term->cause;
    const bref_card_facts *facts = &job->sample->facts;
    const unsigned earlier = job->sample->stages & ~job->stage;
    const bool changes_flight = cause->stages & STAGE_SPEED && cause->kind != CAUSE_IS_COARSENESS;
    /* Without the flight's own speeds, nothing can be measured from it. */
    const bool lacks_flight =
        job->unmet & STAGE_SPEED &&
        (changes_flight || (cause->fitted && cause->kind != CAUSE_IS_UNKNOWN));
    /* What the other columns have not shown of the drag, the windage will not. */
    const bool is_settled =
        job->stage == STAGE_WINDAGE && earlier && changes_flight && cause->name != CAUSE_WIND;
    bool allowed = parent->count < BREF_MAX_TERMS && cause->stages & job->stage && !lacks_flight &&
                   !is_settled &&
                   !(facts->card->aims_each_row && cause->read && cause->name != CAUSE_UNITS &&
                     cause->kind != CAUSE_IS_UNKNOWN) &&
                   bref_card_cause_applies(cause, facts);

    for (size_t k = 0; allowed && k < parent->count; k++) {
        allowed = !exclude_each_other(&parent->terms[k], term);
    }
    return allowed;
}

/* Whether a hypothesis of this complexity could still come within `margin` of the best. */
static bool could_compete(const search *job, double complexity, double margin)
{
    const bref_card_hypothesis *best = &job->met.list[0];
    return job->met.count == 0 || complexity < best->complexity + fmax(best->misfit, 0) + margin;
}

static void extend(search *job, const bref_card_hypothesis *parent, bool is_first)
{
    const double margin = is_first ? FORGOTTEN : BREF_CARD_TIE;

    if (is_first) {
        job->first_misfit = parent->misfit;
    }
    for (size_t t = 0; t < BREF_COUNT(TABLES); t++) {
        for (size_t i = 0; i < TABLES[t]->count; i++) {
            const bref_card_cause *cause = &TABLES[t]->rows[i];
            const bref_card_term term = bref_card_term_of(cause, job->stage);
            if (!may_add(job, parent, &term) ||
                !could_compete(job, parent->complexity + cause->cost, margin)) {
                continue;
            }
            bref_card_hypothesis child = *parent;
            child.terms[child.count++] = term;
            bref_card_fit(job->sample, &child);
            if (parent->misfit > FAR_MISFIT && child.misfit < NEAR_SHARE * parent->misfit) {
                bref_card_measure_conventions(job->sample, &child);
                bref_card_fit(job->sample, &child);
            }
            if (is_first && cause->kind <= CAUSE_IS_PLAIN) {
                bref_card_keep(&job->named, 2, &child);
            }
            if (child.misfit < parent->misfit - LEAST_GAIN) {
                file_away(job, &child, BEAM_WIDTH);
            }
        }
    }
}

/* Those of the earlier answers that do not meet this stage become its parents. So does the
 * scenario's own shot, in case the earlier stages misled. */
static void refit(search *job, const bref_card_answers *earlier, const bref_card_hypothesis *start)
{
    job->met.count = job->nearest.count = job->named.count = 0;
    for (size_t i = 0; i <= earlier->count; i++) {
        bref_card_hypothesis hypothesis = i < earlier->count ? earlier->list[i] : *start;
        bref_card_fit(job->sample, &hypothesis);
        file_away(job, &hypothesis, i < earlier->count ? BREF_MAX_ANSWERS - 1 : BREF_MAX_ANSWERS);
    }
}

static unsigned names_in_doubt(const bref_card_answers *answers)
{
    const bref_card_hypothesis *best = answers->list;
    unsigned names = answers->doubted;

    for (const bref_card_term *term = best->terms; term < best->terms + best->count; term++) {
        if (bref_card_is_named(term) && !bref_card_is_established(answers, term)) {
            names |= 1U << term->cause->name;
        }
    }
    return names;
}

static size_t count_added(const bref_card_hypothesis *hypothesis, unsigned stage)
{
    size_t count = 0;
    for (size_t k = 0; k < hypothesis->count; k++) {
        count += hypothesis->terms[k].stage == stage;
    }
    return count;
}

/* An earlier doubt stays unless each of its sides was given the same chance here. */
static void run_stage(search *job, const bref_card_answers *earlier,
                      const bref_card_hypothesis *start)
{
    const size_t last_run = job->sample->flight.runs + MOST_RUNS;
    bool is_even = true;

    refit(job, earlier, start);
    for (int added = 0; added < MOST_ADDED; added++) {
        const bref_card_answers parents = job->nearest;
        job->nearest.count = 0;
        for (size_t i = 0; i < parents.count; i++) {
            const bool is_first = added == 0 && i == 0;
            if (i == 0 || job->sample->flight.runs < last_run) {
                extend(job, &parents.list[i], is_first);
            } else if (added == 0) {
                is_even = false;
            }
        }
    }
    while (job->met.count > 1 && bref_card_score(&job->met.list[job->met.count - 1]) >
                                     bref_card_score(&job->met.list[0]) + FORGOTTEN) {
        job->met.count--;
    }
    is_even = is_even && count_added(&job->met.list[0], job->stage) < MOST_ADDED;
    job->met.doubted = is_even ? earlier->doubted : names_in_doubt(earlier);
}

/* Whether this stage's columns are the scenario's own, though the earlier ones pointed to a cause
 * that would have moved them. Those earlier columns are then simply misprinted. */
static bool denies(search *job, const bref_card_answers *earlier, const bref_card_hypothesis *start)
{
    const unsigned stages = job->sample->stages;
    bref_card_hypothesis trial = *start;

    if (earlier->list[0].count == start->count) {
        return false;
    }

    job->sample->stages = job->stage;
    bref_card_fit(job->sample, &trial);
    bool denied = trial.fits;
    job->sample->stages = stages;
    for (size_t i = 0; denied && i < earlier->count; i++) {
        trial = earlier->list[i];
        bref_card_fit(job->sample, &trial);
        denied = !trial.fits;
    }
    return denied;
}

/* Where nothing meets the offsets, a plain cause without a number still stands if it leaves a tenth
 * of their gap, and a third of what any other cause leaves. */
static bool has_plain_winner(const search *job)
{
    const bref_card_hypothesis *best = job->named.list;

    const size_t fewest_rows = 4;

    if (job->stage < STAGE_PATH || job->named.count < 2 || job->sample->count < fewest_rows) {
        return false;
    }
    const bref_card_cause *cause = best->terms[best->count - 1].cause;
    return cause->kind == CAUSE_IS_PLAIN && !cause->fitted &&
           100 * best->misfit < job->first_misfit && 9 * best->misfit < best[1].misfit;
}

void bref_card_search(bref_card_sample *sample, const bref_card_hypothesis *start,
                      bref_card_answers *out)
{
    search job = {.sample = sample};
    unsigned present = 0;

    for (bref_card_quantity quantity = 0; quantity < CARD_QUANTITIES; quantity++) {
        present |= bref_card_stage_of(sample, quantity);
    }
    *out = (bref_card_answers){.count = 1, .list = {*start}};
    bref_card_measure_conventions(sample, start);
    for (job.stage = STAGE_SPEED; job.stage <= STAGE_WINDAGE; job.stage <<= 1) {
        if (!(present & job.stage)) {
            continue;
        }
        sample->stages = out->stages | job.stage;
        if (job.stage != STAGE_WINDAGE && denies(&job, out, start)) {
            *out = (bref_card_answers){.count = 1, .list = {*start}};
            sample->stages = job.stage;
            bref_card_measure_conventions(sample, start);
        }
        run_stage(&job, out, start);
        if (job.met.count > 0) {
            *out = job.met;
            out->stages = sample->stages;
        } else {
            job.unmet |= job.stage;
            if (has_plain_winner(&job)) {
                *out =
                    (bref_card_answers){1, {job.named.list[0]}, out->stages, names_in_doubt(out)};
            }
        }
    }
    sample->stages = out->stages;
}
