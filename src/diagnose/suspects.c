/* The rules, drag curves and atmospheres that a diagnosis tries. */
#include "diagnose/hypothesis.h"

#include "game/game.h"

#include <stdlib.h>

static bool steps_alike(const bref_rule *a, const bref_rule *b)
{
    return a->scheme == b->scheme && fmax(a->substeps, 1) == fmax(b->substeps, 1) &&
           a->hold_force == b->hold_force && a->damping_law == b->damping_law &&
           a->damping_order == b->damping_order && a->longest_step == b->longest_step &&
           a->slips == b->slips;
}

int bref_candidate_of(const bref_suspects *suspects, const bref_rule *rule)
{
    for (int i = 0; i < suspects->options[CHOICE_RULE]; i++) {
        if (!suspects->candidates[i].exact && steps_alike(&suspects->candidates[i].rule, rule)) {
            return i;
        }
    }
    return -1;
}

/* A rule that leaves out or misstates a force costs more than the finding that says so. */
static double cost_of_rule(const bref_rule *rule)
{
    return bref_rule_is_formula(rule) || rule->slips ? 1.2
           : rule->scheme == SCHEME_TUTORIAL         ? 0.2
                                                     : 0;
}

static bref_rank rank_of_rule(const bref_suspects *suspects, const bref_rule *rule)
{
    if (rule->scheme > SCHEME_RK4 || rule->hold_force) {
        return RANK_OTHER;
    }
    if (rule->longest_step > 0) {
        return suspects->tick > rule->longest_step / 2 ? RANK_OTHER : RANK_REDUNDANT;
    }
    return rule->damping_law == BREF_DAMPING_FORCE ? RANK_SCHEME
           : suspects->model->damping != 0         ? RANK_OTHER
                                                   : RANK_REDUNDANT;
}

static void add_rule(bref_suspects *suspects, bref_rule rule, bool rare)
{
    int *count = &suspects->options[CHOICE_RULE];
    if (bref_candidate_of(suspects, &rule) < 0 && *count < BREF_MAX_CANDIDATES - 1) {
        rule.precision = BREF_FLOAT64;
        rule.first_tick = BREF_FIRST_NORMAL;
        rule.speed_cap = rule.step_cap = rule.extra_damping = 0;
        rule.cap_order = BREF_CAP_AFTER_FORCES;
        suspects->candidates[(*count)++] =
            (bref_candidate){rule, false, rare ? RANK_RARE : rank_of_rule(suspects, &rule),
                             rare ? 0.4 : cost_of_rule(&rule)};
    }
}

static bref_status gather_rules(bref_suspects *suspects, bref_error *err)
{
    static const int substeps[] = {2, 4, 5, 10, 3, 6, 8, 16};
    const bref_scenario *scenario = suspects->scenario;
    const bref_rule *rule = NULL;

    if (bref_given(scenario, KEY_MODEL)) {
        bref_game game;
        BREF_TRY(bref_game_build(scenario, suspects->model, &game, err));
        add_rule(suspects, game.rule, false);
        suspects->candidates[0].cost = 0;
        suspects->candidates[0].rank = RANK_SCHEME;
    }
    for (size_t i = 0; (rule = bref_rule_at(i)); i++) {
        add_rule(suspects, *rule, false);
    }
    for (size_t i = 0; (rule = bref_rule_at(i)) && rule->about.evidence == BREF_TEXTBOOK; i++) {
        bref_rule split = *rule;
        const size_t ways = rule->scheme <= SCHEME_TRAPEZOID ? BREF_COUNT(substeps)
                            : rule->scheme == SCHEME_RK4     ? 2
                                                             : 4;
        for (size_t k = 0; k < ways; k++) {
            split.substeps =
                bref_given(scenario, KEY_SUBSTEPS) ? (int)scenario->substeps : substeps[k];
            add_rule(suspects, split, !bref_given(scenario, KEY_SUBSTEPS));
        }
    }
    return BREF_OK;
}

static void take_other_pressure(bref_scenario *other)
{
    const bool station = bref_given(other, KEY_PRESSURE);
    const double pressure = station                                     ? other->pressure
                            : bref_given(other, KEY_SEA_LEVEL_PRESSURE) ? other->sea_level_pressure
                                                                        : 101325;
    bref_scenario_clear(other, station ? KEY_PRESSURE : KEY_SEA_LEVEL_PRESSURE);
    bref_scenario_put(other, station ? KEY_SEA_LEVEL_PRESSURE : KEY_PRESSURE, pressure, NULL);
}

