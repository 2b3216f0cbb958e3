/* Exported code is run in its own language, and its log is given to `check`. */
#include "../support/support.h"

typedef struct language {
    const char *name, *file, *axes;
    const char *build; /* $F is the folder of the loggers, and $MANY defines MANY for a table */
    const char *run;
} language;

static const language LANGUAGES[] = {
    {"javascript", "code.mjs", "ballref", "true", "node $F/log.mjs code.mjs"},
    {"lua", "code.lua", "roblox", "true", "lua5.4 $F/log.lua code.lua"},
    {"csharp", "Code.cs", "unity",
     "mcs -warnaserror ${MANY:+-define:MANY} -out:Log.exe $F/Log.cs Code.cs", "mono Log.exe"},
    {"cpp", "code.h", "unreal",
     "c++ -std=c++17 -Wall -Wextra -Werror ${MANY:+-DMANY} -I. -o log $F/log.cpp", "./log"},
};

static const char *in_folder(const char *command, bool many)
{
    const outcome result =
        shell("F='%s' MANY=%s; %s", source_path("examples/export"), many ? "1" : "", command);
    ck_assert_msg(result.status == 0, "%s: %s%s", command, result.out, result.err);
    return result.out;
}

/* Returns the plan. */
static json_t *export_and_build(const language *to, const char *options, bool many)
{
    const outcome plan = ballref("export --to %s %s --format json", to->name, options);

    ck_assert_msg(plan.status == 0, "%s: %s", options, plan.err);
    write_file(to->file, string_at(plan.json, "code"));
    in_folder(to->build, many);
    return plan.json;
}

/* `row` is negative for the code of one round. Returns the miss. */
static double expect_pass(const language *to, json_t *plan, int row, const char *shot,
                          const char *axes)
{
    const double time = number_at(plan, text_of("rounds.%d.time_s", row < 0 ? 0 : row));

    in_folder(text_of("%s %.17g %.17g %s >log.csv", to->run, 1 / number_at(plan, "tick_rate_hz"),
                      time, row < 0 ? "" : text_of("%d", row)),
              row >= 0);
    const outcome check =
        ballref("check %s --log log.csv --axes %s --heading 0 --within %.17gm --format json", shot,
                axes, number_at(plan, "within_m"));
    ck_assert_msg(check.status == 0, "%s in %s: %.600s%s", shot, to->name, check.out, check.err);
    return number_at(check.json, "max_miss_m");
}

static const char *random_round(gsl_rng *source, int index)
{
    const char *wind = text_of("--wind-speed %.3gm/s --wind-from %.3gdeg", uniform(source, 0, 8),
                               uniform(source, 0, 360));

    switch (index % 4) {
    case 0:
        return text_of(
            "--drag %s --bc %.3g --speed %.4gm/s --zero 100m --sight-height 4cm --range %.4gm %s",
            index % 8 ? "G1" : "G7", uniform(source, 0.15, 0.4), uniform(source, 400, 950),
            uniform(source, 200, 900), wind);
    case 1:
        return text_of("--air-friction %.3g --speed %.3gm/s --elevation %.3gdeg %s",
                       log_uniform(source, 1e-3, 2e-2), uniform(source, 20, 90),
                       uniform(source, 5, 80), wind);
    case 2:
        return text_of("--drag G7-bands --bc %.3g --speed %.4gm/s --elevation 1deg --range 800m "
                       "--tick-rate 30Hz",
                       uniform(source, 0.15, 0.3), uniform(source, 700, 900));
    default:
        return text_of(
            "--drag none --damping %.2g --speed %.3gm/s --elevation 40deg --tick-rate 20Hz",
            uniform(source, 0, 0.3), uniform(source, 10, 30));
    }
}

START_TEST(seeded_rounds_pass_in_each_language)
{
    const language *to = &LANGUAGES[_i];
    gsl_rng *source = random_source(15 + (unsigned long)_i);

    for (int i = 0; i < (sample_size(10) > 1 ? 4 + 4 * (_i < 2) : 1); i++) {
        const char *shot = random_round(source, i);
        json_t *plan = export_and_build(to, shot, false);
        const double miss = expect_pass(to, plan, -1, shot, to->axes);
        /* Even frames in float64 are the very flight that was tested. */
        if (_i % 2) {
            ck_assert_double_le(miss, number_at(plan, "rounds.0.max_miss_m") + 1e-4);
        }
    }
}
END_TEST

