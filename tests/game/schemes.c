/* Schemes and engines, against the sums of their own recurrences. */
#include "games.h"

#include "base/vec3.h"

static const double G = 9.80665;

/* In a vacuum the fall after n ticks is g h^2 n (n + lead) / 2. */
START_TEST(a_vacuum_fall_is_the_sum_of_its_series)
{
    static const struct {
        const char *model;
        double lead;
    } cases[] = {{"euler", -1},
                 {"semi-implicit", 1},
                 {"trapezoid", 0},
                 {"verlet", 0},
                 {"midpoint", 0},
                 {"heun", 0},
                 {"rk4", 0},
                 {"tutorial", 1},
                 {"unreal", 0},
                 {"microgame", -1},
                 {"arma3", -1},
                 {"godot3", -1},
                 {"ralston", 0},
                 {"kutta3", 0},
                 {"leapfrog", 0},
                 {"position-verlet", 0},
                 {"semi-implicit|first-tick=half-kick", 0}};
    const bref_trajectory *log = tick_log("model=%s|precision=float64|damping=0|gravity=9.80665m/"
                                          "s2|speed=100m/s|tick-rate=25Hz|duration=2s",
                                          cases[_i].model);

    ck_assert_uint_eq(log->row_count, 51);
    assert_near(last_row(log)->position.x, 200, 1e-11);
    assert_near(last_row(log)->position.y, -G * 0.04 * 0.04 * 50 * (50 + cases[_i].lead) / 2,
                1e-11);
}
END_TEST

/* Under -d v alone, each tick multiplies the speed by a factor in z = d h, here 0.1. */
START_TEST(damping_shrinks_the_speed_by_each_rule_s_factor)
{
    const double z = 0.1;
    const struct {
        const char *keys;
        double factor;
    } cases[] = {
        {"euler", 1 - z},
        {"verlet", 1 - z + z * z / 2},
        {"midpoint", 1 - z + z * z / 2},
        {"heun", 1 - z + z * z / 2},
        {"rk4", 1 - z + z * z / 2 - pow(z, 3) / 6 + pow(z, 4) / 24},
        {"unity", 1 - z},
        {"godot4", 1 - z - 0.02},
        {"godot4jolt|extra-damping=0", 1 - z},
        {"ralston", 1 - z + z * z / 2},
        {"kutta3", 1 - z + z * z / 2 - pow(z, 3) / 6},
        {"leapfrog", pow(1 - z / 2, 2)},
        {"euler|damping-law=exponential", exp(-z)},
        {"rapier", 1 / (1 + z)},
        {"box2d3", pow(1 + z / 4, -4)},
        {"bullet", pow(0.5, 0.2)},
        {"opende", 0.5},
        {"euler|substeps=5", pow(1 - z / 5, 5)},
        {"euler|substeps=5|hold-force=on", 1 - z},
        {"semi-implicit|damping-law=inverse|extra-damping=0.5", 1 / (1 + 2 * z)},
        /* A frame of 0.2 s is split into four. */
        {"unreal", pow(1 - z / 4, 4)},
    };
    const bref_trajectory *log = tick_log(
        "precision=float64|damping=0.5|gravity=0|speed=8m/s|tick-rate=5Hz|duration=2s|model=%s",
        cases[_i].keys);

    assert_near(last_row(log)->velocity.x, 8 * pow(cases[_i].factor, 10), 1e-13);
}
END_TEST

START_TEST(uneven_frames_are_stepped_in_turn)
{
    const double frames[] = {0.016, 0.017, 0.033};
    const bref_trajectory *log = tick_log(
        "model=semi-implicit|drag=none|speed=10m/s|frame-times=16ms, 17ms, 33ms|duration=1s");
    double time = 0;
    double y = 0;

    ck_assert_uint_eq(log->row_count, 47);
    for (size_t i = 1; i < log->row_count; i++) {
        time += frames[(i - 1) % 3];
        y -= G * time * frames[(i - 1) % 3];
        assert_near(log->rows[i].time, time, 1e-14);
        assert_near(log->rows[i].position.y, y, 1e-13);
    }
}
END_TEST

