/* What calculators let a shooter say about the zero, the powder, the air and the bc. */
#include "../support/shots.h"

#define ZEROED W1 "|sight-height=5cm|zero=300m|range=300m"

/* The shot, and the keys that put it back where it was zeroed. */
static const char *const ZEROS[][2] = {
    {"temperature=-10C|zero-temperature=30C", "temperature=30C"},
    {"pressure=800hPa|zero-pressure=1000hPa", "pressure=1000hPa"},
    {"altitude=2500m|pressure=700hPa|zero-altitude=100m", "altitude=100m"},
    {"altitude=2500m|zero-temperature=30C", "altitude=2500m|temperature=30C"},
    {"zero-incline=25deg", "incline=25deg"},
    {"temperature=0C|zero-temperature=30C|powder-sensitivity=0.8m/s/C",
     "temperature=30C|speed=812m/s"},
};

START_TEST(a_zero_holds_in_the_conditions_in_which_it_was_taken)
{
    const double elevation = fly(ZEROED "|%s", ZEROS[_i][0])->launch.elevation;
    const bref_row *hit = last_row(
        fly(W1 "|sight-height=5cm|range=300m|elevation=%.17grad|%s", elevation, ZEROS[_i][1]));

    assert_near(hit->path, 0, 1e-6);
    ck_assert_double_gt(fabs(last_row(fly(ZEROED "|%s", ZEROS[_i][0]))->path), 0.005);
}
END_TEST

START_TEST(a_zeros_offset_is_where_the_shot_hits)
{
    const bref_row *hit = last_row(fly(ZEROED "|zero-offset=3cm,-2cm"));

    assert_near(hit->path, 0.03, 1e-6);
    assert_near(hit->windage, -0.02, 1e-6);
}
END_TEST

START_TEST(warmer_powder_adds_its_sensitivity_for_each_degree)
{
    static const struct {
        const char *keys;
        double speed;
    } CASES[] = {
        {"temperature=95F|powder-temperature=70F|powder-sensitivity=1.2fps/F", 800 + 30 * 0.3048},
        {"temperature=-15C|powder-sensitivity=1%/15C", 784},
        {"altitude=1000m|powder-sensitivity=1", 800 - 6.5 * 6356766 / 6357766},
    };
    assert_near(fly(W1 "|range=1m|%s", CASES[_i].keys)->launch.speed, CASES[_i].speed, 1e-9);
}
END_TEST

/* The US Standard Atmosphere has 0.90925 kg/m3 and 268.659 K at 3000 m. */
START_TEST(a_density_altitude_gives_the_standards_density_at_any_temperature_and_humidity)
{
    const bref_air_state standard = fly(W1 "|range=1m|density-altitude=3000m")->air;
    const bref_air_state muggy =
        fly(W1 "|range=1m|density-altitude=3000m|temperature=35C|humidity=90%%")->air;

    assert_near(standard.density, 0.90925, 5e-6);
    assert_near(standard.temperature, 268.659, 5e-4);
    assert_near(muggy.density, 0.90925, 5e-6);
    assert_near(muggy.temperature, 308.15, 1e-12);
}
END_TEST

/* With a flat Cd and bc = a + b v, dv/dx = -k v / (a + b v), so k x = a ln(v0 / v) + b (v0 - v). */
START_TEST(a_drag_file_takes_a_bc_and_that_may_go_linearly_with_the_speed)
{
    const double k =
        M_PI / 8 * 101325 / (287.05287 * 288.15) * 0.25 / (0.45359237 / (0.0254 * 0.0254));
    const double range = (0.1 * log(800 / 500.0) + 0.00025 * 300) / k;

    write_file("law.csv", "mach,cd\n0,0.25\n1,0.25\n5,0.25\n");
    assert_near(last_row(fly("drag=law.csv|bc=0.3 at 800m/s, 0.2 at "
                             "400m/s|mass=9g|diameter=7mm|gravity=0|speed=800m/s|range=%.17gm",
                             range))
                    ->speed,
                500, 1e-7);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {W1 "|range=1m|zero-incline=5deg", "zero-incline: it needs a zero"},
    {W1 "|range=1m|powder-temperature=20C", "it needs a powder-sensitivity"},
    {W1 "|range=1m|powder-sensitivity=2%", "does not say for which degrees"},
    {W1 "|range=1m|powder-sensitivity=1m/s", "does not say for which degrees"},
    {W1 "|range=1m|temperature=-20C|powder-sensitivity=50", "it makes the speed -950 m/s"},
    {W1 "|range=1m|pressure=900hPa|density-altitude=1km", "'pressure' is given too"},
    {W1 "|range=1m|bc=0.3 at 800m/s, 0.2", "give each bc a speed"},
};

START_TEST(a_key_that_cannot_act_is_refused)
{
    assert_contains(refusal_of(REFUSALS[_i][0]), REFUSALS[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_zero_holds_in_the_conditions_in_which_it_was_taken, 0,
                        COUNT(ZEROS));
    tcase_add_test(tests, a_zeros_offset_is_where_the_shot_hits);
    tcase_add_loop_test(tests, warmer_powder_adds_its_sensitivity_for_each_degree, 0, 3);
    tcase_add_test(tests,
                   a_density_altitude_gives_the_standards_density_at_any_temperature_and_humidity);
    tcase_add_test(tests, a_drag_file_takes_a_bc_and_that_may_go_linearly_with_the_speed);
    tcase_add_loop_test(tests, a_key_that_cannot_act_is_refused, 0, COUNT(REFUSALS));
}
