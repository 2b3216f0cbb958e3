/* GSL's default error handler is on, so a test that reaches it aborts. */
#include "base/least_squares.h"

#include "support/support.h"

#include <float.h>
#include <string.h>

START_TEST(a_line_has_the_textbook_slope_and_covariance)
{
    /* y on x = 0..3, with x in a unit 1e12 times too large: Sxx = 5, Sxy = 4.5. */
    const double matrix[] = {1, 0, 1, 1e-12, 1, 2e-12, 1, 3e-12};
    const double values[] = {1, 2, 2, 4};
    double solution[2];
    double covariance[4];
    bref_linear_fit fit = {.solution = solution, .covariance = covariance};

    ck_assert_int_eq(bref_fit_linear(matrix, values, 4, 2, &fit), BREF_OK);
    assert_near(solution[0], 0.9, 1e-14);
    assert_near(solution[1] * 1e-12, 0.9, 1e-14);
    assert_near(fit.squares, 0.7, 1e-14);
    assert_near(covariance[0], 1 / 4.0 + 1.5 * 1.5 / 5, 1e-14);
    assert_near(covariance[1] * 1e-12, -1.5 / 5, 1e-14);
    assert_near(covariance[3] * 1e-24, 1 / 5.0, 1e-14);
}
END_TEST

START_TEST(a_redundant_unknown_has_infinite_variance)
{
    const double matrix[] = {1, 0, 2, 2, 0, 4, 3, 0, 6};
    const double values[] = {2, 4, 6};
    double solution[3];
    double covariance[9];
    bref_linear_fit fit = {.solution = solution, .covariance = covariance};

    ck_assert_int_eq(bref_fit_linear(matrix, values, 3, 3, &fit), BREF_OK);
    ck_assert_uint_eq(fit.rank, 1);
    assert_near(solution[0] + 2 * solution[2], 2, 1e-14);
    ck_assert(isinf(covariance[4]) && isinf(covariance[0] + covariance[8]));
    ck_assert_int_eq(bref_fit_linear(matrix, values, 2, 3, &fit), BREF_ERR_CONVERGENCE);
}
END_TEST

/* Rosenbrock's valley, with no value below y = -0.5, where the first step lands. */
static bool valley(const double *x, void *context, double *residuals)
{
    (void)context;
    residuals[0] = 10 * (x[1] - x[0] * x[0]);
    residuals[1] = 1 - x[0];
    return x[1] > -0.5;
}

START_TEST(the_descent_goes_round_a_region_without_values)
{
    const double steps[] = {1e-7, 1e-7};
    const bref_nonlinear_problem problem = {valley, NULL, 2, 2, steps, 100, 1e-12, 0};
    double x[] = {-1.2, 1};
    double jacobian[4];
    bref_nonlinear_fit fit = {.jacobian = jacobian};

    ck_assert_int_eq(bref_fit_nonlinear(&problem, x, &fit), BREF_OK);
    assert_near(x[0], 1, 1e-9);
    assert_near(x[1], 1, 1e-9);
    assert_near(jacobian[0], -20, 1e-5);
    assert_near(jacobian[1], 10, 1e-5);
    x[1] = -1;
    ck_assert_int_eq(bref_fit_nonlinear(&problem, x, &fit), BREF_ERR_CONVERGENCE);
}
END_TEST

enum { MOST = 4 };

static double wild_number(gsl_rng *source)
{
    static const double EXTREMES[] = {0, 0, 1, DBL_TRUE_MIN, 1e-160, 1e99, DBL_MAX, INFINITY, NAN};
    const unsigned long pick = gsl_rng_uniform_int(source, 4UL * COUNT(EXTREMES));
    return pick < COUNT(EXTREMES) ? EXTREMES[pick] : uniform(source, -3, 3);
}

static bool wild_residuals(const double *x, void *context, double *residuals)
{
    const double *factors = context;
    for (int i = 0; i < MOST; i++) {
        residuals[i] = factors[i] + factors[MOST + i] * exp(factors[2 * MOST + i] * x[i % 2]);
    }
    return true;
}

START_TEST(no_numbers_reach_the_handler_or_make_a_fit_worse)
{
    gsl_rng *source = random_source(1);
    int fitted = 0;

    for (int trial = 0; trial < sample_size(20000); trial++) {
        double numbers[MOST * MOST + MOST];
        double start[MOST];
        double covariance[MOST * MOST];
        for (int i = 0; i < COUNT(numbers); i++) {
            numbers[i] = wild_number(source);
        }
        double *x = &numbers[COUNT(numbers) - MOST];
        const size_t unknowns = 2 + gsl_rng_uniform_int(source, MOST - 1);
        bref_fit_linear(numbers, x, MOST, unknowns, &(bref_linear_fit){.covariance = covariance});

        const bref_nonlinear_problem problem = {wild_residuals, numbers, MOST, unknowns,
                                                x - MOST,       30,      0,    0};
        bref_nonlinear_fit fit = {0};
        wild_residuals(x, numbers, start);
        if (bref_fit_nonlinear(&problem, x, &fit) == BREF_OK) {
            double before = 0;
            for (int i = 0; i < MOST; i++) {
                before += start[i] * start[i];
            }
            ck_assert_double_le(fit.squares, before);
            fitted++;
        }
    }
    ck_assert_int_gt(fitted, sample_size(2000));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_line_has_the_textbook_slope_and_covariance);
    tcase_add_test(tests, a_redundant_unknown_has_infinite_variance);
    tcase_add_test(tests, the_descent_goes_round_a_region_without_values);
    tcase_add_test(tests, no_numbers_reach_the_handler_or_make_a_fit_worse);
}
