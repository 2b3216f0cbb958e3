/* Between a rule and the keys of a scenario, both ways. */
#ifndef BREF_GAME_KEYS_H
#define BREF_GAME_KEYS_H

#include "game/game.h"

/* Changes what the scenario gives a key for. */
void bref_rule_apply_keys(bref_rule *rule, const bref_scenario *scenario);

/* Sets the keys with which the scenario plays this game's rule on its clock, and clears the other
 * keys of a rule. The physics is the caller's to set, a preset's default gravity and damping too.
 */
bref_status bref_game_describe(const bref_game *game, bref_scenario *scenario, bref_error *err);

#endif
