/* Which schemes and engines explain a log. */
#include "diagnose/findings.h"

#include "base/constants.h"

#include <string.h>

typedef enum likelihood { CONTRADICTED, POSSIBLE, LIKELY } likelihood;

/* One digit, or two that end in 5. */
static bool is_round(double value)
{
    const double place = pow(10, floor(log10(fabs(value)))) / 2;
    return value != 0 && fabs(remainder(value, place)) < 3e-4 * fabs(value);
}

static int round_values(const bref_hypothesis *hypothesis)
{
    const double *value = hypothesis->value;
    return (hypothesis->causes & BIT(PARAM_DAMPING) && is_round(value[PARAM_DAMPING])) +
           (hypothesis->causes & BIT(PARAM_GRAVITY) &&
            fabs(remainder(value[PARAM_GRAVITY], 0.01)) < 2e-4);
}

/* An engine's, a round figure well below the scenario's speed, or far below it but not in feet. */
static bool looks_like_a_cap(double speed, double stated)
{
    const bref_rule *rule = NULL;
    bool usual = (fabs(remainder(speed, 10)) < 1e-4 * speed && speed < 0.85 * stated) ||
                 (speed < 0.7 * stated && fabs(speed / stated / BREF_FOOT - 1) > 0.01);
    for (size_t i = 0; (rule = bref_rule_at(i)); i++) {
        usual = usual || (rule->cap_order == BREF_CAP_AT_LAUNCH &&
                          fabs(rule->speed_cap - speed) < 1e-4 * speed);
    }
    return usual && speed < stated;
}

/* A launch that is cut down to a cap and never reaches it again is also just a slower launch. */
static void prefer_cap(const bref_evidence_set *evidence, bref_explanation *explanation)
{
    const bref_suspects *suspects = evidence->suspects;
    const bref_hypothesis *best = &explanation->best.hypothesis;
    const int semi_implicit =
        bref_candidate_of(suspects, &(bref_rule){.scheme = SCHEME_SEMI_IMPLICIT});
    const int rules[] = {semi_implicit, best->choice[CHOICE_RULE]};

    for (int i = 0; i < 4 && best->causes & BIT(PARAM_SPEED) && !best->choice[CHOICE_CAP]; i++) {
        bref_hypothesis capped = *best;
        capped.causes &= ~BIT(PARAM_SPEED);
        capped.choice[CHOICE_RULE] = rules[i / 2];
        capped.choice[CHOICE_CAP] = CAP_EACH_TICK + i % 2;
        capped.value[PARAM_CAP] = best->value[PARAM_SPEED];
        if (!bref_hypothesis_applies(suspects, &capped)) {
            continue;
        }
        const bref_trial trial = bref_evidence_fit(evidence, &capped, NULL);
        if (looks_like_a_cap(trial.hypothesis.value[PARAM_CAP], suspects->speed) &&
            bref_trial_ties(evidence, explanation, &trial)) {
            explanation->rivals[0] = explanation->best;
            explanation->rival_count = 1;
            explanation->best = trial;
        }
    }
}

static void prefer_speed(const bref_suspects *suspects, bref_explanation *explanation)
{
    const bref_trial best = explanation->best;
    for (size_t i = 0; i < explanation->rival_count && best.hypothesis.choice[CHOICE_CAP]; i++) {
        const bref_hypothesis *rival = &explanation->rivals[i].hypothesis;
        if (!rival->choice[CHOICE_CAP] &&
            rival->causes == (best.hypothesis.causes | BIT(PARAM_SPEED)) &&
            !looks_like_a_cap(best.hypothesis.value[PARAM_CAP], suspects->speed)) {
            explanation->best = explanation->rivals[i];
            explanation->rivals[i] = best;
            return;
        }
    }
}

/* The best hypothesis under another rule, in the first of its variants that ties. */
static bool ties_under(const bref_evidence_set *evidence, const bref_explanation *explanation,
                       int rule, bref_trial *trial)
{
    const bref_hypothesis *best = &explanation->best.hypothesis;
    const int orders =
        best->value[PARAM_DAMPING] != 0 || best->choice[CHOICE_ORDER] ? ORDER_OPTIONS : 1;

    for (int order = 0; order < orders; order++) {
        for (int cap = !!best->choice[CHOICE_CAP];
             cap < (best->choice[CHOICE_CAP] ? CAP_OPTIONS : 1); cap++) {
            bref_hypothesis other = *best;
            other.choice[CHOICE_RULE] = rule;
            other.choice[CHOICE_ORDER] = order;
            other.choice[CHOICE_CAP] = cap;
            if (bref_hypothesis_applies(evidence->suspects, &other)) {
                *trial = bref_evidence_fit(evidence, &other, NULL);
                if (bref_trial_ties(evidence, explanation, trial)) {
                    return true;
                }
            }
        }
    }
    *trial = explanation->best;
    return rule == best->choice[CHOICE_RULE];
}

