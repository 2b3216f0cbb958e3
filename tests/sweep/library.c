/* Sweeps through the library alone. */
#include "../support/shots.h"

#include "ballref/sweep.h"
#include "base/constants.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void free_sweep(void *sweep)
{
    bref_sweep_free(sweep);
}

static const bref_sweep *sweep_of(const char *keys, bref_sweep_plan plan)
{
    bref_sweep *sweep = NULL;
    bref_error err;

    ck_assert_msg(bref_sweep_new(scenario_of("%s", keys), &plan, &sweep, &err) == BREF_OK, "%s",
                  err.message);
    return keep(sweep, free_sweep);
}

static bref_sweep_summary summary_of(const bref_sweep *sweep)
{
    bref_sweep_summary summary;

    ck_assert_int_eq(bref_sweep_run(sweep, 0, bref_sweep_shot_count(sweep), NULL, &summary, NULL),
                     BREF_OK);
    return summary;
}

START_TEST(the_statistics_of_a_grid_are_those_of_its_closed_form)
{
    const double count = 3001;
    const bref_axis speeds = {"speed", BREF_AXIS_GRID, 100, 400, .count = (uint64_t)count};
    const bref_sweep_summary summary = summary_of(sweep_of(
        "drag=none|gravity=0|duration=2s", (bref_sweep_plan){.axes = &speeds, .axis_count = 1}));

    assert_near(summary.mean.values[0], 250, 1e-10);
    assert_near(summary.mean.result.row.range, 500, 1e-10);
    assert_near(summary.sd.result.row.range, 0.2 * sqrt(count * (count + 1) / 12), 1e-10);
    assert_near(summary.min.result.row.range, 200, 1e-10);
    assert_near(summary.max.result.row.range, 800, 1e-10);
    ck_assert(isnan(summary.cep.value));
}
END_TEST

/* From 11 to 1 o'clock is a headwind, and from 1 to 11 is every other. */
START_TEST(a_uniform_direction_is_drawn_clockwise)
{
    const double ends[] = {330 * BREF_DEGREE, 30 * BREF_DEGREE};
    const bref_axis wind = {"wind-from", BREF_AXIS_UNIFORM, .first = ends[_i],
                            .second = ends[1 - _i]};
    const bref_sweep_summary summary = summary_of(sweep_of(
        W1 "|range=500m|wind-speed=5m/s", (bref_sweep_plan){.axes = &wind, .axis_count = 1}));

    assert_near(summary.min.values[0] / BREF_DEGREE, _i ? 30 : -30, 2);
    assert_near(summary.max.values[0] / BREF_DEGREE, _i ? 330 : 30, 2);
}
END_TEST

START_TEST(directions_may_pass_north)
{
    const bref_source source = {"winds", "wind-from (deg)\n350\n10\n", NULL};
    const bref_axis wind = {"wind-from", BREF_AXIS_NORMAL, .first = 6.2, .second = 0.5};
    const char *keys = W1 "|range=500m|wind-speed=5m/s";
    bref_shot_table *table = NULL;
    bref_shot_result nominal;

    ck_assert(
        !summary_of(sweep_of(keys, (bref_sweep_plan){.axes = &wind, .axis_count = 1})).failed);
    ck_assert_int_eq(bref_shot_table_read(&source, &table, NULL), BREF_OK);
    bref_sweep_nominal(sweep_of(keys, (bref_sweep_plan){.table = table}), &nominal, NULL);
    assert_near(nominal.row.path, last_row(fly("%s|wind-from=12:00", keys))->path, 1e-6);
    bref_shot_table_free(table);
}
END_TEST

START_TEST(an_aim_out_of_reach_fails_the_shots_of_its_grid_point_alone)
{
    const bref_axis axes[] = {
        {"zero", BREF_AXIS_LIST, .count = 3, .numbers = (double[]){100, 20000, 200}},
        {"speed", BREF_AXIS_NORMAL, .first = 800, .second = 4}};
    const bref_sweep *sweep =
        sweep_of(W1 "|range=300m", (bref_sweep_plan){.axes = axes, .axis_count = 2, .draws = 700});
    bref_shot_result result;
    bref_error err;

    ck_assert_uint_eq(summary_of(sweep).failed, 700);
    ck_assert_int_eq(bref_sweep_shot(sweep, 1399, &result, &err), BREF_ERR_OUT_OF_REACH);
    assert_contains(err.message, "greatest reach");
}
END_TEST

static bool take_two_blocks(const bref_sweep_block *block, void *next)
{
    ck_assert_uint_eq(block->first, *(uint64_t *)next);
    *(uint64_t *)next += block->count;
    return block->first == 5;
}

START_TEST(blocks_come_in_order_until_the_visitor_stops)
{
    const bref_axis speeds = {"speed", BREF_AXIS_GRID, 700, 900, .count = BREF_MAX_SWEEP_SHOTS};
    const bref_sweep *sweep =
        sweep_of(W1 "|range=100m",
                 (bref_sweep_plan){.axes = &speeds, .axis_count = 1, .options.threads = 4});
    uint64_t next = 5;
    const bref_sweep_visitor visitor = {NULL, take_two_blocks, &next};

    ck_assert_int_eq(bref_sweep_run(sweep, 5, speeds.count, &visitor, NULL, NULL), BREF_OK);
    ck_assert_uint_eq(next, 2048);
    ck_assert_int_eq(bref_sweep_run(sweep, 5, speeds.count + 1, NULL, NULL, NULL), BREF_ERR_INPUT);
}
END_TEST

START_TEST(a_batch_runs_in_a_child_forked_after_its_parents)
{
    enum { SHOTS = 1000 };
    static bref_shot_result results[SHOTS];
    bref_batch *batch = NULL;
    int status = 0;

    bref_batch_new(scenario_of(W1 "|range=100m"), NULL, 0, (bref_batch_options){.threads = 3},
                   &batch, NULL);
    ck_assert_int_eq(bref_batch_run(batch, (double[]){0}, SHOTS, results, NULL), BREF_OK);
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit((int)bref_batch_run(batch, (double[]){0}, SHOTS, results, NULL));
    }
    ck_assert(waitpid(child, &status, 0) == child && WIFEXITED(status) && !WEXITSTATUS(status));
    bref_batch_free(batch);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_statistics_of_a_grid_are_those_of_its_closed_form);
    tcase_add_loop_test(tests, a_uniform_direction_is_drawn_clockwise, 0, 2);
    tcase_add_test(tests, directions_may_pass_north);
    tcase_add_test(tests, an_aim_out_of_reach_fails_the_shots_of_its_grid_point_alone);
    tcase_add_test(tests, blocks_come_in_order_until_the_visitor_stops);
    tcase_add_test(tests, a_batch_runs_in_a_child_forked_after_its_parents);
}
