/* Arithmetic that reads the same for one double and for a vector of BREF_LANES doubles. */
#ifndef BREF_BASE_REAL_H
#define BREF_BASE_REAL_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#define BREF_KERNEL static inline __attribute__((always_inline))
#define BREF_UNROLLED _Pragma("GCC unroll 8")

#ifndef BREF_LANES

typedef double real;
typedef int real_mask; /* what a comparison gives: combine with & and | */

#define real_of(value) ((double)(value))
#define real_sqrt sqrt
#define real_abs fabs
#define real_pick(mask, yes, no) ((mask) ? (yes) : (no))
#define mask_not(mask) (!(mask))
#define mask_any(mask) ((mask) != 0)

#else

typedef double real __attribute__((vector_size(BREF_LANES * sizeof(double))));
typedef int64_t real_mask __attribute__((vector_size(sizeof(real)))); /* all ones or all zeros */

#define real_of(value) ((double)(value) - (real){0})
#define real_abs(value) ((real)((real_mask)(value)&INT64_MAX))
#define mask_not(mask) (~(mask))

BREF_KERNEL real_mask mask_pick(real_mask mask, real_mask yes, real_mask no)
{
    return (mask & yes) | (~mask & no);
}

BREF_KERNEL real real_pick(real_mask mask, real yes, real no)
{
    return (real)mask_pick(mask, (real_mask)yes, (real_mask)no);
}

#if BREF_LANES == 8 && defined(__AVX512F__)
#include <immintrin.h>
#define real_sqrt _mm512_sqrt_pd
#define real_min _mm512_min_pd
#define real_max _mm512_max_pd
#define mask_any(mask) (_mm512_test_epi64_mask((__m512i)(mask), (__m512i)(mask)) != 0)
#elif BREF_LANES == 4 && defined(__AVX__)
#include <immintrin.h>
#define real_sqrt _mm256_sqrt_pd
#define real_min _mm256_min_pd
#define real_max _mm256_max_pd
#define mask_any(mask) (_mm256_movemask_pd((real)(mask)) != 0)
#elif BREF_LANES == 2 && defined(__SSE2__)
#include <emmintrin.h>
#define real_sqrt _mm_sqrt_pd
#define real_min _mm_min_pd
#define real_max _mm_max_pd
#define mask_any(mask) (_mm_movemask_pd((real)(mask)) != 0)
#else

BREF_KERNEL real real_sqrt(real value)
{
    BREF_UNROLLED
    for (int lane = 0; lane < BREF_LANES; lane++) {
        value[lane] = sqrt(value[lane]);
    }
    return value;
}

BREF_KERNEL bool mask_any(real_mask mask)
{
    int64_t any = 0;
    BREF_UNROLLED
    for (int lane = 0; lane < BREF_LANES; lane++) {
        any |= mask[lane];
    }
    return any != 0;
}

#endif
#endif

/* Both give `b` if either is NaN. */
#ifndef real_min
BREF_KERNEL real real_min(real a, real b)
{
    return real_pick(a < b, a, b);
}

BREF_KERNEL real real_max(real a, real b)
{
    return real_pick(a > b, a, b);
}
#endif

#endif
