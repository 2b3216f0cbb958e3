/* Power series in time, whose coefficients are Arb's balls, in a form that lets a formula be
 * written as one expression. A number is a series of one term. Every result holds the exact result
 * for every choice of points in the operands' balls. */
#ifndef PROVER_SERIES_H
#define PROVER_SERIES_H

#include <arb_poly.h>
#include <stdbool.h>

enum { PRECISION = 192 }; /* bits */

/* It lives until a release to a mark that was taken before it was made. */
typedef const arb_poly_struct *series;

size_t series_mark(void);
void series_release(size_t mark);

/* Results are cut to this many terms from now on. */
void series_set_terms(slong terms);

/* Says why there is no proof, and exits with status 1. */
_Noreturn void cannot(const char *format, ...) __attribute__((format(printf, 1, 2)));

series decimal(const char *text);
series whole(slong value);
series ball(const arb_t value);
series pi(void);

/* The coefficient of t^power. */
arb_srcptr coefficient(series a, slong power);

series add(series a, series b);
series subtract(series a, series b);
series multiply(series a, series b);
series divide(series a, series b);
series root(series a);
series power(series base, series exponent);
series integral(series a);

/* Of numbers. */
series sine(series a);
series cosine(series a);
series lesser(series a, series b);
series greater(series a, series b);
series hull(series a, series b);
series midpoint(series a);

/* True only if it holds for every point of both balls. */
bool is_below(series a, series b);

#endif
