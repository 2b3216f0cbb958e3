/* What the fit of one round and that of a table share. */
#include "cli/fit/fit.h"

#include <math.h>
#include <string.h>

fit_choice fit_choose(const cli_request *request, fit_target target, bool other)
{
    static const char *const keys[] = {
        [FIT_AIR_FRICTION] = "air-friction", [FIT_DAMPING] = "game-damping", [FIT_BC] = "bc"};
    static const fit_choice forms[] = {{"game-damping", "model", "closed-form"},
                                       {"air-friction", "model", "closed-form-log"}};
    const bref_game_info *model = NULL;

    if (target != FIT_CLOSED_FORM) {
        return (fit_choice){keys[target], "drag", cli_value(request, "family")};
    }
    const bool logarithmic = bref_scenario_game(request->scenario, &model, NULL) == BREF_OK &&
                             strcmp(model->name, forms[1].setting_value) == 0;
    return forms[logarithmic != other];
}

bref_status fit_and_play(bref_study *const studies[], size_t count, fit_choice choice,
                         bref_scenario *game, bref_play plays[], bref_error *err)
{
    bref_status status = choice.setting_value
                             ? bref_scenario_set(game, choice.setting, choice.setting_value, err)
                             : BREF_OK;

    status = status == BREF_OK ? bref_study_fit(studies, count, game, choice.key, err) : status;
    for (size_t i = 0; i < count && status == BREF_OK; i++) {
        status = bref_study_play(studies[i], game, &plays[i], err);
    }
    return status;
}

void fit_print_method(const char *key, const bref_play *play)
{
    const bool is_formula = play->about && isnan(play->tick_rate);

    if (!is_formula && strcmp(key, "air-friction") == 0) {
        puts("It is k, in 1/m, of the drag: acceleration = -k * speed * velocity.");
    } else if (!is_formula && strcmp(key, "game-damping") == 0) {
        puts("It is the body's linear damping, to be used with no other drag.");
    }
    if (!play->about) {
        puts(
            "Fitted with the law integrated exactly; --model fits it under a game's own stepping.");
    } else if (is_formula) {
        printf("Fitted for %s: %s.\n", play->about->name, play->about->rule);
    } else {
        printf("Fitted for %s at %g Hz: %s.\n", play->about->name, play->tick_rate,
               play->about->rule);
    }
}

void fit_say_warnings(const json_t *warnings)
{
    fflush(stdout);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        cli_say("%s", json_string_value(json_array_get(warnings, i)));
    }
}
