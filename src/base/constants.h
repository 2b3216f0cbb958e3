/* Unit sizes in SI, exact by definition, and the limits on a flight. */
#ifndef BREF_BASE_CONSTANTS_H
#define BREF_BASE_CONSTANTS_H

#include <math.h>

#define BREF_INCH 0.0254
#define BREF_FOOT 0.3048
#define BREF_YARD 0.9144
#define BREF_MPH 0.44704
#define BREF_POUND 0.45359237
#define BREF_GRAIN (BREF_POUND / 7000)
#define BREF_INHG 3386.389 /* conventional, to seven digits */
#define BREF_DEGREE (M_PI / 180)
#define BREF_MOA (BREF_DEGREE / 60)
#define BREF_ZERO_CELSIUS 273.15
#define BREF_STANDARD_GRAVITY 9.80665
#define BREF_BC_UNIT (BREF_POUND / (BREF_INCH * BREF_INCH)) /* lb/in2 */

#define BREF_MAX_FLIGHT_TIME 3600.0
enum { BREF_USUAL_ROWS = 10, BREF_MAX_ROWS = 100001, BREF_MAX_STEPS = 1200000 };

#endif
