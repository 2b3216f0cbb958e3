#include "input/remarks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void bref_remark(bref_remarks *remarks, const char *format, ...)
{
    if (remarks->count == BREF_MAX_REMARKS) {
        return;
    }
    char *text = remarks->text[remarks->count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof remarks->text[0], format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < remarks->count; i++) {
        if (strcmp(remarks->text[i], text) == 0) {
            return;
        }
    }
    remarks->count++;
}

void bref_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}
