/* The one definition of a miss. */
#include "games.h"

#include "base/vec3.h"

static const double G = 9.80665;

static json_t *result_of(const char *command, const char *shot)
{
    const outcome run = ballref("%s %s --format json", command, shot);
    ck_assert_msg(run.json, "%s %s: %s", command, shot, run.err);
    return run.json;
}

/* In a vacuum Euler's path lies g t h / 2 above the parabola. Where that falls at a slope of s, it
 * lands 1 / s times as far beyond. */
START_TEST(a_steep_fall_is_missed_at_equal_height)
{
    json_t *miss = value_at(
        result_of("run",
                  "--model euler --tick-rate 1kHz --drag none --speed 50m/s --elevation 80deg"),
        "checks.tick.last.miss");
    const double time = 2 * 50 * sin(80 * M_PI / 180) / G;

    assert_near(number_at(miss, "along_m"), G * time * 1e-3 / 2 / tan(80 * M_PI / 180), 1e-6);
    assert_near(number_at(miss, "up_m"), 0, 1e-9);
}
END_TEST

/* Less gravity makes the same two legs, nearly, and an apex that is v^2 / 2 (1 / g' - 1 / g)
 * higher. */
START_TEST(a_wrong_apex_is_a_miss_however_steep_the_shot)
{
    static const double elevations[] = {85, 89, 89.9, 89.99};
    const char *shot =
        text_of("--model rk4 --push '0, 0.01m/s2, 0' --drag none --speed 50m/s --elevation %gdeg",
                elevations[_i]);
    const double climb = 50 * sin(elevations[_i] * M_PI / 180);
    const double higher = climb * climb / 2 * (1 / (G - 0.01) - 1 / G);

    assert_near(number_at(result_of("run", shot), "checks.tick.max_miss_m"), higher, 0.02 * higher);
    /* The apex also moves down the range, which adds to the miss on its flanks. */
    const double worst = number_at(result_of("compare --show misses", shot), "models.0.max_miss_m");
    ck_assert(worst > 0.98 * higher && worst < M_SQRT2 * higher);
}
END_TEST

static double distance_to_log(const bref_trajectory *log, bref_vec3 point)
{
    double least = INFINITY;

    for (const bref_row *row = log->rows; row < last_row(log); row++) {
        const bref_vec3 chord = vec3_sub(row[1].position, row->position);
        const double share =
            vec3_dot(vec3_sub(point, row->position), chord) / vec3_dot(chord, chord);
        least = fmin(least, vec3_distance(point, vec3_add_scaled(row->position, chord,
                                                                 fmax(0, fmin(share, 1)))));
    }
    return least;
}

/* That is for paths that are near, beside their radius of curvature. */
START_TEST(a_miss_is_one_to_sqrt_2_times_the_distance_across_the_path)
{
    gsl_rng *source = random_source(53);

    for (int i = 0; i < sample_size(100); i++) {
        const char *shot =
            text_of("air-friction=%g|speed=%gm/s|elevation=%gdeg", log_uniform(source, 1e-4, 0.02),
                    uniform(source, 30, 120), uniform(source, 5, 85));
        const char *game = text_of("model=%s|tick-rate=1kHz", i % 2 ? "euler" : "semi-implicit");
        bref_study *study = study_of("%s", shot);
        const bref_play play = play_of(study, game_of(study, "%s", game));
        const bref_trajectory *log = tick_log("%s|%s|ground=-5m", shot, game);

        for (size_t k = 20; k < BREF_STUDY_POINTS; k += 20) {
            const double across = distance_to_log(log, study->points[k].position);
            ck_assert_msg(play.misses[k].size >= across - 1e-9 &&
                              play.misses[k].size <= 1.43 * across + 1e-6,
                          "%s|%s: point %zu misses by %g, and is %g across", shot, game, k,
                          play.misses[k].size, across);
        }
    }
}
END_TEST

/* Flat, steep, blown back, straight up in a wind, and on a slope. Each miss grows to the end. */
static const char *const SHOTS[] = {
    W1_OPTIONS " --elevation 10mrad --range 900m",
    "--air-friction 0.003 --speed 60m/s --elevation 50deg --ground -300m",
    "--air-friction 0.02 --speed 40m/s --elevation 80deg --wind-speed 15m/s --wind-from 12:00 "
    "--duration 1s",
    "--air-friction 0.002 --speed 60m/s --elevation 90deg --wind-speed 8m/s --wind-from 6:00 "
    "--duration 4s",
    W1_OPTIONS " --incline 30deg --sight-height 5cm --elevation 5mrad --range 700m"};

START_TEST(run_sweep_compare_and_check_give_the_same_miss)
{
    const char *shot = text_of("%s --model semi-implicit --tick-rate 500Hz", SHOTS[_i]);
    const double at_end = number_at(result_of("run", shot), "checks.tick.last.miss.size_m");
    json_t *compared = result_of("compare --models semi-implicit --show misses", shot);
    const double worst = number_at(compared, "models.0.max_miss_m");

    write_file("log.csv", ballref("tick %s", shot).out);
    assert_near(number_at(result_of("sweep --vary humidity=0%,0%", shot), "rows.0.miss_m"), at_end,
                1e-5);
    assert_near(number_at(compared, "misses.-1.miss_m"), at_end, 1e-5);
    /* A log is judged at its own rows, and its last lies up to a tick past the end. */
    assert_near(number_at(result_of("check --axes x,y,z --log log.csv", shot), "max_miss_m"), worst,
                0.01 * worst);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_steep_fall_is_missed_at_equal_height);
    tcase_add_loop_test(tests, a_wrong_apex_is_a_miss_however_steep_the_shot, 0, 4);
    tcase_add_test(tests, a_miss_is_one_to_sqrt_2_times_the_distance_across_the_path);
    tcase_add_loop_test(tests, run_sweep_compare_and_check_give_the_same_miss, 0, COUNT(SHOTS));
}
