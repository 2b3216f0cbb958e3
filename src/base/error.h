#ifndef BREF_BASE_ERROR_H
#define BREF_BASE_ERROR_H

#include "ballref/core.h"

#define BREF_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define BREF_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns at once on failure: only for functions that hold nothing to release. */
#define BREF_TRY(call)                                                                             \
    do {                                                                                           \
        const bref_status tried = (call);                                                          \
        if (tried != BREF_OK) {                                                                    \
            return tried;                                                                          \
        }                                                                                          \
    } while (0)

/* Both accept a NULL `err`. */
void bref_error_set(bref_error *err, const char *format, ...) BREF_PRINTF(2, 3);
void bref_error_prefix(bref_error *err, const char *format, ...) BREF_PRINTF(2, 3);

/* A macro, so that static analysis sees which status comes back. */
#define bref_fail(err, status, ...) (bref_error_set(err, __VA_ARGS__), (bref_status)(status))
#define bref_fail_memory(err) bref_fail(err, BREF_ERR_SYSTEM, "out of memory")

#endif
