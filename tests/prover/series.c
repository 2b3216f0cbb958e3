#include "series.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { POOL_SIZE = 1 << 16 };

static arb_poly_struct pool[POOL_SIZE];
static size_t used, initialised;
static slong kept_terms = 1;

void cannot(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    fputs("prover: cannot prove it: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(1);
}

size_t series_mark(void)
{
    return used;
}

void series_release(size_t mark)
{
    used = mark;
}

void series_set_terms(slong terms)
{
    kept_terms = terms;
}

static arb_poly_struct *fresh(void)
{
    if (used == POOL_SIZE) {
        cannot("more than %d series are in use", POOL_SIZE);
    }
    if (used == initialised) {
        arb_poly_init(&pool[initialised++]);
    }
    return &pool[used++];
}

/* A number whose one coefficient the caller sets. */
static arb_poly_struct *fresh_number(void)
{
    arb_poly_struct *result = fresh();
    arb_poly_one(result);
    return result;
}

series decimal(const char *text)
{
    arb_poly_struct *result = fresh_number();
    if (arb_set_str(result->coeffs, text, PRECISION) != 0 || !arb_is_finite(result->coeffs)) {
        cannot("'%s' is not a number", text);
    }
    return result;
}

series whole(slong value)
{
    arb_poly_struct *result = fresh();
    arb_poly_set_si(result, value);
    return result;
}

series ball(const arb_t value)
{
    arb_poly_struct *result = fresh();
    arb_poly_set_arb(result, value);
    return result;
}

series pi(void)
{
    arb_poly_struct *result = fresh_number();
    arb_const_pi(result->coeffs, PRECISION);
    return result;
}

arb_srcptr coefficient(series a, slong power)
{
    static const arb_struct zero; /* all bits zero, as arb_init() leaves it */
    return power < a->length ? &a->coeffs[power] : &zero;
}

series add(series a, series b)
{
    arb_poly_struct *result = fresh();
    arb_poly_add_series(result, a, b, kept_terms, PRECISION);
    return result;
}

series subtract(series a, series b)
{
    arb_poly_struct *result = fresh();
    arb_poly_sub_series(result, a, b, kept_terms, PRECISION);
    return result;
}

series multiply(series a, series b)
{
    arb_poly_struct *result = fresh();
    arb_poly_mullow_classical(result, a, b, kept_terms, PRECISION);
    return result;
}

series divide(series a, series b)
{
    arb_poly_struct *result = fresh();
    arb_poly_div_series(result, a, b, kept_terms, PRECISION);
    return result;
}

series root(series a)
{
    arb_poly_struct *result = fresh();
    arb_poly_sqrt_series(result, a, kept_terms, PRECISION);
    return result;
}

series power(series base, series exponent)
{
    arb_poly_struct *result = fresh();
    arb_poly_pow_arb_series(result, base, coefficient(exponent, 0), kept_terms, PRECISION);
    return result;
}

series integral(series a)
{
    arb_poly_struct *result = fresh();
    arb_poly_integral(result, a, PRECISION);
    return result;
}

series sine(series a)
{
    arb_poly_struct *result = fresh_number();
    arb_sin(result->coeffs, coefficient(a, 0), PRECISION);
    return result;
}

series cosine(series a)
{
    arb_poly_struct *result = fresh_number();
    arb_cos(result->coeffs, coefficient(a, 0), PRECISION);
    return result;
}

series lesser(series a, series b)
{
    arb_poly_struct *result = fresh_number();
    arb_min(result->coeffs, coefficient(a, 0), coefficient(b, 0), PRECISION);
    return result;
}

series greater(series a, series b)
{
    arb_poly_struct *result = fresh_number();
    arb_max(result->coeffs, coefficient(a, 0), coefficient(b, 0), PRECISION);
    return result;
}

series hull(series a, series b)
{
    arb_poly_struct *result = fresh_number();
    arb_union(result->coeffs, coefficient(a, 0), coefficient(b, 0), PRECISION);
    return result;
}

series midpoint(series a)
{
    arb_poly_struct *result = fresh_number();
    arb_get_mid_arb(result->coeffs, coefficient(a, 0));
    return result;
}

bool is_below(series a, series b)
{
    return arb_lt(coefficient(a, 0), coefficient(b, 0));
}
