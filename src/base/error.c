#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void bref_error_set(bref_error *err, const char *format, ...)
{
    if (err) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(err->message, sizeof err->message, format, arguments);
        va_end(arguments);
    }
}

void bref_error_prefix(bref_error *err, const char *format, ...)
{
    if (err) {
        const bref_error cause = *err;
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(err->message, sizeof err->message, format, arguments);
        va_end(arguments);
        const size_t used = strlen(err->message);
        const size_t added = strnlen(cause.message, sizeof err->message - 1 - used);
        memcpy(err->message + used, cause.message, added);
        err->message[used + added] = '\0';
    }
}
