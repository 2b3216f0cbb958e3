/* Input past a stated limit is refused, within caps on memory and on processor time. */
#include "samples.h"

/* The sanitizers reserve terabytes of addresses. */
#ifdef __SANITIZE_ADDRESS__
#define CAPS "ulimit -t 60"
#else
#define CAPS "ulimit -t 10; ulimit -v 400000"
#endif

#define BALL "--mass 10g --diameter 8mm --speed 800m/s --range 100m"

static const struct {
    const char *input; /* a command, whose output is the program's input */
    const char *words, *cause;
} LIMITS[] = {
    {":", "run shot.ini --step 1um", "rows, and the limit is 100001"},
    {":", "run shot.ini --duration 1s --interval 1e-12s", "rows, and the limit is 100001"},
    {":", "run shot.ini --duration 3601s", "duration: 3601s is outside the limits"},
    {":", "run shot.ini --range 1e300m", "range: 1e+300m is outside the limits"},
    {":", "run shot.ini --speed 11km/s", "speed: 11000m/s is outside the limits"},
    {":", "run shot.ini --tolerance 0.1nm", "tolerance: 1e-10m is outside the limits"},
    {":", "tick shot.ini --model euler --duration 1000s --tick-rate 1000kHz", "limit"},
    {":", "tick shot.ini --model euler --range 4km --tick-rate 1000kHz", "limit"},
    {":", "tick shot.ini --model euler --substeps 1e9", "substeps: 1e+09 is outside the limits"},
    {"yes '; comment'", "run -", "larger than 16 MiB"},
    {"yes | tr -d '\\n'", "run -", "larger than 16 MiB"},
    {":", "run /dev/zero", "NUL bytes"},
    {"echo bc =; yes ' 0.3,' | head -n 2000000", "run -", "the limit is 64 KiB"},
    {"echo bc =; seq -f ' 0.3 above %gm/s,' 17", "run -", "the limit is 16 bands"},
    {"echo wind-zones =; seq -f ' 0 at %gm,' 65", "run -", "the limit is 64 winds"},
    {"echo frame-times =; yes ' 1ms,' | head -n 8193", "run -", "the limit is 8192 frames"},
    {"echo mach,cd; seq -f '%ge-3,0.3' 5001", "run --drag /dev/stdin " BALL, "5000"},
    {"yes 1,0.3", "run --drag /dev/stdin " BALL, "more than 5000000 lines"},
    {"yes \"#$(printf %999s)\"", "run --drag /dev/stdin " BALL, "in its first 32 MiB"},
    {"(printf [; yes [1,2],)", "run --drag /dev/stdin " BALL, "a JSON document may have 32 MiB"},
    {"yes ''", "run --drag /dev/stdin " BALL, "more than 5000000 lines"},
    {"yes 1 | tr -d '\\n'", "run --drag /dev/stdin " BALL, "longer than 128 KiB"},
    {"yes $(seq -s, 300) | head", "run --drag /dev/stdin " BALL, "256"},
    {":", "run --drag /dev/zero " BALL, "/dev/zero"},
    {"echo t,x,y; yes 1,2,3", "check shot.ini --log -", "more than 5000000 lines"},
    {"seq -s, -f c%g 200; yes $(seq -s, 200)", "check shot.ini --log -", "30000000"},
    {":", "scene scene.ini --shots 1e9", "shots: 1e+09 is outside the limits"},
    {"cat scene.ini; seq -f '[sphere s%g]' 200001", "scene -", "200000"},
    {"cat scene.ini; seq -f '[material m%g]' 2001", "scene -", "2000"},
    {":", "sweep shot.ini --vary speed=700m/s:900m/s:1000000000 --vary bc=0.2:0.3:1000000000",
     "limit"},
    {":", "sweep shot.ini --vary bc=0.2:0.3:2 --threads 257", "from 1 to 256"},
};

START_TEST(input_past_a_limit_is_refused)
{
    write_sample_inputs();
    assert_refused(
        shell("{ %s; } | { " CAPS "; \"$BALLREF\" %s; }", LIMITS[_i].input, LIMITS[_i].words),
        LIMITS[_i].cause);
}
END_TEST

START_TEST(the_most_rows_fit_within_the_same_caps)
{
    const outcome lines = shell(CAPS "; %s --step 3mm --format csv | wc -l", sample_line(0));
    ck_assert_str_eq(lines.out, "100002\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, input_past_a_limit_is_refused, 0, COUNT(LIMITS));
    tcase_add_test(tests, the_most_rows_fit_within_the_same_caps);
}
