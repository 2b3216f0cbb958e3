#ifndef BREF_INPUT_REMARKS_H
#define BREF_INPUT_REMARKS_H

#include "ballref.h"
#include "base/error.h"

/* Adds a sentence, unless it is there already or the list is full. */
void bref_remark(bref_remarks *remarks, const char *format, ...) BREF_PRINTF(2, 3);

/* Appends to a string, as far as there is room. */
void bref_append(char *text, size_t size, const char *format, ...) BREF_PRINTF(3, 4);

#endif
