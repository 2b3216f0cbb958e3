#include "game/keys.h"

#include "input/quantity.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MEMBER(key, name)                                                                          \
    {                                                                                              \
        key, offsetof(bref_rule, name)                                                             \
    }

/* The members that have the type of their key: a double, or an enum. */
static const struct {
    bref_key_id key;
    size_t offset;
} MEMBERS[] = {
    MEMBER(KEY_PRECISION, precision),         MEMBER(KEY_DAMPING_LAW, damping_law),
    MEMBER(KEY_DAMPING_ORDER, damping_order), MEMBER(KEY_EXTRA_DAMPING, extra_damping),
    MEMBER(KEY_SPEED_CAP, speed_cap),         MEMBER(KEY_STEP_CAP, step_cap),
    MEMBER(KEY_FIRST_TICK, first_tick),       MEMBER(KEY_CAP_ORDER, cap_order),
};

static size_t value_size(bref_key_id key)
{
    return BREF_KEYS[key].about.numeric ? sizeof(double)
           : BREF_KEYS[key].words       ? sizeof(bref_precision)
                                        : sizeof(bref_vec3);
}

void bref_rule_apply_keys(bref_rule *rule, const bref_scenario *scenario)
{
    for (size_t i = 0; i < BREF_COUNT(MEMBERS); i++) {
        const bref_key_id key = MEMBERS[i].key;
        if (bref_given(scenario, key)) {
            memcpy((char *)rule + MEMBERS[i].offset, (const char *)scenario + BREF_KEYS[key].field,
                   value_size(key));
        }
    }
    rule->substeps = bref_given(scenario, KEY_SUBSTEPS) ? (int)scenario->substeps : rule->substeps;
    rule->hold_force =
        bref_given(scenario, KEY_HOLD_FORCE) ? scenario->hold_force == BREF_ON : rule->hold_force;
    rule->slips = bref_given(scenario, KEY_SLIPS) ? scenario->slips : rule->slips;
    rule->quirks = scenario->quirks;
}

static bool is_quirk(bref_key_id key)
{
    return BREF_KEYS[key].field - offsetof(bref_scenario, quirks) < sizeof(bref_quirks);
}

static bool can_act(const bref_rule *rule, bref_key_id key)
{
    switch (key) {
    case KEY_SLIPS:
        return rule->scheme == SCHEME_TUTORIAL;
    case KEY_DAMPING_ORDER:
        return !bref_rule_is_formula(rule) && rule->damping_law != BREF_DAMPING_FORCE;
    case KEY_SUBSTEPS:
    case KEY_HOLD_FORCE:
    case KEY_DAMPING_LAW:
    case KEY_SPEED_CAP:
    case KEY_STEP_CAP:
    case KEY_CAP_ORDER:
    case KEY_FIRST_TICK:
        return !bref_rule_is_formula(rule);
    default:
        return !(bref_rule_is_formula(rule) && is_quirk(key));
    }
}

const char *bref_game_unused_key(const bref_scenario *scenario)
{
    bref_rule rule;

    if (!bref_given(scenario, KEY_MODEL) || bref_scenario_rule(scenario, &rule, NULL) != BREF_OK) {
        return NULL;
    }
    bref_rule_apply_keys(&rule, scenario);
    for (bref_key_id key = 0; key < BREF_KEY_COUNT; key++) {
        if (bref_given(scenario, key) && !can_act(&rule, key)) {
            return BREF_KEYS[key].about.name;
        }
    }
    return NULL;
}

/* The exponent keeps a locale's decimal comma from reading as a thousands separator. */
static bref_status set_list(bref_scenario *scenario, bref_key_id key, const double values[],
                            size_t count, bref_dimension dimension, bref_error *err)
{
    enum { ITEM_SIZE = 40 };
    char *text = malloc(count * ITEM_SIZE);
    char *end = text;

    if (!text) {
        return bref_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++) {
        end += snprintf(end, ITEM_SIZE, "%s%.16e%s", i ? "; " : "", values[i],
                        bref_si_unit(dimension));
    }
    const bref_status status = bref_scenario_set(scenario, BREF_KEYS[key].about.name, text, err);
    free(text);
    return status;
}