static bref_scenario with_air(const bref_scenario *scenario, int option)
{
    bref_scenario other = *scenario;
    if (option == AIR_OTHER_STANDARD) {
        other.atmosphere = scenario->atmosphere == BREF_ICAO ? BREF_METRO : BREF_ICAO;
    }
    if (option == AIR_OTHER_PRESSURE) {
        take_other_pressure(&other);
    }
    if (option == AIR_SEA_LEVEL) {
        other.atmosphere = BREF_ICAO;
        bref_scenario_clear(&other, KEY_PRESSURE);
        bref_scenario_clear(&other, KEY_SEA_LEVEL_PRESSURE);
    }
    if (option == AIR_SEA_LEVEL || option == AIR_NO_ALTITUDE) {
        bref_scenario_clear(&other, KEY_ALTITUDE);
    }
    if (option == AIR_SEA_LEVEL || option == AIR_NO_TEMPERATURE) {
        bref_scenario_clear(&other, KEY_TEMPERATURE);
    }
    if (option == AIR_SEA_LEVEL || option == AIR_NO_HUMIDITY) {
        bref_scenario_clear(&other, KEY_HUMIDITY);
    }
    return other;
}

static void gather_airs(bref_suspects *suspects)
{
    for (int option = 0; option < AIR_OPTIONS; option++) {
        bref_scenario other = with_air(suspects->scenario, option);
        bref_air(*airs)[2] = suspects->airs[option];
        bool differs = true;
        for (int layers = 0; layers < 2; layers++) {
            for (int sound = 0; sound < 2; sound++) {
                differs = differs && bref_air_build(&other, &airs[layers][sound], NULL) == BREF_OK;
                other.humid_sound = !other.humid_sound;
            }
            other.air = other.air == BREF_LAYERED ? BREF_UNIFORM : BREF_LAYERED;
        }
        for (int earlier = 0; differs && earlier < option && option != AIR_FITTED; earlier++) {
            differs = suspects->airs[earlier][0][0].muzzle.density != airs[0][0].muzzle.density;
        }
        suspects->air_differs[option] = differs;
    }
}

static unsigned possible_causes(const bref_model *model)
{
    const bool windy = vec3_norm1(model->wind.near) > 0 || model->wind.zones || model->wind.layers;
    return BIT(PARAM_SPEED) | BIT(PARAM_ELEVATION) | BIT(PARAM_DAMPING) |
           (model->earth.round ? 0 : BIT(PARAM_GRAVITY)) |
           (model->drag.scale != 0 ? BIT(PARAM_DRAG) : 0) |
           (windy && model->drag.scale != 0 ? BIT(PARAM_WIND) : 0) |
           (vec3_norm1(model->earth.twice_omega) > 0 ? BIT(PARAM_CORIOLIS) : 0) |
           (model->bullet.twist != 0 ? BIT(PARAM_SPIN) : 0);
}

bref_status bref_suspects_gather(bref_suspects *suspects, bref_error *err)
{
    const bool is_log = suspects->tick > 0;
    int *options = suspects->options;

    suspects->possible =
        possible_causes(suspects->model) & ~suspects->unknown & ~(is_log ? 0 : BIT(PARAM_DAMPING));
    if (is_log) {
        BREF_TRY(gather_rules(suspects, err));
        options[CHOICE_ORDER] = ORDER_OPTIONS;
        options[CHOICE_GRAVITY_FIRST] = 2;
        options[CHOICE_FIRST_TICK] = FIRST_OPTIONS;
        options[CHOICE_CAP] = CAP_OPTIONS;
        options[CHOICE_UNITS] = UNIT_OPTIONS;
    } else {
        options[CHOICE_SIGHT] = SIGHT_OPTIONS;
        options[CHOICE_SOUND] = 2;
    }
    suspects->candidates[options[CHOICE_RULE]++] = (bref_candidate){
        .rule.about = {"exact", "an accurate solution, not a tick's", BREF_TEXTBOOK, 0},
        .exact = true,
        .rank = is_log ? RANK_OTHER : RANK_SCHEME};
    options[CHOICE_INTERPOLATION] = options[CHOICE_LAYERS] = options[CHOICE_WIND] = 2;
    options[CHOICE_EOTVOS] =
        suspects->possible & BIT(PARAM_CORIOLIS) && !suspects->model->earth.round ? 2 : 0;
    options[CHOICE_FAMILY] = FAMILY_OPTIONS;
    options[CHOICE_AIR] = AIR_OPTIONS;
    gather_airs(suspects);
    for (bref_family family = 0; family < BREF_FAMILY_COUNT; family++) {
        if (!(suspects->curves[family] = bref_drag_curve_of_family(family))) {
            return bref_fail_memory(err);
        }
    }
    return BREF_OK;
}

void bref_suspects_release(bref_suspects *suspects)
{
    for (bref_family family = 0; family < BREF_FAMILY_COUNT; family++) {
        free(suspects->curves[family]);
    }
}
