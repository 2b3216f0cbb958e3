#include "support.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIME_LIMIT = 400 };

typedef struct kept {
    void *thing;
    void (*release)(void *);
    struct kept *earlier;
} kept;

static kept *latest;
static char scratch[] = "/tmp/ballref-test-XXXXXX";

void *keep(void *thing, void (*release)(void *))
{
    kept *entry = malloc(sizeof *entry);
    if (!entry || !thing) {
        abort();
    }
    *entry = (kept){thing, release, latest};
    latest = entry;
    return thing;
}

void assert_near_at(double actual, double expected, double tolerance, const char *what,
                    const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        ck_abort_msg("%s:%d: %s is %.17g, not %.17g within %g", file, line, what, actual, expected,
                     tolerance);
    }
}

#define FORMAT_INTO(text, format)                                                                  \
    do {                                                                                           \
        size_t size = 0;                                                                           \
        FILE *stream = open_memstream(&(text), &size);                                             \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        vfprintf(stream, format, arguments);                                                       \
        va_end(arguments);                                                                         \
        fclose(stream);                                                                            \
        keep(text, free);                                                                          \
    } while (0)

const char *text_of(const char *format, ...)
{
    char *text = NULL;
    FORMAT_INTO(text, format);
    return text;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    ck_assert_msg(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

const char *read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    ck_assert_msg(file && fseek(file, 0, SEEK_END) == 0, "cannot read %s", path);
    const size_t size = (size_t)ftell(file);
    char *text = keep(calloc(size + 1, 1), free);
    rewind(file);
    ck_assert_uint_eq(fread(text, 1, size, file), size);
    fclose(file);
    return text;
}

const char *source_path(const char *relative)
{
    const char *root = getenv("SOURCE_DIR");
    ck_assert_msg(root, "SOURCE_DIR is not set: run the tests with 'make check'");
    return text_of("%s/%s", root, relative);
}

static void release_json(void *json)
{
    json_decref(json);
}

outcome shell(const char *format, ...)
{
    char *command = NULL;
    FORMAT_INTO(command, format);
    const int status = system(text_of("{ %s\n} </dev/null >.out 2>.err", command));
    outcome result = {WEXITSTATUS(status), read_file(".out"), read_file(".err"), NULL};
    ck_assert_msg(!strstr(result.err, "Sanitizer") && !strstr(result.err, "runtime error"),
                  "%.1500s", result.err);
    result.json = json_loads(result.out, 0, NULL);
    if (result.json) {
        keep(result.json, release_json);
    }
    return result;
}

outcome ballref(const char *format, ...)
{
    char *words = NULL;
    FORMAT_INTO(words, format);
    return shell("\"$BALLREF\" %s", words);
}

json_t *value_at(json_t *json, const char *path)
{
    for (const char *step = path; *step && json; step += *step == '.') {
        const int length = (int)strcspn(step, ".");
        if (json_is_array(json)) {
            const long index = strtol(step, NULL, 10);
            json = json_array_get(json, (size_t)index + (index < 0 ? json_array_size(json) : 0));
        } else {
            json = json_object_get(json, text_of("%.*s", length, step));
        }
        step += length;
    }
    ck_assert_msg(json, "the JSON has no %s", path);
    return json;
}

double number_at(json_t *json, const char *path)
{
    const json_t *value = value_at(json, path);
    ck_assert_msg(json_is_number(value), "%s is not a number", path);
    return json_number_value(value);
}

const char *string_at(json_t *json, const char *path)
{
    const char *value = json_string_value(value_at(json, path));
    ck_assert_msg(value, "%s is not a string", path);
    return value;
}

static void release_source(void *source)
{
    gsl_rng_free(source);
}

gsl_rng *random_source(unsigned long seed)
{
    gsl_rng *source = keep(gsl_rng_alloc(gsl_rng_mt19937), release_source);
    gsl_rng_set(source, seed);
    return source;
}

double uniform(gsl_rng *source, double low, double high)
{
    return low + (high - low) * gsl_rng_uniform(source);
}

double log_uniform(gsl_rng *source, double low, double high)
{
    return exp(uniform(source, log(low), log(high)));
}

int sample_size(int full)
{
    return getenv("TEST_SAMPLE") ? (full + 9) / 10 : full;
}

static void enter_empty_folder(void)
{
    char *folder = keep(strdup(text_of("%s/XXXXXX", scratch)), free);
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void release_kept(void)
{
    while (latest) {
        kept *entry = latest;
        latest = entry->earlier;
        entry->release(entry->thing);
        free(entry);
    }
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk)
{
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

int main(int argc, char **argv)
{
    if (argc < 1 || !mkdtemp(scratch)) {
        return EXIT_FAILURE;
    }
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("tests");
    tcase_set_timeout(tests, TIME_LIMIT);
    tcase_add_checked_fixture(tests, enter_empty_folder, release_kept);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