/* The same loop in real floats. Volatile keeps each rounding. */
START_TEST(float32_rounds_every_component_as_a_game_does)
{
    const float origin = _i ? 10000 : 0;
    const bref_trajectory *log =
        tick_log("model=semi-implicit|precision=float32|drag=none|speed=300m/s|elevation=3deg|"
                 "bearing=1deg|duration=2s|world-offset=%gm",
                 origin);
    const bref_vec3 launch = log->launch.velocity;
    const float h = 1.0F / 60;
    volatile float v[3] = {(float)launch.x, (float)launch.y, (float)launch.z};
    volatile float r[3] = {origin, origin, origin};

    for (int tick = 0; tick < 120; tick++) {
        volatile float change = (float)-G * h;
        v[1] += change;
        for (int k = 0; k < 3; k++) {
            change = v[k] * h;
            r[k] += change;
        }
    }
    ck_assert_double_eq(last_row(log)->position.x, (double)r[0] - origin);
    ck_assert_double_eq(last_row(log)->position.y, (double)r[1] - origin);
    ck_assert_double_eq(last_row(log)->position.z, (double)r[2] - origin);
}
END_TEST

/* The continuous solution is at x = 1029.08 m. The engines' logs end 340 and 451 m short of it. */
START_TEST(speed_caps_cost_hundreds_of_metres)
{
    static const char *const models[] = {"jolt", "rapier", "box2d3"};
    const bref_trajectory *log =
        tick_log("model=%s|air-friction=0.001|damping=0|speed=900m/s|elevation=2deg|duration=2s",
                 models[_i]);

    assert_near(1029.08 - last_row(log)->position.x, _i ? 451 : 340, 1);
}
END_TEST

/* The engines' own defaults: see docs/game-models.md for where each stands. */
START_TEST(a_default_applies_only_where_the_scenario_gives_none)
{
    static const struct {
        const char *model;
        double gravity, damping, added;
    } engines[] = {{"jolt", 9.81, 0.05, 0},
                   {"box2d3", 10, 0, 0},
                   {"bullet", 10, 0, 0},
                   {"godot3", 9.8, 0.1, 0},
                   {"godot3bullet", 9.8, 0.1, 0.1},
                   {"godot4", 9.8, 0.1, 0.1},
                   {"godot4jolt", 9.8, 0.1, 0.1},
                   {"unity", 9.81, 0, 0},
                   {"unreal", 9.8, 0, 0},
                   {"physx", G, 0, 0}};
    const char *shot =
        text_of("model=%s|first-tick=normal|precision=float64|drag=none|speed=100m/s|"
                "tick-rate=50Hz|duration=0.02s",
                engines[_i].model);
    const bref_vec3 bare = tick_log("%s", shot)->rows[1].velocity;
    const bref_vec3 undamped = tick_log("%s|damping=0", shot)->rows[1].velocity;

    assert_near(bare.x, 100 - 2 * engines[_i].damping, 1e-12);
    assert_near(undamped.x, 100 - 2 * engines[_i].added, 1e-12);
    assert_near(undamped.y, -0.02 * engines[_i].gravity, 1e-12);
    assert_near(tick_log("%s|damping=0|gravity=5m/s2", shot)->rows[1].velocity.y, -0.1, 1e-12);
}
END_TEST

START_TEST(keys_can_describe_an_engine_of_the_user_s_own)
{
    static const char *const twins[][2] = {
        {"rapier", "substeps=4|hold-force=on|damping-law=inverse|damping-order=after-tick|"
                   "speed-cap=400m/s"},
        {"box2d2", "damping-law=inverse|damping-order=after-forces|step-cap=2m"},
        {"godot3bullet", "damping-law=linear|extra-damping=0.1|first-tick=no-gravity"},
        {"godot4jolt",
         "damping-law=linear|extra-damping=0.1|speed-cap=500m/s|cap-order=before-drag"}};
    const char *shot =
        "air-friction=0.001|damping=0.2|gravity=9m/s2|speed=600m/s|elevation=5deg|duration=1s";
    const bref_row *preset = last_row(tick_log("model=%s|%s", twins[_i][0], shot));
    const bref_row *own =
        last_row(tick_log("model=semi-implicit|precision=float32|%s|%s", twins[_i][1], shot));

    ck_assert_double_eq(own->position.x, preset->position.x);
    ck_assert_double_eq(own->position.y, preset->position.y);
}
END_TEST

/* The slack is float32's rounding, which the aim leaves out. */
START_TEST(every_model_hits_what_it_aims_at)
{
    gsl_rng *source = random_source(41);
    const bref_game_info *model = NULL;

    for (size_t i = 0; (model = bref_game_at(i)); i++) {
        const double x = uniform(source, 50, 400);
        const double y = uniform(source, -40, 40);
        const bool formula = strstr(model->name, "closed") != NULL;
        const char *game =
            text_of("model=%s|" W1 "|tick-rate=%dHz|wind-speed=%gm/s|wind-from=%gdeg", model->name,
                    formula ? 5000 : 60, uniform(source, 0, 10), uniform(source, 0, 360));
        const bref_vec3 hit = log_at_x(tick_log("%s|target=%.17gm,%.17gm%s", game, x, y,
                                                _i ? "|shooter-velocity=2m/s,1m/s,-4m/s" : ""),
                                       x);
        const bref_vec3 zeroed = log_at_x(
            tick_log("%s|wind-speed=0|sight-height=5cm|zero=%.17gm|range=500m", game, x), x);

        ck_assert_msg(hypot(hit.y - y, hit.z) < 2e-4, "%s misses by %g, %g", game, hit.y - y,
                      hit.z);
        ck_assert_msg(fabs(zeroed.y - 0.05) < 2e-4, "%s is zeroed %g high", game, zeroed.y - 0.05);
    }
}
END_TEST

