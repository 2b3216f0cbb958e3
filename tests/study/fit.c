/* `ballref fit` of a game's constant. */
#include "../game/games.h"

static json_t *fitted(const char *options)
{
    const outcome run = ballref("fit %s --format json", options);
    ck_assert_msg(run.status == 0 && run.json, "%s: %s", options, run.err);
    return run.json;
}

START_TEST(a_law_that_is_the_reference_s_own_is_found_again)
{
    static const struct {
        const char *options;
        double value;
    } cases[] = {
        {"--to air-friction --air-friction 0.0013", 0.0013},
        {"--to damping --damping 0.37", 0.37},
        {"--to bc --drag G1 --bc 0.31", 0.31},
        {"--to air-friction --drag none", 0},
        /* rho Cd A / (2 m) */
        {"--to air-friction --cd 0.3 --mass 10g --diameter 8mm --air uniform",
         1.225 * 0.3 * M_PI * 16e-6 / 0.02},
    };
    json_t *fit = fitted(text_of("%s --speed 400m/s --zero 200m --range 400m", cases[_i].options));

    assert_near(number_at(fit, "value"), cases[_i].value, 1e-5 * cases[_i].value + 1e-9);
    assert_near(number_at(fit, "max_miss_m"), 0, 1e-5);
    assert_near(number_at(fit, "holds_to_m"), 400, 0);
}
END_TEST

/* From ACE3's extras/airFrictionAnalysis.txt. Its fitter takes the drop at each metre from a step
 * of 0.5 ms nearby, without interpolating, which is worth up to 4 mm. So its value may do that much
 * worse than ours, and never better. */
START_TEST(fits_agree_with_those_of_ace3)
{
    static const struct {
        const char *round;
        double speeds[3], ranges[3], value, miss;
    } rounds[] = {
        {"G7|bc=0.151", {750, 870, 910}, {300, 500, 500}, 0.00130094, 0.0198},
        {"G1|bc=0.361", {810, 840}, {600, 600}, 0.00111805, 0.0258},
        {"G7|bc=0.2", {700, 833}, {500, 800}, 0.00103711, 0.0624},
        {"G1|bc=0.165", {340, 370, 400}, {100, 200, 200}, 0.00201185, 0.0382},
    };
    const size_t count = rounds[_i].speeds[2] > 0 ? 3 : 2;
    bref_study *studies[3];
    double ours = 0;
    double theirs = 0;

    for (size_t i = 0; i < count; i++) {
        studies[i] = study_of("drag=%s|speed=%gm/s|range=%gm", rounds[_i].round,
                              rounds[_i].speeds[i], rounds[_i].ranges[i]);
    }
    bref_scenario *game = game_of(studies[0], "air-friction=1");
    ck_assert_int_eq(bref_study_fit(studies, count, game, "air-friction", NULL), BREF_OK);
    const bref_scenario *ace3 = game_of(studies[0], "air-friction=%.9g", rounds[_i].value);
    for (size_t i = 0; i < count; i++) {
        ours = fmax(ours, play_of(studies[i], game).max_miss);
        theirs = fmax(theirs, play_of(studies[i], ace3).max_miss);
    }
    assert_near(ours, rounds[_i].miss, 0.004);
    assert_near(theirs - ours, 0.002, 0.002);
}
END_TEST

/* At the least worst miss, one shot is as far above the reference as another is below it. */
START_TEST(one_value_is_shared_fairly_by_several_speeds)
{
    json_t *fit = fitted("--to air-friction --drag G7 --bc 0.151 --speeds 750m/s,870m/s,910m/s "
                         "--ranges 300m,500m,500m");

    assert_near(number_at(fit, "value"), 0.00130094, 2e-6);
    assert_near(number_at(fit, "shots.0.range_m"), 300, 0);
    assert_near(number_at(fit, "shots.1.max_miss_m"), number_at(fit, "shots.2.max_miss_m"), 1e-6);
}
END_TEST

