/* `ballref vectors --proved` */
#include "../support/support.h"

#include <stdlib.h>
#include <string.h>

START_TEST(the_last_row_of_each_shot_is_its_proved_one)
{
    static const char *const COLUMNS[] = {"range_m", "time_s", "y_m",   "z_m",
                                          "vx_mps",  "vy_mps", "vz_mps"};
    json_t *cases = value_at(ballref("vectors --proved --format json").json, "cases");

    ck_assert_uint_ge(json_array_size(cases), 25);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *at = json_array_get(cases, i);
        char *file = (char *)read_file(
            source_path(text_of("validation/proved/%s.ini", string_at(at, "name"))));
        file[strlen(file) - 1] = '\0';
        char *cell = strrchr(file, '\n');
        for (int k = 0; k < COUNT(COLUMNS); k++) {
            const double proved = strtod(cell + 1, &cell);
            ck_assert_double_eq(number_at(at, text_of("rows.-1.%s", COLUMNS[k])), proved);
        }
    }
}
END_TEST

static const char *options_of(json_t *at)
{
    static const char *const INPUTS[][3] = {
        {"bc", "bc", ""},
        {"air_friction", "air-friction", ""},
        {"gravity_mps2", "gravity", "m/s2"},
        {"muzzle_speed_mps", "speed", "m/s"},
        {"elevation_rad", "elevation", "rad"},
        {"sight_height_m", "sight-height", "m"},
        {"wind_speed_mps", "wind-speed", "m/s"},
        {"wind_from_rad", "wind-from", "rad"},
        {"wind_up_mps", "wind-up", "m/s"},
        {"latitude_rad", "latitude", "rad"},
        {"azimuth_rad", "azimuth", "rad"},
        {"altitude_m", "altitude", "m"},
        {"temperature_k", "temperature", "K"},
        {"pressure_pa", "pressure", "Pa"},
        {"rows.-1.range_m", "range", "m"},
    };
    const char *options =
        text_of("--drag %s --air %s --drag-interpolation %s", string_at(at, "drag"),
                string_at(at, "air"), string_at(at, "drag_interpolation"));
    for (int k = 0; k < COUNT(INPUTS); k++) {
        if (json_is_number(value_at(at, INPUTS[k][0]))) {
            options = text_of("%s --%s %.17g%s", options, INPUTS[k][1], number_at(at, INPUTS[k][0]),
                              INPUTS[k][2]);
        }
    }
    return options;
}

/* To the reference's default tolerance. */
START_TEST(the_exported_inputs_alone_fly_each_shot)
{
    json_t *cases = value_at(ballref("vectors --proved --format json").json, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++) {
        json_t *at = json_array_get(cases, i);
        json_t *flown = ballref("run %s --format json", options_of(at)).json;
        ck_assert_double_eq_tol(number_at(flown, "rows.-1.path_m"), number_at(at, "rows.-1.path_m"),
                                1e-6);
        ck_assert_double_eq_tol(number_at(flown, "rows.-1.windage_m"),
                                number_at(at, "rows.-1.windage_m"), 1e-6);
    }
}
END_TEST

START_TEST(an_option_that_would_change_the_model_is_refused)
{
    ck_assert_int_eq(ballref("vectors --proved --air uniform").status, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_last_row_of_each_shot_is_its_proved_one);
    tcase_add_test(tests, the_exported_inputs_alone_fly_each_shot);
    tcase_add_test(tests, an_option_that_would_change_the_model_is_refused);
}
