/* Strings for the program, and users' text made safe for each place where it is shown. */
#ifndef OUTPUT_TEXT_H
#define OUTPUT_TEXT_H

#include "ballref.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>

/* Returns `memory`. If that is NULL the program ends with status 3 and a message, so nothing in
 * src/output returns NULL for want of memory. */
void *must_have(void *memory) __attribute__((returns_nonnull));

/* A new string, which the caller frees. */
char *text_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *text_vformat(const char *format, va_list arguments)
    __attribute__((format(printf, 1, 0), returns_nonnull));

/* A new copy on one line: control characters become blanks, and invalid UTF-8 becomes U+FFFD. */
char *text_one_line(const char *text) __attribute__((returns_nonnull));

/* The number of characters in valid UTF-8. */
size_t text_width(const char *text);

/* Writes a paragraph for a terminal, in indented lines of at most 100 characters. */
void text_write_wrapped(FILE *out, const char *text);

/* Writes text for HTML or XML, in an element or in a quoted attribute. */
void text_write_xml(FILE *out, const char *text);

/* A JSON string from any bytes; null for NULL. */
json_t *json_of_text(const char *text);

/* A JSON number; null unless it is finite. */
json_t *json_of_number(double value);

/* Words a failure, and gives its status. */
#define fail_with(err, status, ...)                                                                \
    (snprintf((err)->message, sizeof((err)->message), __VA_ARGS__), (bref_status)(status))
#define write_fail(err, ...) fail_with(err, BREF_ERR_SYSTEM, __VA_ARGS__)

#endif
