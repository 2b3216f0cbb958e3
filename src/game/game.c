#include "game/game.h"

#include "game/formula.h"
#include "game/keys.h"

/* As a share of a tick: 120 ticks of 1/60 s are 2 s, whatever the rounding. */
#define SAME_TIME 1e-9

static void set_clock(const bref_scenario *scenario, bref_game *game)
{
    game->tick = 1 / (bref_given(scenario, KEY_TICK_RATE) ? scenario->tick_rate
                                                          : game->rule.about.tick_rate);
    game->frame_count = bref_given(scenario, KEY_FRAME_TIMES) ? scenario->frame_count : 0;
    game->frame_times = game->frame_count ? scenario->frame_times : NULL;
    if (game->frame_times) {
        game->tick = 0;
        for (size_t i = 0; i < game->frame_count; i++) {
            game->tick += game->frame_times[i] / (double)game->frame_count;
        }
    }
}

static void set_physics(const bref_scenario *scenario, bref_game *game)
{
    const bref_rule *rule = &game->rule;
    bref_model *model = &game->model;
    const bool has_stand_in =
        bref_given(scenario, KEY_AIR_FRICTION) && model->drag.law != BREF_DRAG_QUADRATIC;

    if (bref_given(scenario, KEY_GAME_DAMPING)) {
        model->drag = (bref_drag){.law = BREF_DRAG_NONE};
        model->damping = scenario->game_damping;
    } else if (!bref_given(scenario, KEY_DAMPING)) {
        model->damping = rule->default_damping;
    }
    if (has_stand_in) {
        model->drag = bref_drag_quadratic(scenario->air_friction);
    }
    if (rule->default_gravity != 0 && !bref_given(scenario, KEY_GRAVITY) && !model->earth.round) {
        model->earth.gravity.y = -rule->default_gravity;
    }
}

bref_status bref_game_build_with(const bref_scenario *scenario, const bref_model *reference,
                                 const bref_rule *rule, bref_game *game, bref_error *err)
{
    game->rule = *rule;
    game->model = *reference;
    game->world_offset = scenario->world_offset;
    game->world_heading = scenario->world_heading;
    game->usual_speed = scenario->speed;
    bref_rule_apply_keys(&game->rule, scenario);
    set_clock(scenario, game);
    set_physics(scenario, game);

    const bref_damping_law law = game->rule.damping_law;
    const bool is_share = law == BREF_DAMPING_POWER || law == BREF_DAMPING_PER_STEP;
    if (is_share && game->model.damping + game->rule.extra_damping >= 1) {
        return bref_refuse(
            scenario, bref_given(scenario, KEY_GAME_DAMPING) ? KEY_GAME_DAMPING : KEY_DAMPING, err,
            "in %s it is a share of the speed, and must be below 1", rule->about.name);
    }
    if (scenario->quirks.drag_phase >= fmax(scenario->quirks.drag_every, 1)) {
        return bref_refuse(scenario, KEY_DRAG_PHASE, err, "it must be less than drag-every");
    }
    if (game->rule.scheme == SCHEME_TUTORIAL &&
        !bref_tutorial_is_defined(&game->rule, &game->model)) {
        return bref_refuse(
            scenario, KEY_TEMPERATURE, err,
            "the tutorial divides by the temperature in Celsius, so at 0 C it has no result");
    }
    return BREF_OK;
}

/* A preset's name comes before a file's. *preset is NULL for a file. */
static bref_status find_preset(const bref_scenario *scenario, const bref_rule **preset,
                               bref_error *err)
{
    const bool given = bref_given(scenario, KEY_MODEL);

    *preset = NULL;
    if (bref_rule_find(given ? scenario->model : "tutorial", preset, err) == BREF_OK ||
        scenario->tableau) {
        return BREF_OK;
    }
    bref_scenario_blame(scenario, KEY_MODEL, err);
    return BREF_ERR_INPUT;
}

bref_status bref_scenario_game(const bref_scenario *scenario, const bref_game_info **out,
                               bref_error *err)
{
    const bref_rule *preset = NULL;

    BREF_TRY(find_preset(scenario, &preset, err));
    *out = preset ? &preset->about : &scenario->tableau->about;
    return BREF_OK;
}

bref_status bref_scenario_rule(const bref_scenario *scenario, bref_rule *rule, bref_error *err)
{
    const bref_rule *preset = NULL;

    BREF_TRY(find_preset(scenario, &preset, err));
    *rule = preset ? *preset
                   : (bref_rule){.about = scenario->tableau->about,
                                 .scheme = SCHEME_TABLEAU,
                                 .own_tableau = &scenario->tableau->tableau};
    return BREF_OK;
}

bool bref_game_aims_itself(const bref_scenario *scenario, bool by_default)
{
    return bref_given(scenario, KEY_AIM_WITH) ? scenario->aim_with == BREF_AIM_MODEL : by_default;
}

bref_status bref_game_build(const bref_scenario *scenario, const bref_model *reference,
                            bref_game *game, bref_error *err)
{
    bref_rule rule;
    BREF_TRY(bref_scenario_rule(scenario, &rule, err));
    return bref_game_build_with(scenario, reference, &rule, game, err);
}

bref_status bref_game_fly(const bref_game *game, const bref_model *model, const bref_state *start,
                          const bref_goal *goal, bref_path *path, bref_error *err)
{
    bref_ticker ticker;
    bref_goal rounded = *goal;

    bref_ticker_start(&ticker, game, model, start);
    bref_path_reset(path, !bref_rule_is_formula(&game->rule), 0);
    BREF_TRY(bref_ticker_record(&ticker, path, err));
    do {
        bref_ticker_next(&ticker);
        BREF_TRY(bref_ticker_record(&ticker, path, err));
        rounded.time =
            fabs(ticker.time - goal->time) < SAME_TIME * game->tick ? ticker.time : goal->time;
    } while (!bref_path_meets(path, &model->earth, &rounded));
    path->evaluations = ticker.evaluations;
    return BREF_OK;
}

static bref_status fly_trial(void *context, const bref_model *model, const bref_state *start,
                             const bref_goal *goal, double tolerance, bref_path *path,
                             bref_error *err)
{
    bref_game exact = *(const bref_game *)context;
    (void)tolerance;
    exact.rule.precision = BREF_FLOAT64;
    exact.world_offset = 0;
    return bref_game_fly(&exact, model, start, goal, path, err);
}

bref_flyer bref_game_flyer(const bref_game *game, bref_path *scratch)
{
    return (bref_flyer){fly_trial, (void *)game, scratch,
                        game->rule.scheme == SCHEME_CLOSED_FORM ? bref_closed_form_aim : NULL};
}
