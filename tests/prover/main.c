/* Prints the rows of a case's shot, with every digit proved. It shares no code with the library.
 *
 *     prover DRAG-TABLES CASE */
#include "enclose.h"

#include <stdio.h>
#include <string.h>

enum { DECIMALS = 15, SECANT_STEPS = 12 };

/* The half-width (rad) of the ball in which a zero is shown to lie. */
#define ZERO_RADIUS "1e-23"

/* Rounds to the nearest decimal. Every point of the ball must round to the same one. */
static void print_rounded(series value, char end)
{
    series scaled = multiply(value, power(whole(10), whole(DECIMALS)));
    arb_t floored;
    fmpz_t digits;

    arb_init(floored);
    fmpz_init(digits);
    arb_floor(floored, coefficient(add(scaled, decimal("0.5")), 0), PRECISION);
    if (!arb_is_exact(floored) || !arb_get_unique_fmpz(digits, floored)) {
        cannot("%s does not settle %d decimals", arb_get_str(coefficient(value, 0), 25, 0),
               DECIMALS);
    }
    fputs(fmpz_sgn(digits) < 0 ? "-" : "", stdout);
    fmpz_abs(digits, digits);
    char *text = fmpz_get_str(NULL, 10, digits);
    const int before_point = (int)strlen(text) - DECIMALS;
    if (before_point > 0) {
        printf("%.*s.%s%c", before_point, text, text + before_point, end);
    } else {
        printf("0.%.*d%s%c", -before_point, 0, text, end);
    }
    flint_free(text);
    fmpz_clear(digits);
    arb_clear(floored);
}

typedef struct zeroing {
    model calm;
    series speed, range, sight_height;
} zeroing;

/* The height above the line of sight at the zero's range. */
static series miss_of(const zeroing *task, series elevation)
{
    flight shot;
    series time = NULL;

    flight_start(&shot, &task->calm, task->speed, elevation);
    const state there = flight_reach(&shot, task->range, &time);
    flight_clear(&shot);
    return subtract(there.of[Y], task->sight_height);
}

/* The secant method, which proves nothing. */
static series guess_zero(const zeroing *task)
{
    series near = multiply(decimal(ZERO_RADIUS), decimal("0.1"));
    series before = whole(0);
    series before_miss = midpoint(miss_of(task, before));
    series guess = midpoint(divide(subtract(whole(0), before_miss), task->range));

    for (int i = 0; i < SECANT_STEPS; i++) {
        series miss = midpoint(miss_of(task, guess));
        series change =
            midpoint(divide(multiply(miss, subtract(guess, before)), subtract(miss, before_miss)));
        before = guess;
        before_miss = miss;
        guess = midpoint(subtract(guess, change));
        if (is_below(multiply(change, change), multiply(near, near))) {
            break;
        }
    }
    return guess;
}

/* One elevation passes below the line of sight and another above it. Every elevation between them
 * reaches the range with x rising, so the miss is continuous there, and one of them hits. */
static series enclose_zero(const zeroing *task)
{
    series guess = guess_zero(task);
    series low = subtract(guess, decimal(ZERO_RADIUS));
    series high = add(guess, decimal(ZERO_RADIUS));

    if (!is_below(miss_of(task, low), whole(0)) || !is_below(whole(0), miss_of(task, high))) {
        cannot("the zero is not bracketed");
    }
    miss_of(task, hull(low, high));
    return hull(low, high);
}

static series elevation_of(keys *scenario, const model *physics, series speed)
{
    series zero = keys_number(scenario, "zero", "m", NULL);

    if (!zero) {
        return keys_number(scenario, "elevation", "deg", "0");
    }
    return enclose_zero(&(zeroing){model_for_zeroing(physics), speed, zero,
                                   keys_number(scenario, "sight-height", "m", "0")});
}

static slong whole_metres(keys *scenario, const char *name)
{
    arb_srcptr length = coefficient(keys_number(scenario, name, "m", "missing"), 0);

    if (!arb_is_int(length) || !arb_is_positive(length) ||
        arf_cmp_si(arb_midref(length), 1000000) > 0) {
        cannot("%s must be a whole number of metres, from 1 to a million", name);
    }
    return arf_get_si(arb_midref(length), ARF_RND_NEAR);
}

static void print_rows(flight *shot, slong range, slong step)
{
    puts("range_m,time_s,y_m,z_m,vx_mps,vy_mps,vz_mps");
    for (slong x = step; x <= range; x += step) {
        const size_t mark = series_mark();
        series time = NULL;
        const state row = flight_reach(shot, whole(x), &time);
        printf("%ld,", (long)x);
        print_rounded(time, ',');
        for (int i = Y; i < COMPONENTS; i++) {
            print_rounded(row.of[i], i + 1 < COMPONENTS ? ',' : '\n');
        }
        series_release(mark);
    }
}

int main(int count, char **arguments)
{
    static drag_table table;
    keys scenario;
    flight shot;

    if (count != 3) {
        fputs("usage: prover DRAG-TABLES CASE\n", stderr);
        return 2;
    }
    keys_read(arguments[2], &scenario);
    const model physics = model_of(&scenario, arguments[1], &table);
    series speed = keys_number(&scenario, "speed", "m/s", "missing");
    const slong range = whole_metres(&scenario, "range");
    const slong step = whole_metres(&scenario, "step");
    series elevation = elevation_of(&scenario, &physics, speed);
    keys_word(&scenario, "tolerance", NULL); /* it is the reference's, and no part of the shot */
    keys_require_all_used(&scenario);

    flight_start(&shot, &physics, speed, elevation);
    print_rows(&shot, range, step);
    flight_clear(&shot);
    return fflush(stdout) == 0 ? 0 : 2;
}
