/* Seeded logs, right and wrong, from vertical to flat, printed with 2 to 17 digits.
 * VERDICTS=5000 takes that many of each kind. */
#include "verdict_logs.h"

#include "base/vec3.h"

#include <stdlib.h>

enum { MOST_ROWS = 240, USUAL_COUNT = 60 };

typedef struct trial {
    thrown shot;
    printer style;
    int count;
    logged_row rows[MOST_ROWS];
    bref_check_options options;
} trial;

static int pick(gsl_rng *source, int count)
{
    return (int)gsl_rng_uniform_int(source, (unsigned long)count);
}

static void draw(gsl_rng *source, trial *out)
{
    static const double rates[] = {20, 30, 50, 60, 64, 100};
    const double elevations[] = {M_PI / 2, uniform(source, 1.3, M_PI / 2),
                                 uniform(source, -1.5, 1.5), uniform(source, 0.6, 1.3),
                                 uniform(source, 0, 0.05)};
    const double speed = log_uniform(source, 10, 900);
    const double tick = 1 / rates[pick(source, COUNT(rates))];
    const double jitter = pick(source, 4) || tick < 0.02 ? 0 : 0.3;

    *out = (trial){{speed, elevations[pick(source, COUNT(elevations))],
                    log_uniform(source, 0.02, 5) / speed, pick(source, 2) * uniform(source, 0, 8)},
                   .count = 30 + pick(source, MOST_ROWS - 30)};
    out->style =
        (printer){2 + pick(source, pick(source, 2) ? 3 : 16), pick(source, 3) == 0, pick(source, 2),
                  .heading = pick(source, 2) * uniform(source, -M_PI, M_PI)};
    if (!out->style.significant && pick(source, 2)) {
        out->style.muzzle = (bref_vec3){uniform(source, -500, 500), uniform(source, 0, 50), 7.25};
    }
    out->options.has_heading = out->shot.elevation == M_PI / 2 || pick(source, 4) == 0;
    out->options.heading = out->style.heading;
    out->rows[0] = launch_of(&out->shot);
    for (int i = 1; i < out->count; i++) {
        const bool is_timed_finely = !out->style.significant || out->style.digits > 3;
        out->rows[i] = true_step(&out->shot, out->rows[i - 1],
                                 tick * (1 + is_timed_finely * jitter * uniform(source, -1, 1)));
    }
}

/* The most that printing moves a position, or its time does. */
static double blur_of(const trial *log)
{
    const logged_row *last = &log->rows[log->count - 1];
    double blur = 0;

    for (const logged_row *row = log->rows; row <= last; row++) {
        const double place = log->style.significant ? 5 * pow(10, -log->style.digits)
                                                    : pow(10, -log->style.digits) / 2;
        const double speed = vec3_norm(row->velocity);
        blur = fmax(blur, log->style.significant
                              ? place * (vec3_norm(row->position) + speed * last->time)
                              : place * (2 + (log->shot.elevation > 1.5) * speed));
    }
    return blur;
}

/* Spoils a right log by a few times what is allowed, and gives the reason that is due. */
static unsigned spoil(gsl_rng *source, trial *log)
{
    const int last = log->count - 1;
    const double size = (0.01 + blur_of(log)) * uniform(source, 4, 10) * (pick(source, 2) ? 1 : -1);
    const double pace = uniform(source, 2, 3);
    const int kind = pick(source, 5);

    if (kind == 0) {
        log->rows[1 + pick(source, last)].position.y = NAN;
        return BREF_REASON_NOT_FINITE;
    }
    if (kind == 1) {
        log->count = 2 + pick(source, 3 * log->count / 4);
        return BREF_REASON_COVERAGE;
    }
    for (int i = 0; i <= last; i++) {
        logged_row *row = &log->rows[i];
        const double share = row->time / log->rows[last].time;
        const bref_vec3 along = vec3_unit(row->velocity);
        const bref_vec3 up = vec3_unit((bref_vec3){-along.y, along.x, 0});
        const bool is_aimed = log->options.has_heading;

        if (kind == 2) {
            row->time *= pace;
            row->velocity = vec3_scale(row->velocity, 1 / pace);
        } else { /* a launch that is judged may be off; a swerve must show against any heading */
            row->position =
                vec3_add_scaled(row->position, kind == 3 && is_aimed ? (bref_vec3){0, 0, 1} : up,
                                size * (is_aimed ? share : share * share));
        }
    }
    return kind == 2 ? BREF_REASON_LAG | BREF_REASON_MISS : BREF_REASON_MISS;
}

static int trial_count(void)
{
    const char *asked = getenv("VERDICTS");
    return asked ? (int)strtol(asked, NULL, 10) : sample_size(USUAL_COUNT);
}

static void try_log(unsigned long seed, bool is_wrong)
{
    gsl_rng *source = random_source(seed);
    trial log;

    draw(source, &log);
    const char *keys =
        text_of("%s|duration=%.17gs", keys_of(&log.shot), log.rows[log.count - 1].time);
    const unsigned due = is_wrong ? spoil(source, &log) : 0;
    const char *text = print_log(&log.style, log.rows, log.count);
    const bref_check *check = check_shot(keys, text, log.options);

    ck_assert_msg(is_wrong ? check->reasons & due : check->pass,
                  "reasons %u, not %u: %s %d%c, %d rows, velocities %d, heading %d; miss %g in row "
                  "%zu, lag %g",
                  check->reasons, due, keys, log.style.digits, log.style.significant ? 'g' : 'f',
                  log.count, log.style.velocities, log.options.has_heading,
                  check->rows[check->worst_row].miss.size, check->log.parting_row, check->log.lag);
}

START_TEST(a_right_log_passes)
{
    try_log(1 + (unsigned long)_i, false);
}
END_TEST

START_TEST(a_wrong_log_fails_for_its_reason)
{
    try_log(100001 + (unsigned long)_i, true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_right_log_passes, 0, trial_count());
    tcase_add_loop_test(tests, a_wrong_log_fails_for_its_reason, 0, trial_count());
}
