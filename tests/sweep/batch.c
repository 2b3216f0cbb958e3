/* Batches against single runs at a far finer tolerance, which take no spans and no lanes. */
#include "../support/oracle.h"

#include "base/vec3.h"
#include "fast/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BC, SPEED, ELEVATION, END, ALTITUDE, WIND_SPEED, WIND_FROM, LATITUDE, KEYS };
enum { SHOTS = 120 };

typedef struct trial {
    const char *keys[KEYS];
    bref_scenario *scenario;
    double values[SHOTS][KEYS];
} trial;

static const struct {
    const char *aim, *end;
    double elevations[2], ends[2];
} KINDS[] = {
    {"elevation", "range", {-0.01, 0.02}, {0.02, 1}},
    {"zero", "range", {25, 300}, {0.02, 1}},
    {"elevation", "range", {0.05, 0.7}, {0.02, 1}},
    {"elevation", "duration", {-1.5, 1.5}, {0.1, 60}},
    {"elevation", "ground", {0.002, 1.5}, {-20, 0}},
    {"incline", "range", {-0.7, 0.7}, {0.02, 1}},
    {"elevation", "duration", {0.7, 1.57}, {60, 200}},
};

static void draw_trial(gsl_rng *source, int index, trial *out)
{
    static const char *const drags[] = {"G1", "G7", "G2", "G7", "G5", "G1",
                                        "G6", "G8", "GI", "GS", "RA4"};
    const int kind = index % COUNT(KINDS);
    const bool windy = index / COUNT(KINDS) % 2;

    *out = (trial){.keys = {"bc", "speed", KINDS[kind].aim, KINDS[kind].end, "altitude",
                            "wind-speed", "wind-from", "latitude"}};
    out->scenario = scenario_of(
        "drag=%s|drag-interpolation=%s|azimuth=1rad|rotation=%s|sight-height=4cm",
        drags[index % COUNT(drags)], index % 5 ? "steffen" : "linear", windy ? "on" : "off");
    for (int i = 0; i < SHOTS; i++) {
        double *shot = out->values[i];
        shot[BC] = log_uniform(source, 0.08, 1);
        shot[SPEED] = uniform(source, 150, 1400);
        shot[ELEVATION] = uniform(source, KINDS[kind].elevations[0], KINDS[kind].elevations[1]);
        shot[END] =
            uniform(source, KINDS[kind].ends[0], KINDS[kind].ends[1]) *
            (strcmp(KINDS[kind].end, "range") == 0 ? fmin(5000 * shot[BC], 3 * shot[SPEED]) : 1);
        shot[ALTITUDE] = uniform(source, 0, 3000);
        shot[WIND_SPEED] = windy ? uniform(source, 0, 15) : 0;
        shot[WIND_FROM] = uniform(source, 0, 6.28);
        shot[LATITUDE] = uniform(source, -1.5, 1.5);
    }
}

static bref_status run_batch(const bref_scenario *scenario, const char *const keys[],
                             size_t key_count, bref_batch_options options, const double *values,
                             size_t count, bref_shot_result results[], bref_error *err)
{
    bref_batch *batch = NULL;
    ck_assert_msg(bref_batch_new(scenario, keys, key_count, options, &batch, err) == BREF_OK, "%s",
                  err->message);
    const bref_status status = bref_batch_run(batch, values, count, results, err);
    bref_batch_free(batch);
    return status;
}

/* Its time is NaN if the shot falls short. */
static bref_row true_end(bref_solver *solver, const trial *shots, int index)
{
    bref_scenario *scenario = bref_scenario_copy(shots->scenario);
    bref_trajectory *flown = NULL;
    bref_row end = {.time = NAN};

    for (int key = 0; key < KEYS; key++) {
        set_number(scenario, shots->keys[key], shots->values[index][key]);
    }
    set_number(scenario, "tolerance", 5e-9);
    if (bref_solver_run(solver, scenario, 0, &flown, NULL) == BREF_OK &&
        !(flown->notes & BREF_NOTE_OUT_OF_REACH)) {
        end = *last_row(flown);
    }
    bref_trajectory_free(flown);
    bref_scenario_free(scenario);
    return end;
}

typedef struct record {
    double worst,
        latest; /* shares of the tolerance: the position, and speed times the time's error */
    int shots, in_lanes;
} record;

