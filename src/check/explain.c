/* A node is one set of choices. All its parameters are fitted at once; the tangent there foretells
 * which few causes will do, and those are fitted in earnest. The search moves from the most
 * promising node to those that differ from it in one choice. */
#include "check/explain.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 512,
    MAX_ACCEPTED = 256,
    MAX_EXPANSIONS = 5,
    MOST_CAUSES = 3,
    SHORTLIST = 2,
    SWEEPS = 3
};
static const double MOST_COST = 4.3;
static const double SAME_COST = 0.01;

typedef struct node {
    bref_hypothesis fitted;   /* with every cause */
    bref_hypothesis simplest; /* the causes that give `merit` */
    double merit, misfit;     /* the second with every cause */
    bool expanded, swept;
} node;

typedef struct search {
    const bref_evidence_set *evidence;
    const bref_suspects *suspects;
    size_t node_count, accepted_count;
    node nodes[MAX_NODES];
    bref_trial accepted[MAX_ACCEPTED];
    const bref_trial *best; /* NULL, or one of those */
    bool unproven;          /* the best has changed since it was simplified */
    bref_trial nearest;     /* of all that were fitted, by merit */
} search;

/* Whether a trial leans on float32's rounding, of which the digits give no proof. */
static bool is_loose(const bref_evidence_set *evidence, const bref_trial *trial)
{
    return evidence->grain != GRAIN_COARSE && trial->fine > (evidence->grain == GRAIN_FINE ? 1 : 5);
}

/* One more cause is a fair price for a fit that is not loose. */
static double price(const bref_evidence_set *evidence, const bref_trial *trial)
{
    return trial->cost + (is_loose(evidence, trial) ? 1.3 : 0);
}

/* Short of an explanation, a cause is worth its place if it cuts the misfit fivefold. */
static double merit_of(double cost, double misfit)
{
    return cost + log(fmax(misfit, 0.3) / 0.3) / log(5);
}

