/* Whatever the solver accepts, it answers with finite numbers or says why it cannot.
 *
 * SCENARIOS=100000 takes that many; FIRST_SCENARIO=N starts at that seed; SHOW_SCENARIOS=1 prints
 * each one's options and outcome on standard error. */
#include "../support/support.h"
#include "draw.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 100, MOST_DRAWS = 100, UNSCALED_EVERY = 250 };

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

static bool is_finite(const bref_row *row)
{
    const bref_vec3 r = row->position;
    const bref_vec3 v = row->velocity;
    return isfinite(row->time + r.x + r.y + r.z + v.x + v.y + v.z + row->range + row->path +
                    row->windage + row->drop + row->speed + row->mach + row->error);
}

/* NULL if there is none. */
static const char *fault_in_trajectory(const bref_trajectory *shot, double tolerance)
{
    if (shot->row_count == 0 || !isfinite(shot->launch.elevation + shot->air.density)) {
        return "no rows, or a launch that is not finite";
    }
    for (const bref_row *row = shot->rows; row < shot->rows + shot->row_count; row++) {
        if (!is_finite(row)) {
            return "a row that is not finite";
        }
        if (row > shot->rows && row->time < row[-1].time) {
            return "rows that go back in time";
        }
        if (row->error > tolerance && !(shot->notes & BREF_NOTE_TOLERANCE_UNMET)) {
            return "an error above the tolerance, and no note";
        }
    }
    for (size_t i = 0; i < shot->event_count; i++) {
        const bref_row *row = &shot->events[i].row;
        if (!isfinite(row->time + row->range + row->path + row->speed)) {
            return "an event that is not finite";
        }
    }
    return NULL;
}

/* What `ballref run` computes. *fault is set for a result that must never be given. */
static bref_status run(bref_solver *solver, const bref_scenario *scenario, const char **fault,
                       bref_error *err)
{
    bref_trajectory *shot = NULL;
    bref_tick_check tick;
    bref_status status =
        bref_solver_run(solver, scenario, BREF_RUN_BOUND | BREF_RUN_EVENTS, &shot, err);

    if (status == BREF_OK) {
        *fault = fault_in_trajectory(shot, bref_scenario_number(scenario, "tolerance"));
    }
    if (status == BREF_OK && !*fault) {
        if (bref_solver_check_published(solver).verdict == BREF_FAIL) {
            *fault = "a failed check against the published tables";
        }
        status = bref_solver_check_tick(solver, scenario, shot, &tick, err);
    }
    if (status == BREF_OK && !*fault && !tick.falls_short && !isfinite(tick.worst.miss.size)) {
        *fault = "a game's miss that is not finite";
    }
    if (status == BREF_ERR_SYSTEM || (status != BREF_OK && !*err->message)) {
        *fault = "a failure that is not explained";
    }
    bref_trajectory_free(shot);
    return status;
}

/* Draws until a scenario is not refused as bad input. Returns its fault, or NULL. */
static const char *try_seed(bref_solver *solver, gsl_rng *source, int seed)
{
    const bool show = setting("SHOW_SCENARIOS", 0);
    bref_status status = BREF_ERR_INPUT;

    gsl_rng_set(source, (unsigned long)seed + 1);
    for (int draws = 0; draws < MOST_DRAWS && status == BREF_ERR_INPUT; draws++) {
        const drawn_scenario drawn =
            draw_scenario(source, (seed + 1) % UNSCALED_EVERY ? solver : NULL);
        const clock_t start = clock();
        const char *fault = NULL;
        bref_error err = {""};

        if (show) {
            fprintf(stderr, "%d\t%s\t", seed, drawn.options);
        }
        status = run(solver, drawn.scenario, &fault, &err);
        if (show) {
            fprintf(stderr, "%.4f s\t%d\t%s\t%s\n", (double)(clock() - start) / CLOCKS_PER_SEC,
                    status, status == BREF_OK ? "" : err.message, fault ? fault : "");
        }
        bref_scenario_free(drawn.scenario);
        if (fault) {
            return text_of("seed %d gives %s: ballref run%.2000s", seed, fault, drawn.options);
        }
    }
    return status == BREF_ERR_INPUT ? "every draw was refused" : NULL;
}

START_TEST(random_scenarios_give_finite_numbers_or_a_reason)
{
    const int first = setting("FIRST_SCENARIO", 0) + _i * BATCH;
    gsl_rng *source = random_source(1);
    bref_solver *solver = bref_solver_new();
    const char *failure = NULL;

    for (int seed = first; seed < first + BATCH; seed++) {
        const char *fault = try_seed(solver, source, seed);
        failure = failure ? failure : fault;
    }
    bref_solver_free(solver);
    ck_assert_msg(!failure, "%s", failure);
}
END_TEST

void add_tests(TCase *tests)
{
    const int batches = (setting("SCENARIOS", sample_size(3 * BATCH)) + BATCH - 1) / BATCH;
    tcase_add_loop_test(tests, random_scenarios_give_finite_numbers_or_a_reason, 0, batches);
}