/* In positions alone, semi-implicit Euler without gravity in its first tick is explicit Euler from
 * a slower launch. A speed that is lower by just one tick's drag is no accident. */
static void prefer_first_tick(const bref_evidence_set *evidence, bref_explanation *explanation)
{
    const bref_suspects *suspects = evidence->suspects;
    bref_explanation quirky = *explanation;
    bref_hypothesis *other = &quirky.best.hypothesis;
    bref_trial trial;

    if (!explanation->found || !(other->causes & BIT(PARAM_SPEED)) ||
        other->choice[CHOICE_FIRST_TICK] ||
        suspects->candidates[other->choice[CHOICE_RULE]].rule.scheme != SCHEME_EULER) {
        return;
    }
    other->causes &= ~BIT(PARAM_SPEED);
    other->choice[CHOICE_FIRST_TICK] = BREF_FIRST_NO_GRAVITY;
    if (ties_under(evidence, &quirky,
                   bref_candidate_of(suspects, &(bref_rule){.scheme = SCHEME_SEMI_IMPLICIT}),
                   &trial)) {
        *explanation = (bref_explanation){
            .found = true, .best = trial, .rival_count = 1, .rivals = {explanation->best}};
    }
}

/* Compares what is built into a rule with what was found. */
static likelihood judge_rule(const bref_suspects *suspects, const bref_rule *rule,
                             const bref_trial *trial, const char *precision)
{
    const bref_hypothesis *hypothesis = &trial->hypothesis;
    const double cap = bref_rule_cap(rule, suspects->tick);
    const bool capped = hypothesis->choice[CHOICE_CAP];
    const int first_tick = hypothesis->choice[CHOICE_FIRST_TICK];
    const bool damped = hypothesis->causes & BIT(PARAM_DAMPING);

    if ((!capped && bref_param_nominal(suspects, hypothesis, PARAM_CAP) > 1.001 * cap) ||
        (rule->first_tick && (int)rule->first_tick != first_tick) ||
        (rule->extra_damping > 0 &&
         hypothesis->value[PARAM_DAMPING] < 0.99 * rule->extra_damping)) {
        return CONTRADICTED;
    }
    if (rule->about.evidence == BREF_TEXTBOOK && !rule->slips) {
        return rule->scheme <= SCHEME_RK4 ? LIKELY : POSSIBLE;
    }
    const bool other_precision =
        precision && (rule->precision == BREF_FLOAT32) != !strcmp(precision, "float32");
    const bool odd_damping = damped && rule->damping_law != BREF_DAMPING_LINEAR &&
                             !is_round(hypothesis->value[PARAM_DAMPING]);
    return other_precision || rule->slips || odd_damping || (int)rule->first_tick != first_tick ||
                   (capped && !(fabs(hypothesis->value[PARAM_CAP] / cap - 1) < 1e-3))
               ? POSSIBLE
               : LIKELY;
}

/* Rules that tie may need different values. Round values were meant; failing those, the rule that
 * is listed first, but semi-implicit before explicit Euler. */
static void prefer_usual(const bref_suspects *suspects, const bref_trial *trial,
                         bref_explanation *explanation, bref_check *check)
{
    const bref_hypothesis *best = &explanation->best.hypothesis;
    const bref_hypothesis *other = &trial->hypothesis;
    const bref_scheme own = suspects->candidates[best->choice[CHOICE_RULE]].rule.scheme;
    const bref_scheme scheme = suspects->candidates[other->choice[CHOICE_RULE]].rule.scheme;
    const int rounder = round_values(other) - round_values(best);
    const bool commoner = scheme == SCHEME_SEMI_IMPLICIT &&
                          (own == SCHEME_EULER || (own == scheme && other->choice[CHOICE_RULE] <
                                                                        best->choice[CHOICE_RULE]));

    if (explanation->found && best->causes & BIT(PARAM_ELEVATION) &&
        fabs(best->value[PARAM_ELEVATION] - other->value[PARAM_ELEVATION]) > 1e-5) {
        bref_remark(&check->doubts, "The launch that is found depends on which of the rules is "
                                    "yours: log the velocities too.");
    }
    if ((rounder > 0 || (rounder == 0 && commoner)) &&
        trial->misfit < 1.5 * explanation->best.misfit + 0.01) {
        explanation->best = *trial;
    }
}