static double budget(const search *state)
{
    return state->best ? fmin(price(state->evidence, state->best) + 0.1, MOST_COST) : MOST_COST;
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

static bool is_better(const search *state, const bref_trial *trial, const bref_trial *other)
{
    const double gap = price(state->evidence, trial) - price(state->evidence, other);
    return gap < -SAME_COST || (gap < SAME_COST && trial->misfit < 0.99 * other->misfit);
}

/* Keeps the best trial for each set of causes. */
static void accept(search *state, const bref_trial *trial)
{
    bref_trial *slot = state->accepted;
    while (slot < state->accepted + state->accepted_count &&
           !same_causes(&slot->hypothesis, &trial->hypothesis)) {
        slot++;
    }
    const bool fresh = slot == state->accepted + state->accepted_count;
    if (fresh ? state->accepted_count == MAX_ACCEPTED : !is_better(state, trial, slot)) {
        return;
    }
    if (!state->best || is_better(state, trial, state->best)) {
        state->best = slot;
        state->unproven = true;
    }
    state->accepted_count += fresh;
    *slot = *trial;
}

static bref_trial consider(search *state, const bref_hypothesis *hypothesis)
{
    const bref_trial trial = bref_evidence_fit(state->evidence, hypothesis, NULL);
    if (merit_of(trial.cost, trial.misfit) < merit_of(state->nearest.cost, state->nearest.misfit)) {
        state->nearest = trial;
    }
    /* A cause that merely takes up some of float32's rounding has not earned its place. */
    const bool halfway = state->best && is_loose(state->evidence, state->best) &&
                         trial.cost > state->best->cost + 0.5 && trial.fine > 1;
    if (trial.coarse <= 1 && !halfway &&
        (!state->best || price(state->evidence, &trial) <= budget(state) + 0.2)) {
        accept(state, &trial);
    }
    return trial;
}

static void note_merit(node *at, const bref_hypothesis *hypothesis, double merit)
{
    if (merit < at->merit) {
        at->merit = merit;
        at->simplest = *hypothesis;
    }
}

/* Ranks the sets of `size` causes, and fits the first few if they can explain the evidence. */
static void try_causes(search *state, node *at, const bref_trial *whole,
                       const bref_tangent *tangent, int size)
{
    struct {
        bref_hypothesis hypothesis;
        double misfit;
    } list[SHORTLIST + 1];
    int count = 0;

    for (unsigned causes = 0; causes < BIT(PARAM_CAP); causes++) {
        if (causes & ~at->fitted.causes || __builtin_popcount(causes) != size) {
            continue;
        }
        bref_hypothesis few = at->fitted;
        const double misfit = bref_tangent_restrict(state->evidence, tangent, causes, &few);
        int place = count;
        for (; place > 0 && misfit < list[place - 1].misfit; place--) {
            list[place] = list[place - 1];
        }
        list[place].hypothesis = few;
        list[place].misfit = misfit;
        count += count < SHORTLIST;
    }
    for (int i = 0; i < count; i++) {
        const bref_hypothesis *few = &list[i].hypothesis;
        double misfit = list[i].misfit;
        if (whole->coarse < 3 && (size == 0 || misfit < 30 * fmax(whole->misfit, 1))) {
            misfit = consider(state, few).misfit;
        }
        note_merit(at, few, merit_of(bref_hypothesis_cost(state->suspects, few), misfit));
    }
}

static bool is_known(const search *state, const bref_hypothesis *hypothesis)
{
    for (size_t i = 0; i < state->node_count; i++) {
        if (!memcmp(state->nodes[i].fitted.choice, hypothesis->choice, sizeof hypothesis->choice)) {
            return true;
        }
    }
    return false;
}

static void visit(search *state, bref_hypothesis hypothesis)
{
    const bref_suspects *suspects = state->suspects;
    hypothesis.causes = 0;
    const double cost = bref_hypothesis_cost(suspects, &hypothesis);
    if (cost > budget(state) || state->node_count == MAX_NODES ||
        !bref_hypothesis_applies(suspects, &hypothesis) || is_known(state, &hypothesis)) {
        return;
    }
    node *at = &state->nodes[state->node_count++];
    *at = (node){hypothesis, hypothesis, INFINITY, INFINITY, false, false};
    if (cost + 1 > budget(state)) {
        note_merit(at, &hypothesis, merit_of(cost, consider(state, &hypothesis).misfit));
        return;
    }
    bref_tangent tangent;
    hypothesis.causes = suspects->possible & ~bref_hypothesis_implied(suspects, &hypothesis) &
                        ~(hypothesis.choice[CHOICE_WIND] ? BIT(PARAM_WIND) : 0);
    /* Unless the log shows the launch, a cap hides its speed, and a fit of both goes astray. */
    if (hypothesis.choice[CHOICE_CAP] && suspects->seen_speed < 1.1 * suspects->top_speed &&
        suspects->seen_speed * BREF_LOG_UNITS[hypothesis.choice[CHOICE_UNITS]].size <
            0.99 * suspects->speed) {
        hypothesis.causes &= ~BIT(PARAM_SPEED);
    }
    const bref_trial whole = bref_evidence_fit(state->evidence, &hypothesis, &tangent);
    at->fitted = whole.hypothesis;
    at->misfit = whole.misfit;
    for (int size = 0; size <= MOST_CAUSES && cost + size <= budget(state); size++) {
        try_causes(state, at, &whole, &tangent, size);
    }
}

static void visit_changed(search *state, const node *from, bref_choice choice, int option)
{
    const bref_suspects *suspects = state->suspects;
    bref_hypothesis next = from->fitted;

    next.choice[choice] = option;
    if (choice == CHOICE_RULE && !bref_hypothesis_applies(suspects, &next)) {
        next.choice[CHOICE_ORDER] *= next.choice[CHOICE_ORDER] != ORDER_DAMPING_FIRST &&
                                     suspects->candidates[option].rank != RANK_OTHER;
        next.choice[CHOICE_GRAVITY_FIRST] = 0;
    }
    if (suspects->tick > 0 && suspects->candidates[next.choice[CHOICE_RULE]].exact &&
        !bref_hypothesis_applies(suspects, &next)) {
        next.choice[CHOICE_RULE] = bref_candidate_of(suspects, &(bref_rule){.scheme = SCHEME_RK4});
    }
    if (choice >= CHOICE_CAP || from->misfit > 1e4) { /* the fit has far to go, or is astray */
        bref_hypothesis_guess(suspects, &next);
    }
    visit(state, next);
}

static void visit_rules(search *state, node *from, bref_rank rank)
{
    from->swept = true;
    for (int rule = 0; rule < state->suspects->options[CHOICE_RULE]; rule++) {
        if (state->suspects->candidates[rule].rank == rank) {
            visit_changed(state, from, CHOICE_RULE, rule);
        }
    }
}

/* Rules that fit alike, as the engines' do without a damping, have the same neighbours. */
static bool is_spent(const search *state, const node *at)
{
    const size_t others = sizeof at->fitted.choice - CHOICE_FIRST_TICK * sizeof(int);
    for (const node *done = state->nodes; done < state->nodes + state->node_count; done++) {
        if (done->expanded && fabs(done->merit - at->merit) < 0.25 &&
            !memcmp(done->fitted.choice + CHOICE_FIRST_TICK, at->fitted.choice + CHOICE_FIRST_TICK,
                    others)) {
            return true;
        }
    }
    return false;
}

static node *most_promising(search *state, bool fresh)
{
    node *found = NULL;
    for (node *at = state->nodes; at < state->nodes + state->node_count; at++) {
        if ((!found || at->merit < found->merit) &&
            !(fresh && (at->expanded || is_spent(state, at)))) {
            found = at;
        }
    }
    return found;
}

/* They are slow to replay: first a few of each first-order scheme, then more of one that helps. */
static void visit_substeps(search *state)
{
    const bref_candidate *candidates = state->suspects->candidates;
    for (int pass = 0; pass < 2; pass++) {
        const node *from = most_promising(state, false);
        const bref_candidate *own = &candidates[from->fitted.choice[CHOICE_RULE]];
        for (int i = 0; i < state->suspects->options[CHOICE_RULE]; i++) {
            const bref_rule *rule = &candidates[i].rule;
            const bool due = pass == 0 ? rule->scheme <= SCHEME_TRAPEZOID && rule->substeps <= 4
                                       : own->rule.substeps > 1 && rule->scheme == own->rule.scheme;
            if (candidates[i].rank == RANK_RARE && due) {
                visit_changed(state, from, CHOICE_RULE, i);
            }
        }
    }
}

/* A wrong rule can mask a right choice, so those that help most are tried under every scheme. */
static void expand(search *state, node *from)
{
    from->expanded = true;
    visit_rules(state, from, RANK_SCHEME);
    visit_rules(state, from, RANK_OTHER);
    node *const first = state->nodes + state->node_count;
    for (bref_choice choice = CHOICE_RULE + 1; choice < CHOICE_COUNT; choice++) {
        for (int option = 0; option < state->suspects->options[choice]; option++) {
            visit_changed(state, from, choice, option);
        }
    }
    const node *const end = state->nodes + state->node_count;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        node *helpful = NULL;
        for (node *at = first; at < end; at++) {
            if (!at->swept && at->misfit < (helpful ? helpful->misfit : 0.95 * from->misfit)) {
                helpful = at;
            }
        }
        if (helpful) {
            visit_rules(state, helpful, RANK_SCHEME);
        }
    }
}

