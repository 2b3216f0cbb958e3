#include "write/number.h"

#include <stdio.h>

size_t number_text(double value, char text[NUMBER_TEXT_SIZE])
{
    return (size_t)snprintf(text, NUMBER_TEXT_SIZE, "%.17g", value);
}
