#ifndef BREF_MEASURE_EVENTS_H
#define BREF_MEASURE_EVENTS_H

#include "core/path.h"

/* Finds every apex, passage of Mach 1 and crossing of the line of sight; and the ground, if the
 * path's floor is one. */
bref_status bref_events_fill(const bref_model *model, const bref_path *path, bool has_ground,
                             bref_trajectory *out, bref_error *err);

/* The first time after `after` at which the Mach number falls through `mach`; false for none. */
bool bref_path_slows_to(const bref_model *model, const bref_path *path, double mach, double after,
                        double *time);

#endif
