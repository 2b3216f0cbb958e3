/* Which games the lanes can play. bref_ticks, in lanes.h, plays them. */
#ifndef BREF_FAST_TICKS_H
#define BREF_FAST_TICKS_H

#include "fast/form.h"
#include "game/game.h"

/* Any stepped rule without quirks; the tutorial without its slips. */
static inline bool bref_ticks_support(const bref_game *game)
{
    const bref_rule *rule = &game->rule;
    const bool first_forces_differ =
        rule->first_tick == BREF_FIRST_NO_GRAVITY || rule->first_tick == BREF_FIRST_NO_DRAG;
    const bool odd_tutorial = rule->scheme == SCHEME_TUTORIAL && rule->slips;

    return !bref_rule_is_formula(rule) && !bref_rule_has_quirks(rule) && !first_forces_differ &&
           !odd_tutorial && bref_form_of(&game->model, (bref_vec3){0, 0, 0}) != FORM_UNSUPPORTED;
}

#endif
