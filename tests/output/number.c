#include "../support/support.h"

#include "output/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_spelled_exactly(double value)
{
    char text[NUMBER_TEXT_SIZE];
    char longest[NUMBER_TEXT_SIZE];
    const size_t length = number_text(value, text);

    if (strtod(text, NULL) != value || length != strlen(text) ||
        length > (size_t)snprintf(longest, sizeof longest, "%.17g", value)) {
        ck_abort_msg("%.17g is spelled %s", value, text);
    }
}

START_TEST(every_number_reads_back_exactly)
{
    gsl_rng *source = random_source(1);

    for (int i = 0; i < sample_size(1000000); i++) {
        assert_spelled_exactly((i % 2 ? 1 : -1) * uniform(source, 1, 2) *
                               exp(uniform(source, -40, 40)));
    }
    for (int exponent = -70; exponent <= 70; exponent++) {
        for (int i = 0; i < 6; i++) {
            const double round =
                i < 3 ? ldexp(1, exponent) : strtod(text_of("1e%d", exponent), NULL);
            assert_spelled_exactly(i % 3 == 0 ? round
                                              : nextafter(round, i % 3 == 1 ? 0 : INFINITY));
        }
    }
}
END_TEST

START_TEST(short_numbers_stay_short)
{
    static const char *const texts[] = {"0",      "1",     "-0.1",     "0.243",      "1000",
                                        "0.0001", "1e-05", "-2.5e-11", "123456.789", "288.15"};
    char text[NUMBER_TEXT_SIZE];

    number_text(strtod(texts[_i], NULL), text);
    ck_assert_str_eq(text, texts[_i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_number_reads_back_exactly);
    tcase_add_loop_test(tests, short_numbers_stay_short, 0, 10);
}