START_TEST(no_other_value_has_a_lesser_worst_miss)
{
    static const char *const games[][2] = {{"air-friction", "aim-with=reference"},
                                           {"air-friction", "aim-with=model"},
                                           {"air-friction", "model=euler"},
                                           {"game-damping", "model=bullet|precision=float64"},
                                           {"game-damping", "model=opende"},
                                           {"game-damping", "model=closed-form|aim-with=model"},
                                           {"air-friction", "model=closed-form-log"},
                                           {"bc", "model=tutorial"}};
    gsl_rng *source = random_source(31 + (unsigned long)_i);
    const char *key = games[_i][0];

    for (int i = 0; i < sample_size(20); i++) {
        const char *shot = text_of(
            "drag=G%d|bc=%g|speed=%gm/s|zero=%gm|range=%gm|wind-speed=%gm/s|wind-from=2:00",
            i % 2 ? 1 : 7, uniform(source, 0.15, 0.5), uniform(source, 300, 950),
            uniform(source, 50, 300), uniform(source, 150, 800), i % 3 ? 0 : uniform(source, 0, 8));
        bref_study *study = study_of("%s", shot);
        bref_scenario *game = game_of(study, "%s", games[_i][1]);

        ck_assert_int_eq(bref_study_fit(&study, 1, game, key, NULL), BREF_OK);
        const double value = bref_scenario_number(game, key);
        const double least = play_of(study, game).max_miss;
        for (int k = -12; k <= 12; k++) {
            bref_play other;
            set_number(game, key, value * exp(k * k * k * 5e-4));
            bref_study_play(study, game, &other, NULL);
            ck_assert_msg(other.max_miss >= least - 2e-6, "%s: %g misses by %g, but %g by %g", shot,
                          value, least, bref_scenario_number(game, key), other.max_miss);
        }
    }
}
END_TEST

START_TEST(the_value_typed_into_the_game_gives_the_stated_miss)
{
    json_t *fit = fitted("--to damping --model unity --aim-with model --within 2cm " W1_OPTIONS
                         " --zero 300m --range 900m");
    const bref_trajectory *truth = fly(W1 "|zero=300m|range=900m|step=1m");
    const bref_trajectory *log = tick_log(
        "model=unity|damping=%.17g|speed=800m/s|zero=300m|range=900m", number_at(fit, "value"));
    double worst = 0;
    double holds_to = 0;

    for (size_t i = 0; i < truth->row_count; i++) {
        const bref_vec3 at = truth->rows[i].position;
        worst = fmax(worst, fabs(log_at_x(log, at.x).y - at.y));
        holds_to = worst <= 0.02 ? at.x : holds_to;
    }
    assert_near(number_at(fit, "max_miss_m"), worst, 1e-4);
    assert_near(number_at(fit, "holds_to_m"), holds_to, 4.5); /* the study's spacing */
    ck_assert_double_lt(holds_to, 900);
}
END_TEST

START_TEST(the_logarithmic_form_is_the_better_for_quadratic_drag)
{
    json_t *fit = fitted("--to closed-form --air-friction 0.001 --speed 800m/s --range 800m");

    ck_assert_str_eq(string_at(fit, "model"), "closed-form");
    assert_near(number_at(fit, "other_form.value"), 0.001, 1e-7);
    ck_assert_double_lt(number_at(fit, "other_form.max_miss_m"),
                        number_at(fit, "max_miss_m") / 100);
}
END_TEST

START_TEST(a_fit_names_the_cap_that_spoils_it_and_draws_its_residual)
{
    const outcome run =
        ballref("fit --to damping --model jolt " W1_OPTIONS " --range 300m --plot a.svg");

    ck_assert_int_eq(run.status, 0);
    assert_contains(run.err, "speed cap of 500");
    assert_contains(read_file("a.svg"), "Residual of game-damping");
}
END_TEST

/* Godot 4's rule, as its logs show it, with the body set up as the fit says. */
START_TEST(godot_s_body_set_up_as_told_gives_the_stated_miss)
{
    const char *round =
        _i ? "--air-friction 0.0001 --speed 300m/s" : "--drag G1 --bc 0.165 --speed 360m/s";
    json_t *fit = fitted(text_of("--to damping --model godot4jolt --range 200m %s", round));
    const bool combines = strcmp(string_at(fit, "setting.mode"), "Combine") == 0;
    const double damping = number_at(fit, "setting.value") + (combines ? 0.1 : 0);
    const double truth =
        number_at(ballref("run --range 200m %s --format json", round).json, "rows.-1.y_m");
    double v[2] = {_i ? 300 : 360, 0};
    double r[2] = {0, 0};

    ck_assert_str_eq(string_at(fit, "setting.field"), "RigidBody3D.linear_damp");
    ck_assert(combines == !_i);
    while (r[0] < 200) {
        v[0] *= 1 - damping / 60;
        v[1] = v[1] * (1 - damping / 60) - 9.8 / 60;
        r[0] += v[0] / 60;
        r[1] += v[1] / 60;
    }
    assert_near(r[1] - (r[0] - 200) * v[1] / v[0], truth, number_at(fit, "max_miss_m") + 1e-5);
    ck_assert_double_lt(number_at(fit, "max_miss_m"), 0.03);
}
END_TEST

