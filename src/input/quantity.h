/* Numbers and units. bref_quantity_parse() in the public header joins the two. */
#ifndef BREF_INPUT_QUANTITY_H
#define BREF_INPUT_QUANTITY_H

#include "ballref/input.h"

/* What a spelling measures; BREF_NUMBER if it is no unit. Of "g" and "fps", the first meaning. */
bref_dimension bref_unit_dimension(const char *spelling);

#define BREF_AMBIGUOUS_COMMA                                                                       \
    "ambiguous: its comma may mark decimals or thousands; write a decimal point, or no mark"

/* "m/s", "rad"; empty for a bare number or a fraction. */
const char *bref_si_unit(bref_dimension dimension);

/* The finite decimal number that `text` starts with, whatever the locale; *rest is what follows.
 * A decimal comma is taken, unless it could as well group thousands. */
bref_status bref_number_parse(const char *text, double *value, const char **rest, bref_error *err);

#endif
