#include "games.h"

#include "output/text.h"

#include <stdlib.h>

/* Declares `keys`, the formatted text, in a function whose last named parameter is `format`. */
#define TAKE_KEYS()                                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const char *keys = keep(text_vformat(format, arguments), free);                                \
    va_end(arguments)

static void release_log(void *log)
{
    bref_trajectory_free(log);
}

static void release_study(void *study)
{
    bref_study_free(study);
}

const bref_trajectory *tick_log(const char *format, ...)
{
    TAKE_KEYS();
    bref_trajectory *log = NULL;
    bref_error err = {""};

    bref_solver_tick(new_solver(), scenario_of("%s", keys), &log, &err);
    ck_assert_msg(log, "%s: %s", keys, err.message);
    return keep(log, release_log);
}

bref_vec3 log_at_x(const bref_trajectory *log, double x)
{
    size_t i = 1;
    while (i + 1 < log->row_count && log->rows[i].position.x < x) {
        i++;
    }
    const bref_vec3 a = log->rows[i - 1].position;
    const bref_vec3 b = log->rows[i].position;
    const double share = (x - a.x) / (b.x - a.x);
    return (bref_vec3){x, a.y + share * (b.y - a.y), a.z + share * (b.z - a.z)};
}

bref_study *study_of(const char *format, ...)
{
    TAKE_KEYS();
    bref_study *study = NULL;
    bref_error err = {""};

    bref_study_new(scenario_of("%s", keys), &study, &err);
    ck_assert_msg(study, "%s: %s", keys, err.message);
    return keep(study, release_study);
}

static void release_game(void *game)
{
    bref_scenario_free(game);
}

bref_scenario *game_of(const bref_study *study, const char *format, ...)
{
    TAKE_KEYS();
    bref_scenario *game = keep(bref_scenario_copy(study->scenario), release_game);

    set_keys(game, text_of("tolerance=1um|%s", keys));
    return game;
}

bref_play play_of(bref_study *study, const bref_scenario *game)
{
    bref_error err = {""};
    bref_play play;

    if (bref_study_play(study, game, &play, &err) != BREF_OK) {
        ck_abort_msg("%s", err.message);
    }
    return play;
}

void assert_no_result(outcome run, int status, const char *cause)
{
    ck_assert_int_eq(run.status, status);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, cause);
}