#define EVERY_EFFECT                                                                               \
    "--drag G7 --bc 0.3 --speed 850m/s --elevation 3deg --range 2000m --altitude 800m "            \
    "--latitude 50deg --azimuth 60deg --mass 13g --diameter 7.8mm --length 35mm --twist 10in "     \
    "--cl 0.002 --magnus 0.001 --spin-axis 0.2,0.5,1 --damping 0.01 --wind-speed 3m/s "            \
    "--wind-from 2:00 --wind-zones '4m/s from 9:00 at 700m' "                                      \
    "--wind-layers '0 at 0, 5m/s from 12:00 at 30m'"

/* Each effect moves this shot by decimetres or more, so a wrong sign in any of them fails. */
START_TEST(every_effect_has_its_sign_in_left_and_right_handed_axes)
{
    static const char *const AXES[] = {"y-down", "source", "unity", "unreal", "-y,x,z"};
    const language *to = &LANGUAGES[_i % COUNT(LANGUAGES)];
    json_t *plan =
        export_and_build(to, text_of(EVERY_EFFECT " --within 3cm --axes=%s", AXES[_i]), false);

    ck_assert(!strstr(string_at(plan, "code"), "Too small"));
    expect_pass(to, plan, -1, EVERY_EFFECT, AXES[_i]);
}
END_TEST

/* The names would end a comment, or join the next line to it, if they were written as they are. */
START_TEST(a_table_is_one_file_in_which_names_stay_comments)
{
    static const char *const SHOTS[] = {"--drag G7 --bc 0.243 --speed 800m/s --range 600m",
                                        "--drag G1 --bc 0.15 --speed 350m/s --range 80m",
                                        "--drag G1 --bc 0.4 --speed 900m/s --range 400m"};
    const language *to = &LANGUAGES[_i];

    write_file("guns.csv", "Name,Drag,BC,Speed (m/s),Range (m)\n"
                           "\"M-24 */ ]] $wind {many: @drag\nexit(3) ?\?/\",G7,0.243,800,600\n"
                           "class \xe2\x80\xa8 throw 1 \\,G1,0.15,350,80\n"
                           "class throw1,G1,0.4,900,400\n");
    json_t *plan = export_and_build(to, "--from guns.csv", true);
    assert_contains(string_at(plan, "code"), "$wind {many: @drag");
    for (int row = 0; row < COUNT(SHOTS); row++) {
        expect_pass(to, plan, row, SHOTS[row], to->axes);
    }
}
END_TEST

START_TEST(wind_and_launch_can_be_set_at_run_time)
{
    const char *round = "--air-friction 0.004 --speed 60m/s";

    export_and_build(LANGUAGES, text_of("%s --elevation 30deg", round), false);
    write_file("use.mjs", "import { wind, launchFrom, step } from './code.mjs';\n"
                          "wind.z = -5;\nconsole.log('t,x,y,z');\n"
                          "let s = launchFrom({ x: 0, y: 0, z: 0 }, { x: 4, y: 3, z: 0 }, 60);\n"
                          "for (let i = 0; i < 300; i++, s = step(s, 0.02)) console.log([i * 0.02, "
                          "s.x, s.y, s.z].join());\n");
    in_folder("node use.mjs >log.csv", false);
    ck_assert_int_eq(ballref("check %s --elevation %.17grad --wind-speed 5m/s --wind-from 3:00 "
                             "--log log.csv --heading 0",
                             round, atan(0.75))
                         .status,
                     0);
}
END_TEST

START_TEST(the_tutorial_ends_in_exported_code_that_passes)
{
    const language *csharp = &LANGUAGES[2];
    const char *scenario = source_path("examples/unity-shot.ini");

    expect_pass(csharp, export_and_build(csharp, scenario, false), -1, scenario, "unity");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_tutorial_ends_in_exported_code_that_passes);
    tcase_add_loop_test(tests, seeded_rounds_pass_in_each_language, 0, COUNT(LANGUAGES));
    tcase_add_loop_test(tests, every_effect_has_its_sign_in_left_and_right_handed_axes, 0, 5);
    tcase_add_loop_test(tests, a_table_is_one_file_in_which_names_stay_comments, 0,
                        COUNT(LANGUAGES));
    tcase_add_test(tests, wind_and_launch_can_be_set_at_run_time);
}
