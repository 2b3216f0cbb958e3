#include "../support/shots.h"

#include <sys/stat.h>

START_TEST(quantities_are_read_in_si)
{
    static const struct {
        const char *text;
        bref_dimension dimension;
        double value;
    } cases[] = {
        {"2625 fps", BREF_SPEED, 800.1},
        {"175gr", BREF_MASS, 0.01133980925},
        {"29.92 inHg", BREF_PRESSURE, 101320.75888},
        {"59F", BREF_TEMPERATURE, 288.15},
        {"-40 \xC2\xB0"
         "C",
         BREF_TEMPERATURE, 233.15},
        {"50%", BREF_FRACTION, 0.5},
        {"3 MOA", BREF_ANGLE, M_PI / 3600},
        {"1e-9m", BREF_LENGTH, 1e-9},
        {"1\xC2\xB5m", BREF_LENGTH, 1e-6},
        {"0,243", BREF_NUMBER, 0.243},
        {"9,81 m/s^2", BREF_ACCELERATION, 9.81},
        {"0", BREF_LENGTH, 0},
        {"60hz", BREF_FREQUENCY, 60},
        {"\xE2\x88\x92"
         "5\xC2\xA0"
         "cm",
         BREF_LENGTH, -0.05},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        double value = NAN;
        ck_assert_int_eq(bref_quantity_parse(cases[i].text, cases[i].dimension, &value, NULL),
                         BREF_OK);
        assert_near(value, cases[i].value, 1e-14 * fabs(cases[i].value));
    }
}
END_TEST

static const char *const REFUSALS[][2] = {
    {"speed=2700", "speed: '2700' needs a unit"},
    {"speed=2,700 fps", "ambiguous"},
    {"speed=800kg", "speed: '800kg' has the unit 'kg'"},
    {"speed=nan m/s", "not a number"},
    {"speed=0x10m/s", "speed:"},
    {"speed=1e999m/s", "too large"},
    {"speed=-1m/s", "outside the limits"},
    {"temperature=0", "needs a unit"},
    {"humidity=101%", "humidity: 101% is outside"},
    {"bc=0", "bc: 0 is outside"},
    {"bc=0.3m", "bare number"},
    {"bc=0.4, 0.3", "two bands"},
    {"sped=800m/s", "did you mean 'speed'"},
    {"drag=G9", "G1, G2, G5"},
    {"stepper=bsimp", "rkck, rkf45"},
    {"target=500m", "X,Y"},
    {"wind-from=14:00", "clock"},
    {"wind-zones=4m/s at 100m", "4m/s from 3:00 at 300m"},
    {"wind-zones=0 at 100m, 0 at 50m", "past the one before"},
    {"tolerance=1e-10m", "tolerance:"},
    {"duration=2h", "duration:"},
    {"bc=0.3|speed=800m/s|range=1m", "drag: it is missing"},
    {"drag=G7|speed=800m/s|range=1m", "bc: it is missing"},
    {"drag=G7|bc=0.3|range=1m", "speed: it is missing"},
    {W1, "range: it is missing"},
    {W1 "|zero=100m|elevation=1deg", "elevation: 'zero' is given too"},
    {W1 "|range=1m|latitude=40deg", "latitude: it needs an azimuth"},
    {W1 "|range=1m|wind-speed=4m/s", "wind-from: it is missing"},
    {W1 "|range=1m|twist=10in", "mass: it is missing"},
    {W1 "|range=1000m|step=1um", "step: that makes 1e+09 rows"},
    {W1 "|range=1m|humidity=100%|temperature=110C", "humidity:"},
};

START_TEST(bad_input_names_the_key_and_the_cause)
{
    assert_contains(refusal_of(REFUSALS[_i][0]), REFUSALS[_i][1]);
}
END_TEST

static const char *const SPELLINGS[] = {
    "drag = G7\nbc = 0.243\nspeed = 800 m/s\nrange = 1000 m\n",
    "\xEF\xBB\xBF"
    "DRAG=g7\r\nBC=0,243\r\n\r\nSpeed=800M/S\r\nrange=1km",
    "; a rifle\n[shot]\n  drag = G7 # boat tail\n  bc = \"0.243\"\n\tspeed: 800m/s ; "
    "measured\n[table]\nrange = 1000m\r",
    "drag = G7\rbc = 0.243 above 100m/s,\r0.1\rspeed = 800m/s\rrange = 1000m\rsight_height = "
    "0\r[wall a]\rdistance = 5m\r",
};

START_TEST(a_file_as_people_type_it_gives_the_known_answer)
{
    write_file("shot.ini", SPELLINGS[_i]);
    assert_near(number_at(ballref("run shot.ini --format json").json, "rows.-1.y_m"), -15.13401819,
                1e-6);
}
END_TEST

