#include "samples.h"

const sample SAMPLES[] = {
    {"run", "shot.ini",
     "elevation_rad air.density_kgm3 checks.published.status checks.tick.model "
     "checks.tick.max_miss_m rows.0.range_m rows.0.time_s rows.0.x_m rows.0.y_m rows.0.z_m "
     "rows.0.vx_mps rows.0.vy_mps rows.0.vz_mps rows.0.path_m rows.0.windage_m rows.0.speed_mps "
     "rows.0.mach rows.0.error_m"},
    {"validate", "case.ini", "cases.0"},
    {"tick --model euler", "shot.ini", "rows.0.time_s rows.0.x_m rows.0.vz_mps"},
    {"compare", "shot.ini", ""},
    {"fit --to air-friction", "shot.ini", "value max_miss_m"},
    {"check shot.ini --within 1m --log", "log.csv",
     "pass max_miss_m max_error_m rules residual_m findings"},
    {"scene", "scene.ini",
     "events.0.kind events.0.object events.0.time_s events.0.x_m events.0.y_m events.0.z_m "
     "events.0.speed_mps"},
    {"sweep --vary 'speed=normal(800m/s,4m/s)' --shots 50 --summary", "shot.ini",
     "shots mean.path_m sd.path_m"},
    {"vectors", "", "cases.0"},
};
const int SAMPLE_COUNT = COUNT(SAMPLES);
const int SAMPLES_WITH_INPUT = COUNT(SAMPLES) - 1;

void write_sample_inputs(void)
{
    write_file("shot.ini", "drag = G7\nbc = 0.243\nspeed = 800 m/s\nzero = 100 m\nrange = 300 m\n");
    ballref("tick shot.ini --model euler >log.csv");
    write_file("scene.ini",
               "drag = none\nspeed = 800 m/s\nmass = 10 g\ndiameter = 8 mm\n"
               "[material pine]\ndensity = 500 kg/m3\nstrength = 40 MPa\nricochet = none\n"
               "[wall fence]\ndistance = 100 m\nthickness = 5 cm\nmaterial = pine\n");
    write_file("case.ini", read_file(source_path("validation/jbm/g7-calm-1000m.ini")));
}

const char *sample_line(int index)
{
    write_sample_inputs();
    return text_of("\"$BALLREF\" %s %s", SAMPLES[index].command, SAMPLES[index].input);
}

void assert_refused(outcome result, const char *cause)
{
    ck_assert_msg(result.status == 2, "exit status %d, for '%s': %.500s", result.status, cause,
                  result.err);
    ck_assert_msg(!*result.out, "a result was printed: %.500s", result.out);
    assert_contains(result.err, cause);
}
