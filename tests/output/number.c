#include "../support/support.h"

#include "output/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void assert_formatted_exactly(double value)
{
    char text[NUMBER_TEXT_SIZE];
    char longest[NUMBER_TEXT_SIZE];
    const size_t length = number_text(value, text);

    if (strtod(text, NULL) != value || length != strlen(text) ||
        length > (size_t)snprintf(longest, sizeof longest, "%.17g", value)) {
        ck_abort_msg("%.17g is formatted %s", value, text);
    }
}

START_TEST(every_number_reads_back_exactly)
{
    gsl_rng *source = random_source(1);

    for (int i = 0; i < sample_size(1000000); i++) {
        assert_formatted_exactly((i % 2 ? 1 : -1) * uniform(source, 1, 2) *
                                 exp(uniform(source, -40, 40)));
    }
    for (int exponent = -70; exponent <= 70; exponent++) {
        for (int i = 0; i < 6; i++) {
            const double round =
                i < 3 ? ldexp(1, exponent) : strtod(text_of("1e%d", exponent), NULL);
            assert_formatted_exactly(i % 3 == 0 ? round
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

START_TEST(rounded_numbers_are_those_of_printf)
{
    gsl_rng *source = random_source(2);
    char ours[NUMBER_TEXT_SIZE];
    char theirs[NUMBER_TEXT_SIZE];

    for (int i = 0; i < sample_size(200000); i++) {
        const int digits = 1 + i % 7;
        const double any = log_uniform(source, 1e-6, 1e14);
        const double near_a_half = (floor(log_uniform(source, 1, 1e7)) + 0.5) / pow(10, i % 5);
        const double value = i % 2 ? any : -near_a_half;

        number_fixed(value, digits - 1, ours);
        snprintf(theirs, sizeof theirs, "%.*f", digits - 1, value);
        const bool zero = strtod(theirs, NULL) == 0;
        if (strcmp(ours, theirs + (zero && value < 0)) != 0) {
            ck_abort_msg("%s is not %s", ours, theirs);
        }
        number_significant(value, digits, ours);
        snprintf(theirs, sizeof theirs, "%.*g", digits, value);
        if (strcmp(ours, theirs) != 0) {
            ck_abort_msg("%s is not %s", ours, theirs);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rounded_numbers_are_those_of_printf);
    tcase_add_test(tests, every_number_reads_back_exactly);
    tcase_add_loop_test(tests, short_numbers_stay_short, 0, 10);
}
