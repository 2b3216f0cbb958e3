/* Which games a comparison plays, and how. */
#include "cli/compare/compare.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const char SCHEMES[] = "euler,semi-implicit,trapezoid,verlet,midpoint,heun,rk4";

static bool is_named(const bref_game_info *model, const char *name)
{
    const bool is_engine = model->evidence != BREF_TEXTBOOK && !strstr(model->name, "tutorial");
    return strcasecmp(name, model->name) == 0 || strcasecmp(name, "all") == 0 ||
           (strcasecmp(name, "engines") == 0 && is_engine) ||
           (strcasecmp(name, "schemes") == 0 && strstr(SCHEMES, model->name));
}

static void add_model(comparison *setup, const bref_game_info *model)
{
    for (size_t i = 0; i < setup->model_count; i++) {
        if (setup->models[i] == model) {
            return;
        }
    }
    setup->models[setup->model_count++] = model;
}

static bool add_named(comparison *setup, const char *name)
{
    bool known = false;
    for (size_t i = 0; bref_game_at(i); i++) {
        if (is_named(bref_game_at(i), name)) {
            add_model(setup, bref_game_at(i));
            known = true;
        }
    }
    return known;
}

static bref_status add_list(comparison *setup, const char *names, bref_error *err)
{
    char *list = must_have(strdup(names));
    char *rest = NULL;
    const char *name = strtok_r(list, ", ", &rest);

    while (name && add_named(setup, name)) {
        name = strtok_r(NULL, ", ", &rest);
    }
    const bool refused = name || setup->model_count == 0;
    if (refused) {
        snprintf(err->message, sizeof err->message,
                 "--models: '%.60s' is not schemes, engines, all, or a model of 'ballref tick "
                 "--list'",
                 name ? name : names);
    }
    free(list);
    return refused ? BREF_ERR_INPUT : BREF_OK;
}

bref_status compare_prepare(comparison *setup, const bref_scenario *scenario, const char *names,
                            bref_error *err)
{
    *setup = (comparison){.scenario = scenario};
    bref_status status = names ? add_list(setup, names, err) : BREF_OK;
    status = status == BREF_OK ? bref_study_new(scenario, &setup->study, err) : status;
    if (status != BREF_OK) {
        return status;
    }
    if (bref_scenario_has(scenario, "model")) {
        bref_play play;
        if (bref_study_play(setup->study, scenario, &play, err) == BREF_ERR_INPUT) {
            return BREF_ERR_INPUT;
        }
        setup->own = play.about;
    }
    if (!names) {
        add_named(setup, setup->own ? setup->own->name : "schemes");
        add_named(setup, "schemes");
    }
    setup->probed_count = setup->model_count;
    if (!names && !setup->own) {
        add_named(setup, "all");
    }
    return BREF_OK;
}

/* What describes the scenario's own engine is not put on its rivals. */
static void forget_own_engine(bref_scenario *game)
{
    const bref_key *key = NULL;
    for (size_t i = 0; (key = bref_key_at(i)); i++) {
        if (strcmp(key->group, "Your own engine") == 0 || strcmp(key->name, "substeps") == 0 ||
            strcmp(key->name, "slips") == 0) {
            bref_scenario_set(game, key->name, NULL, NULL);
        }
    }
}

bref_scenario *compare_game(const comparison *setup, const bref_game_info *model)
{
    bref_scenario *game = must_have(bref_scenario_copy(setup->scenario));
    if (!model || (setup->own && model != setup->own)) {
        forget_own_engine(game);
    }
    bref_scenario_set(game, "model", model ? model->name : NULL, NULL);
    return game;
}

bref_scenario *compare_same_bore(const comparison *setup, const bref_game_info *model)
{
    bref_scenario *game = compare_game(setup, model);
    bref_scenario_set(game, "aim-with", "reference", NULL);
    return game;
}

bool compare_play(const comparison *setup, bref_scenario *game, double rate, bref_play *play,
                  bref_error *err)
{
    if (rate > 0) {
        bref_scenario_set(game, "frame-times", NULL, NULL);
        bref_scenario_set_number(game, "tick-rate", rate, NULL);
    }
    const bref_status status = bref_study_play(setup->study, game, play, err);
    must_have(status == BREF_ERR_SYSTEM ? NULL : play);
    return status == BREF_OK;
}
