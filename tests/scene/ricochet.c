#include "scenes.h"

#define RUBBER "[material m]\nricochet = elastic\n"
#define FLOOR "[plane floor]\nposition = 0, -1m, 0\nmaterial = m\n"

START_TEST(an_elastic_bounce_keeps_the_tangential_speed_and_a_share_of_the_normal_one)
{
    const bref_outcome *still =
        play(STRAIGHT "elevation = -30deg\n" RUBBER "restitution = 0.25\n" FLOOR);
    const bref_outcome *bat =
        play(STRAIGHT RUBBER
             "[wall w]\ndistance = 9m\nthickness = 1m\nmaterial = m\nvelocity = -50m/s, 0, 0\n");

    ck_assert_str_eq(story_of(still), "hit floor, ricochet floor");
    assert_near(still->events[1].velocity.x, 800 * cos(30 * DEGREE), 1e-9);
    assert_near(still->events[1].velocity.y, 100, 1e-9);
    assert_near(bat->events[1].velocity.x, -900, 1e-9);
    ck_assert_str_eq(
        story_of(play(STRAIGHT "elevation = -30deg\n" RUBBER "ricochet-angle = 29deg\n" FLOOR)),
        "hit floor, stop floor");
}
END_TEST

START_TEST(a_dropped_ball_bounces_in_a_geometric_series_and_comes_to_rest)
{
    const bref_outcome *played =
        play("drag = none\nspeed = 0\n" RUBBER "restitution = 0.5\n" FLOOR);
    const double fall = sqrt(2 / GRAVITY);

    /* It lands at 4.43 m/s, so the seventh rebound is the first below 5 cm/s. */
    ck_assert_uint_eq(played->event_count, 14);
    for (size_t n = 0; n < 7; n++) {
        assert_near(played->events[2 * n].time, fall * (3 - 2 * pow(0.5, (double)n)), 1e-9);
    }
    ck_assert_int_eq(played->shots->ending, BREF_SHOT_STOPPED);
    ck_assert_int_eq(play("drag = none\nspeed = 0\n" RUBBER FLOOR)->shots->ending, BREF_SHOT_LIMIT);
}
END_TEST

START_TEST(a_shot_into_the_very_corner_comes_straight_back)
{
    const bref_outcome *played =
        play(STRAIGHT "elevation = -45deg\n" RUBBER FLOOR
                      "[wall w]\ndistance = 1m\nthickness = 1m\nmaterial = m\n");
    ck_assert_uint_eq(played->event_count, 4);
    assert_near(played->events[3].velocity.x, -800 / sqrt(2), 1e-9);
    assert_near(played->events[3].velocity.y, 800 / sqrt(2), 1e-9);
}
END_TEST

START_TEST(refraction_follows_snell_and_shifts_the_path_through_a_slab)
{
    const bref_outcome *played =
        play(STRAIGHT "elevation = 40deg\n[material pine]\nrefraction = 1.5\n"
                      "[wall w]\ndistance = 1m\nthickness = 10cm\nmaterial = pine\n");
    const double inside = asin(sin(40 * DEGREE) / 1.5);
    const bref_impact *out = &played->events[1];

    assert_near(out->position.y, tan(40 * DEGREE) + 0.1 * tan(inside), 1e-9);
    assert_near(atan2(out->velocity.y, out->velocity.x), 40 * DEGREE, 1e-12);
    assert_near(vec3_norm(out->velocity), speed_after(500, 40e6, 800, 0.1 / cos(inside)), 1e-7);
}
END_TEST

