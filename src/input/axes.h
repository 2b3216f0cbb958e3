/* How an engine lays out its world. */
#ifndef BREF_INPUT_AXES_H
#define BREF_INPUT_AXES_H

#include "ballref.h"

typedef struct bref_axes {
    int source[3]; /* which of the log's x, y and z is forward, up and right */
    double sign[3];
    double unit; /* the engine's unit of length (m) */
    const char *unit_name;
} bref_axes;

/* An engine's name, or three signed letters such as "x,z,-y". */
bref_status bref_axes_parse(const char *text, bref_axes *out, bref_error *err);

#endif
