#ifndef OUTPUT_NUMBER_H
#define OUTPUT_NUMBER_H

#include <stddef.h>

enum { NUMBER_TEXT_SIZE = 32 };

/* Spells a finite number so that strtod() gives it back exactly. Returns the length. */
size_t number_text(double value, char text[NUMBER_TEXT_SIZE]);

#endif
