#include "base/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *bref_array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items && needed <= *capacity) {
        return items;
    }
    const size_t usual = *capacity + *capacity / 2 + 8;
    const size_t room = needed > usual ? needed : usual;
    void *moved = room <= SIZE_MAX / item_size ? realloc(items, room * item_size) : NULL;
    if (moved) {
        *capacity = room;
    }
    return moved;
}

void *bref_array_copy(const void *bytes, size_t size)
{
    void *copy = bytes ? malloc(size) : NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}