static const char *const BAD_FILES[][2] = {
    {"drag = G7\n\nspeed = 800\n", "shot.ini:3: speed: '800' needs a unit"},
    {"drag = G7\nMy rifle\nbc = 0.2\n", "shot.ini:2: this is not 'key = value'"},
    {"bc = 0.2\nBC = 0.3\n", "shot.ini:2: bc: it is given on line 1 too"},
    {"[air]\ntemprature = 15C\n",
     "shot.ini:2: in [air], unknown key 'temprature'; did you mean 'temperature'"},
    {"bc = 0.2\n[wall]\ndistance = 5m\nwind-speed = 5m/s\n",
     "shot.ini:4: [wall]: it has no 'wind-speed'; the shot's keys go above"},
    {"[wall]\ndistnace = 5m\n",
     "shot.ini:2: [wall]: unknown key 'distnace'; did you mean 'distance'"},
    {"[case]\ntitle = A\nzero = 100m\n", "shot.ini:3: [case]: it has no 'zero'"},
    {"[tolerance]\nspeed = 1m/s\ncant = 1deg\n", "shot.ini:3: [tolerance]: it has no 'cant'"},
    {"weight = 10g\n", "did you mean 'mass'"},
    {"Muzzle Velocity = 800m/s\n", "did you mean 'speed'"},
    {"colour = red\n", "unknown key 'colour'; 'ballref"},
    {"[air\n", "shot.ini:1: a section line"},
    {"drag = G7\nbc = 0.2\nspeed = 9m/s\nlatitude = 4deg\nrange = 1m\n", "shot.ini:4: latitude"},
    {"zero = 1m\nelevation = 0\n", "shot.ini:2: elevation: 'zero' is given too"},
    {"speed =\n", "shot.ini:1: speed: it needs a value"},
    {"", "shot.ini: drag: it is missing"},
};

START_TEST(a_bad_file_names_its_line_and_prints_no_result)
{
    write_file("shot.ini", BAD_FILES[_i][0]);
    const outcome result = ballref("run shot.ini");
    ck_assert_int_eq(result.status, 2);
    ck_assert_str_eq(result.out, "");
    assert_contains(result.err, BAD_FILES[_i][1]);
}
END_TEST

START_TEST(a_long_value_needs_no_blank)
{
    const char *frames = "10ms";
    for (int i = 1; i < 100; i++) {
        frames = text_of("%s,%dms", frames, i < 99 ? 10 : 20);
    }
    write_file("shot.ini",
               text_of("drag = none\nspeed = 9m/s\nduration = 1.01s\nframe-times = %s\n", frames));
    json_t *json = ballref("tick shot.ini --model euler --format json").json;
    assert_near(number_at(json, "rows.100.time_s"), 1.01, 1e-9);
}
END_TEST

START_TEST(prose_runs_on_in_deeper_lines_whatever_they_start_with)
{
    write_file("shot.ini", "  drag: none\n  speed: 9m/s\n[case]\nnote = The\n  range: any\n");
    ck_assert_int_eq(ballref("run shot.ini --range 1m").status, 0);
}
END_TEST

START_TEST(a_long_line_is_read_whole)
{
    const char *zones = "";
    for (int i = 0; i < 40; i++) {
        zones = text_of("%s0 from 3:00 at %d.000000 m, ", zones, i);
    }
    write_file("shot.ini", text_of("# %s\nwind-zones = %s5m/s from 9:00 at 40m\n", zones, zones));
    ck_assert_double_gt(
        number_at(ballref("run shot.ini " W1_OPTIONS " --range 500m --format json").json,
                  "rows.-1.z_m"),
        0.3);
}
END_TEST

START_TEST(options_win_over_the_file_and_displace_its_rivals)
{
    write_file("shot.ini", "drag = G7\nbc = 0.5\nspeed = 800m/s\nzero = 100m\nduration = 1s\n");
    assert_near(
        number_at(ballref("run shot.ini --bc=0.243 --elevation 0 --range 1000m --format json").json,
                  "rows.-1.y_m"),
        -15.13401819, 1e-6);
}
END_TEST

START_TEST(a_drag_file_is_found_beside_its_scenario_and_a_copy_outlives_the_original)
{
    bref_scenario *scenario = bref_scenario_new();

    ck_assert_int_eq(mkdir("rifle", 0700), 0);
    write_file("rifle/cd.csv", "mach,cd\n0,0.3\n1,0.3\n2,0.3\n3,0.3\n");
    write_file(
        "rifle/shot.ini",
        "drag = cd.csv\nmass = 10g\ndiameter = 8mm\nspeed = 800m/s\ngravity = 0\nrange = 500m\n");
    ck_assert_int_eq(bref_scenario_read(scenario, "rifle/shot.ini", NULL), BREF_OK);
    bref_scenario *copy = bref_scenario_copy(scenario);
    bref_scenario_free(scenario);
    const double k = 101325 / (287.05287 * 288.15) * 0.3 * M_PI * 0.004 * 0.004 / (2 * 0.01);
    assert_near(last_row(fly_scenario(new_solver(), copy))->speed, 800 * exp(-k * 500), 1e-6);
    bref_scenario_free(copy);
}
END_TEST

START_TEST(every_keys_example_is_accepted)
{
    for (size_t i = 0; bref_key_at(i); i++) {
        ck_assert(
            bref_scenario_has(scenario_of("%s=%s", bref_key_at(i)->name, bref_key_at(i)->example),
                              bref_key_at(i)->name));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, quantities_are_read_in_si);
    tcase_add_loop_test(tests, bad_input_names_the_key_and_the_cause, 0, COUNT(REFUSALS));
    tcase_add_loop_test(tests, a_file_as_people_type_it_gives_the_known_answer, 0,
                        COUNT(SPELLINGS));
    tcase_add_loop_test(tests, a_bad_file_names_its_line_and_prints_no_result, 0, COUNT(BAD_FILES));
    tcase_add_test(tests, a_long_value_needs_no_blank);
    tcase_add_test(tests, prose_runs_on_in_deeper_lines_whatever_they_start_with);
    tcase_add_test(tests, a_long_line_is_read_whole);
    tcase_add_test(tests, options_win_over_the_file_and_displace_its_rivals);
    tcase_add_test(tests,
                   a_drag_file_is_found_beside_its_scenario_and_a_copy_outlives_the_original);
    tcase_add_test(tests, every_keys_example_is_accepted);
}
