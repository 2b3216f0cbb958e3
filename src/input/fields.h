/* The values in a line that a program printed, whatever stands around them. One scan serves
 * "t=0.1 pos=(1, 2, 3)", "[INFO] 7 1,2,3", "Loc: X=1 Y=2 Z=3" and {"t": 0.1, "pos": {"x": 1}}. */
#ifndef BREF_INPUT_FIELDS_H
#define BREF_INPUT_FIELDS_H

#include "input/table.h"

/* Part of the scanned text. */
typedef struct bref_slice {
    const char *start;
    size_t length;
} bref_slice;

/* What stands between a value and the one before it. */
typedef enum bref_joint { BREF_JOINT_OTHER, BREF_JOINT_COMMA, BREF_JOINT_BLANK } bref_joint;

typedef struct bref_line_field {
    uint32_t key;     /* the same for the same field of every line: a hash of its names and place */
    bref_slice value; /* with its unit */
    bref_slice name;  /* the words just before it; may be empty */
    bref_slice parent; /* the name of its bracket, or of a run of x, y and z; may be empty */
    bref_joint joint;
    bool in_brackets;
    bool is_word; /* and not a number */
} bref_line_field;

enum { BREF_UNIT_MEMO = 64 };

typedef struct bref_fields {
    bool decimal_commas; /* "1,5" is one number */
    size_t count;        /* 0 if there are too many */
    bref_line_field fields[BREF_TABLE_MAX_COLUMNS];
    struct {
        uint32_t hash;
        bool is_unit;
    } memo[BREF_UNIT_MEMO]; /* of the words that have followed a number */
} bref_fields;

/* The slices point into `text`. */
void bref_fields_scan(bref_fields *fields, const char *text);

#endif
