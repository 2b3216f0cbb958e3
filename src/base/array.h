#ifndef BREF_BASE_ARRAY_H
#define BREF_BASE_ARRAY_H

#include <stddef.h>

/* `items` with room for `needed` of them, moved if need be. NULL without memory: `items` and
 * `capacity` are then unchanged. */
void *bref_array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

/* A copy of `size` bytes on the heap; NULL without memory or if `bytes` is NULL. */
void *bref_array_copy(const void *bytes, size_t size);

#endif
