/* Numbers and vectors with limits, for the keys of a shot and of a scene alike. */
#ifndef BREF_INPUT_VALUE_RULE_H
#define BREF_INPUT_VALUE_RULE_H

#include "ballref/core.h"

typedef struct bref_value_rule {
    bref_dimension dimension;
    double least, most; /* SI */
} bref_value_rule;

bref_status bref_value_check(bref_value_rule rule, double value, bref_error *err);

/* A number with its unit. */
bref_status bref_value_parse(bref_value_rule rule, const char *text, double *value,
                             bref_error *err);

/* Takes one "X, Y, Z", in brackets or up to the end, and moves *text past it. */
bref_status bref_vector_parse_next(bref_value_rule rule, const char **text, bref_vec3 *vector,
                                   bref_error *err);

/* The same, where nothing may follow. */
bref_status bref_vector_parse(bref_value_rule rule, const char *text, bref_vec3 *vector,
                              bref_error *err);

#endif