START_TEST(the_tutorials_rule_ricochets_as_often_and_as_steeply_as_it_says)
{
    const double i = 5 + 10 * _i; /* degrees, as the rule is stated */
    const bref_outcome *played =
        play(STRAIGHT "shots = 2000\nelevation = %gdeg\n[material m]\nricochet = tutorial\n"
                      "density = 2400kg/m3\nstrength = 400MPa\n" FLOOR,
             -i);
    const double sd = (10 / 453.59237) / pow(8 / 25.4, 2);
    const double s = 2400.0 / 11340;
    const double c = asin(s) / DEGREE * (2 - depth_in(2400, 400e6, 800) * pow(sd, 0.25));
    const double f = log(1 + pow(i / c, 2)) / log(1 + pow(90 / c, 2));
    const double chance = fmax(0, (1 - f - sd) / (1 - sd));
    const double o = i - asin(s * cos(i * DEGREE)) / DEGREE;
    const double kept = hypot(cos(i * DEGREE), 0.5 * sin(i * DEGREE));
    int count = 0;

    for (const bref_impact *event = played->events; event < played->events + played->event_count;
         event++) {
        if (event->kind == BREF_IMPACT_RICOCHET) {
            const double turn = i - asin(vec3_unit(event->velocity).y) / DEGREE;
            assert_near(turn / o, 1 - kept / 2, kept / 2 + 1e-9);
            assert_near(vec3_norm(event->velocity), 800 * kept, 1e-9);
            count++;
        }
    }
    assert_near(count, 2000 * chance, 4 * sqrt(2000 * chance * (1 - chance)));
    assert_near(bref_ricochet_chance(played->objects->material,
                                     &(bref_projectile){0.01, 0.008, 11340}, 800, i * DEGREE),
                chance, 1e-12);
}
END_TEST

/* A closed room of planes, with sharp corners, a ball and a box in it. */
static const char *room_of(gsl_rng *source, bref_vec3 normals[6], double levels[6])
{
    const char *text =
        "[sphere ball]\nposition = 1.2m, 0, 0\nradius = 40cm\nmaterial = m\n"
        "[box block]\nposition = -1.2m, -1m, 0\nsize = 50cm, 2m, 1m\nyaw = 20deg\nmaterial = m\n";
    for (int i = 0; i < 6; i++) {
        const double sign = i < 3 ? 1 : -1;
        const double skew = gsl_rng_uniform(source) < 0.3 ? 0 : 0.45;
        normals[i] = vec3_unit((bref_vec3){sign * (i % 3 == 0) + uniform(source, -skew, skew),
                                           sign * (i % 3 == 1) + uniform(source, -skew, skew),
                                           sign * (i % 3 == 2) + uniform(source, -skew, skew)});
        levels[i] = -uniform(source, 0.5, 3);
        const bref_vec3 n = normals[i];
        text = text_of("%s[plane p%d]\nmaterial = m\nnormal = %.17g, %.17g, %.17g\nposition = "
                       "%.17gm, %.17gm, %.17gm\n",
                       text, i, n.x, n.y, n.z, n.x * levels[i], n.y * levels[i], n.z * levels[i]);
    }
    return text;
}

