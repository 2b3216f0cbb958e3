/* printf takes 400 ns for 17 digits, which is most of a sweep's time. For the sizes that results
 * have, a double times a power of ten is exact in 128 bits, and its digits can be read off. */
#include "output/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __SIZEOF_INT128__

__extension__ typedef unsigned __int128 wide;

enum { DIGITS = 17 };

static wide power_of_five(int exponent)
{
    static const uint64_t small[] = {1, 5, 25, 125, 625, 3125, 15625, 78125};
    static const uint64_t large[] = {1, 390625, 152587890625, 59604644775390625};
    return (wide)small[exponent % 8] * large[exponent / 8];
}

/* The nearest multiple of `unit` to scaled / 2^shift, if that is less than `slack` / 2^shift away;
 * else 0. */
static inline uint64_t rounded(wide scaled, int shift, uint64_t unit, wide slack)
{
    const uint64_t near = ((uint64_t)(scaled >> shift) + unit / 2) / unit * unit;
    const wide exact = (wide)near << shift;
    return (exact > scaled ? exact - scaled : scaled - exact) < slack ? near : 0;
}

/* 15, 16 or 17 digits, filled up with zeros, that give `size` back; it is below 10^(*exponent + 1).
 */
static uint64_t digits_of(double size, int *exponent)
{
    uint64_t bits = 0;
    memcpy(&bits, &size, sizeof bits);
    const int binary = (int)(bits >> 52) - 1023;
    const uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);

    /* log10(2) is 1233/4096, so this is the decimal exponent or one less. */
    for (*exponent = (binary + 4096) * 1233 / 4096 - 1233;; ++*exponent) {
        const int scale = DIGITS - 1 - *exponent;
        const wide five = power_of_five(scale);
        const wide scaled = (fraction | UINT64_C(1) << 52) * five;
        const int shift = 52 - binary - scale;
        const wide slack = five >> (fraction ? 1 : 2); /* half way to the nearer neighbour */
        uint64_t digits = rounded(scaled, shift, 100, slack);

        digits = digits ? digits : rounded(scaled, shift, 10, slack);
        digits = digits ? digits : (uint64_t)((scaled >> (shift - 1)) + 1) / 2;
        if (digits < UINT64_C(100000000000000000)) {
            return digits;
        }
    }
}

/* Eight digits, by pairs. */
static void format_eight(uint32_t number, char *text)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    const size_t high = number / 10000;
    const size_t low = number % 10000;

    memcpy(text, pairs + 2 * (high / 100), 2);
    memcpy(text + 2, pairs + 2 * (high % 100), 2);
    memcpy(text + 4, pairs + 2 * (low / 100), 2);
    memcpy(text + 6, pairs + 2 * (low % 100), 2);
}

/* Laid out as %g does it. */
static size_t format_shortest(double size, char *text)
{
    int exponent = 0;
    const uint64_t number = digits_of(size, &exponent);
    const bool scientific = exponent < -4;
    const int zeros = exponent < 0 && !scientific ? -exponent : 0;
    const int whole = exponent < 0 ? 1 : exponent + 1;
    char *digits = text + 1 + zeros;
    char *end = digits + DIGITS;

    memset(text, '0', 8);
    digits[0] = (char)('0' + number / UINT64_C(10000000000000000));
    format_eight((uint32_t)(number / 100000000 % 100000000), digits + 1);
    format_eight((uint32_t)(number % 100000000), digits + 9);
    for (int i = 0; i < whole; i++) {
        text[i] = text[i + 1];
    }
    text[whole] = '.';
    while (end[-1] == '0') {
        end--;
    }
    end -= end[-1] == '.';
    if (scientific) {
        memcpy(end,
               (const char[]){'e', '-', (char)('0' - exponent / 10), (char)('0' - exponent % 10)},
               4);
        end += 4;
    }
    *end = '\0';
    return (size_t)(end - text);
}

#endif

size_t number_text(double value, char text[NUMBER_TEXT_SIZE])
{
    const size_t sign = signbit(value) ? 1 : 0;

    text[0] = '-';
    if (value == 0) {
        memcpy(text + sign, "0", 2);
        return sign + 1;
    }
#ifdef __SIZEOF_INT128__
    if (fabs(value) >= 1e-14 && fabs(value) < 1e13) {
        return sign + format_shortest(fabs(value), text + sign);
    }
#endif
    return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%.17g", value);
}

enum { MOST_FAST_DIGITS = 12 }; /* well within those that a double holds */

static const double POWERS_OF_TEN[MOST_FAST_DIGITS + 1] = {1,   1e1, 1e2, 1e3,  1e4,  1e5, 1e6,
                                                           1e7, 1e8, 1e9, 1e10, 1e11, 1e12};

size_t number_fixed(double value, int decimals, char text[NUMBER_TEXT_SIZE])
{
    const bool few = decimals >= 0 && decimals <= MOST_FAST_DIGITS;
    const double scaled = few ? fabs(value) * POWERS_OF_TEN[decimals] : 0;
    if (!few || !(scaled < POWERS_OF_TEN[MOST_FAST_DIGITS])) {
        snprintf(text, NUMBER_TEXT_SIZE, "%.*f", decimals, value);
        return strlen(text);
    }
    /* Only a product that lands on a half can round otherwise than the value itself. */
    uint64_t units = (uint64_t)scaled;
    const double excess = scaled - (double)units - 0.5;
    const double side = excess != 0 ? excess : fma(fabs(value), POWERS_OF_TEN[decimals], -scaled);
    units += side > 0 || (side == 0 && units % 2 == 1);

    const bool negative = value < 0 && units > 0;
    int digits = decimals + 1;
    while (digits <= MOST_FAST_DIGITS && (double)units >= POWERS_OF_TEN[digits]) {
        digits++;
    }
    const size_t length = (size_t)digits + negative + (decimals > 0);
    char *end = text + length;
    *text = '-';
    *end = '\0';
    for (int place = 0; place < digits; place++, units /= 10) {
        if (place == decimals && place > 0) {
            *--end = '.';
        }
        *--end = (char)('0' + units % 10);
    }
    return length;
}

size_t number_significant(double value, int digits, char text[NUMBER_TEXT_SIZE])
{
    const double size = fabs(value);
    if (!(size >= 1e-3 && size < POWERS_OF_TEN[digits] - 0.5)) {
        return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, value + 0.0);
    }
    int decimals = 0;
    while (size * POWERS_OF_TEN[decimals] < POWERS_OF_TEN[digits - 1]) {
        decimals++;
    }
    size_t length = number_fixed(value, decimals, text);
    while (decimals > 0 && text[length - 1] == '0') {
        length--;
    }
    length -= text[length - 1] == '.';
    text[length] = '\0';
    return length;
}