static void compare(const trial *shots, const bref_row truth[], double tolerance,
                    bref_batch_options options, record *all)
{
    bref_shot_result results[SHOTS];
    bref_error err;

    set_number(shots->scenario, "tolerance", tolerance);
    run_batch(shots->scenario, shots->keys, KEYS, options, shots->values[0], SHOTS, results, &err);
    for (int i = 0; i < SHOTS; i++) {
        const double *shot = shots->values[i];
        const double error = vec3_distance(results[i].row.position, truth[i].position) / tolerance;
        const bool flies = !isnan(truth[i].time);
        if (flies != (results[i].status == BREF_OK) || (flies && !(error <= 1))) {
            ck_abort_msg(
                "bc %.17g, %.17g m/s, %s %.17g, %s %.17g: status %d, %g of %g m (lanes: %d)",
                shot[BC], shot[SPEED], shots->keys[ELEVATION], shot[ELEVATION], shots->keys[END],
                shot[END], results[i].status, error, tolerance, results[i].in_lanes);
        }
        if (flies) {
            all->worst = fmax(all->worst, error);
            all->latest = fmax(all->latest, fabs(results[i].row.time - truth[i].time) *
                                                truth[i].speed / tolerance);
            all->shots++;
            all->in_lanes += results[i].in_lanes;
        }
    }
}

START_TEST(every_shot_meets_its_tolerance_on_gsl_and_in_the_lanes_of_each_instruction_set)
{
    static const double tolerances[] = {1e-6, 1e-4, 1e-2};
    const char *asked = getenv("BATCH_TRIALS");
    const int count = sample_size(asked ? (int)strtol(asked, NULL, 10) : 77);
    gsl_rng *source = random_source(11);
    bref_solver *solver = new_solver();
    record records[BREF_CPU_AVX512 + 1][COUNT(tolerances)] = {0};
    bref_row truth[SHOTS];
    trial shots;

    for (int index = 0; index < count; index++) {
        draw_trial(source, index, &shots);
        for (int i = 0; i < SHOTS; i++) {
            truth[i] = true_end(solver, &shots, i);
        }
        for (int i = 0; i < (int)(bref_cpu_best() + 1) * COUNT(tolerances); i++) {
            const bref_cpu cpu = (bref_cpu)(i / COUNT(tolerances));
            compare(&shots, truth, tolerances[i % COUNT(tolerances)],
                    (bref_batch_options){
                        .without_lanes = cpu == BREF_CPU_BEST, .cpu = cpu, .threads = 1},
                    &records[cpu][i % COUNT(tolerances)]);
        }
    }
    for (int i = 0; i < (int)(bref_cpu_best() + 1) * COUNT(tolerances); i++) {
        const int cpu = i / COUNT(tolerances);
        const record *all = &records[cpu][i % COUNT(tolerances)];
        printf("# %s, %g m: %d shots, %d in lanes; at worst %.2f of the tolerance, and %.1f along "
               "the path\n",
               (const char *[]){"GSL", "portable", "AVX2", "AVX-512"}[cpu],
               tolerances[i % COUNT(tolerances)], all->shots, all->in_lanes, all->worst,
               all->latest);
        ck_assert(cpu ? all->in_lanes > 0.8 * all->shots : all->in_lanes == 0);
        ck_assert_double_le(all->latest, 8 * 1.15); /* the least leverage, and its slack */
    }
    fflush(stdout);
}
END_TEST

START_TEST(the_independent_solver_agrees_with_the_lanes)
{
    gsl_rng *source = random_source(12);
    bref_error err;

    for (int i = 0; i < sample_size(150); i++) {
        const oracle_shot shot = random_shot(source, false);
        bref_scenario *scenario = scenario_of_shot(&shot);
        oracle flight = oracle_start(&shot);
        bref_shot_result result;

        if (run_batch(scenario, (const char *[]){"duration"}, 1, (bref_batch_options){0},
                      (double[]){uniform(source, 0.2, 3)}, 1, &result, &err) != BREF_OK) {
            ck_abort_msg("%s", err.message);
        }
        assert_near(oracle_distance(&flight, &result.row, false), 0, 1e-6);
    }
}
END_TEST

START_TEST(a_result_depends_on_neither_the_other_shots_nor_the_threads)
{
    enum { COPIES = 5 };
    static bref_shot_result together[COPIES * SHOTS];
    static double values[COPIES * SHOTS][KEYS];
    bref_shot_result alone;
    bref_error err;
    trial shots;

    draw_trial(random_source(13), _i, &shots);
    for (int i = 0; i < COPIES * SHOTS; i++) {
        memcpy(values[i], shots.values[i * 7 % SHOTS], sizeof values[i]);
    }
    run_batch(shots.scenario, shots.keys, KEYS, (bref_batch_options){.threads = 3}, values[0],
              COUNT(values), together, &err);
    for (int i = 0; i < COPIES * SHOTS; i += 13) {
        ck_assert_int_eq(run_batch(shots.scenario, shots.keys, KEYS, (bref_batch_options){0},
                                   values[i], 1, &alone, &err),
                         together[i].status);
        ck_assert(alone.status != BREF_OK ||
                  (alone.row.time == together[i].row.time &&
                   vec3_distance(alone.row.position, together[i].row.position) == 0));
    }
}
END_TEST

