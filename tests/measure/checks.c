/* The check against published tables, and the effect budget. */
#include "../support/shots.h"

#include "measure/solver.h"

#include <stdio.h>

static bref_verdict verdict_with_drag_times(bref_solver *solver, double factor)
{
    const double right = solver->model.drag.scale;
    solver->model.drag.scale *= factor;
    ck_assert_int_eq(bref_solver_refly(solver, 1e-6, NULL), BREF_OK);
    solver->model.drag.scale = right;
    return bref_solver_check_published(solver).verdict;
}

START_TEST(a_two_percent_error_in_the_drag_fails_the_published_check)
{
    bref_solver *solver = new_solver();
    fly_scenario(solver, scenario_of("%s", _i ? "drag=G1|bc=0.304|speed=940m/s|range=800m"
                                              : W1 "|range=1000m"));

    ck_assert_int_eq(verdict_with_drag_times(solver, 1), BREF_PASS);
    ck_assert_int_eq(verdict_with_drag_times(solver, 1.02), BREF_FAIL);
    ck_assert_int_eq(verdict_with_drag_times(solver, 0.98), BREF_FAIL);
}
END_TEST

START_TEST(right_runs_never_fail_and_planted_errors_are_nearly_always_caught)
{
    gsl_rng *source = random_source(6);
    bref_solver *solver = new_solver();
    int covered = 0;
    int caught = 0;

    for (int i = 0; i < sample_size(3000); i++) {
        const double bc = log_uniform(source, 0.05, 1);
        const double speed = uniform(source, 100, 1400);
        const double range = uniform(source, 20, 4000 * bc);
        const char *keys = text_of(
            "drag=G%d|bc=%g|speed=%gm/s|range=%gm|altitude=%gm|temperature=%gC|wind-speed=%gm/"
            "s|wind-from=%gdeg|elevation=%gdeg|drag-interpolation=%s",
            i % 2 ? 1 : 7, bc, speed, range, uniform(source, 0, 3000), uniform(source, -20, 40),
            uniform(source, 0, 15), uniform(source, 0, 360),
            i % 5 ? uniform(source, 0, 1) : uniform(source, -10, 10), i % 3 ? "steffen" : "linear");
        fly_scenario(solver, scenario_of("%s", keys));
        const bref_published_check check = bref_solver_check_published(solver);
        ck_assert_msg(check.verdict != BREF_FAIL,
                      "%s: %g m of %g m allowed in %g m, Mach %g to %g, %s", keys, check.difference,
                      check.allowed, check.distance, check.mach_from, check.mach_to, check.source);
        if (check.verdict == BREF_PASS) {
            covered++;
            caught += verdict_with_drag_times(solver, i % 4 < 2 ? 1.02 : 0.98) == BREF_FAIL;
        }
    }
    printf("# %d runs covered; a 2 %% error is caught in %d\n", covered, caught);
    fflush(stdout);
    ck_assert_int_gt(covered, sample_size(3000) * 2 / 3);
    ck_assert_int_gt(caught, covered * 3 / 4);
}
END_TEST

START_TEST(what_no_table_covers_says_why)
{
    static const char *const cases[][2] = {{W1 "|elevation=30deg", "lofted"},
                                           {W1 "|range=10m", "fewer than two"},
                                           {"drag=G5|bc=0.3|speed=800m/s|range=900m", "G1 and G7"},
                                           {W1 "|range=900m|damping=0.1", "damping"}};
    bref_solver *solver = new_solver();

    fly_scenario(solver, scenario_of("%s", cases[_i][0]));
    const bref_published_check check = bref_solver_check_published(solver);
    ck_assert_int_eq(check.verdict, BREF_NOT_COVERED);
    assert_contains(check.reason, cases[_i][1]);
}
END_TEST

START_TEST(each_budget_entry_is_the_difference_of_two_runs)
{
    static const char *const other[BREF_EFFECT_COUNT] = {
        "wind-speed=0",     "rotation=off", "twist=0",
        "humidity=0",       "air=uniform",  "drag-interpolation=linear",
        "atmosphere=metro", "earth=wgs84"};
    const char *const keys = W1 "|range=1200m|elevation=1deg|wind-speed=4m/"
                                "s|wind-from=2:00|latitude=50deg|azimuth=80deg|humidity=60%|"
                                "mass=175gr|diameter=0.308in|length=1.24in|twist=10in";
    const bref_scenario *scenario = scenario_of("%s", keys);
    bref_solver *solver = new_solver();
    const bref_trajectory *flown = fly_scenario(solver, scenario);
    const bref_row *changed = last_row(fly("%s|%s", keys, other[_i]));
    const double sign = _i < BREF_EFFECT_LINEAR_CD ? 1 : -1;
    bref_miss worth[11];

    ck_assert_int_eq(bref_solver_budget(solver, scenario, flown, (bref_effect)_i, worth, NULL),
                     BREF_OK);
    ck_assert_double_gt(worth[10].size, 1e-4);
    assert_near(worth[10].up, sign * (last_row(flown)->path - changed->path), 2e-6);
    assert_near(worth[10].right, sign * (last_row(flown)->windage - changed->windage), 2e-6);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_two_percent_error_in_the_drag_fails_the_published_check, 0, 2);
    tcase_add_test(tests, right_runs_never_fail_and_planted_errors_are_nearly_always_caught);
    tcase_add_loop_test(tests, what_no_table_covers_says_why, 0, 4);
    tcase_add_loop_test(tests, each_budget_entry_is_the_difference_of_two_runs, 0,
                        BREF_EFFECT_COUNT);
}