static void list_rules(const bref_suspects *suspects, const bref_trial *trials, const bool *ties,
                       likelihood wanted, bref_check *check)
{
    const bref_rule *rule = NULL;
    for (size_t i = 0; (rule = bref_rule_at(i)) && check->rule_count < BREF_MAX_RULES; i++) {
        const int index = bref_candidate_of(suspects, rule);
        if (index >= 0 && ties[index] &&
            judge_rule(suspects, rule, &trials[index], check->precision) == wanted) {
            check->rules[check->rule_count++] = rule->about.name;
        }
    }
}

static void add_name(const char *name, bref_check *check)
{
    for (size_t i = 0; i < check->rule_count; i++) {
        if (strcmp(check->rules[i], name) == 0) {
            return;
        }
    }
    check->rules[check->rule_count++] = name;
}

/* An engine's odd first tick can leave no trace: godot3's positions are explicit Euler's. */
static void list_traceless(const bref_evidence_set *evidence, const bref_explanation *explanation,
                           bref_check *check)
{
    const bref_rule *rule = NULL;
    for (size_t i = 0; (rule = bref_rule_at(i)); i++) {
        bref_hypothesis other = explanation->best.hypothesis;
        if (rule->first_tick && !other.choice[CHOICE_FIRST_TICK]) {
            other.choice[CHOICE_RULE] = bref_candidate_of(evidence->suspects, rule);
            other.choice[CHOICE_ORDER] = 0;
            other.choice[CHOICE_FIRST_TICK] = (int)rule->first_tick;
            const bref_trial trial = bref_evidence_fit(evidence, &other, NULL);
            if (bref_trial_ties(evidence, explanation, &trial) &&
                judge_rule(evidence->suspects, rule, &trial, NULL) != CONTRADICTED) {
                add_name(rule->about.name, check);
            }
        }
    }
}

void bref_rules_fill(const bref_evidence_set *evidence, bref_explanation *explanation,
                     bref_check *check)
{
    const bref_suspects *suspects = evidence->suspects;
    const int count = suspects->options[CHOICE_RULE];
    bref_trial trials[BREF_MAX_CANDIDATES];
    bool ties[BREF_MAX_CANDIDATES] = {false};

    prefer_first_tick(evidence, explanation);
    prefer_cap(evidence, explanation);
    prefer_speed(suspects, explanation);
    const bref_candidate *best =
        &suspects->candidates[explanation->best.hypothesis.choice[CHOICE_RULE]];
    for (int i = 0; i < count; i++) {
        const bref_candidate *candidate = &suspects->candidates[i];
        ties[i] =
            (candidate->rank != RANK_RARE || (candidate->rule.substeps == best->rule.substeps)) &&
            ties_under(evidence, explanation, i, &trials[i]);
        if (ties[i] && !candidate->exact && candidate->cost == 0) {
            prefer_usual(suspects, &trials[i], explanation, check);
        }
    }
    list_rules(suspects, trials, ties, LIKELY, check);
    check->substeps = 1;
    for (int i = 0; i < count; i++) { /* those that are no preset as it stands */
        const bref_rule *rule = &suspects->candidates[i].rule;
        const bref_rule *preset = NULL;
        if (ties[i] && rule->substeps == best->rule.substeps &&
            bref_rule_find(rule->about.name, &preset, NULL) == BREF_OK &&
            bref_candidate_of(suspects, preset) != i) {
            add_name(rule->about.name, check);
            check->substeps = rule->substeps > 1 ? rule->substeps : 1;
        }
    }
    check->likely_rule_count = check->rule_count;
    if (check->substeps == 1) {
        list_rules(suspects, trials, ties, POSSIBLE, check);
        list_traceless(evidence, explanation, check);
    }
    if (check->rule_count == 0) {
        list_rules(suspects, trials, ties, CONTRADICTED, check);
    }
    if (check->rule_count == 0) {
        add_name(best->rule.about.name, check);
    }
    check->likely_rule_count =
        check->likely_rule_count ? check->likely_rule_count : check->rule_count;
}
