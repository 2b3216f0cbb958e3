#ifndef BREF_CORE_DRAG_FAMILIES_H
#define BREF_CORE_DRAG_FAMILIES_H

#include <stddef.h>

typedef enum bref_family {
    BREF_G1,
    BREF_G2,
    BREF_G5,
    BREF_G6,
    BREF_G7,
    BREF_G8,
    BREF_GI,
    BREF_GS,
    BREF_RA4,
    BREF_FAMILY_COUNT
} bref_family;

typedef struct bref_drag_point {
    double mach, cd;
} bref_drag_point;

typedef struct bref_drag_table {
    const char *name;
    size_t count;
    const bref_drag_point *points;
} bref_drag_table;

const bref_drag_table *bref_drag_table_of(bref_family family);

#endif