/* The three forces that a game's script may have, each worth metres here. A formula has none. */
START_TEST(bands_lift_and_a_moving_shooter_act_under_every_stepped_model)
{
    static const char *const effects[] = {"drag=G1-bands|bc=0.02",
                                          "cd=0.3|cl=0.2|mass=46g|diameter=43mm",
                                          "air-friction=0.004|magnus=0.1|spin-axis=0,1,0",
                                          "air-friction=0.004|shooter-velocity=3m/s,0m/s,2m/s"};
    const char *shot =
        text_of("%s|speed=70m/s|elevation=15deg|gravity=9.8m/s2|damping=0|air=uniform|duration=3s",
                effects[_i]);
    const bref_vec3 truth = last_row(fly("%s", shot))->position;
    const bref_game_info *model = NULL;

    for (size_t i = 0; (model = bref_game_at(i)) && strcmp(model->name, "tutorial-as-written") != 0;
         i++) {
        const bref_trajectory *log = tick_log(
            "%s|model=%s|tick-rate=2kHz|extra-damping=0|precision=float64", shot, model->name);
        ck_assert_msg(vec3_distance(last_row(log)->position, truth) < 0.05, "%s is %g m out",
                      model->name, vec3_distance(last_row(log)->position, truth));
    }
}
END_TEST

START_TEST(a_key_that_cannot_act_on_the_model_is_named)
{
    ck_assert_str_eq(bref_game_unused_key(scenario_of("model=hitscan|speed-cap=1m/s")),
                     "speed-cap");
    ck_assert_str_eq(bref_game_unused_key(scenario_of("model=unity|slips=wind")), "slips");
    ck_assert_str_eq(bref_game_unused_key(scenario_of("model=euler|damping-order=first")),
                     "damping-order");
    ck_assert_ptr_null(bref_game_unused_key(scenario_of("model=tutorial|slips=wind|thrust=1m/s2")));
}
END_TEST

START_TEST(a_tick_that_is_too_long_fails_without_numbers)
{
    const outcome run = ballref(
        "tick --model euler --air-friction 0.1 --speed 900m/s --tick-rate 10Hz --duration 10s");

    assert_no_result(run, 3, "blows up");
}
END_TEST

START_TEST(the_list_says_which_engines_were_run)
{
    json_t *models = value_at(ballref("tick --list --format json").json, "models");
    int recorded = 0;

    for (size_t i = 0; i < json_array_size(models); i++) {
        json_t *model = json_array_get(models, i);
        const char *name = string_at(model, "model");
        const bool has_log =
            shell("ls '%s'-*", source_path(text_of("validation/engines/%s", name))).status == 0;
        ck_assert_int_eq(strstr(string_at(model, "evidence"), "real engine") != NULL, has_log);
        recorded += has_log;
    }
    ck_assert_int_eq(recorded, 11);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_vacuum_fall_is_the_sum_of_its_series, 0, 17);
    tcase_add_loop_test(tests, damping_shrinks_the_speed_by_each_rule_s_factor, 0, 20);
    tcase_add_test(tests, uneven_frames_are_stepped_in_turn);
    tcase_add_loop_test(tests, float32_rounds_every_component_as_a_game_does, 0, 2);
    tcase_add_loop_test(tests, speed_caps_cost_hundreds_of_metres, 0, 3);
    tcase_add_loop_test(tests, a_default_applies_only_where_the_scenario_gives_none, 0, 10);
    tcase_add_loop_test(tests, keys_can_describe_an_engine_of_the_user_s_own, 0, 4);
    tcase_add_loop_test(tests, every_model_hits_what_it_aims_at, 0, 2);
    tcase_add_loop_test(tests, bands_lift_and_a_moving_shooter_act_under_every_stepped_model, 0, 4);
    tcase_add_test(tests, a_key_that_cannot_act_on_the_model_is_named);
    tcase_add_test(tests, a_tick_that_is_too_long_fails_without_numbers);
    tcase_add_test(tests, the_list_says_which_engines_were_run);
}