START_TEST(in_a_closed_room_no_shot_gains_energy_leaves_into_a_surface_or_goes_on_for_ever)
{
    gsl_rng *source = random_source(100 + (unsigned long)_i);
    const double radius = _i % 3 == 0 ? 0.05 : 0;
    bref_vec3 normals[6];
    double levels[6];
    double energy[20];
    double speeds[20] = {0};
    int depth[20] = {0}; /* the solids that each shot is in */
    const char *room = room_of(source, normals, levels);
    const bref_scene *scene =
        scene_of(text_of("drag = %s\nspeed = %gm/s\nmass = 10g\ndiameter = 8mm\nshots = "
                         "20\ndispersion = 180deg\nradius = %gm\nseed = %d\n"
                         "[material m]\ndensity = 7850kg/m3\nstrength = 1MPa\nricochet = "
                         "%s\nrestitution = %g\nricochet-spread = %ddeg\n"
                         "spread = 60deg\nrefraction = 1.3\n%s",
                         _i % 5 ? "none" : "G1\nbc = 0.2", exp(uniform(source, 0, 7)), radius, _i,
                         _i % 2 ? "tutorial" : "elastic",
                         _i % 8 == 0   ? 1
                         : _i % 7 == 0 ? 0
                                       : gsl_rng_uniform(source),
                         _i % 4 < 2 ? 0 : 80, room));
    const bref_outcome *played = play_scene(scene, BREF_HIT_EXACT);

    for (size_t i = 0; i < 20; i++) {
        energy[i] = vec3_dot(played->shots[i].start.velocity, played->shots[i].start.velocity) / 2;
        ck_assert(played->shots[i].ending == BREF_SHOT_STOPPED ||
                  played->shots[i].ending == BREF_SHOT_LIMIT);
    }
    for (const bref_impact *event = played->events; event < played->events + played->event_count;
         event++) {
        const double now =
            vec3_dot(event->velocity, event->velocity) / 2 + GRAVITY * event->position.y;
        const double speed = vec3_norm(event->velocity);
        /* There is no gravity inside a solid, so only the speed is held to account there. */
        if (depth[event->shot] > 0 ? speed > speeds[event->shot] * (1 + 1e-12)
                                   : now > energy[event->shot] + 1e-8 + 1e-12 * fabs(now)) {
            ck_abort_msg("energy grows from %.15g to %.15g", energy[event->shot], now);
        }
        depth[event->shot] += event->kind == BREF_IMPACT_HIT ? 1 : -1;
        speeds[event->shot] = speed;
        energy[event->shot] = now;
        if (event->kind == BREF_IMPACT_RICOCHET && event->object >= 2) {
            const size_t wall = event->object - 2;
            if (!(vec3_dot(event->velocity, normals[wall]) >= -1e-12 &&
                  fabs(vec3_dot(event->position, normals[wall]) - levels[wall] - radius) < 1e-6)) {
                ck_abort_msg("shot %zu leaves plane %zu wrongly at %g s", event->shot, wall,
                             event->time);
            }
        }
    }
    ck_assert_uint_eq(play_scene(scene, (bref_hit_test)(_i % 3))->shot_count, 20);
}
END_TEST

START_TEST(as_written_a_games_ricochet_leaves_faster_by_root_two)
{
    const bref_scene *scene =
        scene_of(STRAIGHT "elevation = -1deg\nshots = 20\nrange = 100m\nmodel = euler\n"
                          "[material steel]\nricochet = tutorial-as-written\n[plane "
                          "floor]\nposition = 0, -1m, 0\nmaterial = steel\n");
    const bref_outcome *played = play_scene(scene, _i ? BREF_HIT_RAY : BREF_HIT_EXACT);
    const double mended = 800 * hypot(cos(DEGREE), sin(DEGREE) / 2);
    int count = 0;

    for (const bref_impact *event = played->events; event < played->events + played->event_count;
         event++) {
        if (event->kind == BREF_IMPACT_RICOCHET) {
            assert_near(vec3_norm(event->velocity), _i ? 800 * sqrt(2) : mended, 1e-9);
            ck_assert(event->velocity.y >= 0);
            count++;
        }
    }
    ck_assert_int_gt(count, 15);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, as_written_a_games_ricochet_leaves_faster_by_root_two, 0, 2);
    tcase_add_test(tests,
                   an_elastic_bounce_keeps_the_tangential_speed_and_a_share_of_the_normal_one);
    tcase_add_test(tests, a_dropped_ball_bounces_in_a_geometric_series_and_comes_to_rest);
    tcase_add_test(tests, a_shot_into_the_very_corner_comes_straight_back);
    tcase_add_test(tests, refraction_follows_snell_and_shifts_the_path_through_a_slab);
    tcase_add_loop_test(tests, the_tutorials_rule_ricochets_as_often_and_as_steeply_as_it_says, 0,
                        7);
    tcase_add_loop_test(
        tests, in_a_closed_room_no_shot_gains_energy_leaves_into_a_surface_or_goes_on_for_ever, 0,
        sample_size(60));
}
