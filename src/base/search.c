#include "base/search.h"

#include <float.h>
#include <gsl/gsl_min.h>
#include <gsl/gsl_roots.h>
#include <math.h>

enum { MAX_ITERATIONS = 200 };

/* Holds the state of either of Brent's methods, so that GSL allocates nothing. */
typedef struct brent_state {
    double numbers[16];
} brent_state;

typedef struct guard {
    bref_function *function;
    void *context;
    bref_sample low, high;
    bref_sample nearest_zero;
    bool failed;
} guard;

static double guarded(double x, void *context)
{
    guard *search = context;
    const double y = x == search->low.x    ? search->low.y
                     : x == search->high.x ? search->high.y
                                           : search->function(x, search->context);
    if (!isfinite(y)) {
        search->failed = true;
        return 0;
    }
    if (fabs(y) <= fabs(search->nearest_zero.y)) {
        search->nearest_zero = (bref_sample){x, y};
    }
    return y;
}

static bool is_narrow(double low, double high, double tolerance)
{
    return high - low <= tolerance + 4 * DBL_EPSILON * fmax(fabs(low), fabs(high));
}

bool bref_find_root(bref_function *function, void *context, bref_sample low, bref_sample high,
                    double x_tolerance, double y_tolerance, bref_sample *root)
{
    guard search = {function, context, low, high, fabs(low.y) < fabs(high.y) ? low : high, false};
    gsl_function wrapped = {guarded, &search};
    const bool straddles = (low.y <= 0 && high.y >= 0) || (low.y >= 0 && high.y <= 0);

    *root = search.nearest_zero;
    if (!(straddles && low.x <= high.x && isfinite(low.y - high.y) && isfinite(high.x - low.x))) {
        return false;
    }
    if (low.x == high.x) {
        return true;
    }
    brent_state state;
    gsl_root_fsolver solver = {.type = gsl_root_fsolver_brent, .state = &state};
    if (solver.type->size > sizeof state) {
        return false;
    }
    gsl_root_fsolver_set(&solver, &wrapped, low.x, high.x);
    for (int i = 0;
         i < MAX_ITERATIONS && !search.failed && fabs(search.nearest_zero.y) > y_tolerance &&
         !is_narrow(solver.x_lower, solver.x_upper, x_tolerance);
         i++) {
        gsl_root_fsolver_iterate(&solver);
    }
    *root = search.nearest_zero;
    return !search.failed;
}

bool bref_find_minimum(bref_function *function, void *context, bref_sample low, bref_sample high,
                       double x_tolerance, double low_enough, bref_sample *best)
{
    guard search = {function, context, low, high, *best, false};
    gsl_function wrapped = {guarded, &search};

    if (!(low.x < best->x && best->x < high.x && best->y < low.y && best->y < high.y)) {
        return false;
    }
    brent_state state;
    gsl_min_fminimizer solver = {.type = gsl_min_fminimizer_brent, .state = &state};
    if (solver.type->size > sizeof state) {
        return false;
    }
    /* Brent's method takes no step below the square root of the rounding error. */
    const double width = fmax(x_tolerance, 4 * GSL_SQRT_DBL_EPSILON * fabs(best->x));
    gsl_min_fminimizer_set_with_values(&solver, &wrapped, best->x, best->y, low.x, low.y, high.x,
                                       high.y);
    for (int i = 0; i < MAX_ITERATIONS && !search.failed && solver.f_minimum > low_enough &&
                    !is_narrow(solver.x_lower, solver.x_upper, width);
         i++) {
        gsl_min_fminimizer_iterate(&solver);
    }
    *best = (bref_sample){solver.x_minimum, solver.f_minimum};
    return !search.failed;
}
