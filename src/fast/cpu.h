/* The hot loops are compiled once for each instruction set, and picked when the program runs. */
#ifndef BREF_FAST_CPU_H
#define BREF_FAST_CPU_H

#include "ballref/batch.h"

#if defined(BREF_BUILD_AVX512)
#define BREF_FOR_CPU(name) name##_avx512
#elif defined(BREF_BUILD_AVX2)
#define BREF_FOR_CPU(name) name##_avx2
#else
#define BREF_FOR_CPU(name) name##_portable
#endif

static inline bref_cpu bref_cpu_best(void)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq")
                   ? BREF_CPU_AVX512
                   : BREF_CPU_AVX2;
    }
#endif
    return BREF_CPU_PORTABLE;
}

#endif
