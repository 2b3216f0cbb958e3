/* What every test program shares. Each defines add_tests(); main() is here. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "ballref.h"

#include <check.h>
#include <gsl/gsl_rng.h>
#include <jansson.h>
#include <math.h>

void add_tests(TCase *tests);

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* Fails on NaN, and prints every digit. */
#define assert_near(actual, expected, tolerance)                                                   \
    assert_near_at(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void assert_near_at(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line);

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part), "'%s' is not in: %.1500s", part, text)

/* What these functions return lives until the test ends. Each test starts in an empty folder. */

#define FORMATTED __attribute__((format(printf, 1, 2)))
const char *text_of(const char *format, ...) FORMATTED;
void write_file(const char *path, const char *text);
const char *read_file(const char *path);

/* A path in the source tree. */
const char *source_path(const char *relative);

typedef struct outcome {
    int status;
    const char *out, *err;
    json_t *json; /* of `out`; NULL if it is not JSON */
} outcome;

/* Runs the program through the shell: ballref("run --speed %gm/s", 800.0). */
outcome ballref(const char *format, ...) FORMATTED;

/* Runs a shell command, in which $BALLREF is the program. */
outcome shell(const char *format, ...) FORMATTED;

/* At a path such as "rows.-1.y_m"; a missing value fails the test. */
json_t *value_at(json_t *json, const char *path);
double number_at(json_t *json, const char *path);
const char *string_at(json_t *json, const char *path);

/* A seeded generator, and draws from it. */
gsl_rng *random_source(unsigned long seed);
double uniform(gsl_rng *source, double low, double high);
double log_uniform(gsl_rng *source, double low, double high);

/* How many cases a statistical test takes: `full`, or a tenth where TEST_SAMPLE is set, as it is
 * under the sanitizers. */
int sample_size(int full);

/* Releases `thing` when the test ends, and returns it. */
void *keep(void *thing, void (*release)(void *));

#endif
