#include "diagnose/ledger.h"

static const double MOST_COST = 4.3;
static const double SAME_COST = 0.01;

void bref_ledger_start(bref_ledger *ledger, const bref_evidence_set *evidence)
{
    ledger->evidence = evidence;
    ledger->nearest.misfit = INFINITY;
    bref_hypothesis_reset(evidence->suspects, &ledger->nearest.hypothesis, 0);
}

bool bref_trial_is_loose(const bref_evidence_set *evidence, const bref_trial *trial)
{
    return evidence->grain != GRAIN_COARSE && trial->fine > (evidence->grain == GRAIN_FINE ? 1 : 5);
}

/* One more cause is a fair price for a fit that is not loose. */
static double price(const bref_evidence_set *evidence, const bref_trial *trial)
{
    return trial->cost + (bref_trial_is_loose(evidence, trial) ? 1.3 : 0);
}

double bref_merit(double cost, double misfit)
{
    return cost + log(fmax(misfit, 0.3) / 0.3) / log(5);
}

double bref_ledger_budget(const bref_ledger *ledger)
{
    if (*ledger->evidence->allowance < 0) {
        return -1;
    }

    return ledger->best ? fmin(price(ledger->evidence, ledger->best) + 0.1, MOST_COST) : MOST_COST;
}

static bool same_causes(const bref_hypothesis *a, const bref_hypothesis *b)
{
    bool same = a->causes == b->causes;
    for (bref_choice choice = CHOICE_FIRST_TICK; choice < CHOICE_COUNT; choice++) {
        same = same && (choice == CHOICE_CAP ? !a->choice[choice] == !b->choice[choice]
                                             : a->choice[choice] == b->choice[choice]);
    }
    return same;
}

static bool is_better(const bref_ledger *ledger, const bref_trial *trial, const bref_trial *other)
{
    const double gap = price(ledger->evidence, trial) - price(ledger->evidence, other);
    return gap < -SAME_COST || (gap < SAME_COST && trial->misfit < 0.99 * other->misfit);
}

/* Keeps the best trial for each set of causes. */
static void enter(bref_ledger *ledger, const bref_trial *trial)
{
    bref_trial *slot = ledger->accepted;
    while (slot < ledger->accepted + ledger->accepted_count &&
           !same_causes(&slot->hypothesis, &trial->hypothesis)) {
        slot++;
    }
    const bool fresh = slot == ledger->accepted + ledger->accepted_count;
    if (fresh ? ledger->accepted_count == BREF_MAX_ACCEPTED : !is_better(ledger, trial, slot)) {
        return;
    }
    if (!ledger->best || is_better(ledger, trial, ledger->best)) {
        ledger->best = slot;
        ledger->unproven = true;
    }
    ledger->accepted_count += fresh;
    *slot = *trial;
}

bref_trial bref_ledger_try(bref_ledger *ledger, const bref_hypothesis *hypothesis)
{
    const bref_trial trial = bref_evidence_fit(ledger->evidence, hypothesis, NULL);
    if (bref_merit(trial.cost, trial.misfit) <
        bref_merit(ledger->nearest.cost, ledger->nearest.misfit)) {
        ledger->nearest = trial;
    }
    /* A cause that merely takes up some of float32's rounding has not earned its place. */
    const bool halfway = ledger->best && bref_trial_is_loose(ledger->evidence, ledger->best) &&
                         trial.cost > ledger->best->cost + 0.5 && trial.fine > 1;
    if (trial.coarse <= 1 && !halfway &&
        (!ledger->best ||
         price(ledger->evidence, &trial) <= price(ledger->evidence, ledger->best) + 0.3)) {
        enter(ledger, &trial);
    }
    return trial;
}

/* Fits a hypothesis that has lost a cause: under each scheme, and with each other cause instead. */
static void try_replacements(bref_ledger *ledger, bref_hypothesis less, unsigned lost)
{
    const bref_suspects *suspects = ledger->evidence->suspects;
    if (!bref_hypothesis_applies(suspects, &less)) {
        return;
    }
    bref_ledger_try(ledger, &less);
    for (int rule = 0; rule < suspects->options[CHOICE_RULE]; rule++) {
        const bref_candidate *candidate = &suspects->candidates[rule];
        /* Substeps look like another launch. */
        const bool split =
            lost & (BIT(PARAM_SPEED) | BIT(PARAM_ELEVATION)) && candidate->rank == RANK_RARE &&
            candidate->rule.scheme <= SCHEME_TRAPEZOID && candidate->rule.substeps <= 5;
        const int ways = split ? 1 : candidate->rank == RANK_SCHEME ? 2 : 0;
        for (int way = 0; way < ways; way++) {
            bref_hypothesis other = less;
            other.choice[CHOICE_RULE] = rule;
            other.choice[CHOICE_INTERPOLATION] ^= way;
            if (bref_hypothesis_applies(suspects, &other)) {
                bref_ledger_try(ledger, &other);
            }
        }
    }
    const unsigned spare =
        suspects->possible & ~(less.causes | lost | bref_hypothesis_implied(suspects, &less));
    for (bref_param param = 0; param < PARAM_CAP; param++) {
        bref_hypothesis other = less;
        other.causes |= BIT(param);
        if (spare & BIT(param) &&
            bref_hypothesis_cost(suspects, &other) <= bref_ledger_budget(ledger)) {
            bref_ledger_try(ledger, &other);
        }
    }
}

void bref_ledger_simplify(bref_ledger *ledger)
{
    while (ledger->unproven) {
        const bref_hypothesis done = ledger->best->hypothesis;
        ledger->unproven = false;
        for (bref_choice choice = CHOICE_ORDER; choice < CHOICE_COUNT; choice++) {
            bref_hypothesis less = done;
            less.choice[choice] = 0;
            if (done.choice[choice]) {
                try_replacements(ledger, less, 0);
            }
        }
        for (bref_param param = 0; param < PARAM_CAP; param++) {
            bref_hypothesis less = done;
            less.causes &= ~BIT(param);
            if (done.causes & BIT(param)) {
                try_replacements(ledger, less, BIT(param));
            }
        }
    }
}

bool bref_trial_ties(const bref_evidence_set *evidence, const bref_explanation *explanation,
                     const bref_trial *trial)
{
    const bref_trial *best = &explanation->best;
    if (!explanation->found) {
        return trial->misfit <= 1.1 * best->misfit;
    }
    return trial->coarse <= 1 &&
           (bref_trial_is_loose(evidence, best) || !bref_trial_is_loose(evidence, trial) ||
            trial->fine < 10 * best->fine);
}

void bref_ledger_close(const bref_ledger *ledger, bref_explanation *out)
{
    *out = (bref_explanation){.found = ledger->best != NULL,
                              .best = ledger->best ? *ledger->best : ledger->nearest};
    for (size_t i = 0; i < ledger->accepted_count && out->rival_count < BREF_MAX_RIVALS; i++) {
        const bref_trial *trial = &ledger->accepted[i];
        if (trial != ledger->best && trial->cost < out->best.cost + 0.25 &&
            bref_trial_ties(ledger->evidence, out, trial)) {
            out->rivals[out->rival_count++] = *trial;
        }
    }
}
