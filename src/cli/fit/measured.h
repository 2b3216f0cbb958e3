/* How a fit to measurements is shown. */
#ifndef CLI_FIT_MEASURED_H
#define CLI_FIT_MEASURED_H

#include "cli/command.h"

/* The kind that shows the measurements. */
quantity_kind measured_kind(const bref_calibration *fit);

/* "speed", "path", "drop", "time", "height" or "distance" */
const char *measured_name(bref_reading reading);

/* The result in sentences, each line after `margin`. */
void measured_print_text(const bref_calibration *fit, const char *margin, bool imperial);

#endif
