#ifndef OUTPUT_NUMBER_H
#define OUTPUT_NUMBER_H

#include <stddef.h>

enum { NUMBER_TEXT_SIZE = 32 };

/* Formats a finite number so that strtod() gives it back exactly. Returns the length. */
size_t number_text(double value, char text[NUMBER_TEXT_SIZE]);

/* As printf's %.*f and %.*g (1 to 9 digits), but faster, and without a sign on zero. */
size_t number_fixed(double value, int decimals, char text[NUMBER_TEXT_SIZE]);
size_t number_significant(double value, int digits, char text[NUMBER_TEXT_SIZE]);

#endif
