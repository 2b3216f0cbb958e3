/* `ballref scene`, as a user runs it. */
#include "scenes.h"

#define WALL "[wall w]\ndistance = 10m\nthickness = 5cm\n"
#define BODY WALL "[body b]\non = w\nmass = 1kg\ncontacts = "

START_TEST(a_file_of_sections_takes_its_shot_from_the_options)
{
    write_file("fence.ini",
               "[material pine]\ndensity = 500 kg/m3\nstrength = 40 MPa\nricochet = none\n\n"
               "[wall fence]\n; a slab across the line of fire\ndistance = 100 m\nthickness = 5 "
               "cm\nmaterial = pine\n");
    const outcome run = ballref("scene fence.ini --drag none --gravity 0 --speed 800m/s --mass 10g "
                                "--diameter 8mm --format json");

    ck_assert_int_eq(run.status, 0);
    ck_assert_str_eq(run.err, "");
    ck_assert_uint_eq(json_array_size(value_at(run.json, "events")), 2);
    ck_assert_str_eq(string_at(run.json, "events.0.kind"), "hit");
    ck_assert_str_eq(string_at(run.json, "events.1.kind"), "exit");
    ck_assert_str_eq(string_at(run.json, "events.1.object"), "fence");
    assert_near(number_at(run.json, "events.0.time_s"), 0.125, 1e-12);
    assert_near(number_at(run.json, "events.1.x_m"), 100.05, 1e-9);
    assert_near(number_at(run.json, "events.1.speed_mps"), speed_after(500, 40e6, 800, 0.05), 1e-7);
    assert_near(number_at(run.json, "game.tunnel_share"), 1 - 0.05 / 16, 0.001);
}
END_TEST

static const char *const BROKEN[][2] = {
    {"", "a scene needs a file with a section"},
    {WALL "material = pnie\n",
     "bad.ini:9: [wall w]: material: unknown material 'pnie'; did you mean 'pine'?"},
    {"[wall w]\ndistance = 10m\nthickness = 0\n", "bad.ini:8: [wall w]: thickness: 0m is outside"},
    {"[wall w]\ndistance = 10m\nthickness = 5\n", "thickness: "},
    {"[wall w]\ndistance = 10m\n", "bad.ini:6: [wall w]: thickness: it is missing"},
    {WALL "thicknes = 1m\n", "did you mean 'thickness'?"},
    {WALL "thickness = 1m\n", "it is given on line 8 too"},
    {WALL "range = 1m\n", "the shot's keys go above the first section"},
    {WALL WALL, "the name 'w' is taken on line 6"},
    {WALL "position = 1m, 0, 0\n", "give one of the two"},
    {WALL "velocity = 1m/s, 0\n", "is not X, Y, Z"},
    {WALL "[material m]\ndensity = 1kg/m3\n", "strength: it is missing"},
    {WALL "[material pine]\nrestitution = 0.5\n", "ricochet: it is missing"},
    {WALL "[material pine]\nricochet = elastic\nrestitution = 1.1\n", "outside the limits, 0 to 1"},
    {WALL "[material pine]\n[material Pine]\n", "described on line 9 too"},
    {"ignore = v\n" WALL, "there is no object or layer 'v'"},
    {"blast-damage = 5\n" WALL, "blast-radius: it is missing"},
    {"[plane p]\nposition = 0, 0, 0\nnormal = 0, 0, 0\n", "it has no direction"},
    {"[plank p]\ndistance = 1m\nthickness = 1cm\n", "shatter-pressure: it is missing"},
    {BODY "(0, 0, 0), (1m, 0, 0)\n", "three points or more"},
    {BODY "(0, 0, 0), (1m, 0, 0), (3m, 0, 0)\n", "on one line"},
    {BODY "(0, 0, 0), (1m, 0, 0), (0, 1m, 0), (0, 0, 1m)\n", "not lie in one plane"},
    {"[part p]\nof = p\nposition = 0, 0, 0\nradius = 1m\n", "is a part itself"},
    {"[turret t]\nposition = 0, 0, 0\nradius = 1m\ntarget = t\n", "cannot target itself"},
    {WALL "[turret t]\nposition = 0, 0, 0\nradius = 1m\ntarget = x\n", "there is no object 'x'"},
    {"[bot b]\nposition = 0, 0, 0\nradius = 1m\nwaypoints = (1m, 0, 0)\n", "speed: it is missing"},
    {"duration = 3600s\ntick-rate = 1000000Hz\n[bot b]\nposition = 9m, 9m, 0\nradius = 1m\n",
     "the bots would decide"},
};

START_TEST(a_broken_scene_is_refused_with_its_place_and_cause)
{
    write_file("bad.ini", text_of(STRAIGHT "%s", BROKEN[_i][0]));
    const outcome run = ballref("scene bad.ini");

    ck_assert_int_eq(run.status, 2);
    ck_assert_str_eq(run.out, "");
    assert_contains(run.err, BROKEN[_i][1]);
}
END_TEST