START_TEST(each_row_of_a_table_gets_the_fit_that_it_gets_alone)
{
    json_t *table = fitted(text_of("--to air-friction --model unity --from '%s'",
                                   source_path("examples/weapons.csv")));
    json_t *alone =
        fitted("--to air-friction --model unity --drag G7 --bc 0.2 --speed 833m/s --range 600m");

    ck_assert_uint_eq(json_array_size(value_at(table, "rows")), 5);
    ck_assert_str_eq(string_at(table, "rows.3.Name"), "Battle rifle");
    assert_near(number_at(table, "rows.3.RPM"), 600, 0);
    assert_near(number_at(table, "rows.3.value"), number_at(alone, "value"), 0);
    assert_near(number_at(table, "rows.3.max_miss_m"), number_at(alone, "max_miss_m"), 0);
    assert_near(number_at(table, "rows.3.holds_to_m"), number_at(alone, "holds_to_m"), 0);
}
END_TEST

START_TEST(a_row_out_of_reach_spoils_no_other_and_a_bad_one_is_named)
{
    write_file("a.csv", "id,value,speed (m/s),range (m)\n007,=1+1,20,900\n008,b,300,100\n");
    const outcome run =
        ballref("fit --to damping --drag G1 --bc 0.1 --ground -2m --from a.csv --format json");

    ck_assert_int_eq(run.status, 1);
    assert_contains(run.err, "a.csv:2: ");
    ck_assert_str_eq(string_at(run.json, "rows.0.id"), "007");
    ck_assert_str_eq(string_at(run.json, "rows.0.in_value"), "=1+1");
    ck_assert(json_is_null(value_at(run.json, "rows.0.value")));
    ck_assert_double_gt(number_at(run.json, "rows.1.value"), 0);
    assert_no_result(ballref("fit --to damping --drag G1 --from a.csv"), 2, "a.csv:2: ");
}
END_TEST

START_TEST(bad_options_are_named)
{
    static const char *const cases[][2] = {
        {"", "--to"},
        {"--to drag", "'drag'"},
        {"--to damping --speeds 700", "--speeds"},
        {"--to damping --speeds 700m/s,800m/s --ranges 100m", "--ranges"},
        {"--to damping --model hitscan", "hitscan"},
        {"--to damping --family G1", "--family"},
        {"--to bc --family none", "family"},
        {"--to bc --column path", "--measured"}};
    const outcome run = ballref("fit " W1_OPTIONS " --range 300m %s", cases[_i][0]);

    assert_no_result(run, 2, cases[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_law_that_is_the_reference_s_own_is_found_again, 0, 5);
    tcase_add_loop_test(tests, fits_agree_with_those_of_ace3, 0, 4);
    tcase_add_test(tests, one_value_is_shared_fairly_by_several_speeds);
    tcase_add_loop_test(tests, no_other_value_has_a_lesser_worst_miss, 0, 8);
    tcase_add_test(tests, the_value_typed_into_the_game_gives_the_stated_miss);
    tcase_add_test(tests, the_logarithmic_form_is_the_better_for_quadratic_drag);
    tcase_add_test(tests, a_fit_names_the_cap_that_spoils_it_and_draws_its_residual);
    tcase_add_loop_test(tests, godot_s_body_set_up_as_told_gives_the_stated_miss, 0, 2);
    tcase_add_test(tests, each_row_of_a_table_gets_the_fit_that_it_gets_alone);
    tcase_add_test(tests, a_row_out_of_reach_spoils_no_other_and_a_bad_one_is_named);
    tcase_add_loop_test(tests, bad_options_are_named, 0, 8);
}