/* Gives the key the value of a rule's member, unless the preset has that too. */
static bref_status describe_member(const bref_rule *rule, const bref_rule *preset, size_t offset,
                                   bref_key_id key, bref_scenario *scenario, bref_error *err)
{
    const bref_key_rule *entry = &BREF_KEYS[key];
    union {
        double numbers[3];
        bref_precision word; /* as wide as every other enum */
    } value;

    bref_scenario_clear(scenario, key);
    memcpy(&value, (const char *)rule + offset, value_size(key));
    if (memcmp(&value, (const char *)preset + offset, value_size(key)) == 0) {
        return BREF_OK;
    }
    return entry->about.numeric ? bref_scenario_put(scenario, key, value.numbers[0], err)
           : entry->words
               ? bref_scenario_set(scenario, entry->about.name, entry->words[value.word], err)
               : set_list(scenario, key, value.numbers, 3, entry->about.dimension, err);
}

static bref_status describe_slips(unsigned slips, bref_scenario *scenario, bref_error *err)
{
    char list[256] = "none";
    char *end = list;

    for (unsigned bit = 0; BREF_SLIP_NAMES[bit]; bit++) {
        if (slips & 1U << bit) {
            end = stpcpy(stpcpy(end, end == list ? "" : ", "), BREF_SLIP_NAMES[bit]);
        }
    }
    return bref_scenario_set(scenario, "slips", list, err);
}

/* The preset of the rule's name, or else the first with its scheme. */
static const bref_rule *nearest_preset(const bref_rule *rule)
{
    const bref_rule *preset = NULL;

    if (rule->about.name && bref_rule_find(rule->about.name, &preset, NULL) == BREF_OK &&
        preset->scheme == rule->scheme) {
        return preset;
    }
    for (size_t i = 0; (preset = bref_rule_at(i)) && preset->scheme != rule->scheme; i++) {
    }
    return preset;
}

static bref_status describe_rule(const bref_rule *rule, const bref_rule *preset,
                                 bref_scenario *scenario, bref_error *err)
{
    for (size_t i = 0; i < BREF_COUNT(MEMBERS); i++) {
        BREF_TRY(describe_member(rule, preset, MEMBERS[i].offset, MEMBERS[i].key, scenario, err));
    }
    for (bref_key_id key = 0; key < BREF_KEY_COUNT; key++) {
        if (is_quirk(key)) {
            const size_t within = BREF_KEYS[key].field - offsetof(bref_scenario, quirks);
            BREF_TRY(describe_member(rule, preset, offsetof(bref_rule, quirks) + within, key,
                                     scenario, err));
        }
    }
    if (bref_rule_substeps(rule) != bref_rule_substeps(preset)) {
        BREF_TRY(bref_scenario_put(scenario, KEY_SUBSTEPS, bref_rule_substeps(rule), err));
    }
    if (rule->hold_force != preset->hold_force) {
        BREF_TRY(bref_scenario_set(scenario, "hold-force", rule->hold_force ? "on" : "off", err));
    }
    return rule->slips != preset->slips ? describe_slips(rule->slips, scenario, err) : BREF_OK;
}

bref_status bref_game_describe(const bref_game *game, bref_scenario *scenario, bref_error *err)
{
    static const bref_key_id cleared[] = {KEY_SUBSTEPS,     KEY_HOLD_FORCE,  KEY_SLIPS,
                                          KEY_TICK_RATE,    KEY_FRAME_TIMES, KEY_WORLD_OFFSET,
                                          KEY_WORLD_HEADING};
    static const bref_rule plain;
    const bref_rule *preset = nearest_preset(&game->rule); /* a user's tableau has none */

    for (size_t i = 0; i < BREF_COUNT(cleared); i++) {
        bref_scenario_clear(scenario, cleared[i]);
    }
    BREF_TRY(describe_rule(&game->rule, preset ? preset : &plain, scenario, err));
    if (game->world_offset != 0) {
        BREF_TRY(bref_scenario_put(scenario, KEY_WORLD_OFFSET, game->world_offset, err));
    }
    if (game->world_heading != 0) {
        BREF_TRY(bref_scenario_put(scenario, KEY_WORLD_HEADING, game->world_heading, err));
    }
    BREF_TRY(game->frame_times ? set_list(scenario, KEY_FRAME_TIMES, game->frame_times,
                                          game->frame_count, BREF_TIME, err)
                               : bref_scenario_put(scenario, KEY_TICK_RATE, 1 / game->tick, err));
    return bref_scenario_set(scenario, "model", (preset ? preset : &game->rule)->about.name, err);
}