/* The node of the best explanation until that is expanded; then, unless it is cheap, any other. */
static node *next_node(search *state, int expansions)
{
    for (node *at = state->nodes; state->best && at < state->nodes + state->node_count; at++) {
        if (!at->expanded &&
            !memcmp(at->fitted.choice, state->best->hypothesis.choice, sizeof at->fitted.choice)) {
            return at;
        }
    }
    const bool settled =
        state->best && state->best->cost < 2.5 && !is_loose(state->evidence, state->best);
    /* Most searches end within half of this many nodes. */
    const size_t enough = 170;
    return state->node_count < enough && expansions < (settled       ? 0
                                                       : state->best ? 2
                                                                     : MAX_EXPANSIONS)
               ? most_promising(state, true)
               : NULL;
}

/* The unit in which the log starts at about the scenario's speed; 0 if there is none. */
static int evident_unit(const bref_suspects *suspects)
{
    for (int unit = 0; unit < suspects->options[CHOICE_UNITS]; unit++) {
        if (fabs(suspects->seen_speed * BREF_LOG_UNITS[unit].size - suspects->speed) <
            0.03 * suspects->speed) {
            return unit;
        }
    }
    return 0;
}

/* Every scheme that is unlike the others, with one choice made. */
static void seed(search *state, bref_choice choice, int option, int unit)
{
    const bref_suspects *suspects = state->suspects;
    for (int rule = 0; rule < suspects->options[CHOICE_RULE]; rule++) {
        const bref_candidate *candidate = &suspects->candidates[rule];
        bref_hypothesis hypothesis = {.choice = {rule}};
        if (candidate->rank == RANK_SCHEME &&
            (rule == 0 || candidate->rule.scheme <= SCHEME_MIDPOINT)) {
            hypothesis.choice[choice] = option;
            hypothesis.choice[CHOICE_UNITS] = unit;
            bref_hypothesis_guess(suspects, &hypothesis);
            visit(state, hypothesis);
        }
    }
}

