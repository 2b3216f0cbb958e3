/* A node is one set of choices. All its parameters are fitted at once; the tangent there foretells
 * which few causes will do, and those are fitted in earnest. The search moves from the most
 * promising node to those that differ from it in one choice. */
#include "diagnose/explain.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 512,
    ENOUGH_NODES = 170,
    MAX_EXPANSIONS = 5,
    MOST_CAUSES = 3,
    SHORTLIST = 2,
    SWEEPS = 3
};
typedef struct node {
    bref_hypothesis fitted;   /* with every cause */
    bref_hypothesis simplest; /* the causes that give `merit` */
    double merit, misfit;     /* the second with every cause */
    bool expanded, swept;
} node;

typedef struct search {
    bref_ledger ledger;
    const bref_suspects *suspects;
    size_t node_count;
    node nodes[MAX_NODES];
} search;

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
        const double misfit = bref_tangent_restrict(state->ledger.evidence, tangent, causes, &few);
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
            misfit = bref_ledger_try(&state->ledger, few).misfit;
        }
        note_merit(at, few, bref_merit(bref_hypothesis_cost(state->suspects, few), misfit));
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
    if (cost > bref_ledger_budget(&state->ledger) || state->node_count == MAX_NODES ||
        !bref_hypothesis_applies(suspects, &hypothesis) || is_known(state, &hypothesis)) {
        return;
    }
    node *at = &state->nodes[state->node_count++];
    *at = (node){hypothesis, hypothesis, INFINITY, INFINITY, false, false};
    if (cost + 1 > bref_ledger_budget(&state->ledger)) {
        note_merit(at, &hypothesis,
                   bref_merit(cost, bref_ledger_try(&state->ledger, &hypothesis).misfit));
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
    const bref_trial whole = bref_evidence_fit(state->ledger.evidence, &hypothesis, &tangent);
    at->fitted = whole.hypothesis;
    at->misfit = whole.misfit;
    for (int size = 0; size <= MOST_CAUSES && cost + size <= bref_ledger_budget(&state->ledger);
         size++) {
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
    for (node *at = state->nodes; state->ledger.best && at < state->nodes + state->node_count;
         at++) {
        if (!at->expanded && !memcmp(at->fitted.choice, state->ledger.best->hypothesis.choice,
                                     sizeof at->fitted.choice)) {
            return at;
        }
    }
    const bref_trial *best = state->ledger.best;
    const bool settled =
        best && best->cost < 2.5 && !bref_trial_is_loose(state->ledger.evidence, best);
    const bool weary =
        expansions >= (best ? 2 : MAX_EXPANSIONS) || state->node_count >= ENOUGH_NODES;
    return settled || weary ? NULL : most_promising(state, true);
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

/* The misfit of a rule with no fault; infinite if it is not worth trying. */
static double try_rule(search *state, int rule, int habits)
{
    bref_hypothesis plain = {
        .choice = {
            rule, [CHOICE_GRAVITY_FIRST] = habits & 1, [CHOICE_INTERPOLATION] = habits >> 1}};
    if (!bref_hypothesis_applies(state->suspects, &plain) ||
        bref_hypothesis_cost(state->suspects, &plain) > bref_ledger_budget(&state->ledger)) {
        return INFINITY;
    }
    bref_hypothesis_guess(state->suspects, &plain);
    return bref_ledger_try(&state->ledger, &plain).misfit;
}

/* Most logs have no fault: each rule as it is, then with the habits that are no finding, then in
 * substeps. If substeps are the answer, two of them at least halve their scheme's misfit. */
static void try_plain(search *state)
{
    const bref_suspects *suspects = state->suspects;
    double unsplit[SCHEME_RK4 + 1] = {0};
    bool hopeless[SCHEME_RK4 + 1] = {false};

    for (int habits = 0; habits < 4; habits++) {
        for (int i = 0; i < suspects->options[CHOICE_RULE]; i++) {
            const bref_candidate *candidate = &suspects->candidates[i];
            if (habits == 0 ? candidate->rank != RANK_RARE : candidate->rank == RANK_SCHEME) {
                const double misfit = try_rule(state, i, habits);
                if (habits == 0 && candidate->rank == RANK_SCHEME &&
                    candidate->rule.scheme <= SCHEME_RK4) {
                    unsplit[candidate->rule.scheme] = fmax(unsplit[candidate->rule.scheme], misfit);
                }
            }
        }
    }
    for (int i = 0; i < suspects->options[CHOICE_RULE]; i++) {
        const bref_rule *rule = &suspects->candidates[i].rule;
        if (suspects->candidates[i].rank == RANK_RARE && !hopeless[rule->scheme]) {
            const double misfit = try_rule(state, i, 0);
            hopeless[rule->scheme] =
                rule->substeps == 2 && misfit > 0.8 * unsplit[rule->scheme] + 1;
        }
    }
}

/* Each choice on top of `base`, under each scheme. With nothing to fit, that is a replay each. */
static void try_single_choices(search *state, bref_hypothesis base)
{
    const bref_suspects *suspects = state->suspects;
    base.causes = 0;
    base.choice[CHOICE_RULE] = 0;
    const double most = bref_hypothesis_cost(suspects, &base) + 0.99;
    for (bref_choice choice = CHOICE_FIRST_TICK; choice < CHOICE_COUNT; choice++) {
        for (int option = 1; option < suspects->options[choice] && !base.choice[choice]; option++) {
            for (int rule = 0; rule < suspects->options[CHOICE_RULE]; rule++) {
                bref_hypothesis single = base;
                single.choice[CHOICE_RULE] = rule;
                single.choice[choice] = option;
                if (suspects->candidates[rule].rank == RANK_SCHEME &&
                    bref_hypothesis_applies(suspects, &single) &&
                    bref_hypothesis_cost(suspects, &single) < most) {
                    bref_hypothesis_guess(suspects, &single);
                    bref_ledger_try(&state->ledger, &single);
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
    if (bref_ledger_budget(&state->ledger) < 0.8) {
        return;
    }
    try_single_choices(state, (bref_hypothesis){0});
    visit(state, state->ledger.nearest.hypothesis);
    const int unit = evident_unit(suspects);
    seed(state, CHOICE_FIRST_TICK, 0, unit);
    seed(state, CHOICE_FIRST_TICK, 0, 0);
    if (suspects->tick > 0) { /* these two make one scheme look like another */
        seed(state, CHOICE_FIRST_TICK, BREF_FIRST_MOVE_ONLY, unit);
        seed(state, CHOICE_CAP, CAP_EACH_TICK, unit);
    }
    for (int expansions = 0; (from = next_node(state, expansions)); expansions++) {
        expand(state, from);
        bref_ledger_simplify(&state->ledger);
        if (expansions == 1 && bref_ledger_budget(&state->ledger) > 2.5) {
            visit_substeps(state);
        }
    }
    /* Last, two choices that hide each other. */
    for (int quirk = 0; quirk <= BREF_FIRST_NO_GRAVITY && bref_ledger_budget(&state->ledger) > 2.5;
         quirk++) {
        const bref_hypothesis odd = {.choice[CHOICE_FIRST_TICK] = suspects->tick > 0 ? quirk : 0};
        try_single_choices(state, quirk ? odd : state->ledger.nearest.hypothesis);
    }
}

bref_status bref_explain(const bref_evidence_set *evidence, bref_explanation *out, bref_error *err)
{
    search *state = calloc(1, sizeof *state);
    if (!state) {
        return bref_fail_memory(err);
    }
    state->suspects = evidence->suspects;
    bref_ledger_start(&state->ledger, evidence);
    explore(state);
    if (!state->ledger.best && state->node_count > 0) {
        bref_ledger_try(&state->ledger, &most_promising(state, false)->simplest);
        bref_ledger_simplify(&state->ledger);
    }
    bref_ledger_close(&state->ledger, out);
    free(state);
    return BREF_OK;
}
