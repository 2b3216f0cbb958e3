/* The library inside someone else's program: its threads, and its locale. CI runs this under
 * ThreadSanitizer too. */
#include "../support/support.h"

#include <locale.h>
#include <pthread.h>
#include <stdlib.h>

enum { THREADS = 4, ROUNDS = 5 };

typedef struct job {
    const bref_scenario *shared;
    double path, miss; /* NaN after a failure */
} job;

static void write_inputs(void)
{
    write_file("cd.csv", "mach,cd\n0,0.125\n0.9,0.15\n1.1,0.4\n3.5,0.22\n");
    write_file("shot.ini", "drag = cd.csv\nmass = 11.3 g\ndiameter = 7.82 mm\nspeed = 800.5 m/s\n"
                           "target = 900.5m, 20m\nwind-speed = 3.5 m/s\nwind-from = 2:30\n"
                           "earth = wgs84\nlatitude = 45.5 deg\nazimuth = 0.5 rad\n"
                           "stepper = RKCK\nmodel = SEMI-IMPLICIT\nsight-height = 1.5 IN\n");
}

/* Reads a scenario of its own unless there is a shared one. */
static void *work(void *argument)
{
    job *result = argument;
    bref_scenario *own = bref_scenario_new();
    bref_solver *solver = bref_solver_new();
    const bref_scenario *scenario = result->shared ? result->shared : own;
    bool fine = result->shared || bref_scenario_read(own, "shot.ini", NULL) == BREF_OK;

    for (int round = 0; round < ROUNDS; round++) {
        bref_trajectory *shot = NULL;
        bref_tick_check tick;
        fine = fine &&
               bref_solver_run(solver, scenario, BREF_RUN_BOUND | BREF_RUN_EVENTS, &shot, NULL) ==
                   BREF_OK &&
               bref_solver_check_tick(solver, scenario, shot, &tick, NULL) == BREF_OK;
        result->path = fine ? shot->rows[5].path : NAN;
        result->miss = fine ? tick.worst.miss.size : NAN;
        bref_trajectory_free(shot);
    }
    bref_solver_free(solver);
    bref_scenario_free(own);
    return NULL;
}

static void assert_same(job actual, job expected)
{
    assert_near(actual.path, expected.path, 0);
    assert_near(actual.miss, expected.miss, 0);
}

START_TEST(threads_get_the_result_of_one_alone)
{
    bref_scenario *shared = bref_scenario_new();
    pthread_t threads[THREADS];
    job jobs[THREADS];
    job alone = {0};

    write_inputs();
    ck_assert_int_eq(bref_scenario_read(shared, "shot.ini", NULL), BREF_OK);
    for (int i = 0; i < THREADS; i++) {
        jobs[i] = (job){.shared = i % 2 ? shared : NULL};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
    }
    work(&alone);
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_same(jobs[i], alone);
    }
    bref_scenario_free(shared);
}
END_TEST

/* German has a decimal comma. So has Turkish, in which the lower case of I is not i. */
START_TEST(the_hosts_locale_changes_nothing_and_is_kept)
{
    const char *name = _i ? "tr_TR" : "de_DE";
    job plain = {0};
    job local = {0};

    write_inputs();
    work(&plain);
    ck_assert_int_eq(shell("localedef -i %s -f ISO-8859-9 ./%s", name, name).status, 0);
    setenv("LOCPATH", keep(realpath(".", NULL), free), 1);
    ck_assert(setlocale(LC_ALL, name));
    work(&local);
    ck_assert_str_eq(text_of("%.1f", 0.5), "0,5");
    setlocale(LC_ALL, "C");
    assert_same(local, plain);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, threads_get_the_result_of_one_alone);
    tcase_add_loop_test(tests, the_hosts_locale_changes_nothing_and_is_kept, 0, 2);
}
