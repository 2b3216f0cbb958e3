#include "base/gsl_memory.h"

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/* Covers GSL's structs and the allocator's own bytes for the few dozen blocks of a workspace. */
enum { WORKSPACE_OVERHEAD = 8192 };

bool bref_gsl_can_allocate(size_t doubles)
{
    if (doubles > (SIZE_MAX - WORKSPACE_OVERHEAD) / sizeof(double)) {
        return false;
    }
    /* Volatile, or the compiler removes the pair of calls. */
    void *volatile block = malloc(doubles * sizeof(double) + WORKSPACE_OVERHEAD);
    const bool available = block != NULL;
    free(block);
    return available;
}

gsl_rng *bref_rng_new(const gsl_rng_type *type)
{
    struct {
        gsl_rng generator;
        max_align_t state[];
    } *block = calloc(1, sizeof *block + type->size);

    if (!block) {
        return NULL;
    }
    block->generator = (gsl_rng){type, block->state};
    return &block->generator;
}
