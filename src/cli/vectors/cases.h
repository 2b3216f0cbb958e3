/* What `vectors` exports. */
#ifndef CLI_VECTORS_CASES_H
#define CLI_VECTORS_CASES_H

#define COMMON_KEYS "speed=800m/s range=800m step=100m"

typedef struct vector_case {
    const char *name;
    const char *drag;
    const char *keys;     /* "key=value ...", over COMMON_KEYS */
    const char *baseline; /* the earlier case that lacks just this effect, or NULL */
    const char *mirror;   /* the case with the effect the other way, or NULL */
} vector_case;

enum { CASE_COUNT = 31, CONVENTION_COUNT = 9 };

extern const vector_case VECTOR_CASES[CASE_COUNT];
extern const char *const VECTOR_CONVENTIONS[CONVENTION_COUNT][2]; /* name, text */

#endif