/* Fits a hypothesis that has lost a cause: under each scheme, and with each other cause instead. */
static void try_replacements(search *state, bref_hypothesis less, unsigned lost)
{
    const bref_suspects *suspects = state->suspects;
    if (!bref_hypothesis_applies(suspects, &less)) {
        return;
    }
    consider(state, &less);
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
                consider(state, &other);
            }
        }
    }
    const unsigned spare =
        suspects->possible & ~(less.causes | lost | bref_hypothesis_implied(suspects, &less));
    for (bref_param param = 0; param < PARAM_CAP; param++) {
        bref_hypothesis other = less;
        other.causes |= BIT(param);
        if (spare & BIT(param) && bref_hypothesis_cost(suspects, &other) <= budget(state)) {
            consider(state, &other);
        }
    }
}

/* The tangent can mislead, so each part of the best explanation must show that it is needed. */
static void simplify(search *state)
{
    while (state->unproven) {
        const bref_hypothesis done = state->best->hypothesis;
        state->unproven = false;
        for (bref_choice choice = CHOICE_ORDER; choice < CHOICE_COUNT; choice++) {
            bref_hypothesis less = done;
            less.choice[choice] = 0;
            if (done.choice[choice]) {
                try_replacements(state, less, 0);
            }
        }
        for (bref_param param = 0; param < PARAM_CAP; param++) {
            bref_hypothesis less = done;
            less.causes &= ~BIT(param);
            if (done.causes & BIT(param)) {
                try_replacements(state, less, BIT(param));
            }
        }
    }
}