START_TEST(what_the_lanes_cannot_take_goes_to_gsl)
{
    static const char *const extras[] = {"range=1000m|earth=wgs84",
                                         "range=1000m|wind-zones=5m/s from 3:00 at 400m",
                                         "range=1000m|bc=0.243 above 600m/s, 0.22",
                                         "elevation=90deg",
                                         "range=1000m|stepper=rk8pd",
                                         "elevation=40deg|altitude=10km",
                                         "range=1000m|tolerance=1nm"};
    const bref_scenario *scenario = scenario_of(W1 "|%s", extras[_i]);
    bref_shot_result result;
    bref_error err;

    ck_assert_int_eq(
        run_batch(scenario, NULL, 0, (bref_batch_options){0}, (double[]){0}, 1, &result, &err),
        BREF_OK);
    ck_assert(!result.in_lanes);
    assert_near(vec3_distance(result.row.position, last_row(fly(W1 "|%s", extras[_i]))->position),
                0, 1e-6);
}
END_TEST

START_TEST(the_lanes_fly_a_lob_back_to_the_muzzles_height)
{
    const double elevation = 0.02 + 0.3 * _i;
    bref_shot_result result;
    bref_error err;

    run_batch(scenario_of(W1), (const char *[]){"elevation"}, 1, (bref_batch_options){0},
              &elevation, 1, &result, &err);
    ck_assert(result.in_lanes);
    assert_near(vec3_distance(result.row.position,
                              last_row(fly(W1 "|elevation=%.17grad", elevation))->position),
                0, 1e-6);
}
END_TEST

START_TEST(a_failed_shot_is_named_and_spoils_no_other)
{
    const double speeds[] = {800, -1, 800, NAN, 20, 800};
    bref_shot_result results[COUNT(speeds)];
    bref_error err;

    ck_assert_int_eq(run_batch(scenario_of(W1 "|range=1000m|ground=-50m"),
                               (const char *[]){"speed"}, 1, (bref_batch_options){0}, speeds,
                               COUNT(speeds), results, &err),
                     BREF_ERR_INPUT);
    assert_contains(err.message, "speed");
    ck_assert_int_eq(results[3].status, BREF_ERR_INPUT);
    ck_assert_int_eq(results[4].status, BREF_ERR_OUT_OF_REACH);
    for (int i = 0; i < COUNT(speeds); i++) {
        ck_assert(speeds[i] != 800 || fabs(results[i].row.position.y + 15.13401819) < 1e-6);
    }
}
END_TEST

START_TEST(games_spin_and_bounds_are_those_of_a_single_run)
{
    bref_scenario *scenario =
        scenario_of(W1 "|range=900m|zero=100m|model=%s|wind-speed=3m/"
                       "s|wind-from=2:00|mass=175gr|diameter=0.308in|length=1.24in|twist=10in",
                    _i ? "jolt" : "tutorial");
    bref_solver *solver = new_solver();
    bref_shot_result result;
    bref_tick_check single;
    bref_error err;

    run_batch(scenario, (const char *[]){"tick-rate"}, 1, (bref_batch_options){.bound = _i},
              (double[]){72}, 1, &result, &err);
    set_number(scenario, "tick-rate", 72);
    const bref_trajectory *flown = fly_scenario(solver, scenario);
    ck_assert_int_eq(bref_solver_check_tick(solver, scenario, flown, &single, &err), BREF_OK);
    assert_near(result.miss.size, single.last.miss.size, 2e-6);
    assert_near(result.row.windage, last_row(flown)->windage, 1e-6);
    ck_assert(_i ? result.row.error < 1e-6 : isnan(result.row.error));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests,
                   every_shot_meets_its_tolerance_on_gsl_and_in_the_lanes_of_each_instruction_set);
    tcase_add_test(tests, the_independent_solver_agrees_with_the_lanes);
    tcase_add_loop_test(tests, a_result_depends_on_neither_the_other_shots_nor_the_threads, 0, 12);
    tcase_add_loop_test(tests, what_the_lanes_cannot_take_goes_to_gsl, 0, 7);
    tcase_add_loop_test(tests, the_lanes_fly_a_lob_back_to_the_muzzles_height, 0, 5);
    tcase_add_test(tests, a_failed_shot_is_named_and_spoils_no_other);
    tcase_add_loop_test(tests, games_spin_and_bounds_are_those_of_a_single_run, 0, 2);
}
