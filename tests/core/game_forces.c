/* Lift, the power-law bands and a moving shooter, each against a closed form. */
#include "../support/shots.h"

#include "base/vec3.h"

/* With nothing else, k (n x u) turns the velocity at the rate k, so the path is a circle. */
START_TEST(a_magnus_force_bends_the_path_into_a_circle)
{
    static const char *const AXES[] = {"backspin", "topspin", "0,2,0"};
    static const bref_vec3 SIDES[] = {{0, 1, 0}, {0, -1, 0}, {0, 0, -1}};
    const bref_row *end = last_row(
        fly("drag=none|gravity=0|speed=30m/s|magnus=0.4|spin-axis=%s|duration=3s", AXES[_i]));
    const bref_vec3 exact =
        vec3_add_scaled((bref_vec3){75 * sin(1.2), 0, 0}, SIDES[_i], 75 * (1 - cos(1.2)));

    assert_near(vec3_distance(end->position, exact), 0, fmin(end->error, 1e-6));
}
END_TEST

/* Lift and drag both go with the speed squared, so the path is a circle at any speed, and the
 * distance along it is that of a straight shot under the drag. */
START_TEST(lift_with_drag_keeps_to_a_circle_of_radius_2m_over_rho_a_cl)
{
    const double half_rho_a = 101325 / (287.05287 * 288.15) * M_PI * 0.11 * 0.11 / 2;
    const double radius = 0.43 / (half_rho_a * 0.25);
    const double k = half_rho_a * 0.3 / 0.43;
    const double turn = log(1 + k * 25 * 2) / k / radius;
    const bref_row *end = last_row(fly(
        "cd=0.3|cl=0.25|mass=430g|diameter=22cm|air=uniform|gravity=0|speed=25m/s|duration=2s"));

    assert_near(
        vec3_distance(end->position, (bref_vec3){radius * sin(turn), radius * (1 - cos(turn)), 0}),
        0, 1e-6);
}
END_TEST

/* Within one band, v dv/dx = -A v^N / bc, so v^(2 - N) falls linearly with the range. The band is
 * G7's from 1470 to 3000 ft/s. */
START_TEST(a_power_law_band_follows_its_closed_form_and_scales_with_the_density)
{
    const double a = 0.00233355948302505;
    const double n = 1.52693913274526;
    const double density = 80000 / (287.05287 * 288.15);
    const double fps =
        pow(pow(2800, 2 - n) - (2 - n) * a / 0.25 * density / 1.225 * 1500, 1 / (2 - n));

    assert_near(
        last_row(fly("drag=g7-bands|bc=0.25|pressure=800hPa|gravity=0|speed=2800fps|range=1500ft"))
            ->speed,
        fps * 0.3048, 1e-7);
}
END_TEST

/* Galilean invariance: moving through calm air is standing in the opposite wind. */
START_TEST(a_moving_shooter_is_one_at_rest_in_a_wind)
{
    const bref_row *moving =
        last_row(fly(W1 "|elevation=1deg|duration=2s|shooter-velocity=0,0,6m/s"));
    const bref_row *still =
        last_row(fly(W1 "|elevation=1deg|duration=2s|wind-speed=6m/s|wind-from=3:00"));

    assert_near(vec3_distance(moving->position, vec3_add(still->position, (bref_vec3){0, 0, 12})),
                0, 1e-6);
}
END_TEST

START_TEST(a_target_allows_for_the_shooters_motion_and_a_zero_does_not)
{
    const char *const keys = "drag=none|gravity=0|speed=100m/s|shooter-velocity=0,0,10m/s";

    assert_near(fly("%s|target=200m,0", keys)->launch.bearing, -asin(0.1), 1e-8);
    assert_near(last_row(fly("%s|zero=100m|range=200m", keys))->windage, 20, 1e-6);
}
END_TEST

static const char *const REFUSALS[][2] = {
    {W1 "|range=1m|cl=0.2", "mass: it is missing, and cl needs it"},
    {W1 "|range=1m|spin-axis=topspin", "spin-axis: it needs a cl or a magnus"},
    {W1 "|range=1m|magnus=1|spin-axis=0,0,0", "is not backspin, topspin, or a direction"},
    {W1 "|range=1m|shooter-velocity=3m/s", "is not X, Y, Z"},
    {"drag=G7-bands|speed=800m/s|range=1m", "bc: it is missing"},
};

START_TEST(a_force_that_cannot_act_is_refused)
{
    assert_contains(refusal_of(REFUSALS[_i][0]), REFUSALS[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_magnus_force_bends_the_path_into_a_circle, 0, 3);
    tcase_add_test(tests, lift_with_drag_keeps_to_a_circle_of_radius_2m_over_rho_a_cl);
    tcase_add_test(tests, a_power_law_band_follows_its_closed_form_and_scales_with_the_density);
    tcase_add_test(tests, a_moving_shooter_is_one_at_rest_in_a_wind);
    tcase_add_test(tests, a_target_allows_for_the_shooters_motion_and_a_zero_does_not);
    tcase_add_loop_test(tests, a_force_that_cannot_act_is_refused, 0, COUNT(REFUSALS));
}