START_TEST(only_a_named_material_needs_the_mass_and_diameter)
{
    write_file("plain.ini", "drag = none\nspeed = 800m/s\n" WALL);
    write_file("pine.ini", "drag = none\nspeed = 800m/s\n" WALL "material = pine\n");

    ck_assert_str_eq(string_at(ballref("scene plain.ini --format json").json, "events.1.kind"),
                     "stop");
    assert_contains(ballref("scene pine.ini").err,
                    "mass: it is missing, and the hit on 'w' needs it");
}
END_TEST

START_TEST(a_file_as_people_save_it_gives_the_clean_files_result)
{
    write_file("clean.ini",
               STRAIGHT "[box b]\nposition = 10.5m, 0, 0\nsize = 0.25m, 1m, 1m\nmaterial = oak\n");
    write_file("saved.ini",
               "\xEF\xBB\xBF[Scene]\r\n" STRAIGHT "\r\n[ BOX  b ]\r\nPosition = (10,5 m; 0; 0)\r\n"
               "Size = 0,25m, 1m, 1m ; thin\r\nMaterial = \"Oak\"\r\n");
    const outcome clean = ballref("scene clean.ini --format csv");

    assert_contains(clean.out, "exit");
    ck_assert_str_eq(ballref("scene saved.ini --format csv").out, clean.out);
}
END_TEST

START_TEST(the_side_view_keeps_a_name_as_text_and_needs_no_hit)
{
    write_file("odd.ini",
               STRAIGHT "[box a_b <&> `c` @d]\nposition = 5m, 1m, 0\nsize = 1m, 1m, 1m\n");

    ck_assert_int_eq(ballref("scene odd.ini --plot odd.svg").status, 0);
    assert_contains(read_file("odd.svg"), "a_b &lt;&amp;");
    assert_contains(read_file("odd.svg"), "`c` @d");
    assert_contains(ballref("scene odd.ini --shots 0 --plot -").out, "Side view");
}
END_TEST

START_TEST(each_study_gives_its_closed_form_and_a_plot)
{
    write_file("w.ini", STRAIGHT "[material pine]\nricochet = tutorial\n" WALL "material = pine\n");
    json_t *depth = ballref("scene w.ini --study depth --format json --plot depth.svg").json;
    json_t *exit = ballref("scene w.ini --study exit --format json").json;
    json_t *chance = ballref("scene w.ini --study ricochet --format json").json;
    json_t *tunnel = ballref("scene w.ini --study tunnelling --format json").json;

    assert_near(number_at(depth, "rows.-1.pine_m"), depth_in(500, 40e6, 800), 1e-9);
    assert_contains(read_file("depth.svg"), "Impact speed (m/s)");
    assert_near(number_at(exit, "rows.9.poncelet_mps"),
                speed_after(500, 40e6, 800, number_at(exit, "rows.9.path_m")), 1e-7);
    assert_near(number_at(chance, "rows.0.pine"), 1, 0);
    assert_near(number_at(chance, "rows.90.pine"), 0, 0);
    assert_near(number_at(tunnel, "rows.4.wall_1m"),
                1 - number_at(tunnel, "rows.4.tick_rate_hz") / 800, 0.001);
}
END_TEST

START_TEST(a_volley_past_the_limits_is_refused_by_its_first_shots)
{
    write_file("far.ini", STRAIGHT "[wall w]\ndistance = 800m\nthickness = 1m\n");
    const outcome result = ballref("scene far.ini --shots 100000 --tick-rate 2000Hz");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "fit the limits of 100000000 ticks");
}
END_TEST

/* Each is printed to a tenth. The page's formulas are tested against closed forms elsewhere. */
START_TEST(the_manual_has_the_figures_of_the_fence)
{
    static const char *const RULES[] = {"poncelet", "tutorial", "tutorial-as-written"};
    const char *page = read_file(source_path("docs/impacts.md"));
    json_t *json = ballref("scene %s --game --exit-rule %s --format json",
                           source_path("examples/scenes/layers.ini"), RULES[_i])
                       .json;

    assert_contains(page, text_of("arrives at %.1f m/s", number_at(json, "events.0.speed_mps")));
    assert_contains(page, text_of("| %.1f m/s |", number_at(json, "events.1.speed_mps")));
    assert_contains(page, text_of("count is %.1f %% and the formula\n%.1f %%",
                                  100 * number_at(json, "game.tunnel_share"),
                                  100 * number_at(json, "game.tunnel_share_closed_form")));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_volley_past_the_limits_is_refused_by_its_first_shots);
    tcase_add_loop_test(tests, the_manual_has_the_figures_of_the_fence, 0, 3);
    tcase_add_test(tests, a_file_of_sections_takes_its_shot_from_the_options);
    tcase_add_loop_test(tests, a_broken_scene_is_refused_with_its_place_and_cause, 0,
                        COUNT(BROKEN));
    tcase_add_test(tests, only_a_named_material_needs_the_mass_and_diameter);
    tcase_add_test(tests, a_file_as_people_save_it_gives_the_clean_files_result);
    tcase_add_test(tests, the_side_view_keeps_a_name_as_text_and_needs_no_hit);
    tcase_add_test(tests, each_study_gives_its_closed_form_and_a_plot);
}