/* Most logs have no fault: each rule as it is, and then with the habits that are no finding. */
static void try_plain(search *state)
{
    const bref_suspects *suspects = state->suspects;
    for (int habits = 0; habits < 5; habits++) {
        for (int rule = 0; rule < suspects->options[CHOICE_RULE]; rule++) {
            const bref_rank rank = suspects->candidates[rule].rank;
            bref_hypothesis plain = {.choice = {rule, [CHOICE_GRAVITY_FIRST] = habits & 1,
                                                [CHOICE_INTERPOLATION] = habits >> 1 & 1}};
            const bool due = habits == 0   ? rank != RANK_RARE
                             : habits == 4 ? rank == RANK_RARE
                                           : rank == RANK_SCHEME;
            if (due && bref_hypothesis_applies(suspects, &plain) &&
                bref_hypothesis_cost(suspects, &plain) <= budget(state)) {
                bref_hypothesis_guess(suspects, &plain);
                consider(state, &plain);
            }
        }
    }
}

/* Each choice alone, under each scheme. With nothing to fit, that is a replay each. */
static void try_single_choices(search *state)
{
    const bref_suspects *suspects = state->suspects;
    for (bref_choice choice = CHOICE_FIRST_TICK; choice < CHOICE_COUNT; choice++) {
        for (int option = 1; option < suspects->options[choice]; option++) {
            for (int rule = 0; rule < suspects->options[CHOICE_RULE]; rule++) {
                bref_hypothesis single = {.choice = {rule}};
                single.choice[choice] = option;
                if (suspects->candidates[rule].rank == RANK_SCHEME &&
                    bref_hypothesis_applies(suspects, &single) &&
                    bref_hypothesis_cost(suspects, &single) < 1) {
                    bref_hypothesis_guess(suspects, &single);
                    consider(state, &single);
                }
            }
        }
    }
}

static void explore(search *state)
{
    const bref_suspects *suspects = state->suspects;
    node *from = NULL;

    try_plain(state);
    if (budget(state) < 0.8) {
        return;
    }
    try_single_choices(state);
    visit(state, state->nearest.hypothesis);
    const int unit = evident_unit(suspects);
    seed(state, CHOICE_FIRST_TICK, 0, unit);
    seed(state, CHOICE_FIRST_TICK, 0, 0);
    if (suspects->tick > 0) { /* these two make one scheme look like another */
        seed(state, CHOICE_FIRST_TICK, BREF_FIRST_MOVE_ONLY, unit);
        seed(state, CHOICE_CAP, CAP_EACH_TICK, unit);
    }
    for (int expansions = 0; (from = next_node(state, expansions)); expansions++) {
        expand(state, from);
        simplify(state);
        if (expansions == 1 && budget(state) > 2.5) {
            visit_substeps(state);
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
    return trial->coarse <= 1 && (is_loose(evidence, best) || !is_loose(evidence, trial));
}

static void collect_rivals(const search *state, bref_explanation *out)
{
    for (size_t i = 0; i < state->accepted_count && out->rival_count < BREF_MAX_RIVALS; i++) {
        const bref_trial *trial = &state->accepted[i];
        bool fresh = !same_causes(&trial->hypothesis, &out->best.hypothesis);
        for (size_t k = 0; k < out->rival_count; k++) {
            fresh = fresh && !same_causes(&trial->hypothesis, &out->rivals[k].hypothesis);
        }
        if (fresh && trial->cost < out->best.cost + 0.25 &&
            bref_trial_ties(state->evidence, out, trial)) {
            out->rivals[out->rival_count++] = *trial;
        }
    }
}

bref_status bref_explain(const bref_evidence_set *evidence, bref_explanation *out, bref_error *err)
{
    search *state = calloc(1, sizeof *state);
    if (!state) {
        return bref_fail_memory(err);
    }
    state->evidence = evidence;
    state->suspects = evidence->suspects;
    state->nearest.misfit = INFINITY;
    bref_hypothesis_reset(state->suspects, &state->nearest.hypothesis, 0);
    explore(state);
    if (!state->best && state->node_count > 0) {
        consider(state, &most_promising(state, false)->simplest);
        simplify(state);
    }
    *out = (bref_explanation){.found = state->best != NULL,
                              .best = state->best ? *state->best : state->nearest};
    collect_rivals(state, out);
    free(state);
    return BREF_OK;
}
