/* Which games a comparison plays. */
#include "cli/compare/compare.h"

#include <string.h>
#include <strings.h>

static const char SCHEMES[] = "euler,semi-implicit,trapezoid,verlet,midpoint,heun,rk4";

static bool is_named(const bref_game_info *model, const char *name)
{
    const bool is_engine = model->evidence != BREF_TEXTBOOK && !strstr(model->name, "tutorial");
    return strcasecmp(name, "all") == 0 || (strcasecmp(name, "engines") == 0 && is_engine) ||
           (strcasecmp(name, "schemes") == 0 && strstr(SCHEMES, model->name));
}

static void forget_own_engine(bref_scenario *game)
{
    const bref_key *key = NULL;
    for (size_t i = 0; (key = bref_key_at(i)); i++) {
        if (strcmp(key->group, "Your own engine") == 0 ||
            strcmp(key->group, "Quirks of a script") == 0 || strcmp(key->name, "substeps") == 0 ||
            strcmp(key->name, "slips") == 0) {
            bref_scenario_set(game, key->name, NULL, NULL);
        }
    }
}

static bool has_model(const comparison *setup, const char *name)
{
    for (size_t i = 0; i < setup->model_count; i++) {
        if (strcmp(setup->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

/* What describes the scenario's `own` model, if it has one, is not put on its rivals. */
static bref_status add_model(comparison *setup, const bref_scenario *scenario, const char *own,
                             const char *name, bref_error *err)
{
    bref_scenario *game = must_have(bref_scenario_copy(scenario));
    const bref_game_info *model = NULL;
    bref_status status = bref_scenario_set(game, "model", name, err);

    status = status == BREF_OK ? bref_scenario_game(game, &model, err) : status;
    if (status == BREF_OK && setup->model_count == MOST_MODELS) {
        snprintf(err->message, sizeof err->message, "the limit is %d models", MOST_MODELS);
        status = BREF_ERR_INPUT;
    }
    if (status != BREF_OK || has_model(setup, model->name)) {
        bref_scenario_free(game);
        return status;
    }
    if (own && strcmp(model->name, own) != 0) {
        forget_own_engine(game);
    }
    setup->games[setup->model_count] = game;
    setup->names[setup->model_count++] = model->name;
    return BREF_OK;
}

/* Each name is a group's, a model's or a file's. */
static bref_status add_named(comparison *setup, const bref_scenario *scenario, const char *own,
                             const char *const names[], bref_error *err)
{
    bref_status status = BREF_OK;

    for (const char *const *name = names; *name && status == BREF_OK; name++) {
        bool is_group = false;
        for (size_t i = 0; bref_game_at(i) && status == BREF_OK; i++) {
            if (is_named(bref_game_at(i), *name)) {
                status = add_model(setup, scenario, own, bref_game_at(i)->name, err);
                is_group = true;
            }
        }
        status = is_group ? status : add_model(setup, scenario, own, *name, err);
    }
    if (status != BREF_OK) {
        const bref_error cause = *err;
        snprintf(err->message, sizeof err->message,
                 "--models takes schemes, engines, all, or values of %.900s", cause.message);
    }
    return status;
}

static bref_status add_models(comparison *setup, const bref_scenario *scenario,
                              const char *const names[], bref_error *err)
{
    const bref_game_info *model = NULL;
    bref_play play;

    if (bref_scenario_has(scenario, "model") &&
        (bref_scenario_game(scenario, &model, err) != BREF_OK ||
         bref_study_play(setup->study, scenario, &play, err) == BREF_ERR_INPUT)) {
        return BREF_ERR_INPUT;
    }
    const char *own = model ? model->name : NULL;
    const char *const usual[] = {own ? own : "schemes", "schemes", NULL};
    const bref_status status = add_named(setup, scenario, own, *names ? names : usual, err);

    setup->probed_count = setup->model_count;
    return status != BREF_OK || *names || own
               ? status
               : add_named(setup, scenario, own, (const char *const[]){"all", NULL}, err);
}

bref_status compare_prepare(comparison *setup, const bref_scenario *scenario,
                            const char *const names[], bref_error *err)
{
    *setup = (comparison){.exact_law = must_have(bref_scenario_copy(scenario))};
    forget_own_engine(setup->exact_law);
    bref_scenario_set(setup->exact_law, "model", NULL, NULL);

    const bref_status status = bref_study_new(scenario, &setup->study, err);
    return status == BREF_OK ? add_models(setup, scenario, names, err) : status;
}

void compare_release(comparison *setup)
{
    for (size_t i = 0; i < setup->model_count; i++) {
        bref_scenario_free(setup->games[i]);
    }
    bref_scenario_free(setup->exact_law);
    bref_study_free(setup->study);
}

bool compare_done(bref_status status)
{
    must_have(status == BREF_ERR_SYSTEM ? NULL : &status);
    return status == BREF_OK;
}
